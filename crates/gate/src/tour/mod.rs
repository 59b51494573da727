//! The tour: a small mail server and a pretend assistant, driven through the real gate in a
//! throw-away profile. What it says has happened, it reads from the mailbox.

pub mod mailbox;
mod story;

use askfirst_api::protocol::{Connect, Target};
use askfirst_api::{Failure, Origin};
use askfirst_core::names::ProfileName;
use askfirst_core::prompt::Answer;
use askfirst_store::profiles;
use askfirst_wire::mcp;
use mailbox::Mailbox;
use serde::{Deserialize, Serialize};
use serde_json::json;
use story::{Halt, Tour};
use ts_rs::TS;

use crate::editing::delete_profile;
use crate::error::{Error, Result};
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
        let program = askfirst_api::programs::command().map_err(Error::bug)?;
        let connect = Connect {
            profile: self.profile.clone(),
            server: "mail".parse()?,
            target: Target::Command(vec![
                program.into(),
                "demo-server".into(),
                self.mailbox.path().into(),
            ]),
            origin: Origin::here(),
            host: None,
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
