//! Keeps the keys that were moved out of hosts' files. Each is a secret of the profile, which the
//! server's `env` there hands to an entry that has the placeholder.

use askfirst_core::digest::Digest;
use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::profile::Server;
use askfirst_core::text;
use askfirst_hosts::{Config, Editor, Key, Keys, Route, State, is_placeholder};
use askfirst_store::profiles::edit::Draft;
use askfirst_store::profiles::secrets;
use serde_json::Value;

use super::shim;
use crate::api::Origin;
use crate::gate::Gate;

/// The digest keeps `a-b` and `a_b` apart.
fn secret_name(server: &ServerName, variable: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    let words: String = format!("{server}_{variable}").chars().map(plain).take(100).collect();
    let digest = Digest::of_parts([server.as_str(), variable]).short().to_uppercase();
    format!("HOST_{words}_{}", &digest[..8])
}

fn secret_of(route: &Route, variable: &str) -> Result<SecretName, String> {
    secret_name(&route.name, variable).parse::<SecretName>().map_err(|error| error.to_string())
}

fn reference(server: &ServerName, variable: &str) -> String {
    format!("${{{}}}", secret_name(server, variable))
}

/// Leaves a moved key in the settings only for an entry that still has its placeholder, so that a
/// new key typed into the host's file is not overridden by the old one.
pub fn supply_keys(
    settings: &mut Server,
    server: &ServerName,
    origin: &Origin,
) -> Result<(), String> {
    settings.env.retain(|variable, written| {
        *written != reference(server, variable)
            || origin.variable(variable).is_some_and(is_placeholder)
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
        let server =
            Server { env: [(name.to_owned(), value.to_owned())].into(), ..Server::default() };
        secrets::masked(&server) != server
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
    pub(super) fn keep_key(&self, Key { route, variable, value, .. }: &Key) -> Result<(), String> {
        self.change_secret(&route.profile, &secret_of(route, variable)?, Some(value))?;
        let path = ["mcp_servers", route.name.as_str(), "env", variable];
        let reference = reference(&route.name, variable).into();
        self.edit_profile(&route.profile, |draft| draft.set(&path, &reference))
    }

    /// Deletes the keys that no entry needs any longer. One that stays behind does no harm.
    pub(super) fn release_keys(&self, editor: &Editor<'_>, keys: &[Key]) {
        let Ok(places) = editor.places() else { return };
        let Ok(configs) = places.iter().map(Config::read).collect::<Result<Vec<_>, _>>() else {
            return;
        };
        let servers: Vec<_> = configs.iter().flat_map(Config::servers).collect();
        for Key { route, variable, .. } in keys {
            let is_needed = servers.iter().any(|server| {
                let is_same =
                    |other: &Route| (&other.profile, &other.name) == (&route.profile, &route.name);
                matches!(&server.state, State::Protected(other) if is_same(other))
                    && server.kept_keys().any(|kept| kept == variable)
            });
            let forget = |draft: &mut Draft| {
                draft.set(&["mcp_servers", route.name.as_str(), "env", variable], &Value::Null);
                if draft.profile().is_ok_and(|p| p.server(&route.name) == Some(&Server::default()))
                {
                    draft.remove_server(&route.name);
                }
            };
            if !is_needed && self.edit_profile(&route.profile, forget).is_ok() {
                let name = secret_of(route, variable);
                let _ = name.and_then(|name| self.change_secret(&route.profile, &name, None));
            }
        }
    }
}
