//! Why a request got no answer, in words, and whether the server may have acted on it.

use std::error::Error;
use std::time::Duration;

use askfirst_core::text;
use askfirst_wire::{Id, Json};
use http::StatusCode;
use http::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::Response;
use url::Url;

use super::{Site, origin};

const LONGEST_ERROR_PAGE: usize = 1 << 20;
const ERROR_PAGE_TIMEOUT: Duration = Duration::from_secs(5);

/// How far a request got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// No connection was made. Another try may work.
    Unreachable,
    /// It was never sent, or was turned away unrun.
    Refused,
    /// It was turned away unrun, because the server has forgotten the session.
    Expired,
    /// It was answered with a status that a server may also give after running it.
    Rejected,
    /// It may have run.
    Lost,
}

#[derive(Debug, Clone)]
pub(crate) struct Failure {
    pub reach: Reach,
    pub cause: String,
    pub status: Option<StatusCode>,
    /// The body of an error status, if it was JSON.
    pub body: Option<String>,
    /// What the body of an error status gave as the reason. It is empty for an empty body and for
    /// an HTML page, and `None` where a body was not understood.
    pub words: Option<String>,
    pub retry_after: Option<Duration>,
}

impl Failure {
    pub(crate) fn new(reach: Reach, cause: impl Into<String>) -> Self {
        Self {
            reach,
            cause: cause.into(),
            status: None,
            body: None,
            words: None,
            retry_after: None,
        }
    }

    pub(crate) fn unsent(cause: impl Into<String>) -> Self {
        Self::new(Reach::Refused, cause)
    }

    pub(crate) fn lost(cause: impl Into<String>) -> Self {
        Self::new(Reach::Lost, cause)
    }

    pub(crate) fn too_long(url: &Url, limit: usize) -> Self {
        let (from, limit) = (origin(url), limit >> 20);
        Self::lost(format!("{from} sent a message larger than the limit of {limit} MiB"))
    }

    /// The same failure, met while preparing for a request that was therefore never sent.
    pub(crate) fn beforehand(mut self) -> Self {
        self.reach = match self.reach {
            Reach::Lost => Reach::Unreachable,
            Reach::Rejected => Reach::Refused,
            unrun @ (Reach::Unreachable | Reach::Refused | Reach::Expired) => unrun,
        };
        self
    }

    pub(crate) fn network(url: &Url, error: &reqwest::Error) -> Self {
        let (at, root) = (origin(url), root_cause(error));
        if !error.is_connect() {
            return Self::lost(format!("the connection to {at} was cut ({root})"));
        }
        let mentions = |word: &str| {
            std::iter::successors(error.source(), |&cause| cause.source())
                .any(|cause| cause.to_string().to_lowercase().contains(word))
        };
        if mentions("certificate") {
            return Self::unsent(format!(
                "the TLS certificate of {at} is not trusted ({root}); if it comes from your own \
                 authority, set ca_file for this server in the profile"
            ));
        }
        let advice = if mentions("tunnel") || mentions("socks") {
            "check the proxy"
        } else if mentions("dns error") {
            "its name was not found, so check the address and the network"
        } else if mentions("corrupt message") {
            "it does not speak TLS, so check the address"
        } else {
            "check the address, any proxy, and that the server is running"
        };
        let root = if error.is_timeout() { "timed out".to_owned() } else { root };
        Self::new(Reach::Unreachable, format!("could not connect to {at} ({root}); {advice}"))
    }

