//! Notices when a hook stops running, and when an extension comes, is updated or is switched on.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use askfirst_api::{HostId, Notice, Origin};
use askfirst_core::digest::Digest;
use askfirst_core::text;
use askfirst_hosts::{Cover, Editor, Extension, ExtensionServer, Hook, HookState, Host};
use serde::{Deserialize, Serialize};

use crate::host_files::search_path;

/// Among the editor's files.
const EXTENSIONS_FILE: &str = "extensions.json";
/// An editor may empty a file, or move it away, before it writes it again.
const TIME_TO_SAVE: Duration = Duration::from_millis(200);

/// An extension, as it last was.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Seen {
    version: String,
    is_on: bool,
    /// Whether it ran by itself, or its entry was out of date.
    needs_protecting: bool,
}

pub(super) struct Lapses {
    /// What was wrong with each hook that Askfirst put in.
    hooks: BTreeMap<Host, Vec<String>>,
    /// `None` before the first look in this home.
    extensions: Option<BTreeMap<String, Seen>>,
}

/// The files that a look rests on.
pub(super) fn files(editor: &Editor<'_>) -> Vec<PathBuf> {
    let hooks = editor.machine.hooks().into_iter().flat_map(|hook| hook.files);
    let manifests = extensions(editor).into_iter().map(|(_, extension)| extension.manifest);
    hooks.chain(manifests).collect()
}

fn extensions(editor: &Editor<'_>) -> Vec<(Host, Extension)> {
    let of = |host| editor.machine.extensions(host).into_iter().map(move |it| (host, it));
    Host::ALL.into_iter().flat_map(of).filter(|(_, it)| it.takes_entries()).collect()
}

impl Lapses {
    pub fn resume(editor: &Editor<'_>) -> Self {
        let stored = std::fs::read(editor.directory.join(EXTENSIONS_FILE)).unwrap_or_default();
        Self { hooks: BTreeMap::new(), extensions: serde_json::from_slice(&stored).ok() }
    }

    pub fn look(&mut self, editor: &Editor<'_>) -> Vec<Notice> {
        let mut hooks = editor.machine.hooks();
        if hooks.iter().any(|hook| self.news_of(editor, hook).is_some()) {
            std::thread::sleep(TIME_TO_SAVE);
            hooks = editor.machine.hooks();
        }
        let mut notices = Vec::from_iter(hooks.iter().filter_map(|it| self.news_of(editor, it)));
        let ours = hooks.iter().filter(|hook| editor.has_hooked(&hook.place));
        self.hooks = ours.map(|hook| (hook.place.host, faults(hook))).collect();
        notices.extend(self.look_at_extensions(editor, &hooks));
        notices
    }

    fn news_of(&self, editor: &Editor<'_>, hook: &Hook) -> Option<Notice> {
        let (host, known) = (hook.place.host, self.hooks.get(&hook.place.host));
        // Whoever protects a host is told then that it wants to be asked for its trust.
        let is_expected = known.is_none() && matches!(hook.state, HookState::Untrusted(_));
        let body =
            faults(hook).into_iter().find(|it| known.is_none_or(|known| !known.contains(it)))?;
        let title = match hook.state {
            HookState::On => format!("A project turns off Askfirst's hook in {host}"),
            HookState::Missing => format!("Askfirst's hook was taken out of {host}"),
            HookState::Damaged(_)
            | HookState::Unreadable(_)
            | HookState::Off(_)
            | HookState::Untrusted(_) => {
                format!("Askfirst's hook is not working in {host}")
            }
        };
        (!is_expected && editor.has_hooked(&hook.place)).then(|| unprotected(host, title, body))
    }

    fn look_at_extensions(&mut self, editor: &Editor<'_>, hooks: &[Hook]) -> Vec<Notice> {
        let (caller, mut notices) = (Origin::here(), Vec::new());
        // None is forgotten, because an update may take the old copy away first.
        let mut seen = self.extensions.clone().unwrap_or_default();
        for (host, extension) in extensions(editor).iter().filter(|(_, it)| it.error.is_none()) {
            let servers =
                editor.extension_servers(*host, extension, &|it| search_path::find(it, &caller));
            let is_hooked =
                hooks.iter().any(|it| it.place.host == *host && it.sees(&extension.manifest, None));
            let is_open = |it: &ExtensionServer| {
                !is_hooked && matches!(it.cover, Cover::Open | Cover::Uncoverable(_))
            };
            let is_outdated =
                |it: &ExtensionServer| matches!(it.cover, Cover::Entry { is_current: false, .. });
            let (is_open, has_entry) =
                (servers.iter().any(is_open), servers.iter().any(|it| it.has_entry));
            let now = Seen {
                version: extension.version.clone(),
                is_on: extension.is_on || has_entry,
                needs_protecting: is_open || servers.iter().any(is_outdated),
            };
            let id = Digest::of(extension.manifest.as_os_str().as_encoded_bytes()).short();
            let before = seen.insert(id, now.clone());
            if self.extensions.is_some() && now.is_on {
                notices
                    .extend(news_of_extension(*host, extension, before, &now, is_open, has_entry));
            }
        }
        if self.extensions.as_ref() != Some(&seen) {
            // Without it, the next run only tells of less.
            let bytes = serde_json::to_vec(&seen).unwrap_or_default();
            let _ = askfirst_store::write_private(&editor.directory.join(EXTENSIONS_FILE), bytes);
        }
        self.extensions = Some(seen);
        notices
    }
}

fn faults(hook: &Hook) -> Vec<String> {
    let missing = "Only the servers that are protected themselves still ask you.";
    if hook.state == HookState::Missing { vec![missing.to_owned()] } else { hook.problems() }
}

/// One that was unprotected on purpose has no entry, and was on all along.
fn news_of_extension(
    host: Host,
    extension: &Extension,
    before: Option<Seen>,
    now: &Seen,
    is_open: bool,
    has_entry: bool,
) -> Option<Notice> {
    let name = text::line(&extension.name, 64);
    let is_updated = before.as_ref().is_some_and(|before| before.version != now.version);
    let has_lapsed = before.is_none_or(|it| !it.is_on || (has_entry && !it.needs_protecting));
    let title = if is_updated {
        format!("{name} was updated to {} in {host}", text::line(&now.version, 32))
    } else if now.needs_protecting && has_lapsed {
        format!("{host} has an extension that needs protecting")
    } else {
        return None;
    };
    Some(if is_open {
        unprotected(host, title, format!("{name} can run tools without Askfirst asking you."))
    } else if now.needs_protecting {
        unprotected(host, title, format!("{name} is still started the old way. Protect it again."))
    } else {
        Notice::Trouble { title, body: "Askfirst asks before any new tool of it runs.".to_owned() }
    })
}

fn unprotected(host: Host, title: String, body: String) -> Notice {
    Notice::Unprotected { host: HostId::new(host.id()), title, body }
}
