//! Shows, tests, removes and forgets one server.

use std::time::Instant;

use askfirst_api::{
    Caller, ForgetServer, GetLog, GetServer, GetTools, Origin, RemoveServer, ServerDetail,
    TestServer, ToolChoice, ToolView, ToolsView,
};
use askfirst_core::outlook::Outlook;
use askfirst_hosts::Shim;
use askfirst_store::profiles::secrets::masked;

use super::Handler;
use super::access::{Access, Confirm, Window};
use super::overview::warnings;
use crate::error::Result;
use crate::gate::Gate;
use crate::host_files::shim;
use crate::key::Key;
use crate::stores::Stores;
use crate::{editing, evidence, grants, own_host, servers};

impl Handler for GetServer {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<ServerDetail> {
        gate.with_stores(move |gate, stores| {
            let key = Key::new(&self.profile, &self.server);
            servers::find(gate, stores, Some(&key.profile), Some(&key.server))?;
            let settings = gate.profiles.get(stores, &key.profile)?.server(&key.server);
            let terms = gate.terms.of(&key)?;
            let wrapped = terms.record.launches.last().map(|launch| launch.text());
            let shim = shim::of(&gate.home, &key.profile);
            let config = |shim: Shim| shim.config_for(std::slice::from_ref(&key.server));
            let host_entry = shim.ok().filter(|_| settings.is_defined()).map(config);
            let choices = terms.record.latest.iter().map(|seen| {
                (seen.content.name().clone(), ToolChoice::of(terms.rules.ruling(&seen.content)))
            });
            Ok(ServerDetail {
                launch: editing::launch_line(&masked(&settings)).or(wrapped),
                host_entry: host_entry.map(|config| format!("{config:#}")),
                defined: settings.is_defined(),
                typed: settings.is_defined().then(|| editing::form_of(&key.server, &settings)),
                folders: settings.sandbox.as_ref().map(|it| [&it.read[..], &it.write].concat()),
                unpinned: evidence::pin::warning(&key, &settings, &terms.record),
                choices: choices.collect(),
            })
        })
        .await
    }
}

impl Handler for GetLog {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<String>> {
        Ok(gate.sessions.health(&Key::new(&self.profile, &self.server)).lock().log.clone().into())
    }
}

impl Handler for GetTools {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main.unless_from(&self.connect))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<ToolsView> {
        let Self { profile, server, connect } = self;
        let find = move |gate: &Gate, stores: &Stores| -> Result<_> {
            let key = servers::existing(gate, stores, &profile, &server)?;
            Ok((key, gate.profiles.get(stores, &profile)?.server(&server).is_defined()))
        };
        let (key, is_defined) = gate.with_stores(find).await?;
        let mut connect_ms = None;
        if is_defined && let Some(origin) = connect {
            let started = Instant::now();
            own_host::list_tools(gate, key.connect(origin)).await?;
            connect_ms = Some(started.elapsed().as_secs_f64() * 1e3);
        }
        let terms = gate.terms.of(&key)?;
        let (sessions, user) = (grants::in_sessions(gate, &key), grants::user_folder());
        let tools = terms.record.latest.iter().map(|seen| {
            let tool = terms.assess(&seen.content);
            let Outlook { verdict, within, until } = terms.outlook(&tool, &sessions);
            ToolView {
                name: tool.tool.name().clone(),
                description: tool.tool.description(),
                effects: tool.effects,
                why: terms.rules.why(&tool.tool),
                standing: tool.standing.name().to_owned(),
                verdict: verdict.name().to_owned(),
                runs_for: (!within.is_empty()).then(|| within.label(&user)),
                runs_until: until,
                findings: tool.findings,
            }
        });
        Ok(ToolsView { tools: tools.collect(), warnings: warnings(gate, &key), connect_ms })
    }
}

impl Handler for TestServer {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<ToolsView> {
        let Self { profile, server } = self;
        GetTools { profile, server, connect: Some(Origin::here()) }.handle(gate, caller).await
    }
}

impl Handler for RemoveServer {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::guarded("remove_server"), |request: &Self, gate, stores| {
            editing::check_removable(gate, stores, &Key::new(&request.profile, &request.server))?;
            let loss = "Its rules, approvals and blocks would be deleted.";
            Confirm::command(format!("remove the server {}", request.server), vec![loss.to_owned()])
        })
        .in_profile(&self.profile)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        let key = Key::new(&self.profile, &self.server);
        gate.with_stores(move |gate, stores| editing::remove_server(gate, stores, &key)).await?;
        gate.accounts.delete(self.profile, Some(self.server)).await
    }
}

impl Handler for ForgetServer {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::None, |Self { server, .. }, _, _| {
            let loss =
                "Whatever next takes its name would count as a new server, with nothing blocked.";
            Confirm::command(format!("forget the server {server}"), vec![loss.to_owned()])
        })
        .in_profile(&self.profile)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        let key = Key::new(&self.profile, &self.server);
        gate.accounts.delete(self.profile, Some(self.server)).await?;
        gate.with_stores(move |gate, stores| servers::forget(gate, stores, &key)).await
    }
}
