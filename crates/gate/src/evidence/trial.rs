//! One harmless call to the real server, in a session of its own. That session alone can be
//! deprived of the server's credentials: nothing stored changes, and no host notices.

use std::sync::Arc;
use std::time::Duration;

use askfirst_core::launch::Launch;
use askfirst_core::text;
use askfirst_inspect::secrets::is_secret_name;
use askfirst_review::notes::{Example, callable_tool, is_expected, result_text};
use askfirst_upstream::oauth::{Account, Binding, Keeper, Whose};
use askfirst_wire::mcp;
use serde_json::{Value, json};

use super::credentials::header_name;
use super::visit::Visit;
use crate::gate::Gate;
use crate::own_host::{OWN_HOST, OwnHost};
use crate::secrets::Secrets;
use crate::state::{Key, Live};
use askfirst_api::protocol::{Connect, Target};
use askfirst_api::{ExampleOutcome, Origin, Trial, TryExample};

const LONGEST_CALL: Duration = Duration::from_secs(30);
const WITHDRAWN: &str = "its credential is withdrawn for a check";

pub enum Answer {
    Works,
    /// It succeeded, without the expected output.
    Differs,
    /// The call failed, with this cause.
    Error(String),
    /// The server did not start, or did not greet.
    Unreached(String),
    Silence,
}

/// The stored secrets that this caller's server may draw on.
pub fn usable_secrets(origin: &Origin, stored: Arc<Secrets>) -> Arc<Secrets> {
    let empty = |name: &String| Some((name.parse().ok()?, String::new()));
    match origin.trial.as_deref() {
        None | Some(Trial::Given) => stored,
        Some(Trial::Withdrawn(_)) => Arc::default(),
        Some(Trial::Emptied(names)) => Arc::new(names.iter().filter_map(empty).collect()),
    }
}

/// An account that holds nothing and signs nobody in, if the server is deprived of its own.
pub fn empty_account(origin: &Origin) -> Option<Arc<Account>> {
    origin.is_deprived().then(|| Account::new(Nobody, None))
}

struct Nobody;

impl Keeper for Nobody {
    fn load(&self, _: Whose) -> Result<Option<String>, String> {
        Ok(None)
    }

    fn save(&self, _: Whose, _: &str) -> Result<(), String> {
        Err(WITHDRAWN.to_owned())
    }

    fn leave_shared(&self) -> Result<bool, String> {
        Ok(false)
    }

    fn check_binding(&self, _: &Binding, _: bool) -> Result<(), String> {
        Err(WITHDRAWN.to_owned())
    }

    fn bind(&self, _: &Binding, _: bool) -> Result<(), String> {
        Err(WITHDRAWN.to_owned())
    }

    fn conceal(&self, _: &[&str]) {}

    fn changed(&self) {}

    fn asks(&self) -> Result<bool, String> {
        Err(WITHDRAWN.to_owned())
    }

    fn login_command(&self) -> String {
        "askfirst login".to_owned()
    }
}

impl Answer {
    /// A clause that follows "it".
    pub fn describe(&self) -> String {
        match self {
            Self::Works => "worked".to_owned(),
            Self::Differs => "succeeded without the expected output".to_owned(),
            Self::Error(cause) | Self::Unreached(cause) => {
                format!("failed (\"{}\")", text::line(cause.trim_start_matches("Askfirst: "), 300))
            }
            Self::Silence => "got no answer in time".to_owned(),
        }
    }
}

impl Gate {
    pub(crate) async fn try_example(
        &self,
        request: TryExample,
    ) -> Result<Option<ExampleOutcome>, String> {
        let TryExample { profile, server, origin } = request;
        let key = self.at_desk(move |gate| gate.existing(profile, server)).await?;
        let example = self.state.lock().record(&key)?.evidence.example.clone();
        let Some(example) = example else { return Ok(None) };
        let connect = self.own_connect(&key, origin.unwrap_or_else(Origin::here))?;
        let connect = connect.ok_or_else(|| no_host(&key))?;
        let answer = self.trial(connect, Trial::Given, Some(&example)).await?;
        let tool = text::line(example.call.tool.as_str(), 64);
        let detail = format!("The example call to {tool} {}.", answer.describe());
        Ok(Some(ExampleOutcome { ok: matches!(answer, Answer::Works), detail }))
    }

