//! What one server's entry says: a command, an address, or a route through the shim.

pub(crate) mod client;
pub(crate) mod local;
pub(crate) mod remote;
mod route;

use std::path::Path;

use askfirst_core::digest::Digest;
use askfirst_core::names::ServerName;
pub(crate) use remote::URL_VARIABLE;
use route::Target;
pub(crate) use route::is_askfirst;
pub use route::{Route, Shim};
use serde_json::{Value, json};

use crate::Host;
use crate::format::{Draft, at};

/// The caller's knowledge of secrets.
pub trait Keys {
    /// Whether a value that stands under this name is, or holds, a credential.
    fn is_secret(&self, name: &str, value: &str) -> bool;
    /// The value that was moved out of this variable, or why it cannot be had.
    fn kept(&self, route: &Route, variable: &str) -> Result<String, String>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum State {
    Protected(Route),
    Unprotected,
    /// With the reason, as a clause.
    Uncoverable(String),
}

/// An entry, read in its host's dialect.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub host: Host,
    pub value: &'a Value,
}

impl<'a> Entry<'a> {
    /// The table that holds the command and its key there. Zed used to nest it.
    pub fn command_key(self) -> (&'static [&'static str], &'static str) {
        if self.value["command"].is_object() { (&["command"], "path") } else { (&[], "command") }
    }

    /// One of the keys beside the command.
    pub fn get(self, key: &str) -> &'a Value {
        &at(self.value, self.command_key().0)[key]
    }

    pub fn command(self) -> Option<&'a str> {
        self.get(self.command_key().1).as_str().filter(|command| !command.trim().is_empty())
    }

    pub fn program(self) -> Option<String> {
        self.command().and_then(|_| local::words(self).into_iter().next())
    }

    /// The address, and the key that holds it.
    pub fn url(self) -> Option<(&'static str, &'a str)> {
        let own = self.host.dialect().urls.iter().copied();
        own.chain(url_keys()).find_map(|key| Some((key, self.value[key].as_str()?)))
    }

    pub fn state(self) -> State {
        match Route::of(self) {
            Some(route) => State::Protected(route),
            None => self.obstacle().map_or(State::Unprotected, State::Uncoverable),
        }
    }

    pub fn obstacle(self) -> Option<String> {
        if !matches!(self.get("env"), Value::Null | Value::Object(_)) {
            return Some("its `env` is not a set of names and values".into());
        }
        if (self.host.dialect().runs_elsewhere)(self.value) {
            return Some("it runs on another machine".into());
        }
        match (self.command(), self.url()) {
            (Some(_), Some(_)) => Some("it has both a command and an address; remove one".into()),
            (Some(_), None) => local::obstacle(self),
            (None, Some(_)) => remote::obstacle(self),
            (None, None) if self.host.dialect().has_extension_entries => {
                Some("an extension starts it".into())
            }
            (None, None) => Some("its entry has neither a `command` nor a `url`".into()),
        }
    }

    /// Equal for two entries that reach the same server with the same account. A command may
    /// mean something else in each project, even where no path shows it: `npm run mcp`.
    pub fn identity(self, project: Option<&Path>) -> Digest {
        let sorted = |table: &Value| {
            let mut table = table.as_object().cloned().unwrap_or_default();
            table.sort_keys();
            table
        };
        let parts = match self.url() {
            Some((_, url)) => json!([
                url,
                sorted(&self.value[self.host.dialect().headers]),
                sorted(&self.value["env_http_headers"]),
                self.value["bearer_token_env_var"],
                client::variables(self.value),
            ]),
            None => json!([
                local::words(self),
                sorted(self.get("env")),
                self.value["cwd"],
                self.value["envFile"],
                project.map(Path::to_string_lossy),
            ]),
        };
        Digest::of(parts.to_string())
    }

    /// The edit that puts the shim in front of an unprotected entry.
    pub fn wrap(self, path: &[String], shim: &Shim, name: &ServerName, keys: &dyn Keys) -> Draft {
        let mut draft = Draft::new(path, self.value);
        match self.url() {
            Some(url) => remote::wrap(self, &mut draft, url, shim, name, keys),
            None => local::wrap(self, &mut draft, shim, name),
        }
        self.raise_timeouts(&mut draft);
        draft
    }

    /// The entry that has a host reach a server that the profile defines.
    pub fn for_defined(host: Host, shim: &Shim, name: &ServerName) -> Value {
        let value = json!({ "command": shim.command(), "args": shim.connect_for(host, name) });
        let mut draft = Draft::new(&[], &value);
        Entry { host, value: &value }.raise_timeouts(&mut draft);
        draft.value
    }

    /// The edit that brings a protected entry up to date, if it needs one.
    pub fn mend(self, path: &[String], route: &Route, shim: &Shim) -> Option<Draft> {
        let (mut draft, (table, key)) = (Draft::new(path, self.value), self.command_key());
        if route.is_stranded() {
            draft.set(table, key, shim.command());
        }
        let naming = route::naming(self.host);
        // Another installation's shim may be too old for the flag.
        let is_ours = route.is_stranded() || route.shim == shim.program;
        if let Some(count) = route.unnamed
            && is_ours
            && !naming.is_empty()
            && self.get("args").is_array()
        {
            let start = local::arguments(self)?.into_iter().take(count);
            draft.shift(table, "args", count, start.chain(naming).collect());
            self.raise_timeouts(&mut draft);
        }
        (draft.value != *self.value).then_some(draft)
    }

    /// So that the host waits while the person is asked.
    fn raise_timeouts(self, draft: &mut Draft) {
        let table = self.command_key().0;
        for timeout in self.host.dialect().timeouts {
            // Codex refuses an entry that has this time-out in both of its spellings.
            let is_spelt_otherwise = self.value.get(timeout.key.replace("_sec", "_ms")).is_some();
            let set = self.get(timeout.key);
            let is_short = set.as_f64().is_some_and(|set| set < timeout.least as f64)
                || (set.is_null() && timeout.add && !is_spelt_otherwise);
            if is_short {
                draft.set(table, timeout.key, timeout.least);
            }
        }
    }

    /// The edit that takes the shim out, from what the entry itself says. `earlier` holds the
    /// entry as it was before it was protected and just after, if a backup has them.
    pub fn unwrap(self, path: &[String], earlier: Option<(&Value, &Value)>) -> Option<Draft> {
        let original = earlier.map(|(value, _)| Entry { value, ..self });
        let mut draft = self.unwrap_alone(path, original)?;
        if let Some((original, written)) = original.zip(earlier.map(|(_, written)| written))
            && let Some(guessed) =
                (Entry { value: written, ..self }).unwrap_alone(path, Some(original))
            && original.url().is_some() == (Entry { value: &draft.value, ..self }).url().is_some()
        {
            correct(&mut draft, original.value, &guessed.value);
        }
        Some(draft)
    }

    fn unwrap_alone(self, path: &[String], original: Option<Entry<'_>>) -> Option<Draft> {
        let mut draft = Draft::new(path, self.value);
        match Route::of(self)?.target {
            Target::Defined => return None,
            Target::Command { program, skip } => local::unwrap(self, &mut draft, program, skip),
            Target::Remote(remote) => remote::unwrap(self, &mut draft, &remote, original)?,
        }
        for timeout in self.host.dialect().timeouts {
            if *self.get(timeout.key) == timeout.least {
                draft.remove(self.command_key().0, timeout.key);
            }
        }
        Some(draft)
    }
}

/// Every key that some host keeps an address under, as entries are copied between hosts.
fn url_keys() -> impl Iterator<Item = &'static str> {
    Host::ALL.into_iter().flat_map(|host| host.dialect().urls).copied()
}

/// Puts back what the entry alone cannot tell, such as the old time-out: each key on which
/// `guessed` is wrong about `original`, unless the person has edited it since.
fn correct(draft: &mut Draft, original: &Value, guessed: &Value) {
    let keys = [original, guessed].into_iter().filter_map(Value::as_object).flatten();
    let now = draft.value.clone();
    for (key, _) in keys {
        let launch = ["command", "args"];
        let group = if launch.contains(&key.as_str()) { &launch[..] } else { &[key.as_str()] };
        if group.iter().all(|key| now.get(key) == guessed.get(key)) {
            match original.get(key) {
                Some(value) => draft.set(&[], key, value.clone()),
                None => draft.remove(&[], key),
            }
        }
    }
}
