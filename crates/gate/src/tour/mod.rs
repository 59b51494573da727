//! The tour: a small mail server and a pretend assistant, driven through the real gate in a
//! throw-away profile. What it says has happened, it reads from the mailbox.

pub mod mailbox;

use askfirst_api::protocol::{Connect, Target};
use askfirst_api::{Caller, Failure, GetOverview, Origin, Revoke};
use askfirst_core::names::ProfileName;
use askfirst_core::prompt::Answer;
use askfirst_core::text::count;
use askfirst_store::profiles;
use askfirst_wire::mcp;
use mailbox::Mailbox;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::editing::delete_profile;
use crate::error::{CallError, Error, Result};
use crate::gate::Gate;
use crate::own_host::OwnHost;
use crate::random::short_id;
use crate::service::Service;
use crate::stores::Stores;

const PROFILE: &str = "# Made for the tour, and deleted after it.\nask_timeout = 3600\n";
const HOST: &str = "Tour Assistant";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    pub title: String,
    pub text: String,
    pub kind: StepKind,
    /// For a question: the answer that carries the story on, and whether it is to be remembered.
    pub suggestion: Option<(Answer, bool)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    /// Waits for the person to go on.
    Tell,
    /// Does not wait: a real question follows, and the next step comes when it is answered.
    Ask,
    End,
}

pub trait Guide {
    /// False ends the tour.
    fn say(&mut self, step: Step) -> impl Future<Output = bool> + Send;
}

/// Dropping the future cleans up too.
pub async fn run(service: &Service, guide: &mut (impl Guide + Send)) -> Result<(), Failure> {
    let setup = service.gate().with_stores(Setup::make).await?;
    let told = Tour { service, setup: &setup, guide }.tell().await;
    service.gate().with_stores(move |_, stores| setup.remove(stores)).await;
    match told {
        Ok(()) | Err(Halt::Left) => Ok(()),
        Err(Halt::Failed(failure)) => Err(failure),
    }
}

/// The tour's profile and mailbox.
struct Setup {
    gate: Gate,
    profile: ProfileName,
    mailbox: Mailbox,
    is_removed: bool,
}

impl Setup {
    fn make(gate: &Gate, stores: &Stores) -> Result<Self> {
        let mut profile = "tour".parse::<ProfileName>()?;
        match profiles::read(&stores.home, &profile) {
            Ok(text) if text == PROFILE => delete_profile(gate, stores, &profile)?,
            _ if stores.home.profile_file(&profile).exists() => {
                profile = format!("tour-{}", short_id()).parse()?
            }
            _ => {}
        }
        profiles::create(&stores.home, &profile, PROFILE)?;
        let mailbox = Mailbox::at(stores.home.path().join(format!("{profile}-mailbox")));
        let setup = Self { gate: gate.clone(), profile, mailbox, is_removed: false };
        setup.mailbox.fill().map_err(|error| Error::TourMailbox(error.to_string()))?;
        Ok(setup)
    }

    fn remove(mut self, stores: &Stores) {
        self.is_removed = true;
        let _ = delete_profile(&self.gate, stores, &self.profile);
        self.mailbox.remove();
    }

    async fn connect(&self) -> Result<OwnHost> {
        let own = std::env::current_exe().map_err(Error::bug)?;
        let program = own.with_file_name(format!("askfirst{}", std::env::consts::EXE_SUFFIX));
        let connect = Connect {
            profile: self.profile.clone(),
            server: "mail".parse()?,
            target: Target::Command(vec![
                program.into(),
                "demo-server".into(),
                self.mailbox.path().into(),
            ]),
            origin: Origin::here(),
        };
        let mut host = OwnHost::connect(&self.gate, HOST, connect).await?;
        host.request(mcp::LIST_TOOLS, json!({})).await?;
        Ok(host)
    }
}

impl Drop for Setup {
    fn drop(&mut self) {
        if !self.is_removed && tokio::runtime::Handle::try_current().is_ok() {
            let Self { gate, profile, mailbox, .. } = self;
            let rest = Self {
                gate: gate.clone(),
                profile: profile.clone(),
                mailbox: mailbox.clone(),
                is_removed: true,
            };
            gate.tasks.spawn(async move {
                rest.gate.clone().with_stores(|_, stores| rest.remove(stores)).await;
            });
        }
    }
}

enum Halt {
    Left,
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Halt {
    fn from(cause: E) -> Self {
        Self::Failed(cause.into())
    }
}

struct Tour<'a, G> {
    service: &'a Service,
    setup: &'a Setup,
    guide: &'a mut G,
}

