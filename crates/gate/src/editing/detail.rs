//! What there is to edit on one server, with its log.

use askfirst_hosts::Shim;
use askfirst_store::profiles::secrets;

use super::new_server::launch_line;
use crate::gate::Gate;
use crate::hosts::shim;
use crate::state::Key;
use askfirst_api::{ServerDetail, ToolChoice};

impl Gate {
    pub(crate) fn log_of(&self, key: &Key) -> Vec<String> {
        let health = self.state.lock().servers.get(key).map(|slot| slot.health.clone());
        health.map(|health| health.lock().log.clone().into()).unwrap_or_default()
    }

    pub(crate) fn server_detail(&self, key: &Key) -> Result<ServerDetail, String> {
        self.known_servers(Some(&key.profile), Some(&key.server))?;
        let settings = self.accepted_profile(&key.profile)?.server(&key.server);
        let terms = self.state.lock().terms(key)?;
        let wrapped = terms.record.launches.last().map(|launch| launch.text());
        let shim = shim::of(&self.home, &key.profile);
        let config = |shim: Shim| shim.config_for(std::slice::from_ref(&key.server));
        let host_entry = shim.ok().filter(|_| settings.is_defined()).map(config);
        let choices = terms.record.latest.iter().map(|seen| {
            (seen.content.name().clone(), ToolChoice::of(terms.rules.ruling(&seen.content)))
        });
        Ok(ServerDetail {
            launch: launch_line(&secrets::masked(&settings)).or(wrapped),
            host_entry: host_entry.map(|config| format!("{config:#}")),
            defined: settings.is_defined(),
            choices: choices.collect(),
        })
    }
}
