//! Which issuer a client secret belongs to. A server names its issuer anew at each sign-in, and
//! could name one that only wants the secret.

use std::collections::BTreeSet;

use askfirst_core::digest::Digest;
use askfirst_core::text;
use serde::{Deserialize, Serialize};
use url::Url;

use super::record::Record;
use crate::site::origin;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    client: Digest,
    secret: Digest,
    issuer: String,
    /// Of the endpoints that are sent the secret. Metadata can give a known name to any endpoint.
    origins: BTreeSet<String>,
}

impl Binding {
    /// `None` for an empty secret.
    pub(super) fn new(
        id: &str,
        secret: &str,
        issuer: &str,
        origins: BTreeSet<String>,
    ) -> Option<Self> {
        let (client, issuer) = (Digest::of(id), issuer.to_owned());
        (!secret.is_empty()).then(|| Self { client, secret: Digest::of(secret), issuer, origins })
    }

    /// That of a stored sign-in's client, if it has a secret.
    pub fn of_record(text: &str) -> Option<Self> {
        let client = Record::parse(text).ok()?.client?;
        let origins = origins(&client.token_endpoint, client.revocation_endpoint.as_deref());
        Self::new(&client.id, &client.secret?, &client.issuer, origins)
    }

    pub fn has_the_secret_of(&self, other: &Self) -> bool {
        self.secret == other.secret
    }

    pub fn has_the_client_of(&self, other: &Self) -> bool {
        self.client == other.client
    }

    pub fn has_the_issuer_of(&self, other: &Self) -> bool {
        self.issuer == other.issuer && other.origins.is_subset(&self.origins)
    }

    /// The issuer in words, with its endpoints where they are elsewhere.
    pub fn issuer(&self) -> String {
        let name = text::line(&self.issuer, 200);
        if self.origins == origins(&self.issuer, None) {
            name
        } else {
            format!("{name} (at {})", text::names(&self.origins, 2))
        }
    }
}

pub(super) fn origins(token: &str, revocation: Option<&str>) -> BTreeSet<String> {
    let endpoints = [Some(token), revocation].into_iter().flatten();
    endpoints.filter_map(|it| Url::parse(it).ok()).map(|url| origin(&url)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_issuers_name_takes_no_secret_to_another_origin() {
        let at = |token, revocation| {
            Binding::new("id", "secret", "https://a.example", origins(token, revocation)).unwrap()
        };
        let bound = at("https://a.example/token", None);
        assert!(bound.has_the_issuer_of(&at("https://a.example/2", Some("https://a.example/r"))));
        assert!(!bound.has_the_issuer_of(&at("https://b.example/token", None)));
        assert!(!bound.has_the_issuer_of(&at("https://a.example/2", Some("https://b.example/r"))));
    }
}