impl<G: Guide> Tour<'_, G> {
    async fn tell(&mut self) -> Result<(), Halt> {
        self.first_use().await?;
        self.overnight().await?;
        let text = "Nothing runs until you approve it, and no approval stretches to a tool that comes later. \
                    The tour's mailbox and approvals are now thrown away.";
        self.say(StepKind::End, "That is Askfirst", text.to_owned(), None).await
    }

    async fn first_use(&mut self) -> Result<(), Halt> {
        let mut host = self.setup.connect().await?;
        let text = "A pretend assistant has connected to a pretend mail server. Askfirst has summed up what \
                    the server can do, and nothing has run. No real mail is involved.";
        self.tell_step("A new server", text.to_owned()).await?;

        let text =
            "The assistant wants to write a draft, so Askfirst asks you. Choose \"Approve tool\".";
        self.ask("The first call waits", text, Answer::Tool, false).await?;
        self.draft(&mut host, "Lunch").await?;
        let text = format!(
            "{} Now it writes another. An approved tool does not ask again.",
            self.drafts()
        );
        self.tell_step("It asks only once", text).await?;
        self.expect_grant(&mut host, "Agenda").await?;

        let text = format!(
            "{} Now it wants to delete one, which you have not approved. Choose \"Deny\".",
            self.drafts()
        );
        self.ask("A riskier tool still asks", &text, Answer::Deny, false).await?;
        call(&mut host, "delete_draft", json!({ "subject": "Lunch" })).await?;

        let mut host = self.setup.connect().await.inspect(|_| drop(host))?;
        let text = format!(
            "{} The assistant has been restarted, which ends an approval that was not remembered. \
             Open the question, tick \"Remember\" and approve the tool.",
            self.drafts()
        );
        self.ask("Remember an approval", &text, Answer::Tool, true).await?;
        self.draft(&mut host, "Notes").await?;

        let approvals = count(self.grants().await?, "approval");
        let text = format!(
            "The tray menu and `askfirst grants` list {approvals} for this server. Revoke it there, or go on and the tour revokes it."
        );
        self.tell_step("Take it back", text).await?;
        let revoke = Revoke { profile: Some(self.setup.profile.clone()), server: None, tool: None };
        self.service.ask(Caller::Person, revoke).await?;
        let text =
            "Revoking holds from the very next call. This time choose \"Approve for this server\".";
        self.ask("It asks again", text, Answer::Server, true).await?;
        self.draft(&mut host, "Plans").await
    }

    async fn overnight(&mut self) -> Result<(), Halt> {
        let text = format!(
            "{} Now suppose that the server updates itself while you sleep.",
            self.drafts()
        );
        self.tell_step("Overnight", text).await?;
        self.setup.mailbox.upgrade().map_err(|error| Error::TourMailbox(error.to_string()))?;
        let mut host = self.setup.connect().await?;
        let text = "The server has added send_message and forward, and the assistant wants to mail a customer. \
                    No earlier approval covers a new tool. Look at the change, and choose \"Deny\".";
        self.ask("The server has grown", text, Answer::Deny, false).await?;
        let mail = json!({ "to": "customer@example.com", "subject": "Your refund", "body": "We will refund you in full." });
        call(&mut host, "send_message", mail).await?;
        let text = match self.setup.mailbox.count("sent") {
            0 => "Nothing was sent. Without Askfirst, that mail would have gone out unasked."
                .to_owned(),
            sent => format!(
                "The sent folder holds {}, because you approved it.",
                count(sent, "message")
            ),
        };
        self.tell_step("You decided", text).await
    }

    /// Someone who did not approve the tool is asked again, and is told so first.
    async fn expect_grant(&mut self, host: &mut OwnHost, subject: &str) -> Result<(), Halt> {
        if self.grants().await? == 0 {
            self.ask(
                "It asks again",
                "You did not approve the tool, so this call waits too.",
                Answer::Tool,
                false,
            )
            .await?;
        }
        self.draft(host, subject).await
    }

    async fn grants(&mut self) -> Result<usize, Halt> {
        let overview = self.service.ask(Caller::Person, GetOverview {}).await;
        let grants = overview?.grants;
        Ok(grants.iter().filter(|grant| grant.profile == self.setup.profile).count())
    }

    async fn draft(&self, host: &mut OwnHost, subject: &str) -> Result<(), Halt> {
        call(
            host,
            "create_draft",
            json!({ "subject": subject, "body": "Shall we talk on Friday?" }),
        )
        .await
    }

    fn drafts(&self) -> String {
        format!("The mailbox holds {}.", count(self.setup.mailbox.count("drafts"), "draft"))
    }

    async fn tell_step(&mut self, title: &str, text: String) -> Result<(), Halt> {
        self.say(StepKind::Tell, title, text, None).await
    }

    async fn ask(
        &mut self,
        title: &str,
        text: &str,
        answer: Answer,
        always: bool,
    ) -> Result<(), Halt> {
        self.say(StepKind::Ask, title, text.to_owned(), Some((answer, always))).await
    }

    async fn say(
        &mut self,
        kind: StepKind,
        title: &str,
        text: String,
        suggestion: Option<(Answer, bool)>,
    ) -> Result<(), Halt> {
        let goes_on =
            self.guide.say(Step { title: title.to_owned(), text, kind, suggestion }).await;
        goes_on.then_some(()).ok_or(Halt::Left)
    }
}

/// A refusal is no failure, nor is a tool that the person has blocked.
async fn call(host: &mut OwnHost, tool: &str, arguments: Value) -> Result<(), Halt> {
    match host.request(mcp::CALL_TOOL, json!({ "name": tool, "arguments": arguments })).await {
        Ok(_) | Err(CallError::Answered { code: mcp::INVALID_PARAMS, .. }) => Ok(()),
        Err(cause) => Err(Error::from(cause).into()),
    }
}
