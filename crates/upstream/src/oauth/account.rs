//! One server's sign-in at one address. All its sessions share it, so there is one refresh at a
//! time, and one sign-in.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::binding::Binding;
use super::error::{AccountError, Result};
use super::issuer::{Issuer, NotRefreshed};
use super::record::{Record, SignedOut};
use super::sign_in::SignIn;
use super::slot::{Guard, Slot, Whose};
use crate::Site;

/// What an account needs from whoever owns it. The first five may block.
pub trait Keeper: Send + Sync + 'static {
    fn load(&self, whose: Whose) -> Result<Option<String>>;
    fn save(&self, whose: Whose, record: &str) -> Result<()>;
    /// The account no longer uses the shared sign-in. True if no other does, and it is deleted.
    fn leave_shared(&self) -> Result<bool>;
    /// Fails if the client secret belongs to another issuer.
    fn check_binding(&self, binding: &Binding, deliberate: bool) -> Result<()>;
    /// The same, and from now on it belongs to this one.
    fn bind(&self, binding: &Binding, deliberate: bool) -> Result<()>;
    /// These must never be shown or logged from now on.
    fn conceal(&self, secrets: &[&str]);
    /// The standing, or the stage of a sign-in, has changed.
    fn changed(&self);
    /// Whether the person sees a proposal before a browser opens, or why nobody may sign in now.
    fn asks(&self) -> Result<bool>;
    /// The command that signs in deliberately, for messages.
    fn login_command(&self) -> String;
}

/// What may be shown of an account.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Standing {
    pub signed_in: bool,
    pub signed_out: Option<SignedOut>,
    pub person: Option<String>,
    pub issuer: Option<String>,
    pub scopes: Vec<String>,
    /// When the access token expires, in milliseconds since 1970.
    pub expires: Option<u64>,
    pub renews: bool,
}

pub struct Account {
    pub(super) keeper: Box<dyn Keeper>,
    own: Slot,
    shared: Option<Slot>,
    pub(super) memory: Mutex<Memory>,
    sign_outs: watch::Sender<()>,
}

/// What lasts only as long as the gate.
#[derive(Default)]
pub(super) struct Memory {
    pub site: Option<Site>,
    pub sign_in: Option<SignIn>,
    /// Why no sign-in starts by itself, and since when.
    pub setback: Option<(Instant, AccountError)>,
    /// Scopes that the server has demanded, which a deliberate sign-in proposes too.
    pub demanded: Vec<String>,
    /// Scopes that the server demanded and the person has already been asked for.
    pub offered: Vec<String>,
    pub refreshed_unasked: Option<Instant>,
}

impl Account {
    /// `shared` is in force for as long as the account has no sign-in of its own.
    pub fn new(keeper: impl Keeper, shared: Option<Slot>) -> Arc<Self> {
        Arc::new(Self {
            keeper: Box::new(keeper),
            own: Slot::default(),
            shared,
            memory: Mutex::default(),
            sign_outs: watch::Sender::new(()),
        })
    }

    /// As of the last time that it was loaded or changed.
    pub fn standing(&self) -> Standing {
        let own = self.own.standing.lock().clone();
        match &self.shared {
            Some(shared) if own == Standing::default() => shared.standing.lock().clone(),
            Some(_) | None => own,
        }
    }

    /// Reads it now, blocking, so that its standing is known before it is used.
    pub fn preload(&self) {
        let whose = if self.shared.is_some() { Whose::Shared } else { Whose::Own };
        if let Ok(mut held) = self.slot(whose).held.try_lock()
            && !held.loaded
            && let Ok(Some(text)) = self.keeper.load(whose)
            && let Ok(record) = Record::parse(&text)
        {
            (held.record, held.loaded) = (record, true);
            self.publish(whose, &held.record);
        }
    }

    /// Returns once no refresh or save is under way.
    pub async fn settled(&self) {
        drop(self.own.held.lock().await);
    }

