//! `review`, `check` and `pin`: the evidence on a server.

use askfirst_api::Client;
use askfirst_api::{
    Card, CheckReport, CheckServer, ExampleCall, ExampleOutcome, GetCards, Origin, PinServer,
    Pinned, SetExample, SetNotes, TryExample,
};
use askfirst_core::names::{ServerName, ToolName};
use askfirst_review::check::CheckResult;
use clap::Args;
use serde_json::{Value, json};

use super::{Context, Format, Outcome, Stop};
use crate::output::{self, say};

#[derive(Args)]
pub struct Review {
    /// The server [default: every one in the profile]
    server: Option<ServerName>,
    /// Record who answers for it; '' clears it
    #[arg(long, value_name = "TEXT", requires = "server")]
    owner: Option<String>,
    /// Record notes; '' clears them
    #[arg(long, value_name = "TEXT", requires = "server")]
    notes: Option<String>,
    /// Approve one call to this reading tool, for `test` and `check` to make
    #[arg(long, value_name = "TOOL", requires = "server")]
    example: Option<String>,
    /// The example call's arguments [default: {}]
    #[arg(long, value_name = "JSON", requires = "example")]
    arguments: Option<String>,
    /// Text that the example call's result must contain
    #[arg(long, value_name = "TEXT", requires = "example")]
    expect: Option<String>,
    /// Delete the example call
    #[arg(long, requires = "server", conflicts_with = "example")]
    no_example: bool,
    /// Print Markdown, which is the default
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    format: Format,
}

impl Review {
    pub async fn run(self, context: &Context) -> Outcome {
        let Self { server, owner, notes, example, arguments, expect, .. } = self;
        let gate = context.gate()?;
        let example = example.map(|tool| ExampleCall {
            tool: ToolName::from(tool),
            arguments: arguments.unwrap_or("{}".to_owned()),
            expect: expect.unwrap_or_default(),
        });
        if let Some(server) = server.clone() {
            let profile = context.profile.clone();
            if example.is_some() || self.no_example {
                gate.ask(SetExample { profile, server, example, owner, notes }).await?;
            } else if owner.is_some() || notes.is_some() {
                gate.ask(SetNotes { profile, server, owner, notes }).await?;
            }
        }
        let cards = cards(context, &gate, server).await?;
        if self.format.json {
            output::json(&cards.iter().map(card_json).collect::<Vec<_>>());
        } else if cards.is_empty() {
            say("There are no servers yet. See `askfirst catalog`.");
        } else {
            let pages: Vec<String> =
                cards.iter().map(|it| it.markdown(output::local_time)).collect();
            say(pages.join("\n").trim_end());
        }
        Ok(())
    }
}

async fn cards(context: &Context, gate: &Client, server: Option<ServerName>) -> Outcome<Vec<Card>> {
    let (profile, origin) = (context.profile.clone(), Some(Origin::here()));
    Ok(gate.ask(GetCards { profile, server, origin }).await?)
}

pub fn card_json(card: &Card) -> Value {
    let mut json = json!(card);
    json["check"] = card.check.as_ref().map(report_json).into();
    json
}

fn report_json(report: &CheckReport) -> Value {
    let mut json = json!(report);
    json["time"] = output::rfc3339(report.time).into();
    json
}

/// Makes the server's example call, if it has one, and fails unless that gives its expected output.
pub async fn try_example(
    context: &Context,
    gate: &Client,
    server: &ServerName,
) -> Outcome<Option<String>> {
    let (profile, server) = (context.profile.clone(), server.clone());
    match gate.ask(TryExample { profile, server, origin: Some(Origin::here()) }).await? {
        Some(ExampleOutcome { ok: false, detail }) => Err(Stop::failure(detail)),
        outcome => Ok(outcome.map(|outcome| outcome.detail)),
    }
}

#[derive(Args)]
pub struct Check {
    /// The server
    server: ServerName,
    #[command(flatten)]
    format: Format,
}

impl Check {
    pub async fn run(self, context: &Context) -> Outcome {
        let (profile, origin) = (context.profile.clone(), Some(Origin::here()));
        let request = CheckServer { profile, server: self.server, origin };
        let report = context.gate()?.ask(request).await?;
        let CheckReport { profile, server, version, tools, time, result, tests } = &report;
        if self.format.json {
            output::json(&[report_json(&report)]);
        } else {
            for test in tests {
                say(format!("{}: {}\n  {}", test.test.title(), test.result.name(), test.detail));
            }
            say(format!(
                "\nRecorded for {server} (version {}, {}) in the profile {profile}, {}: {}.",
                version.as_deref().unwrap_or("not known"),
                askfirst_core::text::count(tools.len(), "tool"),
                output::local_time(*time),
                result.name(),
            ));
        }
        match result {
            CheckResult::Fail => Err(Stop::failure(format!("{server} failed its check."))),
            CheckResult::Pass | CheckResult::Inconclusive | CheckResult::NotApplicable => Ok(()),
        }
    }
}

#[derive(Args)]
pub struct Pin {
    /// The server
    server: ServerName,
    /// An exact version, or an image's sha256 digest [default: the one in use]
    #[arg(id = "to", value_name = "VERSION")]
    version: Option<String>,
}

impl Pin {
    pub async fn run(self, context: &Context) -> Outcome {
        let (gate, name) = (context.gate()?, &self.server);
        let card = cards(context, &gate, Some(name.clone())).await?.pop();
        let (pinned, pin) = card.map_or((None, None), |card| (card.pinned, card.pin));
        let version = match (self.version.or(pin), pinned) {
            (Some(version), _) => version,
            (None, Some(true)) => {
                say(format!("{name} is pinned already."));
                return Ok(());
            }
            (None, Some(false)) => {
                return Err(Stop::failure(format!(
                    "The version that {name} runs was not found on this computer. Start it once, or \
                     give the version after its name."
                )));
            }
            // The gate says why there is nothing to pin.
            (None, None) => String::new(),
        };
        let (profile, origin) = (context.profile.clone(), Some(Origin::here()));
        let Pinned { from, to, applied } =
            gate.ask(PinServer { profile, server: name.clone(), version, origin }).await?;
        if !applied {
            return Err(Stop::failure(format!(
                "Nothing was changed, as {name} is started from its host's config. There, replace \
                 {from} with {to}, and restart the host. The new launch line will ask once."
            )));
        }
        say(format!("Pinned {name}: {from} is now {to}."));
        Ok(())
    }
}
