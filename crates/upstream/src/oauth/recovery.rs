//! Decides what to do when the server turns a request away for want of a token or a scope.

use std::sync::Arc;
use std::time::Duration;

use http::StatusCode;
use http::header::WWW_AUTHENTICATE;
use reqwest::Response;
use rmcp::transport::auth::WWWAuthenticateParams;
use tokio::time::{Instant, timeout_at};

use super::account::Account;
use super::discovery::Discovery;
use super::error::{AccountError, Result};
use super::record::{SignedOut, split_scopes};
use super::sign_in::{SignInOptions, Stage};
use crate::Site;

/// Some servers refuse every GET with 401, whatever the token.
const UNASKED_REFRESHES_APART: Duration = Duration::from_secs(600);

/// A 401, or a 403 that asks for more scopes.
#[derive(Clone)]
pub(crate) struct Challenge {
    pub(super) header: Option<String>,
    pub(super) scopes: Vec<String>,
    wants_more: bool,
}

impl Challenge {
    pub(crate) fn of(response: &Response) -> Option<Self> {
        let values = response.headers().get_all(WWW_AUTHENTICATE);
        let values: Vec<&str> = values.iter().filter_map(|value| value.to_str().ok()).collect();
        let header = Some(values.join(", ")).filter(|header| !header.is_empty());
        let params = WWWAuthenticateParams::parse(header.as_deref().unwrap_or(""), response.url());
        let wants_more = params.is_insufficient_scope();
        let scopes = split_scopes(params.scope.as_deref().unwrap_or(""));
        let status = response.status();
        (status == StatusCode::UNAUTHORIZED || status == StatusCode::FORBIDDEN && wants_more)
            .then_some(Self { header, scopes, wants_more })
    }

    pub(crate) fn has_header(&self) -> bool {
        self.header.is_some()
    }
}

/// What one request has tried. Each remedy is tried a bounded number of times.
pub(crate) struct Recovery<'a> {
    site: &'a Site,
    /// `None` for background work, which starts no sign-in.
    deadline: Option<Instant>,
    remark: &'a (dyn Fn(&str) + Sync),
    rounds: u32,
    refreshed: bool,
    signed_in: bool,
}

impl<'a> Recovery<'a> {
    pub(crate) fn new(
        site: &'a Site,
        deadline: Option<Instant>,
        remark: &'a (dyn Fn(&str) + Sync),
    ) -> Self {
        Self { site, deadline, remark, rounds: 0, refreshed: false, signed_in: false }
    }

    /// Succeeds when the request is worth sending again. `sent` is the token that it carried.
    pub(crate) async fn meet(
        &mut self,
        account: &Arc<Account>,
        challenge: Challenge,
        sent: Option<String>,
    ) -> Result<()> {
        let refused = AccountError::TokenRefused {
            server: self.site.address().origin(),
            login: account.keeper.login_command(),
        };
        self.rounds += 1;
        if self.rounds > 5 {
            return Err(refused);
        }
        account.memory.lock().site = Some(self.site.clone());
        let mut held = account.hold().await?;
        let (tokens, client) = (held.record.tokens.clone(), held.record.client.clone());
        if tokens.as_ref().map(|tokens| &tokens.access) != sent.as_ref() {
            // Another session has been here first.
            return Ok(());
        }
        let Some((tokens, client)) = tokens.zip(client) else {
            drop(held);
            return self.sign_in(account, challenge, sent).await;
        };
        if challenge.wants_more {
            drop(held);
            self.check_demand(account, &challenge.scopes, &client.asked)?;
            return self.sign_in(account, challenge, sent).await;
        }
        if tokens.refresh.is_some() && !self.refreshed && self.may_refresh(account) {
            self.refreshed = true;
            let outcome;
            (held, outcome) = account.refresh(held, self.site).await?;
            if outcome.is_ok() && held.record.tokens.is_some() {
                return Ok(());
            }
            drop(held);
            return if self.has_moved(&challenge, &client.issuer).await {
                let sent = sent.filter(|_| outcome.is_err());
                self.sign_in(account, challenge, sent).await
            } else {
                outcome.and(Err(account.explain(SignedOut::ByTheIssuer)))
            };
        }
        drop(held);
        let ran_out = tokens.refresh.is_none() && tokens.is_expired();
        if ran_out || self.has_moved(&challenge, &client.issuer).await {
            return self.sign_in(account, challenge, sent).await;
        } else if self.refreshed || self.signed_in || self.deadline.is_none() {
            return Err(refused);
        }
        let mut held = account.hold().await?;
        if held.record.tokens.as_ref().map(|tokens| &tokens.access) == sent.as_ref() {
            account.end(&mut held, SignedOut::ByTheIssuer).await.1?;
        }
        Ok(())
    }

    fn may_refresh(&self, account: &Account) -> bool {
        let last = &mut account.memory.lock().refreshed_unasked;
        if self.deadline.is_none() {
            if last.is_some_and(|last| last.elapsed() < UNASKED_REFRESHES_APART) {
                return false;
            }
            *last = Some(std::time::Instant::now());
        }
        true
    }

    /// Whether the server now names another issuer. That is not a revocation.
    async fn has_moved(&self, challenge: &Challenge, issuer: &str) -> bool {
        let Some(deadline) = self.deadline else { return false };
        let found = timeout_at(deadline, Discovery::run(self.site, Some(challenge))).await;
        matches!(found, Ok(Ok(found)) if found.published && found.issuer != issuer)
    }

    /// A demand is put to the person once, and never where the profile rules it out.
    fn check_demand(&self, account: &Account, demanded: &[String], asked: &[String]) -> Result<()> {
        let mut memory = account.memory.lock();
        let (server, scopes) = (self.site.address().origin(), demanded.to_vec());
        if let Some(allowed) = &self.site.remote().oauth.scopes
            && !demanded.iter().all(|scope| allowed.contains(scope))
        {
            return Err(AccountError::ScopeRuledOut { server, scopes });
        }
        let new = |scope: &String| !asked.contains(scope) && !memory.offered.contains(scope);
        let worth_asking = demanded.iter().any(new) || memory.sign_in.is_some();
        memory.demanded = demanded.to_vec();
        if worth_asking {
            return Ok(());
        }
        let login = account.keeper.login_command();
        Err(AccountError::ScopeNotGranted { server, scopes, login })
    }

    async fn sign_in(
        &mut self,
        account: &Arc<Account>,
        challenge: Challenge,
        replaces: Option<String>,
    ) -> Result<()> {
        let server = self.site.address().origin();
        let Some(deadline) = self.deadline else { return Err(AccountError::SignInNeeded(server)) };
        self.signed_in = true;
        let options = SignInOptions { scopes: None, open_browser: true };
        let sign_in = account.sign_in_unasked(self.site, options, challenge, replaces)?;
        let watch = async {
            let mut stages = sign_in.stages();
            loop {
                let stage = stages.borrow_and_update().clone();
                match stage {
                    Stage::Done(outcome) => return outcome,
                    Stage::Browser(proposal, address) => {
                        (self.remark)(&format!("sign in at {address} ({})", proposal.sentence()));
                    }
                    Stage::Preparing | Stage::Proposed(_) => {}
                }
                stages.changed().await.map_err(|_| AccountError::Stopped)?;
            }
        };
        timeout_at(deadline, watch).await.unwrap_or_else(|_| {
            Err(AccountError::StillOpen { server, login: account.keeper.login_command() })
        })
    }
}
