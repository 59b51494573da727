//! Exports, imports and checks a profile's lock file.

use std::sync::Arc;

use askfirst_core::changes::{Change, LAUNCH_LINE};
use askfirst_core::diff::Diff;
use askfirst_core::digest::Digest;
use askfirst_core::launch::Launch;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::record::{Lock, Record};
use askfirst_core::terms::Terms;
use askfirst_inspect::secrets::Sought;
use askfirst_wire::Json;

use super::changes::change_view;
use crate::clock::timestamp;
use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::protocol::Connect;
use askfirst_api::{ChangeView, CheckLock, Origin};

/// Stands in place of a tool's name, where a whole server differs.
const SERVER: &str = "(server)";
const TOO_DEEP: &str = "A definition is nested too deeply for a lock file. Remove its server.";

/// A line for each thing that importing would acknowledge.
pub(super) fn describe(text: &str) -> Result<Vec<String>, String> {
    let servers = Lock::decode(text).map_err(|error| error.to_string())?.servers;
    let lines = servers.iter().flat_map(|(server, locked)| {
        locked.summary().into_iter().map(move |line| format!("{server}: {line}"))
    });
    Ok(lines.collect())
}

impl Gate {
    /// An unreadable store must not look like a profile with nothing acknowledged.
    fn all_records(&self, profile: &ProfileName) -> Result<Vec<(Key, Arc<Record>)>, String> {
        self.records.list().map_err(|error| error.to_string())?;
        self.records.fallbacks.list().map_err(|error| error.to_string())?;
        let keys = self.known_servers(Some(profile), None)?.into_iter();
        keys.map(|key| self.record(&key).map(|record| (key, record))).collect()
    }

    pub(super) fn export_lock(&self, profile: &ProfileName) -> Result<String, String> {
        let mut lock = Lock::default();
        for (key, record) in self.all_records(profile)? {
            lock.servers.extend(record.locked().map(|locked| (key.server, locked)));
        }
        if let Some(loss) = self.records.fallbacks.losses().iter().find(|it| it.profile == *profile)
        {
            return Err(format!("No lock file was made, because it would lack a server. {loss}"));
        }
        // A server may quote its credential in a definition, and lock files are committed.
        let (text, mask) = (lock.encode(), self.mask_of(profile)?);
        let masked = mask.arguments(Json::parse(&text).map_err(|_| TOO_DEEP)?, Sought::STRONG);
        Ok(masked.map_or(text, |masked| format!("{}\n", masked.trim_end())))
    }

    pub(super) fn import_lock(
        &self,
        profile: &ProfileName,
        text: &str,
    ) -> Result<Vec<ServerName>, String> {
        self.check_profile_exists(profile)?;
        let lock = Lock::decode(text).map_err(|error| error.to_string())?;
        for (server, locked) in &lock.servers {
            let key = Key { profile: profile.clone(), server: server.clone() };
            self.update(&key, |record| {
                record.import(locked, timestamp());
                self.conceal(profile, record);
            })?;
            self.journal(&key, None, "acknowledgement", "acknowledged", "a lock file");
        }
        Ok(lock.servers.into_keys().collect())
    }

    /// A defined server is started and asked, unless its launch line has drifted. A wrapped one is
    /// judged by what it listed last.
    pub(super) async fn check_lock(
        &self,
        CheckLock { profile, text, origin }: CheckLock,
    ) -> Result<Vec<ChangeView>, String> {
        let origin = origin.unwrap_or_else(Origin::here);
        let servers = Lock::decode(&text).map_err(|error| error.to_string())?.servers;
        let mut drift = Vec::new();
        let own = profile.clone();
        for (key, record) in self.at_desk(move |gate| gate.all_records(&own)).await? {
            if record.locked().is_some() && !servers.contains_key(&key.server) {
                drift.push(difference(&key, SERVER, "", &outline(&record)));
            }
        }
        for (server, locked) in servers {
            let key = Key { profile: profile.clone(), server };
            let mut expected = Record::default();
            expected.import(&locked, timestamp());

            let (own, connect) =
                (key.clone(), Connect::defined(&key.profile, &key.server, origin.clone()));
            let defined = self.at_desk(move |gate| {
                gate.refresh(&own);
                let settings = gate.accepted_profile(&own.profile)?.server(&own.server);
                (settings.is_defined() && settings.enabled)
                    .then(|| gate.resolve(&connect).map(|resolved| resolved.launch))
                    .transpose()
            });
            let defined = defined.await?;
            if defined.as_ref().is_some_and(|launch| expected.knows_launch(launch)) {
                self.probe(&key, origin.clone()).await?;
            }

            let Terms { rules, record, .. } = self.state.lock().terms(&key)?;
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
            for version in record.tools.values().flatten().filter(|own| own.acknowledged.is_some())
            {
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
