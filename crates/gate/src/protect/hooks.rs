//! Which hosts get the hook, and how it stands in each.

use std::path::Path;

use askfirst_api::{HookStatus, HookView};
use askfirst_hosts::{Hook, HookState, Host, Machine, Place, Plan, Scope};

/// The hook's files that go with these configs. A host that is named counts as found.
pub(super) fn chosen(
    machine: &Machine,
    named: Option<Host>,
    file: Option<&Path>,
    configs: &[Place],
) -> Vec<Place> {
    if let Some(file) = file {
        return Vec::from_iter(machine.hook_place_at(file));
    }
    let has_config = |host| configs.iter().any(|it| it.host == host && it.scope != Scope::Managed);
    let is_chosen = |&host: &Host| match named {
        Some(named) => host == named,
        None => machine.has(host) || has_config(host),
    };
    Host::ALL.into_iter().filter(is_chosen).filter_map(|host| machine.hook_place(host)).collect()
}

/// Adds those of the hook's files that exist, and are not a config too.
pub(super) fn join(places: &mut Vec<Place>, mut hooks: Vec<Place>) {
    hooks.retain(|hook| hook.path.exists() && !places.iter().any(|it| it.is_same_file(hook)));
    places.extend(hooks);
}

/// The hook of each host that a plan concerns, as the plan would leave it.
pub(super) fn after(machine: &Machine, plan: &Plan, places: &[Place]) -> Vec<Hook> {
    let projects = machine.projects();
    let concerned = || places.iter().chain(plan.changes.iter().map(|change| &change.after.place));
    let hosts = Host::ALL.into_iter().filter(|&host| concerned().any(|place| place.host == host));
    let files = hosts.filter_map(|host| plan.outcome(&machine.hook_place(host)?).ok());
    files.map(|file| Hook::of(machine, &file, &projects)).collect()
}

pub(super) fn view(hook: &Hook) -> HookView {
    let state = match hook.state {
        HookState::On => HookStatus::On,
        HookState::Missing => HookStatus::Missing,
        HookState::Damaged(_) => HookStatus::Damaged,
        HookState::Unreadable(_) => HookStatus::Unreadable,
        HookState::Off(_) => HookStatus::Off,
        HookState::Untrusted(_) => HookStatus::Untrusted,
    };
    HookView { path: hook.place.path.clone(), state, problems: hook.problems() }
}
