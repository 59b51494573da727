//! Keeps the keys that were moved out of hosts' files. Each is a secret of the profile, which the
//! server's `env` there hands to an entry that has the placeholder.

use askfirst_core::names::{ProfileName, SecretName, ServerName};
use askfirst_core::profile::moved::{self, is_reference, reference, secret_name};
use askfirst_core::profile::{Server, is_alike};
use askfirst_core::text;
use askfirst_hosts::{Editor, FileState, Key, Keys, Located, Route, State, is_placeholder};
use askfirst_store::profiles::edit::Draft;
use serde_json::Value;

use super::{machine, shim};
use crate::gate::Gate;
use crate::redaction::holds_secret;
use askfirst_api::Origin;

/// What is about to be deleted.
#[derive(Clone, Copy)]
pub enum Deletion<'a> {
    Profile,
    Server(&'a ServerName),
    Secret(&'a SecretName),
}

fn secret_of(route: &Route, variable: &str) -> Result<SecretName, String> {
    secret_name(&route.name, variable).parse::<SecretName>().map_err(|error| error.to_string())
}

/// What the server's table says for a variable.
fn written(draft: &Draft, server: &ServerName, variable: &str) -> Option<String> {
    draft.profile().ok()?.server(server)?.env.get(variable).cloned()
}

/// Leaves a moved key in the settings only for an entry that still has its placeholder, so that a
/// new key typed into the host's file is not overridden by the old one.
pub fn supply_keys(
    settings: &mut Server,
    server: &ServerName,
    origin: &Origin,
) -> Result<(), String> {
    settings.env.retain(|variable, written| {
        if !is_reference(server, variable, written) {
            return true;
        }
        *written = reference(server, variable);
        origin.variable(variable).is_some_and(is_placeholder)
    });
    let placeholders =
        origin.env.iter().filter(|(_, value)| value.to_str().is_some_and(is_placeholder));
    let mut variables = placeholders.map(|(variable, _)| variable.to_string_lossy());
    let is_supplied =
        |variable: &str| settings.env.keys().any(|own| own.eq_ignore_ascii_case(variable));
    variables.find(|variable| !is_supplied(variable)).map_or(Ok(()), |variable| {
        Err(format!(
            "The key {} of {server} was moved into the keyring, but the profile no longer names it. \
             Run `askfirst unprotect`, or type the key into the host's config again.",
            text::line(&variable, 64)
        ))
    })
}

impl Keys for Gate {
    fn is_secret(&self, name: &str, value: &str) -> bool {
        holds_secret(name, value)
    }

    fn kept(&self, route: &Route, variable: &str) -> Result<String, String> {
        if !shim::leads_to(route, &self.home) {
            return Err("the key is kept in another home; name that one with --home".to_owned());
        }
        let name = secret_of(route, variable)?;
        let kept = self.vault.secret(&route.profile, &name).map_err(|error| error.to_string())?;
        kept.ok_or_else(|| format!("the secret {name} is gone; type the key into the file again"))
    }
}

impl Gate {
    /// A value that the profile already gives the variable stays, as it beat the host's before.
    pub(super) fn keep_key(&self, Key { route, variable, value, .. }: &Key) -> Result<(), String> {
        self.edit_profile(&route.profile, |draft| {
            if written(draft, &route.name, variable).is_none() {
                let reference = reference(&route.name, variable).into();
                draft.set_for(&route.name, &["env", variable], &reference);
            }
        })?;
        self.change_secret(&route.profile, &secret_of(route, variable)?, Some(value))
    }

    /// Deletes the keys that no entry needs any longer. One that stays behind does no harm.
    pub(super) fn release_keys(&self, editor: &Editor<'_>, keys: &[Key]) {
        let Ok(entries) = editor.entries() else { return };
        for Key { route, variable, .. } in keys {
            let users: Vec<&ServerName> = self
                .placeholders(&entries, &route.profile)
                .filter(|(_, other, kept)| kept == variable && is_alike(&other.name, &route.name))
                .map(|(_, other, _)| &other.name)
                .collect();
            let forget = |draft: &mut Draft| {
                let line = written(draft, &route.name, variable);
                if !line.is_some_and(|line| is_reference(&route.name, variable, &line)) {
                    return;
                }
                draft.set_for(&route.name, &["env", variable], &Value::Null);
                let rest = draft.profile().ok().and_then(|it| it.server(&route.name).cloned());
                if rest == Some(Server::default()) {
                    draft.remove_server(&draft.section(&route.name));
                } else if rest.is_some_and(|rest| rest.env.is_empty()) {
                    draft.set_for(&route.name, &["env"], &Value::Null);
                }
            };
            let is_free = match users[..] {
                [] => self.edit_profile(&route.profile, forget).is_ok(),
                _ => !users.contains(&&route.name),
            };
            if is_free {
                let name = secret_of(route, variable);
                let _ = name.and_then(|name| self.change_secret(&route.profile, &name, None));
            }
        }
    }

    /// Fails, naming them, if hosts' entries would be left without their keys.
    pub(crate) fn spare_moved_keys(
        &self,
        profile: &ProfileName,
        deletion: Deletion<'_>,
    ) -> Result<(), String> {
        let stored = self.secret_names(profile)?;
        if !stored.iter().any(|name| moved::may_be_secret_name(name.as_str())) {
            return Ok(());
        }
        let entries = self.editor(&machine(None)?).entries().map_err(|it| it.to_string())?;
        let mut lines = Vec::new();
        for (entry, route, variable) in self.placeholders(&entries, profile) {
            let secret = secret_of(route, variable)?;
            let is_lost = match deletion {
                Deletion::Profile => true,
                Deletion::Server(name) => is_alike(name, &route.name),
                // This is how the key of a file that is gone for good is given up.
                Deletion::Secret(name) => *name == secret && entry.file != FileState::Missing,
            };
            if is_lost && stored.contains(&secret) {
                lines.push(needed(entry, variable, &secret));
            }
        }
        if lines.is_empty() {
            return Ok(());
        }
        Err(format!(
            "Nothing was changed, as Askfirst has the only copy of {}.\n{}",
            text::count(lines.len(), "key"),
            lines.join("\n")
        ))
    }

    /// Each variable that an entry of this home and profile leaves to the keyring.
    fn placeholders<'a>(
        &'a self,
        entries: &'a [Located],
        profile: &'a ProfileName,
    ) -> impl Iterator<Item = (&'a Located, &'a Route, &'a str)> {
        let routes = entries.iter().filter_map(|entry| match &entry.server.state {
            State::Protected(route) => Some((entry, route)),
            State::Unprotected | State::Uncoverable(_) => None,
        });
        routes
            .filter(move |(_, route)| {
                route.profile == *profile && shim::leads_to(route, &self.home)
            })
            .flat_map(|(entry, route)| entry.server.kept_keys().map(move |it| (entry, route, it)))
    }
}

fn needed(
    Located { place, server, file }: &Located,
    variable: &str,
    secret: &SecretName,
) -> String {
    let (variable, server) = (text::line(variable, 64), text::line(&server.name, 128));
    let (host, path) = (place.host, text::line(&place.path.to_string_lossy(), 400));
    let fix = match file {
        FileState::Read => format!(
            "To put it back, unprotect {host} under Hosts or with `askfirst unprotect --host {}`",
            host.id()
        ),
        FileState::Unreadable => format!("Mend that file, and unprotect {host} to put it back"),
        FileState::Missing => format!(
            "That file is gone. If it has moved, use `askfirst unprotect --file` on it. If not, \
             delete the secret {secret}"
        ),
    };
    format!("{variable} of {server} was moved out of {path}. {fix}.")
}
