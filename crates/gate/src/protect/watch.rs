//! Watches hosts' files, and offers to protect a server that appears there unwrapped.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use askfirst_api::Notice;
use askfirst_core::text;
use askfirst_hosts::{Config, Editor, Machine, Place, Scope, State};
use notify::Watcher as _;
use parking_lot::Mutex;

use crate::events::Part;
use crate::gate::Gate;
use crate::host_files::{reader, shim};

/// A file, a project within it, and a server's name.
type Slot = (PathBuf, Option<PathBuf>, String);

/// An entry is never forgotten, because a host may empty its file before it fills it again.
#[derive(Default)]
struct Lookout {
    has_looked: bool,
    seen: BTreeSet<Slot>,
    told: BTreeSet<Slot>,
}

impl Lookout {
    /// Tells of each unprotected server once, if it is new or in a file that was protected.
    fn look(&mut self, editor: &Editor<'_>, places: &[Place]) -> Vec<Notice> {
        let mut notices = Vec::new();
        for place in places.iter().filter(|place| place.scope != Scope::Managed) {
            let (was_protected, mut names) = (editor.has_protected(place), Vec::new());
            for server in Config::read(place).map(|config| config.servers()).unwrap_or_default() {
                let slot = (place.path.clone(), server.project, server.name.clone());
                let is_new = self.seen.insert(slot.clone()) && self.has_looked;
                if server.state != State::Unprotected {
                    self.told.remove(&slot);
                } else if (is_new || was_protected) && self.told.insert(slot) {
                    names.push(server.name);
                }
            }
            notices.extend((!names.is_empty()).then(|| notice(place, &names)));
        }
        self.has_looked = true;
        notices
    }
}

fn notice(&Place { host, .. }: &Place, names: &[String]) -> Notice {
    let servers = if names.len() == 1 { "a server that is" } else { "servers that are" };
    Notice::Unprotected {
        host: askfirst_api::HostId::new(host.id()),
        title: format!("{host} has {servers} not protected"),
        body: format!("{} can run tools without Askfirst asking you.", text::names(names, 3)),
    }
}

pub async fn watch(gate: Gate) {
    let Some(machine) = Machine::current().map(Arc::new) else { return };
    let files = Arc::new(Mutex::new(Vec::<PathBuf>::new()));
    let edited = Arc::new(tokio::sync::Notify::new());
    let (wanted, signal) = (files.clone(), edited.clone());
    let watcher = crate::file_watch::watcher(move |event| {
        let leads_to_file = |path: &PathBuf| wanted.lock().iter().any(|f| f.starts_with(path));
        if event.is_ok_and(|e| e.paths.iter().any(leads_to_file)) {
            signal.notify_one();
        }
    });
    let Ok(watcher) = watcher else { return };
    let mut round = (watcher, Lookout::default());
    loop {
        let (own, machine, files) = (gate.clone(), machine.clone(), files.clone());
        let look = tokio::task::spawn_blocking(move || {
            let (watcher, lookout) = &mut round;
            if !lookout.has_looked {
                own.events.set_trouble(Part::Shim, shim::install(&own.home).err().map(Into::into));
            }
            let editor = reader(&own.home, &machine);
            // Askfirst's own edit is seen whole or not at all.
            let _lock = editor.lock();
            let places = editor.places().unwrap_or_default();
            let paths = places.iter().cloned().chain(machine.fixed_places()).map(|p| p.path);
            let paths: Vec<PathBuf> = paths.flat_map(with_target).collect();
            files.lock().clone_from(&paths);
            for folder in paths.iter().filter_map(|p| nearest_folder(p)).collect::<BTreeSet<_>>() {
                let _ = watcher.watch(folder, notify::RecursiveMode::NonRecursive);
            }
            let places = editor.places().unwrap_or_default();
            for notice in lookout.look(&editor, &places) {
                own.events.notify(notice);
            }
            own.events.changed();
            round
        });
        let Ok(next) = look.await else { return };
        round = next;
        edited.notified().await;
        if !gate.home.path().exists() {
            return;
        }
    }
}

fn with_target(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    path.canonicalize().ok().filter(|target| *target != path).into_iter().chain([path])
}

/// Files are replaced rather than written to, and may not exist yet, so it is folders that are
/// watched.
fn nearest_folder(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.is_dir())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use askfirst_hosts::{Protect, Shim, System};

    use super::*;
    use crate::host_files::moved_keys::WithoutKeyring;

    #[test]
    fn an_added_or_unwrapped_server_is_told_of_once_and_a_chosen_one_never() {
        let folder = tempfile::tempdir().unwrap();
        let (user, root) = (folder.path().to_owned(), folder.path().to_owned());
        let variables = Default::default();
        let machine = Machine { system: System::Linux, user, root, variables, directory: None };
        let editor =
            Editor { machine: &machine, directory: folder.path().join("s"), keys: &WithoutKeyring };
        let write = |names: &[&str]| {
            let entry = |name| (name, serde_json::json!({ "command": "x" }));
            let servers: serde_json::Value = names.iter().copied().map(entry).collect();
            let config = serde_json::json!({ "mcpServers": servers });
            fs::write(folder.path().join(".claude.json"), config.to_string()).unwrap();
        };
        write(&["old"]);
        let (places, mut lookout) = (editor.places().unwrap(), Lookout::default());
        let apply = |plan| {
            let plan: askfirst_hosts::Plan = plan;
            editor.apply(&plan, &plan.changes[0]).unwrap();
        };
        let shim = Shim { program: "askfirst".into(), home: None, profile: Default::default() };
        let options = Protect { shim, reserved: [].into(), move_keys: false, confirmed: vec![] };
        let mut expect = |names: &[&str]| {
            let names: Vec<String> = names.iter().map(|&name| name.into()).collect();
            let notices = Vec::from_iter((!names.is_empty()).then(|| notice(&places[0], &names)));
            assert_eq!(lookout.look(&editor, &places), notices);
        };

        expect(&[]);
        write(&["old", "new"]);
        expect(&["new"]);
        expect(&[]);
        apply(editor.protect(&places, &options).unwrap());
        expect(&[]);
        write(&["old", "new"]);
        expect(&["old", "new"]);
        apply(editor.protect(&places, &options).unwrap());
        expect(&[]);
        apply(editor.unprotect(&places).unwrap());
        expect(&[]);
    }
}
