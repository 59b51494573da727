//! Gathers what is known of a server, and the fingerprint that a check is bound to.

use askfirst_api::protocol::Connect;
use askfirst_api::{AccountState, AccountView, HostServer, Origin, Protection};
use askfirst_core::digest::Digest;
use askfirst_core::profile::Server;
use askfirst_core::terms::Terms;
use askfirst_review::check::{Aspect, Fingerprint};
use askfirst_review::dossier::{CardTool, Dossier, Kept};
use askfirst_store::profiles::secrets;
use secrecy::ExposeSecret as _;
use serde_json::{Value, json};

use super::installed::installed;
use crate::error::Result;
use crate::gate::Gate;
use crate::key::Key;
use crate::random::long_id;
use crate::stores::Stores;
use crate::terms::Accepted;
use crate::{credentials, grants, protect, servers};

/// Keeps a guessable password from being tried against a digest in the database.
const SALT: &str = "check-salt/1";

/// With the terms that it was made from.
pub(super) async fn of(gate: &Gate, key: &Key, origin: &Origin) -> Result<(Dossier, Terms)> {
    let (own, caller) = (key.clone(), origin.clone());
    let (mut dossier, terms) =
        gate.with_stores(move |gate, stores| gather(gate, stores, &own, &caller)).await?;
    if let Some(package) = dossier.package().filter(|package| package.fixed().is_none()) {
        let starter = wrapping(gate, key).map_or(origin.clone(), |connect| connect.origin);
        dossier.installed = installed(&gate.home, key, package, &dossier.settings, starter).await;
    }
    let Some(check) = dossier.evidence.check.clone() else { return Ok((dossier, terms)) };
    gate.with_stores(move |gate, stores| {
        dossier.changed = check.changed(&fingerprint(gate, stores, &dossier, &terms)?);
        Ok((dossier, terms))
    })
    .await
}

/// How a connected host starts the server that it wraps.
pub(super) fn wrapping(gate: &Gate, key: &Key) -> Option<Connect> {
    let is_defined = gate.profiles.in_memory(&key.profile).ok()?.server(&key.server).is_defined();
    let sessions = gate.sessions.of(key);
    let mut connects = sessions.iter().map(|live| &live.connect);
    connects.find(|connect| !is_defined && connect.origin.trial.is_none()).cloned()
}

fn gather(gate: &Gate, stores: &Stores, key: &Key, origin: &Origin) -> Result<(Dossier, Terms)> {
    let Key { profile, server } = key.clone();
    servers::refresh(gate, stores, key);
    let accepted = gate.profiles.get(stores, &profile)?;
    let (terms, listings) = (gate.terms.of(key)?, gate.terms.listings(key));
    let settings = accepted.server(&server);
    let mut found =
        credentials::in_settings(&server, &settings, &*gate.secrets.get(stores, &profile)?, origin);
    let mut dossier = Dossier {
        mode: terms.rules.mode,
        strict: terms.rules.strict,
        is_hooked: terms.record.is_hooked(),
        can_confine: askfirst_upstream::CAN_CONFINE,
        forbidden: forbidden(&accepted, key),
        tools: CardTool::all(&terms, &grants::in_sessions(gate, key)),
        bounded_grants: (grants::of(gate, key).into_iter())
            .filter(|(view, _)| !view.targets.is_empty())
            .map(|(view, _)| view.label)
            .collect(),
        unreviewed: terms.changes(listings.iter().map(|listing| &**listing)).len(),
        scopes: signed_in(gate, stores, key)?.map(|account| account.scopes),
        configured_hosts: configured_hosts(gate, stores, key, origin),
        evidence: terms.record.evidence.clone(),
        ..Dossier::new(profile, server, secrets::masked(&settings))
    };
    if let Some(launch) = terms.record.launches.last().filter(|_| !settings.is_defined()) {
        let line = launch.words();
        found.extend(credentials::from_hosts(
            &dossier.evidence,
            &settings,
            &line,
            launch.is_remote(),
        ));
        match launch.is_remote() {
            true => dossier.url = line.into_iter().next(),
            false => dossier.words = line,
        }
    }
    dossier.credentials = found.into_iter().collect();
    Ok((dossier, terms))
}

