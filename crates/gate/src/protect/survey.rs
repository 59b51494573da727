//! Lists the hosts on this machine, with the state of each of their servers.

use askfirst_api::{HostFile, HostServer, HostView, Origin, Protection};
use askfirst_core::text;
use askfirst_hosts::{
    Change, Config, Editor, Extension, Hook, Host, Place, Route, Scope, Server, State,
};

use super::{extensions, hooks};
use crate::error::{HostError, Result};
use crate::gate::Gate;
use crate::host_files::{machine, reader, search_path, shim};
use crate::key::Key;
use crate::profiles::check_exists;
use crate::sessions::OWN_HOST;
use crate::stores::Stores;

pub fn host_views(gate: &Gate, stores: &Stores, origin: Option<Origin>) -> Result<Vec<HostView>> {
    let machine = machine(&gate.home, origin.as_ref())?;
    let editor = reader(&gate.home, &machine);
    let (places, hooks) = (editor.places().map_err(HostError::config)?, machine.hooks());
    let caller = origin.unwrap_or_else(Origin::here);
    let view = |host: Host| {
        let hook = hooks.iter().find(|hook| hook.place.host == host);
        let extensions = machine.extensions(host);
        let around = Around { caller: &caller, hook, extensions: &extensions };
        let own = places.iter().filter(|place| place.host == host);
        let mut files: Vec<HostFile> = own.map(|it| host_file(gate, stores, it, around)).collect();
        extensions::show(&editor, host, &extensions, hook, &caller, &mut files);
        let rest = host.out_of_reach().iter().filter(|_| !hook.is_some_and(Hook::sees_the_rest));
        let gaps = machine.gaps(host);
        HostView {
            host: askfirst_api::HostId::new(host.id()),
            name: host.to_string(),
            found: !files.is_empty() || machine.has(host),
            files,
            restart: host.restart(),
            own_prompts: host.own_prompts().to_owned(),
            out_of_reach: rest.map(|&sentence| sentence.to_owned()).chain(gaps.clone()).collect(),
            gaps,
            spared_projects: machine.spared_projects(host) as u32,
            hook: hook.map(hooks::view),
        }
    };
    Ok(Host::ALL.map(view).into())
}

/// What decides the state of an entry, apart from the entry.
#[derive(Clone, Copy)]
struct Around<'a> {
    caller: &'a Origin,
    hook: Option<&'a Hook>,
    extensions: &'a [Extension],
}

fn host_file(gate: &Gate, stores: &Stores, place: &Place, around: Around<'_>) -> HostFile {
    let config = Config::read(place);
    let servers = config.as_ref().map(Config::servers).unwrap_or_default();
    HostFile {
        path: place.path.clone(),
        warnings: config.as_ref().map(Config::warnings).unwrap_or_default(),
        error: config.err().map(|error| error.to_string()),
        servers: servers.into_iter().map(|s| host_server(gate, stores, place, s, around)).collect(),
    }
}

fn host_server(
    gate: &Gate,
    stores: &Stores,
    place: &Place,
    server: Server,
    Around { caller, hook, extensions }: Around<'_>,
) -> HostServer {
    let is_hooked = hook.is_some_and(|hook| hook.sees(&place.path, server.project.as_deref()));
    let unwrapped = |reason: Option<&str>| match reason.map(str::to_owned) {
        reason if is_hooked => Protection::Hooked { reason },
        Some(reason) => Protection::Uncoverable { reason },
        None => Protection::Unprotected,
    };
    let mut problem = search_path::command_problem(&gate.home, place.host, &server, caller);
    let protection = match &server.state {
        State::Protected(route) => {
            problem = route_problem(stores, route).or(problem);
            let key = Key { profile: route.profile.clone(), server: route.name.clone() };
            let connected =
                shim::leads_to(route, &gate.home) && has_connected(gate, stores, place.host, &key);
            Protection::Protected { profile: key.profile, server: key.server, connected }
        }
        State::Unprotected if place.scope == Scope::Managed => {
            unwrapped(Some("an administrator manages its file"))
        }
        State::Unprotected => unwrapped(None),
        State::Uncoverable(reason) => unwrapped(Some(reason)),
    };
    let is_orphan = place.scope == Scope::User && server.is_orphan(extensions);
    let problem = is_orphan.then(|| extensions::ORPHANED.to_owned()).or(problem);
    let plain_keys = server.plain_keys(stores).map(|(variable, _)| variable.clone()).collect();
    let stranded =
        is_orphan || matches!(&server.state, State::Protected(route) if route.is_stranded());
    let Server { name, project, is_remote: remote, .. } = server;
    HostServer { name, project, source: None, remote, protection, plain_keys, problem, stranded }
}

fn route_problem(stores: &Stores, route: &Route) -> Option<String> {
    if route.is_stranded() {
        let path = text::line(&route.shim.to_string_lossy(), 400);
        return Some(format!("Askfirst is no longer at {path}. Protect it again to mend that."));
    }
    let missing = shim::leads_to(route, &stores.home)
        .then(|| check_exists(stores, &route.profile).err())??;
    Some(missing.to_string())
}

/// Two hosts may share a server, and the one's connection says nothing of the other. A visitor of
/// no known name may be either.
fn has_connected(gate: &Gate, stores: &Stores, host: Host, key: &Key) -> bool {
    let sessions = gate.sessions.of(key);
    let mut visitors: Vec<String> =
        sessions.iter().filter_map(|live| Some(live.visit()?.host)).collect();
    if search_path::note_file(&gate.home, &key.profile, &key.server).exists() {
        let record = gate.records.get(stores, key).unwrap_or_default();
        visitors.extend(record.evidence.hosts.keys().cloned());
    }
    let is_it = |name: &String| Host::called(name).is_none_or(|known| known == host);
    visitors.iter().filter(|name| *name != OWN_HOST).any(is_it)
}

/// A server that is protected again has to connect again before it counts as connected.
pub(super) fn forget_connections(gate: &Gate, editor: &Editor<'_>, change: &Change) {
    let key_of = |server: Server| match server.state {
        State::Protected(route) => Some(Key { profile: route.profile, server: route.name }),
        State::Unprotected | State::Uncoverable(_) => None,
    };
    let Ok(entries) = editor.entries() else { return };
    let left: Vec<Key> = entries.into_iter().filter_map(|entry| key_of(entry.server)).collect();
    for key in change.before.servers().into_iter().filter_map(key_of) {
        if !left.contains(&key) {
            let note = search_path::note_file(&gate.home, &key.profile, &key.server);
            let _ = std::fs::remove_file(note);
        }
    }
}
