//! Owns the profiles, and keeps them in step with their files. Where only the person may widen
//! access, an outside edit that does so waits in the inbox, and only its narrowing parts hold.

pub mod accepted_text;
mod tray_rule;
mod watch;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use askfirst_api::{ProfileView, RuleEdit};
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, QuestionId};
use askfirst_core::profile::Profile;
use askfirst_store::profiles::edit::Draft;
use askfirst_store::{Home, Stamp, StoreError, profiles};
use parking_lot::Mutex;
use tray_rule::TrayRule;
pub use watch::watch;

use crate::audit::AuditLog;
use crate::error::{EditError, Error, Result};
use crate::events::Events;
use crate::host_files;
use crate::inbox::Inbox;
use crate::run_as::RunAs;
use crate::sessions::Sessions;
use crate::settings::Settings;
use crate::stores::Stores;
use crate::terms::{Accepted, TermsInForce, WaitingEdit};

/// An editor may empty a file before it fills it, and an empty profile hides nothing.
const SETTLING: Duration = Duration::from_millis(30);
const MOST_SETTLINGS: usize = 20;

/// The other parts that [`Profiles`] may use.
pub struct Uses {
    pub run_as: RunAs,
    pub audit: Arc<AuditLog>,
    pub events: Arc<Events>,
    pub inbox: Arc<Inbox>,
    pub sessions: Arc<Sessions>,
    pub settings: Arc<Settings>,
    pub terms: Arc<TermsInForce>,
}

pub struct Profiles {
    uses: Uses,
    loaded: Mutex<BTreeMap<ProfileName, Loaded>>,
    /// `None` until it has been read.
    tray_rule: Mutex<Option<TrayRule>>,
}

#[derive(Clone)]
struct Loaded {
    /// `None` if the file must be read again whatever its stamp.
    stamp: Option<Stamp>,
    read: Result<Arc<Accepted>>,
}

impl Loaded {
    fn is_current(&self, stamp: Stamp) -> bool {
        self.stamp == Some(stamp) && self.read.is_ok()
    }

    fn view(&self, name: &ProfileName) -> ProfileView {
        let accepted = self.read.as_ref().ok();
        ProfileView {
            name: name.clone(),
            mode: accepted.map(|accepted| accepted.profile.mode).unwrap_or_default(),
            strict: accepted.is_some_and(|accepted| accepted.profile.strict),
            error: self.read.as_ref().err().map(ToString::to_string),
            edit: accepted.and_then(|accepted| Some(accepted.edit.as_ref()?.view.clone())),
        }
    }
}

/// For what must work while the file has a mistake in it.
pub fn check_exists(stores: &Stores, name: &ProfileName) -> Result<()> {
    match profiles::read(&stores.home, name) {
        Err(missing @ StoreError::NoProfile { .. }) => Err(missing.into()),
        Ok(_) | Err(_) => Ok(()),
    }
}

impl Profiles {
    pub fn new(uses: Uses) -> Self {
        Self { uses, loaded: Mutex::default(), tray_rule: Mutex::default() }
    }

    /// As it was last read.
    pub fn in_memory(&self, name: &ProfileName) -> Result<Arc<Accepted>> {
        let read = self.loaded.lock().get(name).map(|loaded| loaded.read.clone());
        read.unwrap_or_else(|| Err(Error::ProfileUnread(name.clone())))
    }

    pub fn names(&self) -> Vec<ProfileName> {
        self.loaded.lock().keys().cloned().collect()
    }

    pub fn views(&self) -> Vec<ProfileView> {
        self.loaded.lock().iter().map(|(name, loaded)| loaded.view(name)).collect()
    }

    /// Costs one `stat`.
    pub fn is_current(&self, home: &Home, name: &ProfileName) -> bool {
        let stamp = profiles::stamp(home, name);
        self.loaded.lock().get(name).is_some_and(|loaded| loaded.is_current(stamp))
    }

    /// As its file is now.
    pub fn get(&self, stores: &Stores, name: &ProfileName) -> Result<Arc<Accepted>> {
        self.refresh(stores, name);
        self.in_memory(name)
    }

    /// Reads every file again, even those that look unchanged.
    pub fn reload(&self, stores: &Stores) {
        for loaded in self.loaded.lock().values_mut() {
            loaded.stamp = None;
        }
        self.refresh_all(stores);
    }

