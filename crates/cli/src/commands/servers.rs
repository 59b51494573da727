//! `list`, `tools`, `test` and `remove`: the servers that a profile has.

use std::collections::BTreeSet;

use askfirst_api::Client;
use askfirst_api::{
    GetOverview, GetTools, Origin, RemoveServer, ServerState, ServerView, ToolView, ToolsView,
};
use askfirst_core::names::ServerName;
use askfirst_core::profile::Server;
use askfirst_core::text;
use askfirst_store::profiles::{self, secrets};
use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::{Context, Format, Outcome, Stop};
use crate::output::{self, say};

/// What the gate knows of the profile's servers, wrapped ones included.
pub async fn known(context: &Context, gate: &Client) -> Outcome<Vec<ServerView>> {
    let mut servers = gate.ask(GetOverview {}).await?.servers;
    servers.retain(|server| server.profile == context.profile);
    Ok(servers)
}

#[derive(Serialize)]
struct Listed<'a> {
    name: &'a ServerName,
    transport: &'a str,
    enabled: bool,
    /// False for a server that a host's entry wraps.
    defined: bool,
    state: String,
    tools: u32,
    command: Option<String>,
    args: Vec<String>,
    url: Option<String>,
}

pub async fn list(context: &Context, format: Format) -> Outcome {
    let written = profiles::load(&context.home, &context.profile)?.mcp_servers;
    let known = known(context, &context.gate()?).await?;
    let names: BTreeSet<&ServerName> =
        written.keys().chain(known.iter().map(|s| &s.name)).collect();
    let rows = names.into_iter().map(|name| {
        let server = written.get(name).map(secrets::masked).unwrap_or_default();
        let view = known.iter().find(|view| view.name == *name);
        let transport = if server.url.is_some() { "http" } else { "stdio" };
        Listed {
            name,
            transport: view.map_or(transport, |view| &view.transport),
            enabled: server.enabled && view.is_none_or(|it| it.state != ServerState::Disabled),
            defined: server.is_defined(),
            state: view.map_or("idle".into(), |view| output::word(&view.state)),
            tools: view.map_or(0, |view| view.tools),
            command: server.command,
            args: server.args,
            url: server.url,
        }
    });
    if format.json {
        output::json(&rows.collect::<Vec<_>>());
        return Ok(());
    }
    let rows = rows.map(|row| {
        let words: Vec<String> = row.command.into_iter().chain(row.url).chain(row.args).collect();
        let launch =
            if row.defined { words.join(" ") } else { "(wrapped by a host's entry)".into() };
        [row.name.to_string(), row.transport.into(), row.state, row.tools.to_string(), launch]
    });
    let empty = "There are no servers yet. See `askfirst add --help`.";
    output::table(["server", "transport", "state", "tools", "launch line"], rows, empty);
    Ok(())
}

pub async fn tools(
    context: &Context,
    gate: &Client,
    server: &ServerName,
    connect: bool,
) -> Outcome<ToolsView> {
    let (profile, server) = (context.profile.clone(), server.clone());
    Ok(gate.ask(GetTools { profile, server, connect: connect.then(Origin::here) }).await?)
}

pub fn warn_if_flagged(tool: &ToolView) {
    if let Some(finding) = tool.findings.first() {
        let name = output::name(&tool.name);
        output::warn(format!(
            "Warning: {name} is flagged, and withheld until you accept it by name. {}",
            finding.line()
        ));
    }
}

pub fn summary(tool: &ToolView) -> String {
    text::line(
        tool.description.iter().flat_map(|text| text.trim().lines()).next().unwrap_or(""),
        60,
    )
}

#[derive(Args)]
pub struct Tools {
    /// The server
    server: ServerName,
    /// Show its last listing, without starting it
    #[arg(long)]
    offline: bool,
    #[command(flatten)]
    format: Format,
}

impl Tools {
    pub async fn run(self, context: &Context) -> Outcome {
        let profile = profiles::load(&context.home, &context.profile)?;
        let connect = !self.offline && profile.mcp_servers.get(&self.server).is_some_and(can_start);
        let view = tools(context, &context.gate()?, &self.server, connect).await?;
        if self.format.json {
            output::json(&view.tools);
        } else {
            let rows = view.tools.iter().map(|tool| {
                let (name, effects) = (tool.name.to_string(), output::effects(tool.effects));
                [name, effects, tool.standing.clone(), verdict(tool), summary(tool)]
            });
            output::table(
                ["tool", "effects", "standing", "a call", "description"],
                rows,
                "It has no tools.",
            );
        }
        view.tools.iter().for_each(warn_if_flagged);
        view.warnings.iter().for_each(|warning| output::warn(format!("Warning: {warning}")));
        Ok(())
    }
}

/// "asks", or "runs for ~/Notes until Claude quits, else asks".
fn verdict(ToolView { verdict, runs_for, runs_until, .. }: &ToolView) -> String {
    let until = runs_until.as_ref().map(|host| format!(" until {host} quits")).unwrap_or_default();
    match runs_for {
        Some(targets) => format!("runs for {targets}{until}, else {verdict}"),
        None => format!("{verdict}{until}"),
    }
}

fn can_start(server: &Server) -> bool {
    server.is_defined() && server.enabled
}

#[derive(Args)]
pub struct Test {
    /// The servers [default: every enabled one that the profile defines]
    servers: Vec<ServerName>,
    #[command(flatten)]
    format: Format,
}

impl Test {
    pub async fn run(mut self, context: &Context) -> Outcome {
        let written = profiles::load(&context.home, &context.profile)?.mcp_servers;
        if self.servers.is_empty() {
            self.servers
                .extend(written.into_iter().filter(|(_, s)| can_start(s)).map(|(name, _)| name));
        }
        if self.servers.is_empty() {
            return Err(Stop::failure(
                "The profile defines no server to test. See `askfirst add`.",
            ));
        }
        let gate = context.gate()?;
        let (mut rows, mut failures) = (Vec::new(), Vec::new());
        for name in &self.servers {
            let tested = async {
                let view = tools(context, &gate, name, true).await?;
                Ok((view, super::review::try_example(context, &gate, name).await?))
            };
            match tested.await {
                Ok((view, example)) if self.format.json => rows.push(json!({
                    "name": name, "ok": true, "tools": view.tools.len(),
                    "connect_ms": view.connect_ms, "warnings": view.warnings, "example": example,
                })),
                Ok((view, example)) => {
                    let time =
                        view.connect_ms.map(|ms| format!(" in {ms:.0} ms")).unwrap_or_default();
                    say(format!("{name}: listed {}{time}.", text::count(view.tools.len(), "tool")));
                    example.iter().for_each(|example| say(format!("  {example}")));
                    view.warnings.iter().for_each(|warning| say(format!("  Warning: {warning}")));
                    output::flush();
                }
                Err(Stop { message, .. }) => {
                    rows.push(json!({ "name": name, "ok": false, "error": message }));
                    failures.push(format!("{name}: {message}"));
                }
            }
        }
        if self.format.json {
            output::json(&rows);
        }
        if failures.is_empty() { Ok(()) } else { Err(Stop::failure(failures.join("\n"))) }
    }
}

#[derive(Args)]
pub struct Remove {
    /// The server
    server: ServerName,
}

impl Remove {
    pub async fn run(self, context: &Context) -> Outcome {
        let profile = &context.profile;
        let request = RemoveServer { profile: profile.clone(), server: self.server.clone() };
        context.gate()?.ask(request).await?;
        say(format!("Removed {} from the profile {profile}.", self.server));
        Ok(())
    }
}