    /// `None` for a wrapped server with no host connected: only a host knows its environment.
    pub(super) fn own_connect(&self, key: &Key, origin: Origin) -> Result<Option<Connect>, String> {
        let is_defined = self.state.lock().profile(&key.profile)?.server(&key.server).is_defined();
        Ok(if is_defined {
            Some(Connect::defined(&key.profile, &key.server, origin))
        } else {
            self.wrapping(key)
        })
    }

    /// A deprived server starts only in a way that is acknowledged, and leaves no question behind.
    pub(crate) fn clear_deprived(&self, live: &Live, launch: &Launch) -> Result<(), String> {
        let is_known = self.record(&live.key)?.knows_launch(launch);
        is_known.then_some(()).ok_or_else(|| "Its launch line is not acknowledged.".to_owned())
    }

    /// Lists the tools, and makes the example call if there is one. An error means that the
    /// example may not be called.
    pub(super) async fn trial(
        &self,
        mut connect: Connect,
        trial: Trial,
        example: Option<&Example>,
    ) -> Result<Answer, String> {
        let key = Key { profile: connect.profile.clone(), server: connect.server.clone() };
        if let Trial::Withdrawn(names) | Trial::Emptied(names) = &trial {
            connect.origin.env.retain(|(name, _)| !names.iter().any(|gone| name == gone.as_str()));
            if let Target::Url { headers, header_env, .. } = &mut connect.target {
                for headers in [headers, header_env] {
                    headers.retain(|header| !is_secret_name(header_name(header)));
                }
            }
        }
        let trial = Arc::new(trial);
        connect.origin.trial = Some(trial.clone());
        let mut host = match OwnHost::connect(self, OWN_HOST, connect).await {
            Ok(host) => host,
            Err(cause) => return Ok(Answer::Unreached(cause)),
        };
        match host.request(mcp::LIST_TOOLS, json!({})).await {
            Err(cause) if host.greeting["capabilities"].get("tools").is_some() => {
                return Ok(Answer::Unreached(cause));
            }
            Ok(_) | Err(_) => {}
        }
        let (live, terms) = {
            let state = self.state.lock();
            let is_own = |live: &&Arc<Live>| {
                live.connect.origin.trial.as_ref().is_some_and(|own| Arc::ptr_eq(own, &trial))
            };
            let live = state.sessions_of(&key).find(is_own).cloned();
            (live.ok_or("The gate has stopped.")?, state.terms(&key)?)
        };
        if let Some(visit) = Visit::of(&live) {
            self.at_desk(move |gate| gate.note_visit(&key, visit, Default::default())).await;
        }
        let Some(example) = example else { return Ok(Answer::Works) };

        let tool = callable_tool(example, &terms)?;
        let listing = live.session.lock().listing();
        if listing.is_none_or(|listing| listing.get(tool.name().as_str()) != Some(&tool)) {
            return Ok(Answer::Error("It no longer lists that tool.".to_owned()));
        }
        let arguments: Value = serde_json::from_str(&example.call.arguments).unwrap_or_default();
        live.with(|session| {
            session.approve_example(self.clock.now(), &tool, &arguments.to_string())
        });
        // Shorter than the profile's own limit, whose refusal would look like the server's.
        let limit =
            terms.rules.timeout.map_or(LONGEST_CALL, |own| own.mul_f32(0.9).min(LONGEST_CALL));
        let call =
            host.request("tools/call", json!({ "name": tool.name(), "arguments": arguments }));
        Ok(match tokio::time::timeout(limit, call).await {
            Err(_) => Answer::Silence,
            Ok(Err(cause)) => Answer::Error(cause),
            Ok(Ok(result)) if result["isError"] == true => Answer::Error(result_text(&result)),
            Ok(Ok(result)) if is_expected(example, &result) => Answer::Works,
            Ok(Ok(_)) => Answer::Differs,
        })
    }
}

pub(super) fn no_host(Key { server, .. }: &Key) -> String {
    format!("Only its host knows how to start {server}. Open that host, and try again.")
}
