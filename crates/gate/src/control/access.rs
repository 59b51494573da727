//! Who may make a request: a command in a terminal, and which of the app's windows.

use askfirst_api::{Notice, Origin, Page, Request};
use askfirst_core::names::{ProfileName, QuestionId};
use askfirst_core::text;
use askfirst_store::profiles;

use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::stores::Stores;

/// Says what a request would do, for the person to confirm.
type Describe<R> = fn(&R, &Gate, &Stores) -> Result<Confirm>;

pub struct Access<R> {
    window: Window,
    /// Set if the request can widen access.
    describe: Option<Describe<R>>,
    is_exempt: fn(&R, &Gate, &Stores) -> bool,
    profile: Option<ProfileName>,
}

/// Which window may send a request.
pub enum Window {
    None,
    Main,
    /// The main window, through the input guard, once it has shown the thing with this id.
    MainGuarded(String),
    /// The main window, and each page that finds what it shows in the overview.
    WithOverview,
    /// The page of this question.
    Showing(QuestionId),
    /// The page of what waits under this id, through the input guard.
    Deciding(QuestionId),
    /// The page of this server's changes.
    ShowingChanges(Key),
    /// The same, through the input guard, once it has shown the changes with these ids.
    DecidingChanges(Key, Vec<String>),
}

/// How the person confirms what a command asked for.
pub enum Confirm {
    /// On the page that exists for it.
    On(Page),
    /// As a held command. `wants` follows "A command wants to".
    Command { wants: String, details: Vec<String>, instead: Option<Box<Request>> },
}

/// What a window must have done before its request is carried out.
#[derive(Debug, PartialEq, Eq)]
#[must_use]
pub enum Admission {
    Free,
    /// It must have been showing the things with these ids, undisturbed.
    Guarded(Vec<String>),
}

impl<R> Access<R> {
    /// It reads, or can only take access away. Any command may send it.
    pub fn harmless(window: Window) -> Self {
        Self { window, describe: None, is_exempt: |_, _, _| false, profile: None }
    }

    /// In a home that the tray app has used, a command that sends it fails, and the person is
    /// asked instead.
    pub fn widening(window: Window, describe: Describe<R>) -> Self {
        Self { describe: Some(describe), ..Self::harmless(window) }
    }

    /// For the cases in which a widening request turns out to need nobody.
    pub fn unless(self, is_exempt: fn(&R, &Gate, &Stores) -> bool) -> Self {
        Self { is_exempt, ..self }
    }

    /// The profile that it acts on, which a held command names unless there is no other.
    pub fn in_profile(self, profile: &ProfileName) -> Self {
        Self { profile: Some(profile.clone()), ..self }
    }

    pub(super) fn widens(&self) -> bool {
        self.describe.is_some()
    }

    pub(super) fn into_window(self) -> Window {
        self.window
    }
}

impl<R: Clone + Into<Request>> Access<R> {
    /// Fails if the request needs the person, whose window it then opens.
    pub(super) fn admit_command(&self, request: &R, gate: &Gate, stores: &Stores) -> Result<()> {
        let Some(describe) = self.describe else { return Ok(()) };
        if (self.is_exempt)(request, gate, stores) || !gate.profiles.only_person_widens(stores)? {
            return Ok(());
        }
        if !gate.run_as.is_tray() {
            return Err(Error::NeedsWindow);
        }
        let page = match describe(request, gate, stores)? {
            Confirm::On(page) => page,
            Confirm::Command { wants, details, instead } => {
                let request = instead.map_or_else(|| request.clone().into(), |other| *other);
                let has_others = || profiles::list(&gate.home).map_or(true, |all| all.len() > 1);
                let title =
                    match self.profile.as_ref().filter(|it| !it.is_default() || has_others()) {
                        Some(profile) => {
                            format!("A command wants to {wants}, in the set-up {profile}.")
                        }
                        None => format!("A command wants to {wants}."),
                    };
                Page::Command { id: gate.inbox.hold_command(title, details, request) }
            }
        };
        gate.events.notify(Notice::Offer { page });
        Err(Error::Held)
    }
}

impl Window {
    pub fn guarded(id: impl ToString) -> Self {
        Self::MainGuarded(id.to_string())
    }

    /// A page does not choose the folder or the variables that a server is started with.
    pub fn unless_from(self, origin: &Option<Origin>) -> Self {
        if origin.is_some() { Self::None } else { self }
    }

    pub(super) fn admit(self, gate: &Gate, page: &Page) -> Result<Admission> {
        let changes = |Key { profile, server }| Page::Changes { profile, server };
        let (is_its_page, admission) = match self {
            Self::None => (false, Admission::Free),
            Self::Main => (*page == Page::Home, Admission::Free),
            Self::MainGuarded(id) => (*page == Page::Home, Admission::Guarded(vec![id])),
            Self::WithOverview => {
                let reads_overview = matches!(
                    page,
                    Page::Home | Page::RuleEdit { .. } | Page::Command { .. } | Page::SignIn { .. }
                );
                (reads_overview, Admission::Free)
            }
            Self::Showing(id) => (*page == Page::Question { id }, Admission::Free),
            Self::Deciding(id) => {
                (*page == gate.inbox.find(&id)?.page(), Admission::Guarded(vec![id.to_string()]))
            }
            Self::ShowingChanges(key) => (*page == changes(key), Admission::Free),
            Self::DecidingChanges(key, ids) => (*page == changes(key), Admission::Guarded(ids)),
        };
        if is_its_page { Ok(admission) } else { Err(Error::NotForThisWindow) }
    }
}

impl Confirm {
    pub fn command(wants: impl Into<String>, details: Vec<String>) -> Result<Self> {
        Ok(Self::Command { wants: wants.into(), details, instead: None })
    }

    /// For details that quote a server or a caller.
    pub fn quoting(wants: String, details: impl IntoIterator<Item = String>) -> Result<Self> {
        Self::command(wants, details.into_iter().map(|line| text::line(&line, 5000)).collect())
    }
}
