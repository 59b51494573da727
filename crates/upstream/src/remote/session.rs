//! One way of talking to the server, for as long as the server remembers it.

use std::sync::{Arc, OnceLock};

use http::{HeaderMap, HeaderValue};
use tokio::sync::watch;
use url::Url;

pub(super) const SESSION_ID: &str = "mcp-session-id";
pub(super) const VERSION: &str = "mcp-protocol-version";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Transport {
    /// Streamable HTTP from 2026-07-28: no handshake, and no session on the server.
    Stateless,
    /// Streamable HTTP with `initialize`, with or without a session id.
    Streamable,
    /// HTTP+SSE: every answer comes on one stream, and the session ends with it.
    OneStream,
}

pub(super) struct Session {
    pub transport: Transport,
    /// Where messages are posted.
    pub url: Url,
    pub id: OnceLock<HeaderValue>,
    pub version: OnceLock<HeaderValue>,
    pub gone: Flag,
    /// What broke the stream that it ended with.
    pub cause: OnceLock<String>,
}

impl Session {
    pub(super) fn new(transport: Transport, url: Url) -> Arc<Self> {
        let (id, version) = (OnceLock::new(), OnceLock::new());
        Arc::new(Self {
            transport,
            url,
            id,
            version,
            gone: Flag::default(),
            cause: OnceLock::new(),
        })
    }

    pub(super) fn headers(&self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        for (name, value) in [(SESSION_ID, &self.id), (VERSION, &self.version)] {
            if let Some(value) = value.get() {
                headers.insert(name, value.clone());
            }
        }
        headers
    }
}

/// Is raised once, and can be waited for.
#[derive(Default, Clone)]
pub(super) struct Flag(watch::Sender<bool>);

impl Flag {
    pub(super) fn raise(&self) {
        self.0.send_replace(true);
    }

    pub(super) fn is_raised(&self) -> bool {
        *self.0.borrow()
    }

    pub(super) async fn raised(&self) {
        let _ = self.0.subscribe().wait_for(|raised| *raised).await;
    }
}

/// Runs when it is dropped, as when its task is cancelled.
pub(super) struct Finally<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
