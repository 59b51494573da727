//! Watches hosts' files, and offers to protect what appears or lapses there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use askfirst_api::Notice;
use askfirst_core::digest::Digest;
use askfirst_core::text;
use askfirst_hosts::{Config, Editor, Hook, Machine, Place, Scope, Server, State};
use notify::Watcher as _;
use parking_lot::Mutex;

use super::lapses::{self, Lapses};
use crate::events::Part;
use crate::gate::Gate;
use crate::host_files::{machine, reader, shim};

/// Among the editor's files. A first line with the format, then one for each entry that was seen.
const SEEN_FILE: &str = "seen";
const FORMAT: &str = "1";

/// An entry is never forgotten, because a host may empty its file before it fills it again.
#[derive(Default)]
struct Lookout {
    has_looked: bool,
    seen: BTreeSet<String>,
    told: BTreeSet<String>,
}

impl Lookout {
    /// Goes on from the app's last run: it is often a new project's host that starts the app.
    fn resume(editor: &Editor<'_>) -> Self {
        let stored = std::fs::read_to_string(editor.directory.join(SEEN_FILE)).unwrap_or_default();
        let mut lines = stored.lines();
        let has_looked = lines.next() == Some(FORMAT);
        Self { has_looked, seen: lines.map(str::to_owned).collect(), ..Self::default() }
    }

    /// Tells of each unprotected server once, if it is new or in a file that was protected.
    fn look(&mut self, editor: &Editor<'_>, places: &[Place]) -> Vec<Notice> {
        let (mut notices, known) = (Vec::new(), self.seen.len());
        for place in places.iter().filter(|place| place.scope != Scope::Managed) {
            let (was_protected, mut servers) = (editor.has_protected(place), Vec::new());
            for server in Config::read(place).map(|config| config.servers()).unwrap_or_default() {
                let slot = slot(place, &server);
                let is_new = self.seen.insert(slot.clone()) && self.has_looked;
                if server.state != State::Unprotected {
                    self.told.remove(&slot);
                } else if (is_new || was_protected) && self.told.insert(slot) {
                    servers.push(server);
                }
            }
            if !servers.is_empty() {
                let is_hooked = are_hooked(editor.machine, place, &servers);
                let names: Vec<String> = servers.into_iter().map(with_project).collect();
                notices.push(notice(place, &names, is_hooked));
            }
        }
        if !self.has_looked || self.seen.len() > known {
            let lines = [FORMAT].into_iter().chain(self.seen.iter().map(String::as_str));
            let text: String = lines.flat_map(|line| [line, "\n"]).collect();
            // Without it, the next run only tells of less.
            let _ = askfirst_store::write_private(&editor.directory.join(SEEN_FILE), text);
        }
        self.has_looked = true;
        notices
    }
}

/// Stands for a file, a project within it, and a server's name.
fn slot(place: &Place, Server { project, name, .. }: &Server) -> String {
    let project = project.clone().unwrap_or_default();
    let [file, project] = [&place.path, &project].map(|it| it.as_os_str().as_encoded_bytes());
    Digest::of_parts([file, project, name.as_bytes()]).short()
}

fn with_project(Server { project, name, .. }: Server) -> String {
    match project.as_deref().and_then(Path::file_name) {
        Some(project) => format!("{name} in {}", project.to_string_lossy()),
        None => name,
    }
}

fn are_hooked(machine: &Machine, place: &Place, servers: &[Server]) -> bool {
    let hook =
        machine.hook_place(place.host).map(|it| Hook::read(machine, it, &machine.projects()));
    hook.is_some_and(|hook| servers.iter().all(|it| hook.sees(&place.path, it.project.as_deref())))
}

fn notice(&Place { host, .. }: &Place, names: &[String], is_hooked: bool) -> Notice {
    let servers = if names.len() == 1 { "a server that is" } else { "servers that are" };
    let names = text::names(names, 3);
    let (state, body) = if is_hooked {
        (
            "protected only by the hook",
            format!("Askfirst asks for {names}, but cannot see a tool change."),
        )
    } else {
        ("not protected", format!("{names} can run tools without Askfirst asking you."))
    };
    let title = format!("{host} has {servers} {state}");
    Notice::Unprotected { host: askfirst_api::HostId::new(host.id()), title, body }
}

