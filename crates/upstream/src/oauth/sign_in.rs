//! A sign-in in progress. It is a task of the account's, so it outlives whoever started it, and
//! whoever needs one meanwhile joins it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use askfirst_core::text;
use tokio::sync::{mpsc, oneshot, watch};

use super::account::Account;
use super::error::{AccountError, Result};
use super::grant::Grant;
use super::issuer::Issuer;
use super::record::Record;
use super::recovery::Challenge;
use super::redirect::Redirect;
use crate::Site;

/// After a sign-in fails, hosts that retry must not open tab after tab.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(120);
const LONGEST: Duration = Duration::from_secs(15 * 60);

#[derive(Clone)]
pub struct SignInOptions {
    /// These, in place of what the server asks for.
    pub scopes: Option<Vec<String>>,
    pub open_browser: bool,
}

/// What a sign-in would ask for. The strings come from the server and its issuer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Proposal {
    /// The server's origin.
    pub server: String,
    pub issuer: String,
    /// What the issuer calls itself, where that differs in its path.
    pub alias: Option<String>,
    /// The origin of the page that would open.
    pub page: String,
    pub scopes: Vec<String>,
    /// Those that the sign-in it replaces already has.
    pub held: Vec<String>,
}

impl Proposal {
    /// Safe to show.
    pub fn issuer_names(&self) -> String {
        let alias =
            self.alias.iter().map(|own| format!(" (which calls itself {})", text::line(own, 200)));
        text::line(&self.issuer, 200) + &alias.collect::<String>()
    }

    pub fn sentence(&self) -> String {
        let (server, issuer) = (&self.server, self.issuer_names());
        let new = self.scopes.iter().filter(|scope| !self.held.contains(scope));
        let new = text::names(new, 50);
        let scopes = match (new.is_empty(), self.held.is_empty()) {
            (true, true) => "no particular scope".to_owned(),
            (true, false) => format!("the scopes {}", text::names(&self.scopes, 50)),
            (false, true) => format!("the scopes {new}"),
            (false, false) => {
                format!("more scopes: {new} (it has {})", text::names(&self.held, 50))
            }
        };
        format!("{server} wants a sign-in through {issuer}, with {scopes}.")
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stage {
    Preparing,
    /// It waits for [`SignIn::accept`].
    Proposed(Proposal),
    /// It waits for the person to come back from this address.
    Browser(Proposal, String),
    Done(Result<()>),
}

pub(super) enum Input {
    Accept(Vec<String>),
    Redirect(Redirect),
    /// Opens the browser with this site's variables, unless it is open already.
    Open(Site),
}

#[derive(Clone)]
pub struct SignIn {
    id: u64,
    stage: watch::Sender<Stage>,
    inputs: mpsc::Sender<Input>,
    cancelled: watch::Sender<bool>,
}

impl SignIn {
    /// Tells it from every other sign-in of this process.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn stages(&self) -> watch::Receiver<Stage> {
        self.stage.subscribe()
    }

    /// Goes on with those of the proposed scopes that are in `scopes`.
    pub fn accept(&self, scopes: Vec<String>) -> Result<()> {
        let stage = self.stage.borrow();
        let Stage::Proposed(proposal) = &*stage else {
            return Err(AccountError::AwaitsNoAnswer);
        };
        let kept: Vec<String> =
            proposal.scopes.iter().filter(|scope| scopes.contains(scope)).cloned().collect();
        // Asked for no scope, an issuer grants its default, which may be everything.
        if kept.is_empty() && !proposal.scopes.is_empty() {
            return Err(AccountError::NoScope);
        }
        self.inputs.try_send(Input::Accept(kept)).map_err(|_| AccountError::Cancelled)
    }

    pub fn cancel(&self) {
        self.cancelled.send_replace(true);
    }

    pub fn is_cancelled(&self) -> bool {
        *self.cancelled.borrow()
    }

    pub fn is_done(&self) -> bool {
        matches!(*self.stage.borrow(), Stage::Done(_))
    }

    /// Finishes with the address that a browser elsewhere was sent back to.
    pub async fn paste(&self, address: &str) -> Result<()> {
        let (reply, outcome) = oneshot::channel();
        let redirect = Redirect::pasted(address, reply)?;
        let _ = self.inputs.send(Input::Redirect(redirect)).await;
        outcome.await.unwrap_or(Err(AccountError::AwaitsNoAddress))
    }

    pub(super) fn inputs(&self) -> mpsc::Sender<Input> {
        self.inputs.clone()
    }

    pub(super) fn enter(&self, account: &Account, stage: Stage) {
        self.stage.send_replace(stage);
        account.keeper.changed();
    }
}

impl Account {
    pub fn signing_in(&self) -> Option<SignIn> {
        self.memory.lock().sign_in.clone()
    }

