//! How a host is told to run a program before each call, and what can stop it from doing so.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Machine, Scope};

/// The key that every host lists its hooks under, by event. A group lists its own under it too.
pub(crate) const HOOKS: &str = "hooks";

pub(crate) struct Hooks {
    /// The user's file, whether or not it exists.
    pub file: fn(&Machine) -> PathBuf,
    /// That file's name, if it is JSON and not the config that lists the servers.
    pub own_name: Option<&'static str>,
    /// The `version` that the file must state.
    pub version: Option<u64>,
    pub events: &'static [Event],
    /// Whether a matcher stands on a group of hooks, and not on the hook itself.
    pub is_grouped: bool,
    /// The keys that come before the command.
    pub labels: &'static [(&'static str, &'static str)],
    /// In the host's unit. It is longer than the hook's own deadline.
    pub timeout: Option<u64>,
    /// Elsewhere the command is a line for a POSIX shell.
    pub on_windows: Launch,
    pub switches: Switches,
    pub trust: Option<Trust>,
    /// Whether it sees the servers of this config.
    pub sees: fn(&Path) -> bool,
    /// Whether it also sees all that the host reaches without an entry.
    pub sees_the_rest: bool,
}

impl Hooks {
    pub const USUAL: Self = Self {
        file: |_| PathBuf::new(),
        own_name: None,
        version: None,
        events: &[],
        is_grouped: false,
        labels: &[],
        timeout: Some(600),
        on_windows: Launch::PowerShell,
        switches: Switches::NONE,
        trust: None,
        sees: |_| true,
        sees_the_rest: true,
    };
}

/// The first of a host's events is the one before a call to a server.
pub(crate) struct Event {
    pub name: &'static str,
    pub matcher: Option<&'static str>,
    /// The key that stops the call if the hook fails.
    pub fail_closed: Option<&'static str>,
}

impl Event {
    pub const fn every(name: &'static str) -> Self {
        Self { name, matcher: None, fail_closed: None }
    }

    pub const fn matching(name: &'static str, matcher: &'static str) -> Self {
        Self { name, matcher: Some(matcher), fail_closed: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Launch {
    Posix,
    PowerShell,
    /// A `command` and `args`, with no shell.
    Direct,
}

/// The settings that turn hooks off.
pub(crate) struct Switches {
    /// The user's and an administrator's, whether or not they exist.
    pub files: fn(&Machine) -> Vec<(PathBuf, Scope)>,
    pub in_project: fn(&Path) -> Vec<PathBuf>,
    /// The key in such a file that does so.
    pub find: fn(&Value, &Scope) -> Option<&'static str>,
}

impl Switches {
    pub const NONE: Self =
        Self { files: |_| Vec::new(), in_project: |_| Vec::new(), find: |_, _| None };
}

/// For a host that skips a hook until the person has agreed to it there.
pub(crate) struct Trust {
    /// Where it notes that, beside the hooks' file.
    pub file_name: &'static str,
    pub is_given: fn(&Written<'_>, &Value) -> bool,
    /// A sentence on how to give it.
    pub how: &'static str,
}

/// Askfirst's hook for the first event, as it stands in the hooks' file.
pub(crate) struct Written<'a> {
    pub path: &'a Path,
    pub file: &'a Value,
    pub event: &'a Event,
    /// Its place in the event's list, and then in its group.
    pub position: (usize, usize),
    pub hook: &'a Value,
}
