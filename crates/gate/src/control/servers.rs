//! Finds servers by name, lists their tools, and forgets them.

use std::time::Instant;

use askfirst_core::consent::decide;
use askfirst_core::names::{ProfileName, ServerName, ToolName};
use askfirst_core::text;
use askfirst_wire::mcp;

use crate::gate::Gate;
use crate::own_host::{OWN_HOST, OwnHost};
use crate::state::Key;
use askfirst_api::protocol::Connect;
use askfirst_api::{GetTools, Origin, ToolView, ToolsView};

impl Gate {
    /// The servers that match, read afresh. Naming one that does not exist is an error.
    pub(crate) fn known_servers(
        &self,
        profile: Option<&ProfileName>,
        server: Option<&ServerName>,
    ) -> Result<Vec<Key>, String> {
        profile.map_or(Ok(()), |profile| self.check_profile_exists(profile))?;
        let search = || -> (Vec<Key>, Vec<Key>) {
            let known = self.state.lock().known_servers().into_iter();
            known
                .filter(|key| server.is_none_or(|server| key.server == *server))
                .partition(|key| profile.is_none_or(|profile| key.profile == *profile))
        };
        if self.has_loaded_all() {
            profile.map_or_else(|| self.refresh_profiles(), |name| self.refresh_profile(name));
            let (found, _) = search();
            if server.is_none() || !found.is_empty() {
                return Ok(found);
            }
        }
        // Why a server is missing may lie in another profile, or in a store that has broken since.
        self.load_all();
        let (found, elsewhere) = search();
        let (Some(server), []) = (server, &found[..]) else { return Ok(found) };
        let profile = profile.cloned().unwrap_or_default();
        let state = self.state.lock();
        state.troubles.get("store").cloned().map_or(Ok(()), Err)?;
        state.profile(&profile)?;
        Err(match elsewhere.first() {
            Some(Key { profile: other, .. }) => format!(
                "The profile {profile} has no server {server}. The profile {other} has: use `-p {other}`."
            ),
            None => format!(
                "The profile {profile} has no server {server}. `askfirst list` names those it has."
            ),
        })
    }

    /// A server that exists, with its profile, secrets and record read. Call it at the desk.
    pub(crate) fn existing(&self, profile: ProfileName, server: ServerName) -> Result<Key, String> {
        self.known_servers(Some(&profile), Some(&server))?;
        let key = Key { profile, server };
        self.refresh(&key);
        Ok(key)
    }

    pub(crate) fn no_such_tool(&self, key: &Key, tool: &ToolName) -> String {
        let Key { server, .. } = key;
        format!(
            "{server} has no tool {}. `askfirst tools {server}` lists those it has.",
            text::line(tool.as_str(), 64)
        )
    }

    /// Starts a server that the profile defines, and has it list its tools into its record.
    pub(super) async fn probe(&self, key: &Key, origin: Origin) -> Result<OwnHost, String> {
        let mut host =
            OwnHost::connect(self, OWN_HOST, Connect::defined(&key.profile, &key.server, origin))
                .await?;
        let listed = host.request(mcp::LIST_TOOLS, serde_json::json!({})).await;
        match listed {
            Err(cause) if host.greeting["capabilities"].get("tools").is_some() => {
                Err(cause.trim_start_matches("Askfirst: ").to_owned())
            }
            Ok(_) | Err(_) => Ok(host),
        }
    }

    pub(super) async fn tools(
        &self,
        GetTools { profile, server, connect }: GetTools,
    ) -> Result<ToolsView, String> {
        let found = self.at_desk(move |gate| {
            let key = gate.existing(profile, server)?;
            let is_defined = gate.accepted_profile(&key.profile)?.server(&key.server).is_defined();
            Ok::<_, String>((key, is_defined))
        });
        let (key, is_defined) = found.await?;
        let mut connect_ms = None;
        if let (true, Some(origin)) = (is_defined, connect) {
            let started = Instant::now();
            self.probe(&key, origin).await?;
            connect_ms = Some(started.elapsed().as_secs_f64() * 1e3);
        }
        let (terms, warnings) = {
            let state = self.state.lock();
            (state.terms(&key)?, state.warnings(&key))
        };
        let tools = terms.record.latest.iter().map(|seen| {
            let tool = terms.assess(&seen.content);
            ToolView {
                name: tool.tool.name().clone(),
                description: tool.tool.description(),
                effects: tool.effects,
                why: terms.rules.why(&tool.tool),
                standing: tool.standing.name().to_owned(),
                verdict: decide(&terms.facts(&tool, &Default::default())).name().to_owned(),
                findings: tool.findings,
            }
        });
        Ok(ToolsView { tools: tools.collect(), warnings, connect_ms })
    }

    pub(crate) fn forget(&self, key: &Key) -> Result<(), String> {
        self.records.delete(&key.profile, &key.server).map_err(|error| error.to_string())?;
        self.report_losses();
        let mut state = self.state.lock();
        let was_known = state
            .servers
            .get_mut(key)
            .and_then(|slot| slot.record.replace(Ok(Default::default())))
            .is_some();
        for live in state.sessions_of(key) {
            live.with(|session| {
                session.renew(self.clock.now());
                session.restart(self.clock.now());
            });
        }
        drop(state);
        let _ = std::fs::remove_dir_all(self.sandbox_store(key));
        self.publish(|own| own == key);
        if was_known {
            self.journal(key, None, "revocation", "forgotten", "Its record was deleted.");
        }
        Ok(())
    }
}