/// A config that cannot be read is left out: `doctor` reports it.
fn configured_hosts(gate: &Gate, stores: &Stores, key: &Key, origin: &Origin) -> Vec<String> {
    let leads_here = |entry: &HostServer| {
        matches!(&entry.protection, Protection::Protected { profile, server, .. }
            if *profile == key.profile && *server == key.server)
    };
    let mut hosts = protect::host_views(gate, stores, Some(origin.clone())).unwrap_or_default();
    hosts.retain(|host| host.files.iter().flat_map(|file| &file.servers).any(leads_here));
    hosts.into_iter().map(|host| host.name).collect()
}

fn signed_in(gate: &Gate, stores: &Stores, key: &Key) -> Result<Option<AccountView>> {
    gate.accounts.load(stores, &key.profile)?;
    Ok(gate.accounts.view(key).filter(|account| account.state == AccountState::SignedIn))
}

pub(super) fn fingerprint(
    gate: &Gate,
    stores: &Stores,
    dossier: &Dossier,
    terms: &Terms,
) -> Result<Fingerprint> {
    let key = Key { profile: dossier.profile.clone(), server: dossier.server.clone() };
    let Dossier { settings, evidence, words, url, installed, .. } = dossier;
    let tools: Vec<Digest> = terms.record.latest.iter().map(|it| it.content.digest()).collect();
    let mut scopes = dossier.scopes.clone();
    if let Some(scopes) = &mut scopes {
        scopes.sort();
    }
    let rules =
        json!([dossier.mode, dossier.strict, dossier.forbidden, settings.tools, settings.sandbox]);
    let parts = [
        (Aspect::Version, json!([words, url, installed, evidence.reported_version])),
        (Aspect::Tools, json!(tools)),
        (Aspect::Scopes, json!(scopes)),
        (Aspect::Hosts, json!(dossier.hosts())),
        (Aspect::Credentials, credential_values(gate, stores, &key, dossier)?),
        (Aspect::Rules, rules),
    ];
    Ok(parts.map(|(aspect, part)| (aspect, Digest::of(part.to_string()))).into())
}

/// A variable counts by its name: its value depends on who asks. A renewed token is no change.
fn credential_values(gate: &Gate, stores: &Stores, key: &Key, dossier: &Dossier) -> Result<Value> {
    let stored = gate.secrets.get(stores, &key.profile)?;
    let settings: Server = gate.profiles.get(stores, &key.profile)?.server(&key.server);
    let kept = dossier.credentials_kept(Kept::Stored).into_iter();
    let mut values: Vec<String> =
        kept.filter_map(|name| Some(stored.get(name)?.expose_secret().to_owned())).collect();
    values.extend(credentials::written(&key.server, &settings).into_iter().map(|it| it.1));
    if !values.is_empty() {
        values.push(salt(stores)?);
    }
    let names: Vec<&String> = dossier.credentials.iter().map(|it| &it.name).collect();
    let account = signed_in(gate, stores, key)?.map(|account| (account.issuer, account.person));
    Ok(json!([names, values, account]))
}

fn salt(stores: &Stores) -> Result<String> {
    if let Some(salt) = stores.vault.get(SALT)? {
        return Ok(salt);
    }
    let salt = long_id();
    stores.vault.set(SALT, &salt)?;
    Ok(salt)
}

pub(super) fn forbidden(accepted: &Accepted, key: &Key) -> Vec<String> {
    let rules = accepted.profile.forbidden_on(&key.server, &accepted.aliases);
    rules.iter().map(ToString::to_string).collect()
}
