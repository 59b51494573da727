//! `grants`, `revoke` and `unblock`.

use askfirst_api::{self as api, GetApprovals, GetOverview, UsedGrant};
use askfirst_core::names::{ServerName, ToolName};
use askfirst_core::text;
use clap::{ArgGroup, Args};

use super::{Context, Format, Outcome};
use crate::output::{self, say};

#[derive(Args)]
pub struct Grants {
    /// List every profile's grants
    #[arg(long)]
    all_profiles: bool,
    #[command(flatten)]
    format: Format,
}

impl Grants {
    pub async fn run(self, context: &Context) -> Outcome {
        let gate = context.gate()?;
        let troubles = gate.ask(GetOverview {}).await?.troubles;
        let approvals = gate.ask(GetApprovals {}).await?;
        let trouble = approvals.trouble.filter(|trouble| !troubles.contains(trouble));
        troubles.iter().chain(&trouble).for_each(output::warn);
        let mut grants = approvals.grants;
        grants.retain(|own| self.all_profiles || own.grant.profile == context.profile);
        if self.format.json {
            output::json(&grants);
            return Ok(());
        }
        let rows = grants.into_iter().map(|UsedGrant { grant, usage, .. }| {
            let except = text::names(grant.except.iter().map(ToolName::as_str), 5);
            let except = if except.is_empty() { except } else { format!(", except {except}") };
            let uses = usage.uses.to_string();
            let (profile, server) = (grant.profile.to_string(), grant.server.to_string());
            [profile, server, grant.tool.to_string(), grant.duration, uses, grant.label + &except]
        });
        output::table(
            ["profile", "server", "tool", "duration", "uses", "covers"],
            rows,
            "There are no grants.",
        );
        let rules = approvals.rules.iter().filter(|rule| !rule.tools.is_empty());
        for rule in rules.filter(|rule| self.all_profiles || rule.profile == context.profile) {
            let tools = text::names(&rule.tools, 5);
            say(match &rule.server {
                Some(server) => format!("The allow rule of {server} lets {tools} run."),
                None => format!("The mode {} of {} lets {tools} run.", rule.rule, rule.profile),
            });
        }
        Ok(())
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true).multiple(true))]
pub struct Revoke {
    /// The server whose grants end
    #[arg(group = "what", conflicts_with_all = ["all", "all_profiles"])]
    server: Option<ServerName>,
    /// Only this tool, even where a wider grant covers it
    tool: Option<String>,
    /// Only this target, out of every grant: an address, a folder, a site and so on
    #[arg(long, value_name = "VALUE", requires = "server", conflicts_with = "tool")]
    target: Option<String>,
    /// Every grant of the profile
    #[arg(long, group = "what")]
    all: bool,
    /// Every grant of every profile
    #[arg(long, group = "what")]
    all_profiles: bool,
}

impl Revoke {
    pub async fn run(self, context: &Context) -> Outcome {
        let (gate, profile) = (context.gate()?, context.profile.clone());
        let (done, revoked) = match (self.server, self.target) {
            (Some(server), Some(target)) => {
                ("Took it out of", gate.ask(api::RevokeTarget { profile, server, target }).await?)
            }
            (server, _) => {
                let (profile, tool) =
                    ((!self.all_profiles).then_some(profile), self.tool.map(ToolName::from));
                ("Revoked", gate.ask(api::Revoke { profile, server, tool }).await?)
            }
        };
        say(format!("{done} {}.", text::count(revoked.grants as usize, "grant")));
        revoked.notes.iter().for_each(say);
        Ok(())
    }
}

#[derive(Args)]
pub struct Unblock {
    /// The tool's server
    server: ServerName,
    /// The blocked tool
    tool: String,
}

impl Unblock {
    pub async fn run(self, context: &Context) -> Outcome {
        let (profile, tool) = (context.profile.clone(), self.tool.as_str().into());
        context.gate()?.ask(api::Unblock { profile, server: self.server, tool }).await?;
        say(format!("Unblocked {}.", output::name(&self.tool)));
        Ok(())
    }
}
