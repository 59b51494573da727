//! `changes` and `ack`: the review window's job, in a terminal.

use askfirst_api::{Acknowledge, GetChanges, GetHistory, VersionView};
use askfirst_core::names::{ServerName, ToolName};
use askfirst_core::text;
use clap::Args;
use serde_json::{Value, json};

use super::{Context, Format, Outcome};
use crate::output::{self, say};

#[derive(Args)]
pub struct Changes {
    /// Only this server
    server: Option<ServerName>,
    /// Show each accepted version with its date
    #[arg(long)]
    history: bool,
    #[command(flatten)]
    format: Format,
}

impl Changes {
    pub async fn run(self, context: &Context) -> Outcome {
        let (gate, profile, server) = (context.gate()?, context.profile.clone(), self.server);
        if self.history {
            print_history(&gate.ask(GetHistory { profile, server }).await?, self.format);
            return Ok(());
        }
        let changes = gate.ask(GetChanges { profile: Some(profile), server }).await?;
        if self.format.json {
            output::json(&changes);
        } else if changes.is_empty() {
            say("Nothing has changed.");
        } else {
            for change in &changes {
                output::diff::change(change);
                if !change.consequence.is_empty() {
                    say(format!("  If accepted: {}", change.consequence));
                }
                say("");
            }
            say("Accept with `askfirst ack SERVER [TOOL...]`.");
        }
        Ok(())
    }
}

fn print_history(versions: &[VersionView], format: Format) {
    if format.json {
        let dated = versions.iter().map(|version| {
            let mut row = json!(version);
            row["seen"] = output::rfc3339(version.seen).into();
            row["acknowledged"] = version.acknowledged.map(output::rfc3339).into();
            row
        });
        return output::json(&dated.collect::<Vec<Value>>());
    }
    if versions.is_empty() {
        say("No server has listed its tools yet.");
    }
    for version in versions {
        let accepted =
            version.acknowledged.map(|time| format!(", accepted {}", output::local_time(time)));
        let effects = Some(output::effects(version.effects)).filter(|effects| !effects.is_empty());
        say(format!(
            "{}  {}: {} {}{}{}",
            output::local_time(version.seen),
            version.server,
            version.change,
            output::name(&version.tool),
            effects.map(|effects| format!(" ({effects})")).unwrap_or_default(),
            accepted.unwrap_or_default(),
        ));
        if version.change == "changed" {
            output::diff::diff(&version.diff);
        }
    }
}

#[derive(Args)]
pub struct Ack {
    /// The server
    server: ServerName,
    /// Only these tools [default: all that it now offers]
    tools: Vec<String>,
    /// Go on showing the model the accepted text, and stop asking when only that prose changes
    #[arg(long)]
    keep_wording: bool,
}

impl Ack {
    pub async fn run(self, context: &Context) -> Outcome {
        let (gate, bare) = (context.gate()?, self.tools.is_empty());
        let (profile, server) = (Some(context.profile.clone()), Some(self.server.clone()));
        let mut flagged = gate.ask(GetChanges { profile, server }).await?;
        let is_meant = |tool: &ToolName| bare || self.tools.iter().any(|own| own == tool.as_str());
        flagged.retain(|change| !change.findings.is_empty() && is_meant(&change.tool));
        flagged.iter().for_each(output::diff::change);
        let request = Acknowledge {
            profile: context.profile.clone(),
            server: self.server,
            tools: self.tools.into_iter().map(ToolName::from).collect(),
            keep_wording: self.keep_wording,
        };
        match gate.ask(request).await?.as_slice() {
            [] => say("There is nothing to acknowledge."),
            tools => say(format!(
                "Acknowledged {}.",
                text::names(tools.iter().map(ToolName::as_str), 20)
            )),
        }
        if !flagged.is_empty() {
            let names = text::names(flagged.iter().map(|change| change.tool.as_str()), 20);
            output::warn(format!(
                "Warning: the model can now read the flagged text of {names}, shown above."
            ));
        }
        Ok(())
    }
}
