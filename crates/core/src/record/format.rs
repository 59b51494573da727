//! A record as it is stored.

use serde::{Deserialize, Serialize};

use super::Record;

/// Format 2 adds a second form of a definition, so it reads format 1 as it stands.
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
            1..=FORMAT => {
                Ok(serde_json::from_str::<Stored<Self>>(text).map_err(unreadable)?.record)
            }
            _ => Err("its record was written by a newer Askfirst: upgrade this one".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn a_record_from_a_newer_release_is_refused() {
        assert!(Record::decode(r#"{"format":3,"record":[]}"#).unwrap_err().contains("upgrade"));
    }
}
