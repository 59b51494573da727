//! The lock file: acknowledged definitions and launch lines, in a stable text with no secrets.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use askfirst_inspect::relay::masked_instructions;
use askfirst_inspect::secrets::Mask;
use askfirst_wire::{Json, MAX_MESSAGE};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Record, Timestamp, Version};
use crate::definition::Definition;
use crate::launch::Launch;
use crate::names::{ServerName, ToolName};

const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
#[error("This lock file cannot be used: {0}. Make it again with `askfirst lock`.")]
pub struct LockError(String);

#[derive(Debug, Default, PartialEq)]
pub struct Lock {
    pub servers: BTreeMap<ServerName, LockedServer>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LockedServer {
    launches: Vec<Launch>,
    instructions: Vec<String>,
    /// The tools that the server is expected to list.
    lineup: BTreeSet<ToolName>,
    /// Tools whose prose may vary.
    kept_wording: BTreeSet<ToolName>,
    #[serde(with = "inline")]
    tools: Vec<Arc<Definition>>,
}

#[derive(Serialize, Deserialize)]
struct File<S> {
    askfirst_lock: u32,
    servers: S,
}

impl Lock {
    pub fn encode(&self) -> String {
        let file = File { askfirst_lock: FORMAT, servers: &self.servers };
        let compact = serde_json::to_string(&file).unwrap_or_default();
        Json::parse(&compact).map(Json::pretty).unwrap_or(compact) + "\n"
    }

    pub fn decode(text: &str) -> Result<Self, LockError> {
        if text.len() > MAX_MESSAGE {
            return Err(LockError("it is larger than the limit of 64 MiB".to_owned()));
        }
        let text = text.trim_start_matches('\u{feff}');
        let unreadable =
            |error: serde_json::Error| LockError(crate::text::line(&error.to_string(), 200));
        let head: File<serde::de::IgnoredAny> = serde_json::from_str(text).map_err(unreadable)?;
        if head.askfirst_lock != FORMAT {
            return Err(LockError("a newer Askfirst wrote it".to_owned()));
        }
        if let Some(key) = Json::parse(text).ok().and_then(Json::repeated_key) {
            return Err(LockError(format!("it repeats the key {}", crate::text::line(&key, 64))));
        }
        let mut lock =
            Self { servers: serde_json::from_str::<File<_>>(text).map_err(unreadable)?.servers };
        lock.servers.values_mut().for_each(LockedServer::conceal);
        Ok(lock)
    }
}

impl LockedServer {
    /// A file may spell out keys, and what it holds is shown and stored.
    fn conceal(&mut self) {
        let mask = Mask::of(self.launches.iter().flat_map(Launch::secrets));
        self.launches.iter_mut().for_each(|launch| launch.conceal(&mask));
        for text in &mut self.instructions {
            *text = masked_instructions(text, &mask, false);
        }
        for tool in &mut self.tools {
            if let Some(masked) = tool.concealed(&mask, false) {
                *tool = Arc::new(masked);
            }
        }
    }

    /// What importing it would acknowledge, a line each, safe to show.
    pub fn summary(&self) -> Vec<String> {
        let line = crate::text::line;
        let launches = self.launches.iter().map(|launch| {
            format!("a launch line that the file describes as {}", line(&launch.text(), 300))
        });
        let instructions = self.instructions.iter().filter(|text| !text.is_empty());
        let tools = self.tools.iter().map(|tool| {
            format!("{} can {}", line(tool.name().as_str(), 64), tool.effects().abilities())
        });
        launches
            .chain(instructions.map(|text| format!("instructions: {}", line(text, 300))))
            .chain(tools)
            .collect()
    }
}

impl Record {
    /// `None` if no tool has been acknowledged.
    pub fn locked(&self) -> Option<LockedServer> {
        let versions =
            || self.tools.values().flatten().filter(|version| version.acknowledged.is_some());
        let name = |version: &Version<Arc<Definition>>| version.content.name().clone();
        // Lock files are committed, so keys stay out of them whatever the profile lets through.
        let without_keys = |tool: &Arc<Definition>| {
            tool.concealed(&Mask::default(), true).map_or(tool.clone(), Arc::new)
        };
        versions().next()?;
        let present = self.lineups.last()?;
        Some(LockedServer {
            launches: self.launches.iter().filter(|launch| launch.has_text()).cloned().collect(),
            instructions: self.instructions.iter().map(|version| version.content.clone()).collect(),
            lineup: versions().map(name).filter(|name| present.contains(name)).collect(),
            kept_wording: versions().filter(|version| version.kept).map(name).collect(),
            tools: versions().map(|version| without_keys(&version.content)).collect(),
        })
    }

    /// Acknowledges all that is locked. On a new machine the lock file is the baseline, so what
    /// the server lists beyond it is a change.
    pub fn import(&mut self, locked: &LockedServer, now: Timestamp) {
        locked.launches.iter().for_each(|launch| self.accept_launch(launch));
        for text in &locked.instructions {
            self.observe_instructions(text, now);
            self.accept_instructions(false, now);
        }
        if !self.has_baseline() {
            // Of several versions of a tool the oldest is the baseline, as where it was locked.
            self.observe(&locked.tools.iter().rev().cloned().collect(), now);
            let present = locked.tools.iter().filter(|tool| locked.lineup.contains(tool.name()));
            self.observe(&present.cloned().collect(), now);
        }
        self.acknowledge(&locked.tools, &[], now);
        for tool in locked.tools.iter().filter(|tool| locked.kept_wording.contains(tool.name())) {
            self.keep_wording(tool, now);
        }
        if self.lineups.last() != Some(&locked.lineup) {
            self.lineups.push(locked.lineup.clone());
        }
    }
}

/// Definitions as JSON objects, which a diff shows line by line.
mod inline {
    use serde::{Deserializer, Serializer, de, ser};

    use super::*;

    pub fn serialize<S: Serializer>(
        tools: &[Arc<Definition>],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let raw = tools.iter().map(|tool| RawValue::from_string(tool.canonical()));
        raw.collect::<Result<Vec<_>, _>>().map_err(ser::Error::custom)?.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<Arc<Definition>>, D::Error> {
        let read = |raw: Box<RawValue>| {
            // A message is one line, and a definition may stand in for a changed one in a list.
            Definition::parse(&raw.get().replace(['\r', '\n'], ""))
                .map(Arc::new)
                .map_err(de::Error::custom)
        };
        Vec::<Box<RawValue>>::deserialize(deserializer)?.into_iter().map(read).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_file_acknowledges_the_same_definitions_however_it_is_saved() {
        let raw = r#"{"name":"a","description":"x \ud83d","inputSchema":{"maximum":1.50,"e":{}}}"#;
        let tool = Arc::new(Definition::parse(raw).unwrap());
        let mut record = Record::default();
        record.observe(&[tool.clone()].into_iter().collect(), 1);
        assert_eq!(record.locked(), None);
        record.acknowledge(std::slice::from_ref(&tool), &[], 2);
        let text =
            Lock { servers: [("mail".parse().unwrap(), record.locked().unwrap())].into() }.encode();

        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let lock = Lock::decode(&saved).unwrap();
        assert_eq!(lock.encode(), text);
        let mut elsewhere = Record::default();
        elsewhere.import(&lock.servers["mail"], 3);
        assert_eq!(elsewhere.version_of(&tool).unwrap().acknowledged, Some(3));
    }
}
