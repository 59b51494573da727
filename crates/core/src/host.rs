//! The host of a session, as far as the name that it gives itself tells.

use std::time::Duration;

use crate::text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Host {
    /// Its `clientInfo.name`, or its entry's if that tells more. Any program can claim any name, so no approval depends on it.
    pub given_name: String,
    /// In the person's words.
    pub name: String,
    pub patience: Duration,
    pub patience_at_start: Duration,
    pub list_changes: ListChanges,
    /// Its calls come through its hook, and its session is one conversation.
    pub is_hooked: bool,
}

/// How one kind of host behaves in a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Habits {
    /// In the person's words.
    pub name: &'static str,
    /// How long a call can wait for an answer and still be refused before the host gives up.
    pub patience: Duration,
    /// The same for the first request, which the host takes for the server's start.
    pub patience_at_start: Duration,
    pub list_changes: ListChanges,
}

impl Habits {
    /// Most hosts give up after a minute.
    pub const fn usual(name: &'static str) -> Self {
        let patience = Duration::from_secs(50);
        Self { name, patience, patience_at_start: patience, list_changes: ListChanges::MayIgnore }
    }
}

/// Finds a host's habits by the name that it gives itself.
pub type KnownHosts = fn(&str) -> Option<Habits>;

/// What a host does when told that the list of tools has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListChanges {
    Follows,
    FollowsIfAdvertised,
    MayIgnore,
}

impl Host {
    pub fn named(given: &str, known: KnownHosts) -> Self {
        Self::with_habits(given, known(given))
    }

    /// Its own name counts if that is another known host's, as hosts read each other's configs.
    pub fn launching(entry: Option<Habits>, given: &str, known: KnownHosts) -> Self {
        let own = known(given);
        let entry = entry.filter(|entry| own.is_none_or(|own| own.name == entry.name));
        let name = entry.filter(|_| own.is_none()).map_or(given, |entry| entry.name);
        Self::with_habits(name, entry.or(own))
    }

    fn with_habits(given: &str, habits: Option<Habits>) -> Self {
        let given_name = text::line(given, 60);
        let name = habits.map_or_else(|| given_name.clone(), |habits| habits.name.to_owned());
        let Habits { patience, patience_at_start, list_changes, .. } =
            habits.unwrap_or(Habits::usual(""));
        Self { given_name, name, patience, patience_at_start, list_changes, is_hooked: false }
    }

    /// How long a session's grants last: "until Claude quits".
    pub fn until(&self) -> String {
        if self.is_hooked {
            "for this conversation".to_owned()
        } else {
            format!("until {} quits", self.name)
        }
    }
}

impl Default for Host {
    fn default() -> Self {
        Self { name: "An app".to_owned(), ..Self::named("unknown", |_| None) }
    }
}
