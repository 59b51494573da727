//! Compares the names that rules are written under with those that hosts give their servers.

use std::collections::BTreeSet;

use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::profile::{Aliases, Profile};
use askfirst_hosts::{FileState, Located, State};
use askfirst_store::profiles::{self, strays};

use super::{machine, shim};
use crate::gate::Gate;
use askfirst_api::{Origin, StrayRule};

impl Gate {
    /// A failure refuses the profile's calls, as some of its rules might not be found.
    pub(crate) fn aliases(
        &self,
        name: &ProfileName,
        rules: &[&Profile],
    ) -> Result<Aliases, String> {
        let has_names = |it: &&Profile| !it.forbidden.is_empty() || !it.mcp_servers.is_empty();
        match machine(None) {
            Ok(machine) if rules.iter().any(has_names) => {
                self.editor(&machine).aliases(name).map_err(|error| error.to_string())
            }
            Ok(_) | Err(_) => Ok(Aliases::default()),
        }
    }

    /// Judges each file as it is written, whether or not its last edit is in force.
    pub(crate) fn stray_rules(&self, origin: Option<&Origin>) -> Result<Vec<StrayRule>, String> {
        self.known_servers(None, None)?;
        let (mut found, mut entries) = (Vec::new(), None);
        for name in profiles::list(&self.home).map_err(|error| error.to_string())? {
            let Ok(profile) = profiles::load(&self.home, &name) else { continue };
            let aliases = self.aliases(&name, &[&profile])?;
            let mut known = self.state.lock().seen_in(&name);
            let strays = |known: &BTreeSet<ServerName>| {
                let names = known.iter().flat_map(|server| aliases.names_of(server));
                strays::find(&profile, &names.cloned().collect())
            };
            // Hosts' files can be large, so they are read only when a rule is in doubt.
            if strays(&known).is_empty() {
                continue;
            }
            if entries.is_none() {
                let read = self.editor(&machine(origin)?).entries();
                entries = Some(read.map_err(|error| error.to_string())?);
            }
            known.extend(entries.iter().flatten().filter_map(|it| self.name_in(&name, it)));
            let view = |strays::Stray { table, message }| StrayRule {
                profile: name.clone(),
                server: table,
                message,
            };
            found.extend(strays(&known).into_iter().map(view));
        }
        Ok(found)
    }

    /// An entry that is not protected yet counts, as rules may be written first.
    fn name_in(&self, profile: &ProfileName, entry: &Located) -> Option<ServerName> {
        match &entry.server.state {
            _ if entry.file == FileState::Missing => None,
            State::Protected(route) => {
                let is_here = route.profile == *profile && shim::leads_to(route, &self.home);
                is_here.then(|| route.name.clone())
            }
            State::Unprotected => entry.server.name.parse().ok(),
            State::Uncoverable(_) => None,
        }
    }
}
