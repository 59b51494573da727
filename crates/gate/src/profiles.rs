//! Keeps the rules in step with the profile files. Where the person rules, an outside edit that
//! widens access waits, and only its narrowing parts hold meanwhile.

use std::sync::Arc;
use std::time::Duration;

use askfirst_core::diff::{Span, SpanKind};
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::profile::{Aliases, Profile, Sandbox, Server};
use askfirst_core::rules::Rules;
use askfirst_inspect::secrets::Mask;
use askfirst_store::{Stamp, StoreError, Vault, profiles};
use notify::Watcher as _;
use similar::{ChangeTag, TextDiff};

use crate::gate::Gate;
use crate::state::State;
use askfirst_api::{ProfileView, RuleEdit};

/// An editor may empty a file before it fills it, and an empty profile hides nothing.
const SETTLING: Duration = Duration::from_millis(30);
/// Starts the keyring's copy of the accepted text.
const ACCEPTED_FORMAT: &str = "1\n";

pub struct Loaded {
    stamp: Option<Stamp>,
    read: Result<Arc<Accepted>, String>,
}

#[derive(PartialEq)]
pub struct Accepted {
    pub profile: Profile,
    pub aliases: Aliases,
    text: String,
    edit: Option<Edit>,
}

#[derive(PartialEq)]
struct Edit {
    profile: Profile,
    text: String,
    view: RuleEdit,
}

impl Loaded {
    pub fn is_current(&self, stamp: Stamp) -> bool {
        self.stamp == Some(stamp) && self.read.is_ok()
    }

    pub fn doubt(&mut self) {
        self.stamp = None;
    }

    pub fn view(&self, name: &ProfileName) -> ProfileView {
        let accepted = self.read.as_ref().ok();
        ProfileView {
            name: name.clone(),
            mode: accepted.map(|accepted| accepted.profile.mode).unwrap_or_default(),
            strict: accepted.is_some_and(|accepted| accepted.profile.strict),
            error: self.read.as_ref().err().cloned(),
            edit: accepted.and_then(|accepted| Some(accepted.edit.as_ref()?.view.clone())),
        }
    }
}

impl Accepted {
    pub fn rules(&self, server: &ServerName) -> Rules {
        let mut rules = Rules::with_aliases(&self.profile, server, &self.aliases);
        if let Some(Edit { profile, .. }) = &self.edit {
            rules = rules.narrowed_by(Rules::with_aliases(profile, server, &self.aliases));
            rules.enabled &= !self.server(server).is_defined()
                || profile.server(server).is_some_and(Server::is_defined);
        }
        rules
    }

    pub fn server(&self, name: &ServerName) -> Server {
        let server = self.profile.settings(name, &self.aliases);
        let edit =
            self.edit.as_ref().and_then(|edit| edit.profile.settings(name, &self.aliases).sandbox);
        Server { sandbox: Sandbox::narrower(server.sandbox, edit.as_ref()), ..server }
    }

    pub fn has_waiting_edit(&self) -> bool {
        self.edit.is_some()
    }
}

impl State {
    pub fn profile(&self, name: &ProfileName) -> Result<Arc<Accepted>, String> {
        let loaded = self.profiles.get(name).map(|loaded| loaded.read.clone());
        loaded.unwrap_or_else(|| Err(format!("The profile {name} has not been read yet.")))
    }
}

impl Gate {
    pub(crate) fn accepted_profile(&self, name: &ProfileName) -> Result<Arc<Accepted>, String> {
        self.refresh_profile(name);
        self.state.lock().profile(name)
    }

    /// For what must work while the file has a mistake in it.
    pub(crate) fn check_profile_exists(&self, name: &ProfileName) -> Result<(), String> {
        match profiles::read(&self.home, name) {
            Err(missing @ StoreError::NoProfile { .. }) => Err(missing.to_string()),
            Ok(_) | Err(_) => Ok(()),
        }
    }

    pub(crate) fn refresh_profiles(&self) {
        let on_disk = profiles::list(&self.home).unwrap_or_default();
        let mut state = self.state.lock();
        let before = state.profile_views();
        let State { profiles, sessions, .. } = &mut *state;
        profiles.retain(|name, _| {
            on_disk.contains(name) || sessions.iter().any(|live| live.key.profile == *name)
        });
        let gone: Vec<ProfileName> =
            profiles.keys().filter(|name| !on_disk.contains(name)).cloned().collect();
        drop(state);
        on_disk.iter().chain(&gone).for_each(|name| self.refresh_profile(name));
        // A window asks again after each change, and its asking leads here.
        if self.state.lock().profile_views() != before {
            self.changed();
        }
    }

    pub(crate) fn refresh_profile(&self, name: &ProfileName) {
        let mut stamp = profiles::stamp(&self.home, name);
        let (old_stamp, old) = match self.state.lock().profiles.get(name) {
            Some(loaded) if loaded.is_current(stamp) => return,
            Some(loaded) => (loaded.stamp, Some(loaded.read.clone())),
            None => (None, None),
        };
        let mut tries = if old_stamp.is_some_and(|old| old != stamp) { 20 } else { 0 };
        while tries > 0 {
            std::thread::sleep(SETTLING);
            let before = std::mem::replace(&mut stamp, profiles::stamp(&self.home, name));
            tries = if before == stamp { 0 } else { tries - 1 };
        }
        let read = self.read_profile(name).map(Arc::new);
        self.state
            .lock()
            .profiles
            .insert(name.clone(), Loaded { stamp: Some(stamp), read: read.clone() });
        if old.as_ref() == Some(&read) {
            return;
        }
        self.publish(|key| key.profile == *name);
        if let Ok(new) = read {
            self.journal_rules(name, &new.profile);
        }
    }

