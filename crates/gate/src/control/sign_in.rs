//! Signs in to a remote server deliberately, and signs out.

use askfirst_api::protocol::{Connect, Target};
use askfirst_api::{
    AwaitSignIn, Caller, Notice, Origin, Page, PasteRedirect, SignInView, SignOut, SignedOut,
    StartSignIn,
};
use askfirst_inspect::secrets::MASKED;
use askfirst_upstream::Site;
use askfirst_upstream::oauth::{AccountError, SignInOptions, Stage};

use super::Handler;
use super::access::{Access, Window};
use crate::accounts::wait_for;
use crate::error::{Error, LaunchError, Result};
use crate::gate::Gate;
use crate::inbox::sign_in_view;
use crate::key::Key;
use crate::launch::{self, Way};
use crate::profiles::check_exists;
use crate::servers;
use crate::stores::Stores;

impl Handler for StartSignIn {
    fn access(&self) -> Access<Self> {
        // With the tray app, no browser opens until the person has accepted it in the inbox.
        let window = if self.url.is_some() { Window::None } else { Window::Main };
        Access::harmless(window.unless_from(&self.origin))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Option<SignInView>> {
        let Self { profile, server, url, scopes, open_browser, origin } = self;
        let key = Key { profile, server };
        let own = key.clone();
        let found = gate.with_stores(move |gate, stores| target(gate, stores, &own, url)).await?;
        let (target, hosts) = match found {
            Some(found) => found,
            None => (stored_target(gate, &key).await?, None),
        };
        let own = key.clone();
        let open = move |gate: &Gate, stores: &Stores| {
            let site = site(gate, stores, &own, target, hosts, origin)?;
            gate.accounts.get(stores, &own, site.address()).map(|account| (site, account))
        };
        let (site, account) = gate.with_stores(open).await?;
        let joined = account.signing_in().is_some();
        let sign_in = account.sign_in(&site, SignInOptions { scopes, open_browser }).await;
        let sign_in = sign_in.map_err(Error::Account)?;
        let id = gate.sign_ins.follow(&key, sign_in.clone());
        let stage = wait_for(&sign_in, |stage| *stage != Stage::Preparing).await?;
        if joined && gate.run_as.is_tray() {
            gate.events.notify(Notice::Offer { page: Page::SignIn { id: id.clone() } });
        }
        Ok(sign_in_view(&key, id, stage))
    }
}

impl Handler for PasteRedirect {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.sign_ins.find(&self.id)?.paste(&self.address).await.map_err(Error::Account)
    }
}

impl Handler for AwaitSignIn {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        wait_for(&gate.sign_ins.find(&self.id)?, |_| false).await.map(drop)
    }
}

impl Handler for SignOut {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<SignedOut> {
        let key = Key::new(&self.profile, &self.server);
        let own = key.clone();
        let load = move |gate: &Gate, stores: &Stores| -> Result<()> {
            gate.accounts.load(stores, &own.profile)?;
            if gate.accounts.of(&own).is_empty() {
                servers::find(gate, stores, Some(&own.profile), Some(&own.server))?;
            }
            Ok(())
        };
        gate.with_stores(load).await?;
        gate.accounts.sign_out(&key).await
    }
}

fn wrapped(url: String) -> Target {
    Target::Url { url, headers: Vec::new(), header_env: Vec::new() }
}

/// How the server is reached, and the variables of a host that is connected to it.
fn target(
    gate: &Gate,
    stores: &Stores,
    key: &Key,
    url: Option<String>,
) -> Result<Option<(Target, Option<Origin>)>> {
    check_exists(stores, &key.profile)?;
    servers::refresh(gate, stores, key);
    gate.accounts.load(stores, &key.profile)?;
    let settings = gate.profiles.get(stores, &key.profile)?.server(&key.server);
    let live = gate.sessions.of(key).last().map(|live| live.connect.clone());
    let record = gate.records.in_memory(key)?;
    let shown = record.launches.last().and_then(|launch| launch.shown.first());
    Ok(match (url, live, shown) {
        (Some(url), ..) if settings.url.as_ref() != Some(&url) => Some((wrapped(url), None)),
        (_, Some(live), _) => Some((live.target, Some(live.origin))),
        _ if settings.is_defined() => Some((Target::Defined, None)),
        (.., Some((label, _))) if label != "url" => {
            return Err(Error::NotRemote(key.server.clone()));
        }
        (.., Some((_, url))) if !url.contains(MASKED) => Some((wrapped(url.clone()), None)),
        _ => None,
    })
}

/// The address that an earlier sign-in was for.
async fn stored_target(gate: &Gate, key: &Key) -> Result<Target> {
    let url = match gate.accounts.of(key).first() {
        Some(account) => account.url().await.map_err(Error::Account)?,
        None => None,
    };
    let Key { profile, server } = key.clone();
    url.map(wrapped).ok_or(Error::NoAddress { profile, server })
}

/// Signing in sends the server's headers, so its launch line must be acknowledged as for a host.
fn site(
    gate: &Gate,
    stores: &Stores,
    key: &Key,
    target: Target,
    hosts: Option<Origin>,
    commands: Option<Origin>,
) -> Result<Site> {
    let own = || Origin { directory: gate.home.path().to_owned(), ..Origin::here() };
    let origin = hosts.or_else(|| commands.clone()).unwrap_or_else(own);
    let record = gate.terms.for_session(key)?.record.clone();
    let resolved = launch::resolve(gate, stores, &Connect { target, ..key.connect(origin) })?;
    let Way::Remote(mut remote) = resolved.way else {
        return Err(Error::NotRemote(key.server.clone()));
    };
    let changed = !record.launches.is_empty() && !record.knows_launch(&resolved.launch);
    let has_new_secret = !resolved.stored.is_subset(&record.secrets);
    if changed || (gate.profiles.only_person_widens(stores)? && has_new_secret) {
        return Err(LaunchError::SignInUnacknowledged(key.server.clone()).into());
    }
    remote.env.extend(commands.into_iter().flat_map(|origin| origin.env));
    let site = Site::new(remote)
        .map_err(|error| Error::Account(AccountError::Settings(error.to_string())))?;
    gate.records.update(stores, key, |record| record.accept_launch(&resolved.launch))?;
    Ok(site)
}
