//! Sends HTTP requests to the server with the right credentials, getting new ones when the
//! server turns a request away for want of them.

use std::sync::Arc;

use bytes::Bytes;
use http::header::{AUTHORIZATION, HeaderMap};
use http::{HeaderValue, Method};
use reqwest::Response;
use tokio::sync::mpsc;
use tokio::time::Instant;
use url::Url;

use super::events::{Events, Position};
use super::request::call_id;
use crate::oauth::{Account, AccountError, Challenge, Recovery};
use crate::site::{Failure, Site};

/// Until when a request may wait for a sign-in. With `None` it starts none: nobody is waiting on
/// background work, so it must not open a window or a tab.
pub(super) type Patience = Option<Instant>;

pub(super) struct Endpoint {
    pub site: Site,
    account: Arc<Account>,
    remarks: mpsc::Sender<Bytes>,
}

impl Endpoint {
    pub(super) fn new(site: Site, account: Arc<Account>, remarks: mpsc::Sender<Bytes>) -> Self {
        Self { site, account, remarks }
    }

    /// Writes a line to the log, unless nobody is reading it.
    pub(super) fn remark(&self, words: &str) {
        let _ = self.remarks.try_send(format!("askfirst: {words}").into());
    }

    pub(super) fn events(&self, response: Response, from: Position) -> Events {
        Events::new(response, from, self.account.sign_outs())
    }

    /// Returns only a response whose status is a success.
    pub(super) async fn send(
        &self,
        method: Method,
        url: &Url,
        own: HeaderMap,
        body: Bytes,
        patience: Patience,
    ) -> Result<Response, Failure> {
        let account = Some(&self.account).filter(|_| !self.site.has_own_credentials());
        let remark = |words: &str| self.remark(words);
        let mut recovery = Recovery::new(&self.site, patience, &remark);
        loop {
            let mut headers = self.site.headers().clone();
            headers.extend(own.clone());
            let token = match account {
                Some(account) => account.token(&self.site).await.map_err(unsent)?,
                None => None,
            };
            if let Some(token) = &token {
                let mut value = HeaderValue::try_from(format!("Bearer {token}"))
                    .map_err(|_| Failure::unsent("the issuer's token does not fit in a header"))?;
                value.set_sensitive(true);
                headers.insert(AUTHORIZATION, value);
            }
            let response =
                self.site.http().send(method.clone(), url, headers, body.clone()).await?;
            if response.status().is_success() {
                return Ok(response);
            }
            let Some((account, challenge)) = account.zip(Challenge::of(&response)) else {
                return Err(Failure::of_status(&self.site, response, token.as_deref()).await);
            };
            // With no header of a challenge, an error for the call may be the tool's own.
            if let Some(id) = call_id(&body).filter(|_| !challenge.has_header()) {
                let failure = Failure::of_status(&self.site, response, token.as_deref()).await;
                if failure.answers(&id) {
                    // The token may be stale all the same, so the next call gets a new one.
                    return Err(match recovery.meet(account, challenge, token).await {
                        Ok(()) => failure,
                        Err(cause) => Failure { cause: cause.to_string(), ..failure },
                    });
                }
            } else {
                drop(response);
            }
            recovery.meet(account, challenge, token).await.map_err(unsent)?;
        }
    }
}

fn unsent(cause: AccountError) -> Failure {
    Failure::unsent(cause.to_string())
}
