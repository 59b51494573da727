//! Reads what the gate needs from hosts' config files, and says what goes into their entries.
//! Changing those files is the job of `protect`.

pub mod moved_keys;
pub mod search_path;
pub mod shim;

use askfirst_api::Origin;
use askfirst_core::names::ProfileName;
use askfirst_core::profile::{Aliases, Profile};
use askfirst_hosts::{Editor, Keys, Machine};
use askfirst_store::{Home, HomeState};

use crate::error::{HostError, Result};

/// With a command's origin, hosts' files are looked for where its variables put them.
pub fn machine(home: &Home, origin: Option<&Origin>) -> Result<Machine> {
    let mut machine = Machine::current().ok_or(HostError::NoUserFolder)?;
    if let Some(origin) = origin {
        let set = |name: &str| Some((name.to_owned(), origin.variable(name)?.to_owned()));
        machine.variables = Machine::variable_names().filter_map(set).collect();
        machine.directory = Some(origin.directory.clone());
        let user = origin.variable(if cfg!(windows) { "USERPROFILE" } else { "HOME" });
        machine.user = user.filter(|user| !user.is_empty()).map_or(machine.user, Into::into);
    }
    // A person who gives a command expects it to look.
    machine.spares_private_folders = machine.spares_private_folders
        && origin.is_none()
        && !HomeState::load(home).is_ok_and(|state| state.looks_in_private_folders);
    Ok(machine)
}

pub fn editor<'a>(home: &Home, machine: &'a Machine, keys: &'a dyn Keys) -> Editor<'a> {
    Editor { machine, directory: home.path().join("hosts"), keys }
}

/// An editor that cannot reach the keyring.
pub fn reader<'a>(home: &Home, machine: &'a Machine) -> Editor<'a> {
    editor(home, machine, &moved_keys::WithoutKeyring)
}

/// The other names that hosts give the profile's servers. A failure refuses the profile's calls, as
/// some of its rules might not be found.
pub fn aliases(home: &Home, name: &ProfileName, rules: &[&Profile]) -> Result<Aliases> {
    let has_names = |it: &&Profile| !it.forbidden.is_empty() || !it.mcp_servers.is_empty();
    match machine(home, None) {
        Ok(machine) if rules.iter().any(has_names) => {
            Ok(reader(home, &machine).aliases(name).map_err(HostError::config)?)
        }
        Ok(_) | Err(_) => Ok(Aliases::default()),
    }
}
