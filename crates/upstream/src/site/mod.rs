//! A remote server as a place on the web: its address, the headers it gets, and the HTTP client
//! that reaches it and its issuer.

mod address;
mod client;
mod failure;
mod settings;
mod zone;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

pub use address::Address;
pub(crate) use address::{is_loopback, origin};
use askfirst_core::text;
pub(crate) use client::Http;
pub(crate) use failure::{Failure, Reach, content_type, read_body};
use http::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
pub use settings::Settings;
pub(crate) use zone::Zone;

/// Headers that the transport sets. A value from elsewhere would break its framing or its session.
const RESERVED: &[&str] = &[
    "connection",
    "content-length",
    "last-event-id",
    "mcp-method",
    "mcp-name",
    "mcp-session-id",
    "transfer-encoding",
];

/// How to reach a remote server. It has no `Debug`, because any part may hold a secret.
#[derive(Clone, Default)]
pub struct Remote {
    pub url: String,
    pub headers: Vec<(String, String)>,
    /// Certificates to trust beside the system's, as PEM.
    pub ca_file: Option<PathBuf>,
    /// Allows `http` beyond this machine.
    pub plain_http: bool,
    /// The caller's variables, for proxies and the browser.
    pub env: Vec<(OsString, OsString)>,
    pub oauth: Settings,
}

/// Why a [`Remote`] cannot be used. It never shows a header's value or more of an address than
/// its origin.
#[derive(Debug, thiserror::Error)]
pub enum RemoteError {
    #[error("the server's address is not a valid URL ({0}); write it like https://example.com/mcp")]
    NotAnAddress(String),
    #[error(
        "{0} uses plain http, which anyone on the network can read; use https, or set \
         allow_http = true for this server in the profile"
    )]
    PlainHttp(String),
    #[error("a header's name is not valid; write each header as 'Name: value'")]
    HeaderName,
    #[error("the value of the header {0} holds a line break or a control character; remove it")]
    HeaderValue(String),
    #[error("the header {0} is set by Askfirst itself; remove it")]
    ReservedHeader(String),
    #[error("the CA file {path} cannot be used: {cause}; it must hold certificates as PEM")]
    CaFile { path: String, cause: String },
    #[error("the variable {0} does not hold a proxy's address; write it like http://proxy:3128")]
    Proxy(String),
    #[error(
        "oauth.redirect_uri is not a plain http address on this machine; write it like \
         http://localhost:3118/callback"
    )]
    RedirectUri,
    #[error("the HTTP client could not be set up: {0}")]
    Client(String),
}

/// A [`Remote`] that has been checked. Clones share their HTTP connections.
#[derive(Clone)]
pub struct Site(Arc<Parts>);

struct Parts {
    remote: Remote,
    address: Address,
    headers: HeaderMap,
    http: Http,
}

impl Site {
    pub fn new(remote: Remote) -> Result<Self, RemoteError> {
        let address = Address::parse(&remote.url)?;
        let url = address.url();
        if url.scheme() == "http" && !is_loopback(url) && !remote.plain_http {
            return Err(RemoteError::PlainHttp(address.origin()));
        }
        let mut headers = HeaderMap::new();
        for (name, value) in &remote.headers {
            let name = HeaderName::try_from(name.trim()).map_err(|_| RemoteError::HeaderName)?;
            if RESERVED.contains(&name.as_str()) {
                return Err(RemoteError::ReservedHeader(name.to_string()));
            }
            let mut value = HeaderValue::from_bytes(value.trim().as_bytes())
                .map_err(|_| RemoteError::HeaderValue(name.to_string()))?;
            value.set_sensitive(true);
            headers.append(name, value);
        }
        remote.oauth.redirect()?;
        let http = Http::new(&remote)?;
        Ok(Self(Arc::new(Parts { remote, address, headers, http })))
    }

    pub fn address(&self) -> &Address {
        &self.0.address
    }

    /// Whether the caller supplies credentials, which leaves no place for OAuth's.
    pub fn has_own_credentials(&self) -> bool {
        let url = self.address().url();
        self.headers().contains_key(AUTHORIZATION)
            || !url.username().is_empty()
            || url.password().is_some()
    }

    pub(crate) fn remote(&self) -> &Remote {
        &self.0.remote
    }

    pub(crate) fn headers(&self) -> &HeaderMap {
        &self.0.headers
    }

    pub(crate) fn http(&self) -> &Http {
        &self.0.http
    }

    /// A server's own words, made fit for an error: short, inert, and without any credential of
    /// ours that it echoed.
    pub(crate) fn quote(&self, words: &str, tokens: &[&str]) -> String {
        let url = self.address().url();
        let headers = self.remote().headers.iter().flat_map(|(_, value)| value.split_whitespace());
        let query = url.query().into_iter().flat_map(|query| query.split(['&', '=']));
        let guessed = headers.chain(query).chain(url.password()).filter(|part| part.len() >= 8);
        let known = tokens.iter().copied().chain(self.remote().oauth.client_secret.as_deref());
        let mut words = words.trim().to_owned();
        for secret in known.chain(guessed).filter(|secret| !secret.is_empty()) {
            words = words.replace(secret, "[hidden]");
        }
        text::line(&words, 300)
    }
}