    /// Compares with the last row, so that an edit made while no gate ran is noted too.
    fn journal_rules(&self, name: &ProfileName, profile: &Profile) {
        let digest = |profile: &Profile| {
            Digest::of(serde_json::to_string(profile).unwrap_or_default()).short()
        };
        let now = digest(profile);
        let before = self.state.lock().home.rules.get(name).cloned();
        if before.unwrap_or_else(|| digest(&Profile::default())) != now {
            let reason =
                format!("The rules are now version {now}, in mode {}.", profile.mode.name());
            self.journal_profile(name, "rules", "changed", &reason);
            let _ = self.change_home_state(|home| drop(home.rules.insert(name.clone(), now)));
        }
    }

    fn read_profile(&self, name: &ProfileName) -> Result<Accepted, String> {
        let parse = |text: &str| {
            profiles::parse(&self.home.profile_file(name), text).map_err(|error| error.to_string())
        };
        let text = profiles::read(&self.home, name).map_err(|error| error.to_string())?;
        let profile = parse(&text)?;
        if self.person_rules()? {
            let before = &*accepted_text(&self.vault, name).map_err(|error| error.to_string())?;
            let accepted = parse(before).unwrap_or_default();
            let widens = accepted.widenings(&profile);
            if !widens.is_empty() {
                let view =
                    RuleEdit { id: Digest::of(&text), widens, lines: line_diff(before, &text) };
                return Ok(Accepted {
                    aliases: self.aliases(name, &[&accepted, &profile])?,
                    profile: accepted,
                    text: before.to_owned(),
                    edit: Some(Edit { profile, text, view }),
                });
            } else if before != text {
                self.store_accepted(name, &text)?;
            }
        }
        Ok(Accepted { aliases: self.aliases(name, &[&profile])?, profile, text, edit: None })
    }

    pub(crate) fn store_accepted(&self, name: &ProfileName, text: &str) -> Result<(), String> {
        let entry = accepted_entry(name);
        if let Err(newer @ StoreError::Newer { .. }) = accepted_text(&self.vault, name) {
            return Err(newer.to_string());
        }
        let stored = match text {
            "" => self.vault.delete(&entry),
            text => self.vault.set(&entry, &format!("{ACCEPTED_FORMAT}{text}")),
        };
        self.state.lock().profiles.get_mut(name).into_iter().for_each(Loaded::doubt);
        stored.map_err(|error| error.to_string())
    }

    /// Rejecting puts the accepted text back, and keeps the edit beside it as `NAME.toml.rejected`.
    pub(crate) fn decide_edit(
        &self,
        name: &ProfileName,
        id: Digest,
        accept: bool,
    ) -> Result<(), String> {
        let accepted = self.accepted_profile(name)?;
        let edit = accepted.edit.as_ref().filter(|edit| edit.view.id == id);
        let edit = edit.ok_or("The profile has been edited again. Look at the new edit.")?;
        if accept {
            self.store_accepted(name, &edit.text)?;
        } else {
            askfirst_store::write_private(
                &self.home.profile_file(name).with_extension("toml.rejected"),
                &edit.text,
            )
            .and_then(|()| profiles::write(&self.home, name, &accepted.text))
            .map_err(|error| error.to_string())?;
        }
        self.journal_profile(
            name,
            "rules",
            if accept { "accepted" } else { "rejected" },
            &edit.view.widens.join(" "),
        );
        self.refresh_profile(name);
        Ok(())
    }

    /// Applies edits as they are saved. Without a watch they still hold from the next call.
    pub(crate) async fn watch_profiles(self) {
        let edited = Arc::new(tokio::sync::Notify::new());
        let signal = edited.clone();
        let watcher = crate::file_watch::watcher(move |_| signal.notify_one());
        let Ok(mut watcher) = watcher else { return };
        loop {
            // Made and watched each time round, because the folder itself may have been replaced.
            let _ = self.home.create_profiles_dir();
            let _ = watcher.watch(&self.home.profiles_dir(), notify::RecursiveMode::NonRecursive);
            edited.notified().await;
            if !self.home.path().exists() {
                return;
            }
            self.at_desk(Self::refresh_profiles).await;
        }
    }
}

fn accepted_entry(name: &ProfileName) -> String {
    format!("profile/{name}")
}

/// Empty if nothing was accepted, or if the entry has no version line.
pub(crate) fn accepted_text(vault: &Vault, name: &ProfileName) -> Result<String, StoreError> {
    let entry = accepted_entry(name);
    let stored = vault.get(&entry)?.unwrap_or_default();
    match stored.lines().next().and_then(|line| line.parse().ok()) {
        Some(found @ 2..) => {
            Err(StoreError::Newer { what: format!("The keyring's entry \"{entry}\""), found })
        }
        Some(_) | None => Ok(stored.strip_prefix(ACCEPTED_FORMAT).unwrap_or_default().to_owned()),
    }
}

fn line_diff(before: &str, after: &str) -> Vec<Span> {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
    let span = |change: similar::Change<&str>| Span {
        kind: match change.tag() {
            ChangeTag::Equal => SpanKind::Same,
            ChangeTag::Insert => SpanKind::Added,
            ChangeTag::Delete => SpanKind::Removed,
        },
        text: Mask::default().text(change.value().trim_end_matches(['\r', '\n'])).into_owned(),
    };
    diff.iter_all_changes().map(span).collect()
}
