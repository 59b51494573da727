//! Gathers what is known of a server, and the fingerprint that a check is bound to.

use std::hash::{BuildHasher as _, RandomState};

use askfirst_core::digest::Digest;
use askfirst_core::launch::Launch;
use askfirst_core::profile::Server;
use askfirst_core::terms::Terms;
use askfirst_review::check::{Aspect, Fingerprint};
use askfirst_review::dossier::{CardTool, Dossier, Kept};
use askfirst_store::profiles::secrets;
use serde_json::{Value, json};

use super::credentials;
use crate::gate::Gate;
use crate::profiles::Accepted;
use crate::state::Key;
use askfirst_api::protocol::Connect;
use askfirst_api::{AccountState, AccountView, HostServer, Origin, Protection};

/// Keeps a guessable password from being tried against a digest in the database.
const SALT: &str = "check-salt/1";

impl Gate {
    /// With the terms that it was made from.
    pub(super) async fn dossier(
        &self,
        key: &Key,
        origin: &Origin,
    ) -> Result<(Dossier, Terms), String> {
        let (own, caller) = (key.clone(), origin.clone());
        let (mut dossier, terms) = self.at_desk(move |gate| gate.gather(&own, &caller)).await?;
        if let Some(package) = dossier.package().filter(|package| package.fixed().is_none()) {
            let starter = self.wrapping(key).map_or(origin.clone(), |connect| connect.origin);
            dossier.installed = self.installed(key, package, &dossier.settings, starter).await;
        }
        let Some(check) = dossier.evidence.check.clone() else { return Ok((dossier, terms)) };
        self.at_desk(move |gate| {
            dossier.changed = check.changed(&gate.fingerprint(&dossier, &terms)?);
            Ok((dossier, terms))
        })
        .await
    }

    /// How a connected host starts the server that it wraps.
    pub(super) fn wrapping(&self, key: &Key) -> Option<Connect> {
        let state = self.state.lock();
        let is_defined = state.profile(&key.profile).ok()?.server(&key.server).is_defined();
        let mut connects = state.sessions_of(key).map(|live| &live.connect);
        connects.find(|connect| !is_defined && connect.origin.trial.is_none()).cloned()
    }

    fn gather(&self, key: &Key, origin: &Origin) -> Result<(Dossier, Terms), String> {
        let Key { profile, server } = key.clone();
        self.refresh(key);
        let accepted = self.accepted_profile(&profile)?;
        let (terms, listings) = {
            let state = self.state.lock();
            (state.terms(key)?, state.listings(key))
        };
        let settings = accepted.server(&server);
        let mut found =
            credentials::in_settings(&server, &settings, &*self.secrets(&profile)?, origin);
        let mut dossier = Dossier {
            mode: terms.rules.mode,
            strict: terms.rules.strict,
            can_confine: askfirst_upstream::CAN_CONFINE,
            forbidden: forbidden(&accepted, key),
            tools: CardTool::all(&terms),
            unreviewed: terms.changes(listings.iter().map(|listing| &**listing)).len(),
            scopes: self.signed_in(key)?.map(|account| account.scopes),
            configured_hosts: self.configured_hosts(key, origin),
            evidence: terms.record.evidence.clone(),
            ..Dossier::new(profile, server, secrets::masked(&settings))
        };
        if let Some(launch) = terms.record.launches.last().filter(|_| !settings.is_defined()) {
            let line = line(launch);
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
    fn configured_hosts(&self, key: &Key, origin: &Origin) -> Vec<String> {
        let leads_here = |entry: &HostServer| {
            matches!(&entry.protection, Protection::Protected { profile, server, .. }
                if *profile == key.profile && *server == key.server)
        };
        let mut hosts = self.host_views(Some(origin.clone())).unwrap_or_default();
        hosts.retain(|host| host.files.iter().flat_map(|file| &file.servers).any(leads_here));
        hosts.into_iter().map(|host| host.name).collect()
    }

    fn signed_in(&self, key: &Key) -> Result<Option<AccountView>, String> {
        self.load_accounts(&key.profile)?;
        Ok(self.account_view(key).filter(|account| account.state == AccountState::SignedIn))
    }

    /// Call it at the desk.
    pub(super) fn fingerprint(
        &self,
        dossier: &Dossier,
        terms: &Terms,
    ) -> Result<Fingerprint, String> {
        let key = Key { profile: dossier.profile.clone(), server: dossier.server.clone() };
        let Dossier { settings, evidence, words, url, installed, .. } = dossier;
        let tools: Vec<Digest> = terms.record.latest.iter().map(|it| it.content.digest()).collect();
        let mut scopes = dossier.scopes.clone();
        scopes.iter_mut().for_each(|scopes| scopes.sort());
        let rules = json!([
            dossier.mode,
            dossier.strict,
            dossier.forbidden,
            settings.tools,
            settings.sandbox
        ]);
        let parts = [
            (Aspect::Version, json!([words, url, installed, evidence.reported_version])),
            (Aspect::Tools, json!(tools)),
            (Aspect::Scopes, json!(scopes)),
            (Aspect::Hosts, json!(dossier.hosts())),
            (Aspect::Credentials, self.credential_values(&key, dossier)?),
            (Aspect::Rules, rules),
        ];
        Ok(parts.map(|(aspect, part)| (aspect, Digest::of(part.to_string()))).into())
    }

    /// A variable counts by its name: its value depends on who asks. A renewed token is no change.
    fn credential_values(&self, key: &Key, dossier: &Dossier) -> Result<Value, String> {
        let stored = self.secrets(&key.profile)?;
        let settings: Server = self.accepted_profile(&key.profile)?.server(&key.server);
        let kept = dossier.credentials_kept(Kept::Stored).into_iter();
        let mut values: Vec<String> = kept.filter_map(|name| stored.get(name).cloned()).collect();
        values.extend(credentials::written(&key.server, &settings).into_iter().map(|it| it.1));
        if !values.is_empty() {
            values.push(self.salt()?);
        }
        let names: Vec<&String> = dossier.credentials.iter().map(|it| &it.name).collect();
        let account = self.signed_in(key)?.map(|account| (account.issuer, account.person));
        Ok(json!([names, values, account]))
    }

    fn salt(&self) -> Result<String, String> {
        if let Some(salt) = self.vault.get(SALT).map_err(|error| error.to_string())? {
            return Ok(salt);
        }
        // Its keys come from the system's random source.
        let random = RandomState::new();
        let salt = format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1));
        self.vault.set(SALT, &salt).map_err(|error| error.to_string())?;
        Ok(salt)
    }
}

pub(super) fn forbidden(accepted: &Accepted, key: &Key) -> Vec<String> {
    let rules = accepted.profile.forbidden_on(&key.server, &accepted.aliases);
    rules.iter().map(ToString::to_string).collect()
}

/// Its command and arguments, or its address.
pub(super) fn line(launch: &Launch) -> Vec<String> {
    let is_word = |label: &str| matches!(label, "command" | "argument" | "url");
    launch.shown.iter().filter(|(label, _)| is_word(label)).map(|(_, word)| word.clone()).collect()
}
