//! A record as it is stored.

use serde::{Deserialize, Serialize};

use super::Record;

/// Format 2 adds bounded grants and a second form of a definition. A program that reads only format
/// 1 refuses it, and so never takes a bounded grant for an unbounded one.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Stored<R> {
    format: u32,
    record: R,
}

impl Record {
    pub fn encode(&self) -> String {
        serde_json::to_string(&Stored { format: FORMAT, record: self }).unwrap_or_default()
    }

    /// The error follows "because".
    pub fn decode(text: &str) -> Result<Self, String> {
        let unreadable =
            |error: serde_json::Error| format!("its record is damaged at byte {}", error.column());
        match serde_json::from_str::<Stored<serde::de::IgnoredAny>>(text)
            .map_err(unreadable)?
            .format
        {
            format @ 1..=FORMAT => {
                let record = serde_json::from_str::<Stored<Self>>(text).map_err(unreadable)?.record;
                Ok(if format == 1 { record.reclassed() } else { record })
            }
            _ => Err("its record was written by a newer Askfirst: upgrade this one".to_owned()),
        }
    }

    /// The grants of format 1 hold the effects that a classifier of that time gave. Where only one
    /// definition of a tool was ever acknowledged, that is the one that its grant was for.
    fn reclassed(mut self) -> Self {
        let tools = &self.tools;
        self.grants.reclass(|tool| {
            let mut seen = tools.get(tool)?.iter().filter(|version| version.acknowledged.is_some());
            let only = seen.next().filter(|_| seen.next().is_none())?;
            Some(only.content.effects())
        });
        self
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::definition::Definition;
    use crate::effects::Effects;
    use crate::grant::{Grant, Scope};

    /// Every field is in use. This text is what users have stored, so it is never edited.
    const FORMAT_1: &str = include_str!("format-1.json");

    #[test]
    fn a_record_of_format_1_opens_whole() {
        let record = Record::decode(FORMAT_1).unwrap();
        let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(value(&record.encode())["record"], value(FORMAT_1)["record"]);
        assert!(record.version_of(&record.latest[0].content).unwrap().acknowledged.is_some());
    }

    #[test]
    fn a_bounded_grant_of_format_2_opens_with_its_targets() {
        let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        let mut stored = value(FORMAT_1);
        stored["format"] = 2.into();
        stored["record"]["bounded"] = value(r#"["send"]"#);
        stored["record"]["grants"] = value(
            r#"[{"scope":{"within":"send"},"effects":["send"],"except":[],"bounds":[
                {"kind":"person","value":"*@acme.example","form":"domain"},
                {"kind":"folder","value":"/a","to":"b@acme.example"},
                {"kind":"source","value":"forge","project":"acme/shop","to":"b@acme.example"}
            ],"granted":1,"expires":2}]"#,
        );
        let record = Record::decode(&stored.to_string()).unwrap();
        assert_eq!(value(&record.encode()), stored);
    }

    #[test]
    fn a_tools_grant_of_format_1_keeps_covering_a_tool_that_is_now_classed_wider() {
        let tool = Arc::new(Definition::parse(r#"{"name":"edit_file"}"#).unwrap());
        let mut record = Record::default();
        record.acknowledge(std::slice::from_ref(&tool), &[], 1);
        record.grants.add(Grant::new(Scope::Tool(tool.name().clone()), Effects::WRITE));
        let covers = |text: &str| {
            Record::decode(text).unwrap().grants.iter().any(|it| it.admits(&tool, tool.effects()))
        };
        assert!(covers(&record.encode().replace(r#""format":2"#, r#""format":1"#)));
        assert!(!covers(&record.encode()));
    }

    #[test]
    fn a_record_from_a_newer_release_is_refused() {
        assert!(Record::decode(r#"{"format":3,"record":[]}"#).unwrap_err().contains("upgrade"));
    }
}