    pub fn refresh_all(&self, stores: &Stores) {
        let (on_disk, before) = (profiles::list(&stores.home).unwrap_or_default(), self.views());
        for name in &on_disk {
            self.refresh(stores, name);
        }
        for gone in self.names().iter().filter(|name| !on_disk.contains(name)) {
            if self.uses.sessions.in_profile(gone).is_empty() {
                self.loaded.lock().remove(gone);
                self.uses.terms.forget_profile(gone);
                self.uses.inbox.set_edit(gone, None);
            } else {
                self.refresh(stores, gone);
            }
        }
        // Only on a difference: a window asks again after each change, and its asking leads here.
        if self.views() != before {
            self.uses.events.changed();
        }
    }

    pub fn refresh(&self, stores: &Stores, name: &ProfileName) {
        let mut stamp = profiles::stamp(&stores.home, name);
        let old = self.loaded.lock().get(name).cloned();
        if old.as_ref().is_some_and(|old| old.is_current(stamp)) {
            return;
        }
        if old.as_ref().and_then(|old| old.stamp).is_some_and(|old| old != stamp) {
            for _ in 0..MOST_SETTLINGS {
                std::thread::sleep(SETTLING);
                if std::mem::replace(&mut stamp, profiles::stamp(&stores.home, name)) == stamp {
                    break;
                }
            }
        }
        let read = self.read(stores, name).map(Arc::new);
        // Held until the sessions know, so that no call finds the file current and its terms old.
        let mut loaded = self.loaded.lock();
        loaded.insert(name.clone(), Loaded { stamp: Some(stamp), read: read.clone() });
        if old.is_some_and(|old| old.read == read) {
            return;
        }
        let edit = read.as_ref().ok().and_then(|accepted| accepted.edit.as_ref());
        self.uses.inbox.set_edit(name, edit.map(|edit| edit.view.id.clone()));
        self.uses.terms.set_profile(name, read.clone());
        drop(loaded);
        match read {
            Ok(accepted) => self.audit_rules(stores, name, &accepted.profile),
            // Without its cause, which may quote the file.
            Err(_) => tracing::warn!(profile = %name, "a profile cannot be used"),
        }
    }

    fn read(&self, stores: &Stores, name: &ProfileName) -> Result<Accepted> {
        let home = &stores.home;
        let parse = |text: &str| profiles::parse(&home.profile_file(name), text);
        let text = profiles::read(home, name)?;
        let profile = parse(&text)?;
        if self.only_person_widens(stores)? {
            let before = accepted_text::load(stores, name)?;
            let accepted = parse(&before).unwrap_or_default();
            let widens = accepted.widenings(&profile);
            if !widens.is_empty() {
                // Made from the text, so that a decision cannot reach a later edit.
                let id = Digest::of_parts([name.as_str(), &text]).to_string().into();
                let view = RuleEdit { id, widens, lines: accepted_text::line_diff(&before, &text) };
                return Ok(Accepted {
                    aliases: host_files::aliases(home, name, &[&accepted, &profile])?,
                    profile: accepted,
                    text: before,
                    edit: Some(WaitingEdit { profile, text, view }),
                });
            } else if before != text {
                self.accept_text(stores, name, &text)?;
            }
        }
        let aliases = host_files::aliases(home, name, &[&profile])?;
        Ok(Accepted { aliases, profile, text, edit: None })
    }

    /// Compares with the last row, so that an edit made while no gate ran is noted too.
    fn audit_rules(&self, stores: &Stores, name: &ProfileName, profile: &Profile) {
        let Uses { audit, settings, .. } = &self.uses;
        let digest = |profile: &Profile| {
            Digest::of(serde_json::to_string(profile).unwrap_or_default()).short()
        };
        let (now, before) = (digest(profile), settings.read(|home| home.rules.get(name).cloned()));
        if before.unwrap_or_else(|| digest(&Profile::default())) != now {
            let reason =
                format!("The rules are now version {now}, in mode {}.", profile.mode.name());
            audit.note_profile(name, "rules", "changed", &reason);
            let _ = settings.change(stores, |home| drop(home.rules.insert(name.clone(), now)));
        }
    }

