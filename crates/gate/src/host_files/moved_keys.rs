//! Finds the keys that were moved out of hosts' files. Each is a secret of the profile, which the
//! server's `env` there hands to an entry that has the placeholder.

use askfirst_api::Origin;
use askfirst_core::names::{ProfileName, SecretName, ServerName};
use askfirst_core::profile::Server;
use askfirst_core::profile::moved::{is_reference, reference, secret_name};
use askfirst_hosts::{Keys, Located, Route, State, is_placeholder};
use askfirst_store::Home;

use super::shim;
use crate::error::{LaunchError, Result};
use crate::redaction::holds_secret;
use crate::stores::Stores;

pub fn secret_of(route: &Route, variable: &str) -> Result<SecretName> {
    Ok(secret_name(&route.name, variable).parse()?)
}

/// Leaves a moved key in the settings only for an entry that still has its placeholder, so that a
/// new key typed into the host's file is not overridden by the old one.
pub fn supply(settings: &mut Server, server: &ServerName, origin: &Origin) -> Result<()> {
    settings.env.retain(|variable, written| {
        if !is_reference(server, variable, written) {
            return true;
        }
        *written = reference(server, variable);
        origin.variable(variable).is_some_and(is_placeholder)
    });
    let placeholders =
        origin.env.iter().filter(|(_, value)| value.to_str().is_some_and(is_placeholder));
    let mut variables = placeholders.map(|(variable, _)| variable.to_string_lossy().into_owned());
    let is_supplied =
        |variable: &str| settings.env.keys().any(|own| own.eq_ignore_ascii_case(variable));
    match variables.find(|variable| !is_supplied(variable)) {
        Some(variable) => {
            Err(LaunchError::MovedKeyUnnamed { server: server.clone(), variable }.into())
        }
        None => Ok(()),
    }
}

/// Each variable that an entry of this home and profile leaves to the keyring.
pub fn placeholders<'a>(
    home: &'a Home,
    entries: &'a [Located],
    profile: &'a ProfileName,
) -> impl Iterator<Item = (&'a Located, &'a Route, &'a str)> {
    let routes = entries.iter().filter_map(|entry| match &entry.server.state {
        State::Protected(route) => Some((entry, route)),
        State::Unprotected | State::Uncoverable(_) => None,
    });
    routes
        .filter(move |(_, route)| route.profile == *profile && shim::leads_to(route, home))
        .flat_map(|(entry, route)| entry.server.kept_keys().map(move |it| (entry, route, it)))
}

impl Keys for Stores {
    fn is_secret(&self, name: &str, value: &str) -> bool {
        holds_secret(name, value)
    }

    fn kept(&self, route: &Route, variable: &str) -> Result<String, String> {
        if !shim::leads_to(route, &self.home) {
            return Err("the key is kept in another home; name that one with --home".to_owned());
        }
        let name = secret_of(route, variable).map_err(|error| error.to_string())?;
        let kept = self.vault.secret(&route.profile, &name).map_err(|error| error.to_string())?;
        kept.ok_or_else(|| format!("the secret {name} is gone; type the key into the file again"))
    }
}

/// For reading hosts' files outside a job on the stores.
pub struct WithoutKeyring;

impl Keys for WithoutKeyring {
    fn is_secret(&self, name: &str, value: &str) -> bool {
        holds_secret(name, value)
    }

    fn kept(&self, _: &Route, _: &str) -> Result<String, String> {
        Err("the keyring was not opened".to_owned())
    }
}
