//! `hosts`: lists every server that can be found in a host, and what covers it.

use askfirst_api::{GetHosts, HookStatus, HostServer, HostView, Origin, Protection};

use super::{Context, Format, Outcome};
use crate::output::{self, say};

pub async fn run(context: &Context, format: Format) -> Outcome {
    let mut hosts = context.gate()?.ask(GetHosts { origin: Some(Origin::here()) }).await?;
    hosts.retain(|host| host.found);
    if format.json {
        output::json(&hosts);
        return Ok(());
    }
    let rows = hosts.iter().flat_map(|host| {
        host.files.iter().flat_map(|file| &file.servers).map(|server| row(host, server))
    });
    output::table(["host", "server", "from", "state"], rows, "No host has a server.");
    for host in &hosts {
        let errors = host.files.iter().flat_map(|file| file.error.iter().chain(&file.warnings));
        let problems = host.hook.iter().flat_map(|hook| &hook.problems);
        for sentence in errors.chain(problems).chain(&host.out_of_reach) {
            say(format!("{}: {sentence}", host.name));
        }
    }
    Ok(())
}

fn row(host: &HostView, server: &HostServer) -> [String; 4] {
    let project = server.project.as_ref().map(|project| project.display().to_string());
    let is_hook_idle = host.hook.as_ref().is_some_and(|hook| hook.state != HookStatus::Missing);
    let state = match &server.protection {
        Protection::Protected { .. } => "protected".to_owned(),
        Protection::Hooked { .. } => "protected by hook".to_owned(),
        Protection::Off => "switched off".to_owned(),
        Protection::Unprotected if is_hook_idle => {
            "not covered: the hook does not run for it".to_owned()
        }
        Protection::Unprotected => "not covered: run `askfirst protect`".to_owned(),
        Protection::Uncoverable { reason } => format!("not covered: {reason}"),
    };
    let from = server.source.clone().or(project).unwrap_or_default();
    [host.name.clone(), server.name.clone(), from, state]
}