    /// Describes a response with an error status. `token` is what the request carried.
    pub(crate) async fn of_status(site: &Site, response: Response, token: Option<&str>) -> Self {
        let status = response.status();
        let html = content_type(&response) == "text/html";
        let plain = content_type(&response) == "text/plain";
        let wait = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        let wait = wait.map(|wait| text::line(wait.trim(), 40));
        let retry_after = wait.as_ref().and_then(|wait| wait.parse().ok()).map(Duration::from_secs);

        let body =
            tokio::time::timeout(ERROR_PAGE_TIMEOUT, read_body(response, LONGEST_ERROR_PAGE));
        let body = body.await.ok().and_then(Result::ok);
        let silent = html || body.as_ref().is_some_and(|body| body.trim_ascii().is_empty());
        let body = String::from_utf8(body.unwrap_or_default()).unwrap_or_default();
        let body = body.trim_start_matches('\u{feff}').to_owned();
        let json = Json::parse(&body).ok();
        let words = match json {
            Some(json) => {
                [&["error", "message"][..], &["error_description"], &["error"], &["message"]]
                    .iter()
                    .find_map(|path| json.at(path)?.as_str())
            }
            None => Some(body.as_str().into()).filter(|_| plain && !body.trim().is_empty()),
        };

        let mut cause = format!("{} answered HTTP {status}", site.address().origin());
        if html {
            cause += " with an HTML page";
        } else if let Some(words) = &words {
            cause += &format!(" (\"{}\")", site.quote(words, token.as_slice()));
        }
        cause += &match (wait, retry_after, status.as_u16()) {
            (_, Some(wait), _) => format!("; retry after {} seconds", wait.as_secs()),
            (Some(date), None, _) => format!("; retry after {date}"),
            (_, _, 300..=399 | 404 | 405 | 410) => "; check the address".to_owned(),
            (_, _, 401 | 403) => "; check the credentials and what they allow".to_owned(),
            (_, _, 407) => "; check the proxy's credentials".to_owned(),
            (_, _, 429 | 500..) => "; try again later".to_owned(),
            _ => String::new(),
        };
        let answers = json.and_then(|json| json.get("id")).is_some_and(|id| id.raw() != "null");
        let reach = match status.as_u16() {
            // These are about the HTTP request, and are given before any tool sees it.
            401 | 405 | 406 | 407 | 411 | 413 | 414 | 415 | 421 | 431 if !answers => Reach::Refused,
            400..500 => Reach::Rejected,
            _ => Reach::Lost,
        };
        let words = words.map(String::from).or_else(|| silent.then(String::new));
        let body = json.is_some().then_some(body);
        Self { reach, cause, status: Some(status), body, words, retry_after }
    }

    /// Whether its body is a JSON-RPC error for the request with this id.
    pub(crate) fn answers(&self, id: &Id) -> bool {
        let body = self.body.as_deref().and_then(|body| Json::parse(body).ok());
        body.is_some_and(|body| {
            body.get("error").is_some() && body.get("id").and_then(Id::of).as_ref() == Some(id)
        })
    }

    /// Whether the server was reached, and did not take this kind of request at this address.
    pub(crate) fn is_mismatch(&self) -> bool {
        self.status.is_some_and(|status| {
            matches!(status.as_u16(), 400 | 404 | 405 | 406 | 415 | 422 | 500 | 501)
        })
    }

    /// Whether the server or the way to it was down, so that it may come back changed.
    pub(crate) fn is_outage(&self) -> bool {
        !matches!(self.reach, Reach::Refused | Reach::Rejected)
    }
}

/// The media type, in lower case and without parameters.
pub(crate) fn content_type(response: &Response) -> String {
    let value = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    value.and_then(|value| value.split(';').next()).unwrap_or("").trim().to_ascii_lowercase()
}

/// The innermost cause. The outermost is never used, since it spells out the whole address.
pub(super) fn root_cause(error: &reqwest::Error) -> String {
    let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
    root.map_or_else(|| "no cause was given".to_owned(), |root| text::line(&root.to_string(), 200))
}

/// Reads a body of at most `limit` bytes.
pub(crate) async fn read_body(mut response: Response, limit: usize) -> Result<Vec<u8>, Failure> {
    let url = response.url().clone();
    if response.content_length().is_some_and(|length| length > limit as u64) {
        return Err(Failure::too_long(&url, limit));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|e| Failure::network(&url, &e))? {
        if body.len() + chunk.len() > limit {
            return Err(Failure::too_long(&url, limit));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