/// What is worth another look when it changes.
#[derive(Clone, Default, PartialEq)]
struct Watched {
    files: BTreeSet<PathBuf>,
    /// Folders in which any new entry counts.
    lists: Vec<PathBuf>,
}

impl Watched {
    fn of(editor: &Editor<'_>) -> Self {
        let configs = editor.places().unwrap_or_default().into_iter().map(|place| place.path);
        let mut awaited = [editor.machine.awaited_files(), lapses::files(editor)].concat();
        // It changes when the person lets the app look there.
        let state = editor.directory.with_file_name("state.json");
        awaited.extend(editor.machine.spares_private_folders.then_some(state));
        let lists = [editor.machine.project_lists(), editor.machine.extension_folders()].concat();
        let files = configs.chain(awaited).chain(lists.clone()).flat_map(with_target).collect();
        Self { files, lists }
    }

    fn concerns(&self, path: &PathBuf) -> bool {
        // What lies below a path sorts directly after it.
        let next = self.files.range::<PathBuf, _>(path..).next();
        next.is_some_and(|file| file.starts_with(path))
            || self.lists.iter().any(|list| path.parent() == Some(list))
    }

    fn folders(&self) -> BTreeSet<PathBuf> {
        let around = self.files.iter().filter_map(|file| nearest_folder(file));
        let lists = self.lists.iter().map(PathBuf::as_path).filter(|list| list.is_dir());
        around.chain(lists).map(Path::to_owned).collect()
    }
}

pub async fn watch(gate: Gate) {
    let watched = Arc::new(Mutex::new(Watched::default()));
    let edited = Arc::new(tokio::sync::Notify::new());
    let (wanted, signal) = (watched.clone(), edited.clone());
    let watcher = crate::file_watch::watcher(move |event| {
        if event.is_ok_and(|event| event.paths.iter().any(|path| wanted.lock().concerns(path))) {
            signal.notify_one();
        }
    });
    let Ok(watcher) = watcher else { return };
    let mut round = (watcher, None);
    loop {
        let Ok(machine) = machine(&gate.home, None) else { return };
        let own = gate.clone();
        let (watched, again) = (watched.clone(), edited.clone());
        let look = tokio::task::spawn_blocking(move || {
            let (watcher, lookout) = &mut round;
            let editor = reader(&own.home, &machine);
            let (lookout, lapses) = lookout.get_or_insert_with(|| {
                own.events.set_trouble(Part::Shim, shim::install(&own.home).err().map(Into::into));
                (Lookout::resume(&editor), Lapses::resume(&editor))
            });
            // Askfirst's own edit is seen whole or not at all.
            let _lock = editor.lock();
            let before = Watched::of(&editor);
            let folders = before.folders();
            watched.lock().clone_from(&before);
            for folder in &folders {
                let _ = watcher.watch(folder, notify::RecursiveMode::NonRecursive);
            }
            let entries = lookout.look(&editor, &editor.places().unwrap_or_default());
            for notice in [entries, lapses.look(&editor)].concat() {
                own.events.notify(notice);
            }
            // A folder that came while the watches were being set has none yet.
            if Watched::of(&editor) != before || before.folders() != folders {
                again.notify_one();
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

    use askfirst_hosts::{Extent, Protect, Shim, System};

    use super::*;
    use crate::host_files::moved_keys::WithoutKeyring;

    #[test]
    fn an_added_or_unwrapped_server_is_told_of_once_and_a_chosen_one_never() {
        let folder = tempfile::tempdir().unwrap();
        let (user, root) = (folder.path().to_owned(), folder.path().to_owned());
        let variables = Default::default();
        let machine = Machine {
            system: System::Linux,
            user,
            root,
            variables,
            directory: None,
            spares_private_folders: false,
        };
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
            let notices =
                Vec::from_iter((!names.is_empty()).then(|| notice(&places[0], &names, false)));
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
        apply(editor.unprotect(&places, Extent::Everything).unwrap());
        expect(&[]);

        write(&["old", "new", "while off"]);
        let told = [notice(&places[0], &["while off".to_owned()], false)];
        assert_eq!(Lookout::resume(&editor).look(&editor, &places), told);
        assert_eq!(Lookout::resume(&editor).look(&editor, &places), []);
    }
}
