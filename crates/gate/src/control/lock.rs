//! Exports, imports and checks a profile's lock file.

use std::sync::Arc;

use askfirst_api::{Caller, ChangeView, CheckLock, DescribeLock, ExportLock, ImportLock, Origin};
use askfirst_core::changes::{Change, LAUNCH_LINE};
use askfirst_core::diff::Diff;
use askfirst_core::digest::Digest;
use askfirst_core::launch::Launch;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::record::{Lock, Record};
use askfirst_core::terms::Terms;
use askfirst_inspect::secrets::Sought;
use askfirst_wire::Json;

use super::Handler;
use super::access::{Access, Confirm, Window};
use super::changes::change_view;
use crate::clock::timestamp;
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::profiles::check_exists;
use crate::stores::Stores;
use crate::{launch, own_host, servers};

/// Stands in place of a tool's name, where a whole server differs.
const SERVER: &str = "(server)";

impl Handler for ExportLock {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<String> {
        gate.with_stores(move |gate, stores| export(gate, stores, &self.profile)).await
    }
}

impl Handler for DescribeLock {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, _: &Gate, _: Caller) -> Result<Vec<String>> {
        describe(&self.text)
    }
}

impl Handler for ImportLock {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::guarded("import_lock"), |Self { text, .. }, _, _| {
            Confirm::command("accept the tools in a saved list", describe(text)?)
        })
        .in_profile(&self.profile)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<ServerName>> {
        gate.with_stores(move |gate, stores| import(gate, stores, &self.profile, &self.text)).await
    }
}

impl Handler for CheckLock {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main.unless_from(&self.origin))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<ChangeView>> {
        check(gate, self).await
    }
}

/// A line for each thing that importing would acknowledge.
fn describe(text: &str) -> Result<Vec<String>> {
    let servers = Lock::decode(text).map_err(Error::lock_file)?.servers;
    let lines = servers.iter().flat_map(|(server, locked)| {
        locked.summary().into_iter().map(move |line| format!("{server}: {line}"))
    });
    Ok(lines.collect())
}

/// An unreadable store must not look like a profile with nothing acknowledged.
fn all_records(
    gate: &Gate,
    stores: &Stores,
    profile: &ProfileName,
) -> Result<Vec<(Key, Arc<Record>)>> {
    stores.records.list()?;
    stores.records.fallbacks.list()?;
    let keys = servers::find(gate, stores, Some(profile), None)?.into_iter();
    keys.map(|key| gate.records.get(stores, &key).map(|record| (key, record))).collect()
}

fn export(gate: &Gate, stores: &Stores, profile: &ProfileName) -> Result<String> {
    let mut lock = Lock::default();
    for (key, record) in all_records(gate, stores, profile)? {
        lock.servers.extend(record.locked().map(|locked| (key.server, locked)));
    }
    if let Some(loss) = stores.records.fallbacks.losses().iter().find(|it| it.profile == *profile) {
        return Err(Error::LockIncomplete(loss.to_string()));
    }
    // A server may quote its credential in a definition, and lock files are committed.
    let (text, mask) = (lock.encode(), gate.secrets.mask(stores, profile)?);
    let masked =
        mask.arguments(Json::parse(&text).map_err(|_| Error::LockTooDeep)?, Sought::STRONG);
    Ok(masked.map_or(text, |masked| format!("{}\n", masked.trim_end())))
}

fn import(
    gate: &Gate,
    stores: &Stores,
    profile: &ProfileName,
    text: &str,
) -> Result<Vec<ServerName>> {
    check_exists(stores, profile)?;
    let lock = Lock::decode(text).map_err(Error::lock_file)?;
    for (server, locked) in &lock.servers {
        let key = Key { profile: profile.clone(), server: server.clone() };
        gate.records.update(stores, &key, |record| {
            record.import(locked, timestamp());
            gate.secrets.conceal(profile, record);
        })?;
        gate.audit.note(&key, None, "acknowledgement", "acknowledged", "a lock file");
    }
    Ok(lock.servers.into_keys().collect())
}