    pub fn accept_text(&self, stores: &Stores, name: &ProfileName, text: &str) -> Result<()> {
        let stored = accepted_text::save(stores, name, text);
        if let Some(loaded) = self.loaded.lock().get_mut(name) {
            loaded.stamp = None;
        }
        Ok(stored?)
    }

    /// Rejecting puts the accepted text back, and keeps the edit beside it as `NAME.toml.rejected`.
    pub fn decide_edit(
        &self,
        stores: &Stores,
        name: &ProfileName,
        id: &QuestionId,
        accept: bool,
    ) -> Result<()> {
        let accepted = self.get(stores, name)?;
        let edit = accepted.edit.as_ref().filter(|edit| edit.view.id == *id);
        let edit = edit.ok_or(EditError::EditedAgain)?;
        if accept {
            self.accept_text(stores, name, &edit.text)?;
        } else {
            let aside = stores.home.profile_file(name).with_extension("toml.rejected");
            askfirst_store::write_private(&aside, &edit.text)?;
            profiles::write(&stores.home, name, &accepted.text)?;
        }
        let decision = if accept { "accepted" } else { "rejected" };
        self.uses.audit.note_profile(name, "rules", decision, &edit.view.widens.join(" "));
        self.refresh(stores, name);
        Ok(())
    }

    /// Makes an edit that the person has agreed to.
    pub fn edit(
        &self,
        stores: &Stores,
        name: &ProfileName,
        edit: impl FnOnce(&mut Draft),
    ) -> Result<()> {
        let mut draft = self.open_draft(stores, name)?;
        let before = draft.text();
        edit(&mut draft);
        if draft.text() == before { Ok(()) } else { self.save_draft(stores, name, &draft) }
    }

    /// Fails while an outside edit waits: saving the draft would accept that too, unseen.
    pub fn open_draft(&self, stores: &Stores, name: &ProfileName) -> Result<Draft> {
        let accepted = self.get(stores, name)?;
        let draft = Draft::open(&stores.home, name)?;
        if draft.profile()? != accepted.profile {
            return Err(EditError::AnotherWaits(name.clone()).into());
        }
        Ok(draft)
    }

    /// Saves a draft from [`Self::open_draft`] as accepted, so that it does not wait again.
    pub fn save_draft(&self, stores: &Stores, name: &ProfileName, draft: &Draft) -> Result<()> {
        draft.save()?;
        if self.only_person_widens(stores)? {
            self.accept_text(stores, name, &draft.text())?;
        }
        self.get(stores, name).map(drop)
    }

    /// Whether commands and outside edits need the person's click to widen access.
    pub fn only_person_widens(&self, stores: &Stores) -> Result<bool> {
        if self.tray_rule.lock().is_none() {
            let rule = match TrayRule::load(stores)? {
                Some(rule) => rule,
                None if self.uses.run_as.is_tray() => self.store_tray_rule(stores, false)?,
                None => TrayRule::default(),
            };
            *self.tray_rule.lock() = Some(rule);
        }
        Ok(self.known_tray_rule().unwrap_or(true))
    }

    /// The same from memory: `None` until a profile has been read.
    pub fn known_tray_rule(&self) -> Option<bool> {
        let rule = (*self.tray_rule.lock())?;
        let tray_used = rule.tray_used || self.uses.settings.read(|home| home.tray_used);
        Some(tray_used && !rule.terminal_approval)
    }

    pub fn set_terminal_approval(&self, stores: &Stores, allowed: bool) -> Result<()> {
        if self.only_person_widens(stores)? == allowed {
            let rule = self.store_tray_rule(stores, allowed)?;
            *self.tray_rule.lock() = Some(rule);
            let decision = if allowed { "widened" } else { "narrowed" };
            let reason = "Whether commands may approve was changed.";
            self.uses.audit.note_profile(&ProfileName::default(), "rules", decision, reason);
            self.reload(stores);
            self.uses.events.changed();
        }
        Ok(())
    }

    /// When the rule begins, the profiles count as accepted as they are.
    fn store_tray_rule(&self, stores: &Stores, terminal_approval: bool) -> Result<TrayRule> {
        if !terminal_approval {
            for name in profiles::list(&stores.home)? {
                if let Ok(text) = profiles::read(&stores.home, &name) {
                    self.accept_text(stores, &name, &text)?;
                }
            }
        }
        TrayRule::save(stores, terminal_approval)
    }
}