    /// The address that it was signed in to, as it was written. It may hold a secret.
    pub async fn url(self: &Arc<Self>) -> Result<Option<String>> {
        Ok(self.hold().await?.record.place.as_ref().map(|place| place.url.clone()))
    }

    /// The way to its server that was last used, or else the one that was stored.
    async fn site(self: &Arc<Self>) -> Result<Option<Site>> {
        let place = self.hold().await?.record.place.clone();
        match self.memory.lock().site.clone() {
            Some(site) => Ok(Some(site)),
            None => place
                .map(|it| Site::new(it.into()))
                .transpose()
                .map_err(|it| AccountError::Settings(it.to_string())),
        }
    }

    /// Deletes the tokens, then revokes them. Returns a warning if the issuer did not confirm.
    pub async fn sign_out(self: &Arc<Self>) -> Result<Option<String>> {
        if let Some(sign_in) = self.signing_in() {
            sign_in.cancel();
        }
        let site = self.site().await;
        let mut held = match self.hold().await {
            Ok(held) if held.record.place.is_none() => return Ok(None),
            Ok(held) => held,
            // Signing out is the way out of a damaged record.
            Err(cause) => {
                let held = self.lock().await;
                let whose = held.whose();
                match self.blocking(move |keeper| keeper.load(whose)).await? {
                    Some(text) if Record::is_newer(&text) => return Err(cause),
                    Some(_) | None => held,
                }
            }
        };
        let (Record { client, tokens, .. }, saved) =
            self.end(&mut held, SignedOut::ByThePerson).await;
        drop(held);
        let revoked = match (site, client.zip(tokens)) {
            (Ok(Some(site)), Some((client, tokens))) => Issuer(site).revoke(&client, &tokens).await,
            (Err(cause), Some(_)) => Err(cause),
            (Ok(None), _) | (_, None) => Ok(()),
        };
        saved?;
        Ok(revoked.err().map(|cause| {
            format!("The tokens are deleted, but the issuer may still honour them: {cause}.")
        }))
    }

    /// Changes at each sign-out, which closes the streams that the tokens opened.
    pub(crate) fn sign_outs(&self) -> watch::Receiver<()> {
        self.sign_outs.subscribe()
    }

    /// The token to send, if there is one. It is renewed first when it is about to expire.
    pub(crate) async fn token(self: &Arc<Self>, site: &Site) -> Result<Option<String>> {
        let mut held = self.hold().await?;
        if held.record.tokens.as_ref().is_some_and(|tokens| tokens.is_due()) {
            let outcome;
            (held, outcome) = self.refresh(held, site).await?;
            if held.record.tokens.as_ref().is_some_and(|tokens| tokens.is_expired()) {
                outcome?;
            }
        }
        match held.record.signed_out {
            Some(why) => Err(self.explain(why)),
            None => Ok(held.record.tokens.as_ref().map(|tokens| tokens.access.clone())),
        }
    }

    pub(super) fn explain(&self, why: SignedOut) -> AccountError {
        AccountError::SignedOut { why, login: self.keeper.login_command() }
    }

    fn slot(&self, whose: Whose) -> &Slot {
        self.shared.as_ref().filter(|_| whose == Whose::Shared).unwrap_or(&self.own)
    }

    async fn lock(&self) -> Guard {
        let own = self.own.held.clone().lock_owned().await;
        // An account that is given a shared sign-in has none stored, so only a save loads its own.
        let shared = match &self.shared {
            Some(shared) if !own.loaded => Some(shared.held.clone().lock_owned().await),
            Some(_) | None => None,
        };
        Guard { own, shared }
    }