/// A defined server is started and asked, unless its launch line has drifted. A wrapped one is
/// judged by what it listed last.
async fn check(
    gate: &Gate,
    CheckLock { profile, text, origin }: CheckLock,
) -> Result<Vec<ChangeView>> {
    let origin = origin.unwrap_or_else(Origin::here);
    let servers = Lock::decode(&text).map_err(Error::lock_file)?.servers;
    let mut drift = Vec::new();
    let own = profile.clone();
    for (key, record) in
        gate.with_stores(move |gate, stores| all_records(gate, stores, &own)).await?
    {
        if record.locked().is_some() && !servers.contains_key(&key.server) {
            drift.push(difference(&key, SERVER, "", &outline(&record)));
        }
    }
    for (server, locked) in servers {
        let key = Key { profile: profile.clone(), server };
        let mut expected = Record::default();
        expected.import(&locked, timestamp());

        let (own, connect) = (key.clone(), key.connect(origin.clone()));
        let defined = gate.with_stores(move |gate, stores| {
            servers::refresh(gate, stores, &own);
            let settings = gate.profiles.get(stores, &own.profile)?.server(&own.server);
            (settings.is_defined() && settings.enabled)
                .then(|| launch::resolve(gate, stores, &connect).map(|resolved| resolved.launch))
                .transpose()
        });
        let defined = defined.await?;
        if defined.as_ref().is_some_and(|launch| expected.knows_launch(launch)) {
            own_host::list_tools(gate, key.connect(origin.clone())).await?;
        }

        let Terms { rules, record, .. } = gate.terms.of(&key)?;
        let last = record.launches.last().filter(|launch| launch.has_text());
        let launch = defined.or_else(|| record.offered_launch.clone().or(last.cloned()));
        expected.offered_launch = launch.filter(|launch| !expected.knows_launch(launch));
        if expected.offered_launch.is_none() && !record.has_baseline() {
            drift.push(difference(&key, SERVER, &outline(&expected), ""));
            continue;
        }
        drift.extend(launch_differences(&key, &expected, &record));
        let instructions = record.offered_instructions.as_ref().map(|seen| &seen.content);
        if let Some(text) =
            instructions.or(record.instructions.last().map(|version| &version.content))
        {
            expected.observe_instructions(text, timestamp());
        }
        expected.blocked.clone_from(&record.blocked);
        let terms = Terms::new(rules, Arc::new(expected));
        let listing = record.has_baseline().then(|| record.latest_listing());
        let mut changes = terms.changes(&listing);
        // A definition that is acknowledged here would run if the server listed it again.
        for version in record.tools.values().flatten().filter(|own| own.acknowledged.is_some()) {
            let tool = terms.assess(&version.content);
            let is_told = changes.iter().any(|change| change.id() == version.content.digest());
            if tool.standing.is_unreviewed() && !tool.hidden && !is_told {
                changes.push(Change::Tool(tool));
            }
        }
        drift.extend(changes.iter().map(|change| change_view(&key, &terms, &[], change)));
    }
    Ok(drift)
}

/// The lines that only one side has acknowledged, but for the one in use, which is a change.
fn launch_differences(key: &Key, file: &Record, here: &Record) -> Vec<ChangeView> {
    let is_told =
        |launch: &Launch| file.offered_launch.as_ref().is_some_and(|it| it.is_same(launch));
    let further = here
        .launches
        .iter()
        .filter(|launch| launch.has_text() && !file.knows_launch(launch) && !is_told(launch));
    // A home that has acknowledged nothing, as in CI, only asks whether the server has drifted.
    let compares = here.locked().is_some() && file.offered_launch.is_none();
    let lacking = file.launches.iter().filter(|launch| compares && !here.knows_launch(launch));
    let further = further.map(|launch| difference(key, LAUNCH_LINE, "", &launch.text()));
    further.chain(lacking.map(|launch| difference(key, LAUNCH_LINE, &launch.text(), ""))).collect()
}

/// A server's launch lines and acknowledged tools.
fn outline(record: &Record) -> String {
    let acknowledged = record
        .tools
        .iter()
        .filter(|(_, versions)| versions.iter().any(|version| version.acknowledged.is_some()));
    let tools = askfirst_core::text::names(acknowledged.map(|(name, _)| name.as_str()), 50);
    let launches = record.launches.iter().filter(|launch| launch.has_text()).map(Launch::text);
    launches.chain([format!("tools: {tools}")]).collect::<Vec<_>>().join("\n")
}

/// Something that only the file has, or only this home.
fn difference(key: &Key, what: &str, in_file: &str, here: &str) -> ChangeView {
    let (change, consequence) = match here {
        "" => ("removed", "It is in the lock file, but not here."),
        _ => ("added", "It is acknowledged here, but not in the lock file."),
    };
    ChangeView {
        id: Digest::of_parts([key.server.as_str(), what, in_file, here]),
        profile: key.profile.clone(),
        server: key.server.clone(),
        tool: what.into(),
        change: change.to_owned(),
        effects: Default::default(),
        new_effects: Default::default(),
        why: String::new(),
        harmless: false,
        prose_only: false,
        can_block: false,
        consequence: consequence.to_owned(),
        restart: Vec::new(),
        diff: Diff::of_text("acknowledged", in_file, here),
        findings: Vec::new(),
    }
}
