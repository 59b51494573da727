//! Checks hosts' files, each server in them, and each host's hook.

use askfirst_api::{GetHosts, HookStatus, HookView, HostServer, HostView, Origin, Protection};
use askfirst_core::text;

use super::{Check, State};
use crate::commands::Context;

pub(super) async fn checks(context: &Context) -> Vec<Check> {
    let ask = async {
        let request = GetHosts { origin: Some(Origin::here()) };
        context.gate()?.ask(request).await.map_err(crate::commands::Stop::from)
    };
    let hosts = match ask.await {
        Ok(hosts) => hosts,
        Err(stop) => return vec![State::Problem.of("hosts", stop.message)],
    };
    let mut checks = Vec::new();
    for host in &hosts {
        for file in &host.files {
            checks.extend(file.error.iter().map(|error| State::Problem.of(&host.name, error)));
            let warning = |text| format!("{}: {text}", file.path.display());
            checks.extend(file.warnings.iter().map(|w| State::Warning.of(&host.name, warning(w))));
            checks.extend(file.servers.iter().flat_map(|server| of_server(host, server)));
        }
        checks.extend(host.gaps.iter().map(|gap| State::Warning.of(&host.name, gap)));
        checks.extend(host.hook.iter().filter(|_| host.found).flat_map(|hook| of_hook(host, hook)));
    }
    if checks.is_empty() {
        let advice = "No host with a server was found. Add one, then run `askfirst protect`.";
        checks.push(State::Warning.of("hosts", advice));
    }
    checks
}

fn of_hook(host: &HostView, hook: &HookView) -> Vec<Check> {
    let name = format!("{}'s hook", host.name);
    let state = match hook.state {
        HookStatus::On if hook.problems.is_empty() => {
            return vec![State::Ok.of(&name, "It is on.")];
        }
        HookStatus::Missing => {
            let protect = format!("askfirst protect --host {}", host.host.as_str());
            return vec![
                State::Warning.of(&name, format!("It is not installed. Run `{protect}`.")),
            ];
        }
        HookStatus::On | HookStatus::Off | HookStatus::Untrusted => State::Warning,
        HookStatus::Damaged | HookStatus::Unreadable => State::Problem,
    };
    hook.problems.iter().map(|problem| state.of(&name, problem)).collect()
}

fn of_server(host: &HostView, server: &HostServer) -> Vec<Check> {
    let name = format!("{} in {}", server.name, host.name);
    let protect = format!("askfirst protect --host {}", host.host.as_str());
    let mut checks = vec![match &server.protection {
        Protection::Protected { connected: true, .. } => State::Ok.of(&name, "It is protected."),
        Protection::Protected { .. } => State::Warning
            .of(&name, format!("It is protected, but has not connected yet. {}", host.restart)),
        Protection::Hooked { .. } => State::Ok.of(&name, "It is protected by the hook."),
        Protection::Off => State::Ok.of(&name, "It is switched off."),
        Protection::Unprotected => {
            State::Warning.of(&name, format!("It is not protected. Run `{protect}`."))
        }
        Protection::Uncoverable { reason } => {
            State::Warning.of(&name, format!("It cannot be protected: {reason}."))
        }
    }];
    checks.extend(server.problem.iter().map(|problem| State::Problem.of(&name, problem)));
    if !server.plain_keys.is_empty() {
        let keys = text::names(&server.plain_keys, 10);
        let advice = format!("In plain text: {keys}. Run `{protect} --move-keys`.");
        checks.push(State::Warning.of(&name, advice));
    }
    checks
}