    /// Starts a deliberate sign-in, or joins the one in progress if that asks for the same.
    pub async fn sign_in(self: &Arc<Self>, site: &Site, options: SignInOptions) -> Result<SignIn> {
        if site.has_own_credentials() {
            return Err(AccountError::HasOwnCredentials);
        }
        let asks = self.keeper.asks()?;
        if let Some(running) = self.signing_in() {
            if options.scopes.is_none() && !running.is_cancelled() {
                if options.open_browser {
                    let _ = running.inputs.try_send(Input::Open(site.clone()));
                }
                return Ok(running);
            }
            running.cancel();
            let _ = running.stages().wait_for(|stage| matches!(stage, Stage::Done(_))).await;
        }
        Ok(self.begin(Grant { site: site.clone(), options, asks, unasked: None }))
    }

    /// Starts a sign-in because the server wants one. `replaces` is the token that it refused.
    pub(super) fn sign_in_unasked(
        self: &Arc<Self>,
        site: &Site,
        options: SignInOptions,
        challenge: Challenge,
        replaces: Option<String>,
    ) -> Result<SignIn> {
        if let Some(running) = self.signing_in() {
            return Ok(running);
        }
        if let Some((since, cause)) = self.memory.lock().setback.clone()
            && (cause == AccountError::Cancelled || since.elapsed() < PAUSE_AFTER_FAILURE)
        {
            let login = self.keeper.login_command();
            return Err(AccountError::NotTriedAgain { cause: cause.into(), login });
        }
        let (asks, unasked) = (self.keeper.asks()?, Some((challenge, replaces)));
        Ok(self.begin(Grant { site: site.clone(), options, asks, unasked }))
    }

    fn begin(self: &Arc<Self>, grant: Grant) -> SignIn {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let mut memory = self.memory.lock();
        if let Some(running) = &memory.sign_in {
            return running.clone();
        }
        let (inputs, inbox) = mpsc::channel(8);
        let sign_in = SignIn {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            stage: watch::Sender::new(Stage::Preparing),
            inputs,
            cancelled: watch::Sender::new(false),
        };
        memory.site = Some(grant.site.clone());
        memory.sign_in = Some(sign_in.clone());
        drop(memory);
        self.keeper.changed();
        tokio::spawn(self.clone().see_through(grant, sign_in.clone(), inbox));
        sign_in
    }

    async fn see_through(
        self: Arc<Self>,
        grant: Grant,
        sign_in: SignIn,
        inbox: mpsc::Receiver<Input>,
    ) {
        let mut cancelled = sign_in.cancelled.subscribe();
        let mut visitor = None;
        let granted = tokio::select! {
            granted = grant.obtain(&self, &sign_in, inbox, &mut visitor) => granted,
            _ = cancelled.wait_for(|cancelled| *cancelled) => Err(AccountError::Cancelled),
            () = tokio::time::sleep(LONGEST) => {
                Err(AccountError::TimedOut)
            }
        };
        let seen = *sign_in.stage.borrow() != Stage::Preparing;
        let outcome = async {
            let mut held = self.hold().await?;
            match granted {
                // Signing out cancels first, so it cannot be undone by a sign-in that was nearly done.
                _ if sign_in.is_cancelled() => Err(AccountError::Cancelled),
                Ok(Some(record)) => {
                    let (earlier, saved) = self.replace(&mut held, record).await;
                    retire(earlier, &held.record, &grant.site);
                    saved
                }
                Ok(None) => Ok(()),
                Err(cause) => Err(cause),
            }
        };
        let outcome = outcome.await;
        {
            let mut memory = self.memory.lock();
            memory.sign_in = None;
            memory.setback = outcome.clone().err().filter(|_| seen).map(|it| (Instant::now(), it));
            if outcome.is_ok() && seen {
                let demanded = memory.demanded.clone();
                memory.offered.extend(demanded);
            }
        }
        if let Some(visitor) = visitor {
            let _ = visitor.send(outcome.clone());
        }
        sign_in.enter(&self, Stage::Done(outcome));
    }
}

/// Revokes the tokens that a sign-in has replaced, or signing out would leave them alive. Those of
/// the same client are left, since revoking them may end the new grant too.
fn retire(earlier: Record, now: &Record, site: &Site) {
    if let Some((client, tokens)) = earlier.client.zip(earlier.tokens)
        && now.client.as_ref().is_some_and(|new| new.id != client.id)
    {
        let issuer = Issuer(site.clone());
        tokio::spawn(async move { issuer.revoke(&client, &tokens).await });
    }
}
