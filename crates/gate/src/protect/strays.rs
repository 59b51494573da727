//! Compares the names that rules are written under with those that hosts give their servers.

use std::collections::BTreeSet;

use askfirst_api::{Origin, StrayRule};
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_hosts::{FileState, Located, State};
use askfirst_store::profiles::{self, strays};

use crate::error::{HostError, Result};
use crate::gate::Gate;
use crate::host_files::{aliases, machine, reader, shim};
use crate::servers;
use crate::stores::Stores;

/// Judges each file as it is written, whether or not its last edit is in force.
pub fn stray_rules(
    gate: &Gate,
    stores: &Stores,
    origin: Option<&Origin>,
) -> Result<Vec<StrayRule>> {
    servers::find(gate, stores, None, None)?;
    let (mut found, mut entries) = (Vec::new(), None);
    for name in profiles::list(&gate.home)? {
        let Ok(profile) = profiles::load(&gate.home, &name) else { continue };
        let aliases = aliases(&gate.home, &name, &[&profile])?;
        let seen = servers::seen(gate).into_iter().filter(|key| key.profile == name);
        let mut known: BTreeSet<ServerName> = seen.map(|key| key.server).collect();
        let strays = |known: &BTreeSet<ServerName>| {
            let names = known.iter().flat_map(|server| aliases.names_of(server));
            strays::find(&profile, &names.cloned().collect())
        };
        // Hosts' files can be large, so they are read only when a rule is in doubt.
        if strays(&known).is_empty() {
            continue;
        }
        if entries.is_none() {
            let read = reader(&gate.home, &machine(&gate.home, origin)?).entries();
            entries = Some(read.map_err(HostError::config)?);
        }
        known.extend(entries.iter().flatten().filter_map(|it| name_in(gate, &name, it)));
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
fn name_in(gate: &Gate, profile: &ProfileName, entry: &Located) -> Option<ServerName> {
    match &entry.server.state {
        _ if entry.file == FileState::Missing => None,
        State::Protected(route) => {
            let is_here = route.profile == *profile && shim::leads_to(route, &gate.home);
            is_here.then(|| route.name.clone())
        }
        State::Unprotected => entry.server.name.parse().ok(),
        State::Uncoverable(_) => None,
    }
}
