//! Protects and unprotects hosts' config files, for the commands and the window alike.

mod extensions;
mod hooks;
mod keys;
mod lapses;
mod preview;
mod strays;
mod survey;
mod watch;

use std::collections::BTreeSet;
use std::path::PathBuf;

use askfirst_api::{
    ApplyHosts, HostId, HostsAction, HostsApplied, HostsOptions, HostsPlan, WrittenFile,
};
use askfirst_hosts::{Change, Editor, Extent, Host, Place, Plan, Protect, Scope};
use askfirst_store::profiles;
pub use preview::summary;
pub use strays::stray_rules;
pub use survey::host_views;
pub use watch::watch;

use crate::editing::all_or_nothing;
use crate::error::{HostError, LaunchError, Result};
use crate::gate::Gate;
use crate::host_files::{editor, machine, shim};
use crate::stores::Stores;

fn host_of(options: &HostsOptions) -> Result<Option<Host>, HostError> {
    let host = options.host.as_ref().map(|id| id.as_str().parse()).transpose();
    host.map_err(|known| HostError::NoSuchHost(format!("{known}")))
}

fn chosen(editor: &Editor<'_>, options: &HostsOptions) -> Result<Vec<Place>, HostError> {
    let host = host_of(options)?;
    let places = match &options.file {
        Some(file) => match editor.machine.hook_place_at(file) {
            Some(place) => Ok(Vec::from_iter(place.path.exists().then_some(place))),
            None => editor.machine.place_of(file, host).map(|place| vec![place]),
        },
        None => editor.places_of(host),
    };
    places.map_err(HostError::config)
}

fn work_out(
    stores: &Stores,
    editor: &Editor<'_>,
    options: &HostsOptions,
) -> Result<(Plan, Vec<Place>)> {
    let mut places = chosen(editor, options)?;
    let host = host_of(options)?;
    let hooks = hooks::chosen(editor.machine, host, options.file.as_deref(), &places);
    let plan = match options.action {
        HostsAction::Unprotect => match &options.server {
            Some(server) => editor.unprotect(&places, Extent::Server(&options.profile, server)),
            None => {
                hooks::join(&mut places, hooks);
                editor.unprotect(&places, Extent::Everything).map(|mut plan| {
                    editor.release_extensions(&mut plan, options.file.is_some());
                    plan
                })
            }
        },
        HostsAction::Add => {
            let (host, server) = host.zip(options.server.as_ref()).ok_or(HostError::Unnamed)?;
            let profile = profiles::load(&stores.home, &options.profile)?;
            if !profile.server(server).is_some_and(|settings| settings.is_defined()) {
                let (profile, server) = (options.profile.clone(), server.clone());
                return Err(LaunchError::NotDefined { profile, server }.into());
            }
            editor.add(host, &shim::of(&stores.home, &options.profile)?, server)
        }
        HostsAction::TakeOut => {
            let server = options.server.as_ref().ok_or(HostError::Unnamed)?;
            editor.take_out(&places, &shim::of(&stores.home, &options.profile)?, server)
        }
        HostsAction::Protect => {
            let profile = profiles::load(&stores.home, &options.profile)?;
            let defined = profile.mcp_servers.into_iter().filter(|(_, s)| s.is_defined());
            // An administrator's file is edited only by someone who names it.
            let named =
                options.file.iter().filter(|_| places.iter().any(|it| it.scope == Scope::Managed));
            let protect = Protect {
                shim: shim::of(&stores.home, &options.profile)?,
                reserved: defined.map(|(name, _)| name).collect(),
                move_keys: options.move_keys,
                confirmed: options.confirmed.iter().chain(named).cloned().collect(),
            };
            let mut plan = editor.protect(&places, &protect).map_err(HostError::config)?;
            if options.file.is_none() {
                extensions::protect(editor, &mut plan, host, &protect, options.origin.as_ref());
            }
            editor.install_hooks(&mut plan, &hooks, &protect.shim);
            hooks::join(&mut places, hooks);
            Ok(plan)
        }
    };
    Ok((plan.map_err(HostError::config)?, places))
}

pub fn plan(stores: &Stores, options: &HostsOptions) -> Result<HostsPlan> {
    let machine = machine(&stores.home, options.origin.as_ref())?;
    let (plan, places) = work_out(stores, &editor(&stores.home, &machine, stores), options)?;
    Ok(preview::of(&machine, &plan, &places, options.action, stores))
}

/// Plans afresh, so that whatever else a host has written since the preview is kept.
pub fn apply(gate: &Gate, stores: &Stores, request: &ApplyHosts) -> Result<HostsApplied> {
    let machine = machine(&stores.home, request.options.origin.as_ref())?;
    let editor = editor(&stores.home, &machine, stores);
    let _lock = editor.lock().map_err(HostError::config)?;
    let (plan, _) = work_out(stores, &editor, &request.options)?;
    if plan.id() != request.plan {
        return Err(HostError::PlanOutdated.into());
    }
    let mut applied = HostsApplied::default();
    for change in &plan.changes {
        let is_written = |path: &PathBuf| applied.written.iter().any(|file| file.path == *path);
        if !change.follows.iter().all(is_written) {
            continue;
        }
        match apply_change(gate, stores, &editor, &plan, change, request.options.action) {
            Ok(written) => applied.written.push(written),
            Err(error) => applied.errors.push(error.to_string()),
        }
    }
    // An entry that got another name is under the rules of its own from its first start.
    gate.profiles.reload(stores);
    gate.events.changed();
    Ok(applied)
}

/// A key is stored before it leaves the file, and deleted only after it is back.
fn apply_change(
    gate: &Gate,
    stores: &Stores,
    editor: &Editor<'_>,
    plan: &Plan,
    change: &Change,
    action: HostsAction,
) -> Result<WrittenFile> {
    let Place { host, path, .. } = change.before.place.clone();
    let existed = path.exists();
    let leaving = if action == HostsAction::Protect { &change.keys[..] } else { &[] };
    let profiles: BTreeSet<_> = leaving.iter().map(|key| &key.route.profile).collect();
    let owners: Vec<_> = leaving.iter().map(keys::owner).collect();
    let backup = all_or_nothing(gate, stores, profiles, &owners, || {
        if matches!(action, HostsAction::Protect | HostsAction::Add) {
            shim::install(&gate.home)?;
        }
        leaving.iter().try_for_each(|key| keys::keep(gate, stores, key))?;
        Ok(editor.apply(plan, change).map_err(HostError::config)?)
    })?;
    tracing::info!(host = host.id(), ?action, "a host's file was changed");
    if action == HostsAction::Unprotect {
        keys::release(gate, stores, editor, &change.keys);
        survey::forget_connections(gate, editor, change);
        let reason = format!("{host} no longer goes through Askfirst: {}", path.display());
        gate.audit.note_profile(&Default::default(), "rules", "unprotected", &reason);
    }
    Ok(WrittenFile {
        host: HostId::new(host.id()),
        host_name: host.to_string(),
        path,
        servers: change.servers.clone(),
        hook: change.has_hook(),
        switched: change.switched.clone(),
        backup: existed.then_some(backup),
    })
}