    pub(super) async fn hold(self: &Arc<Self>) -> Result<Guard> {
        let mut held = self.lock().await;
        if !held.loaded {
            let whose = held.whose();
            let text = self.blocking(move |keeper| keeper.load(whose)).await?;
            held.record = text.as_deref().map(Record::parse).transpose()?.unwrap_or_default();
            held.loaded = true;
            self.publish(whose, &held.record);
        } else if held.unsaved {
            let account = self.clone();
            let save = async move { account.save(&mut held).await.map(|()| held) };
            return tokio::spawn(save).await.map_err(AccountError::bug)?;
        }
        Ok(held)
    }

    /// Runs as a task of its own: a cancelled caller must not lose a token that has been rotated.
    pub(super) async fn refresh(
        self: &Arc<Self>,
        mut held: Guard,
        site: &Site,
    ) -> Result<(Guard, Result<()>)> {
        let (account, issuer) = (self.clone(), Issuer(site.clone()));
        let task = tokio::spawn(async move {
            let Record { client: Some(client), tokens: Some(old), .. } = &held.record else {
                return Ok((held, Ok(())));
            };
            let client = account.rotated(client, &issuer.0).await.unwrap_or_else(|| client.clone());
            match issuer.refresh(&client, old).await {
                Ok(new) => {
                    (held.record.client, held.record.tokens) = (Some(client), Some(new));
                    account.save(&mut held).await?;
                }
                Err(NotRefreshed::Rejected) => {
                    account.end(&mut held, SignedOut::ByTheIssuer).await.1?
                }
                Err(NotRefreshed::Failed(cause)) => {
                    return Ok((held, Err(AccountError::NotRenewed(cause.into()))));
                }
            }
            Ok((held, Ok(())))
        });
        task.await.map_err(AccountError::bug)?
    }

    /// Returns what [`Self::replace`] does.
    pub(super) async fn end(
        self: &Arc<Self>,
        held: &mut Guard,
        why: SignedOut,
    ) -> (Record, Result<()>) {
        let place = held.record.place.clone();
        self.sign_outs.send_replace(());
        self.replace(held, Record { place, signed_out: Some(why), ..Record::default() }).await
    }

    /// Makes `record` the account's own. Returns the earlier one, or an empty one while another
    /// server still uses that, and whether the new one was stored.
    pub(super) async fn replace(
        self: &Arc<Self>,
        held: &mut Guard,
        record: Record,
    ) -> (Record, Result<()>) {
        let shared = held.shared.take();
        let earlier = std::mem::replace(&mut held.record, record);
        let saved = self.save(held).await;
        let Some(mut shared) = shared.filter(|_| saved.is_ok()) else { return (earlier, saved) };
        match self.blocking(|keeper| keeper.leave_shared()).await {
            Ok(true) => (std::mem::take(&mut shared.record), Ok(())),
            left => (earlier, left.map(drop)),
        }
    }

    async fn save(self: &Arc<Self>, held: &mut Guard) -> Result<()> {
        (held.loaded, held.unsaved) = (true, true);
        let whose = held.whose();
        self.publish(whose, &held.record);
        let text = held.record.to_text()?;
        self.blocking(move |keeper| keeper.save(whose, &text)).await?;
        held.unsaved = false;
        Ok(())
    }

    fn publish(&self, whose: Whose, record: &Record) {
        self.keeper.conceal(&record.secrets());
        let tokens = record.tokens.as_ref();
        let renews = tokens.is_some_and(|tokens| tokens.refresh.is_some());
        *self.slot(whose).standing.lock() = Standing {
            signed_in: tokens.is_some(),
            signed_out: record.signed_out,
            person: tokens.and_then(|tokens| tokens.person.clone()),
            issuer: record.client.as_ref().map(|client| client.issuer.clone()),
            scopes: tokens.map(|tokens| tokens.scopes.clone()).unwrap_or_default(),
            expires: tokens.and_then(|tokens| tokens.expires),
            renews,
        };
        self.keeper.changed();
    }

    pub(super) async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&dyn Keeper) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let account = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&*account.keeper)).await;
        done.map_err(AccountError::bug)?
    }
}
