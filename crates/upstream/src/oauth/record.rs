//! What is stored for one account. Nothing here has `Debug`: most of it is secret.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::{AccountError, Result};
use crate::Remote;

const VERSION: u64 = 1;
/// How long before its expiry a token is renewed, in milliseconds.
const MARGIN: u64 = 30_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub place: Option<Place>,
    pub client: Option<Client>,
    pub tokens: Option<Tokens>,
    /// While this is set, only a deliberate sign-in recovers.
    pub signed_out: Option<SignedOut>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SignedOut {
    ByThePerson,
    ByTheIssuer,
}

/// Enough to reach the issuer when no host is connected.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Place {
    pub url: String,
    pub ca_file: Option<PathBuf>,
    pub plain_http: bool,
}

impl From<Place> for Remote {
    fn from(Place { url, ca_file, plain_http }: Place) -> Self {
        Self { url, ca_file, plain_http, ..Self::default() }
    }
}

/// A client at one issuer. Its endpoints are those found when the person signed in, so a server
/// that later names another issuer cannot have the tokens sent there.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Client {
    pub issuer: String,
    pub token_endpoint: String,
    pub revocation_endpoint: Option<String>,
    pub resource: String,
    pub id: String,
    pub secret: Option<String>,
    pub secret_in_body: bool,
    pub redirect_port: u16,
    /// The scopes of its last sign-in.
    pub asked: Vec<String>,
}

/// Times are milliseconds since 1970.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tokens {
    pub access: String,
    pub refresh: Option<String>,
    pub expires: Option<u64>,
    pub renew: Option<u64>,
    pub scopes: Vec<String>,
    pub person: Option<String>,
}

impl Record {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let value: Value = serde_json::from_str(text).map_err(|_| AccountError::Damaged)?;
        match value["version"].as_u64() {
            Some(VERSION) => serde_json::from_value(value).map_err(|_| AccountError::Damaged),
            Some(_) => Err(AccountError::Newer),
            None => Err(AccountError::Damaged),
        }
    }

    pub(super) fn is_newer(text: &str) -> bool {
        serde_json::from_str::<Value>(text).is_ok_and(|it| it["version"].as_u64() > Some(VERSION))
    }

    pub(super) fn to_text(&self) -> Result<String> {
        let mut value = serde_json::to_value(self).map_err(AccountError::bug)?;
        value["version"] = VERSION.into();
        Ok(value.to_string())
    }

    pub(super) fn secrets(&self) -> Vec<&str> {
        let tokens = self.tokens.iter().flat_map(|it| [Some(&it.access), it.refresh.as_ref()]);
        let client = self.client.iter().map(|it| it.secret.as_ref());
        tokens.chain(client).flatten().map(String::as_str).collect()
    }
}

impl Tokens {
    /// Reads a token endpoint's answer. `scopes` are those that it has if it names none.
    pub(super) fn read(answer: &Value, scopes: &[String], now: u64) -> Option<Self> {
        let text = |key: &str| answer[key].as_str().filter(|text| !text.is_empty());
        let access = text("access_token")?;
        let seconds = answer["expires_in"].as_f64().or_else(|| text("expires_in")?.parse().ok());
        let life = seconds.filter(|seconds| *seconds > 0.0).map(|it| (it.min(1e10) * 1e3) as u64);
        Some(Self {
            access: access.to_owned(),
            refresh: text("refresh_token").map(str::to_owned),
            expires: life.map(|life| now + life),
            renew: life.map(|life| now + life - MARGIN.min(life / 4)),
            scopes: text("scope").map_or_else(|| scopes.to_vec(), split_scopes),
            person: text("id_token").and_then(person).or_else(|| person(access)),
        })
    }

    pub(super) fn is_expired(&self) -> bool {
        self.expires.is_some_and(|expires| expires <= now())
    }

    pub(super) fn is_due(&self) -> bool {
        self.refresh.is_some() && self.renew.is_some_and(|renew| renew <= now())
    }
}

/// The name in a JWT. It is only ever shown, so its signature is not checked.
fn person(token: &str) -> Option<String> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?;
    let claims: Value = serde_json::from_slice(&claims).ok()?;
    let name =
        ["email", "preferred_username", "name", "sub"].iter().find_map(|it| claims[it].as_str());
    Some(askfirst_core::text::line(name?, 80))
}

pub(super) fn split_scopes(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

pub(super) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_token_stored_a_day_ago_is_known_to_be_expired() {
        let answer = json!({"access_token": "a", "refresh_token": "r", "expires_in": 3600});
        let stored = |age| {
            let tokens = Tokens::read(&answer, &[], now() - age);
            let text = Record { tokens, ..Record::default() }.to_text().unwrap();
            Record::parse(&text).unwrap().tokens.unwrap()
        };
        assert!(stored(86_400_000).is_expired() && stored(86_400_000).is_due());
        assert!(!stored(0).is_expired() && !stored(0).is_due());
    }

    #[test]
    fn a_newer_record_is_refused() {
        assert_eq!(Record::parse(r#"{"version":2}"#).err(), Some(AccountError::Newer));
    }
}
