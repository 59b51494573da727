//! One tool's definition: its bytes, its digest and its effects.

use std::sync::OnceLock;

use askfirst_inspect::relay::masked_definition;
use askfirst_inspect::scan::{Finding, Subject, findings, scan};
use askfirst_inspect::secrets::Mask;
use askfirst_inspect::targets::Finder;
use askfirst_wire::{Json, MAX_DEPTH, without_member};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::digest::Digest;
use crate::effects::{Classification, Effect, Effects, classify};
use crate::names::ToolName;
use crate::{canonical, schema, text};

/// The version of the digest formula. Records keep whole definitions and work out their digests
/// when they are read, so a new formula reports no change. One that quoted a secret is kept masked,
/// with the digest that it had.
pub const DIGEST_FORMULA: u32 = 1;

const MOST_VALUES: usize = 100_000;

const KEYS: &[&str] = &[
    "name",
    "title",
    "description",
    "inputSchema",
    "outputSchema",
    "annotations",
    "icons",
    "_meta",
];

#[derive(Debug)]
pub struct Definition {
    name: ToolName,
    /// With any secret masked.
    raw: Box<str>,
    /// Of the server's own text.
    digest: Digest,
    /// Of `raw`.
    masked_digest: Digest,
    is_unlisted: bool,
    effects: OnceLock<Effects>,
    finder: OnceLock<Finder>,
    shape: OnceLock<Digest>,
    findings: OnceLock<Vec<Finding>>,
}

impl Definition {
    /// The error follows "because".
    pub fn read(json: Json<'_>) -> Result<Self, String> {
        let name = json.get("name").and_then(Json::as_str).ok_or("a tool has no name")?;
        if json.holds_more_than(MOST_VALUES) {
            let name = text::line(&name, 64);
            return Err(format!("the tool {name} holds more values than the limit of 100,000"));
        }
        let ambiguous = |why| format!("the tool {} is ambiguous: {why}", text::line(&name, 64));
        json.check_keys(KEYS).map_err(ambiguous)?;
        if let Some(key) = json.repeated_key() {
            return Err(ambiguous(format!("it repeats the key \"{}\"", text::line(&key, 40))));
        }
        let digest = Digest::of_parts([format!("tool {DIGEST_FORMULA}"), canonical::of(json)]);
        Ok(Self {
            name: ToolName::from(&*name),
            raw: json.raw().into(),
            digest,
            masked_digest: digest,
            is_unlisted: false,
            effects: OnceLock::new(),
            finder: OnceLock::new(),
            shape: OnceLock::new(),
            findings: OnceLock::new(),
        })
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        Self::read(Json::parse(text).map_err(|error| error.to_string())?)
    }

    /// Stands for a tool that the server does not list, of which only the name is known.
    pub(crate) fn unlisted(name: &ToolName) -> Option<Self> {
        let tool = serde_json::json!({ "name": name, "inputSchema": { "type": "object" } });
        Some(Self { is_unlisted: true, ..Self::parse(&tool.to_string()).ok()? })
    }

    pub fn is_unlisted(&self) -> bool {
        self.is_unlisted
    }

    /// Whether accepting this accepts the listed one: it is the same, or the same for fewer callers
    /// where this is for all. Older lock files do not say who may call a tool.
    pub fn covers(&self, listed: &Self) -> bool {
        let for_all = || {
            let meta = listed.json().get("_meta")?;
            let is_plain = scan(meta.raw(), Subject::Definition).is_empty();
            canonical::visibility(meta).filter(|_| is_plain)?;
            Self::parse(&without_member(listed.json(), &["_meta"])?).ok()
        };
        self == listed || for_all().is_some_and(|listed| *self == listed)
    }

    /// The same definition without the secrets that it quotes. `None` if it quotes none.
    pub fn concealed(&self, mask: &Mask, key_formats: bool) -> Option<Self> {
        let masked = Self::parse(&masked_definition(self.json(), mask, key_formats)?).ok()?;
        Some(Self { digest: self.digest, ..masked })
    }

    /// The same, counting as `known` wherever definitions are compared. A tool that is seen through
    /// a hook is acknowledged by its name, but each call is classed by its own arguments.
    pub(crate) fn standing_for(self, known: &Self) -> Self {
        Self { digest: known.digest, ..self }
    }

    /// Whether it is the same text, or that text with a secret masked that is no longer known.
    pub fn stands_for(&self, listed: &Self) -> bool {
        let is_masked = |tool: &Self| tool.digest != tool.masked_digest;
        self.raw == listed.raw
            || (self.digest == listed.digest && is_masked(self) && !is_masked(listed))
    }

    pub fn name(&self) -> &ToolName {
        &self.name
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// As the server spelt it, but for its secrets.
    pub fn json(&self) -> Json<'_> {
        Json::parse(&self.raw).unwrap_or(Json::EMPTY_OBJECT)
    }

    pub fn raw(&self) -> &str {
        &self.raw
    }

    /// All that its digest covers, in the one spelling that is hashed.
    pub fn canonical(&self) -> String {
        canonical::of(self.json())
    }

    pub fn value(&self) -> Value {
        self.json().to_value(MAX_DEPTH)
    }

    pub fn description(&self) -> Option<String> {
        Some(self.json().get("description")?.as_str()?.into_owned())
    }

    pub fn classify(&self) -> Classification {
        if self.is_unlisted {
            let why = "the server does not list it".to_owned();
            return Classification { effects: Effect::Execute.into(), why };
        }
        classify(&self.value())
    }

    /// Before a profile overrides them.
    pub fn effects(&self) -> Effects {
        *self.effects.get_or_init(|| self.classify().effects)
    }

    /// Finds the targets of its calls.
    pub fn finder(&self) -> &Finder {
        self.finder.get_or_init(|| Finder::new(&self.value()))
    }

    /// What the scan finds in it alone.
    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| findings(self.json(), Subject::Definition))
    }

    pub fn differs_only_in_prose(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }

    fn shape(&self) -> Digest {
        *self.shape.get_or_init(|| {
            let bare = schema::without_prose(&self.value()).to_string();
            Json::parse(&bare).map_or(self.digest, |bare| Digest::of(canonical::of(bare)))
        })
    }
}

/// Two are the same whether or not a secret in them was known yet, and whatever its value: the model
/// reads none of it.
impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest || self.masked_digest == other.masked_digest
    }
}

/// A string of JSON, so that it comes back byte for byte.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored<S> {
    Whole(S),
    Masked { masked: S, digest: Digest },
}

impl Serialize for Definition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.digest == self.masked_digest {
            Stored::Whole(self.raw()).serialize(serializer)
        } else {
            Stored::Masked { masked: self.raw(), digest: self.digest }.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Definition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Stored::<String>::deserialize(deserializer)? {
            Stored::Whole(text) => Self::parse(&text),
            Stored::Masked { masked, digest } => {
                Self::parse(&masked).map(|own| Self { digest, ..own })
            }
        }
        .map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest(text: &str) -> Digest {
        Definition::parse(text).unwrap().digest()
    }

    #[test]
    fn order_spelling_icons_and_meta_are_no_change() {
        assert_eq!(
            digest(r#"{"name":"a","inputSchema":{"required":["x","y"],"maximum":1}}"#),
            digest(
                r#"{ "_meta":{"t":1}, "inputSchema":{"maximum":1.0,"required":["y","\u0078"]},
                     "name":"a", "icons":[] }"#
            )
        );
    }

    #[test]
    fn the_order_of_a_set_is_no_change_but_that_of_numbers_and_phrases_is() {
        let with =
            |keyword: &str| digest(&format!(r#"{{"name":"a","inputSchema":{{{keyword}}}}}"#));
        for (one, other, is_same) in [
            (r#""default":"key,status,issue_type""#, r#""default":"status,issue_type,key""#, true),
            (r#""default":"key, status""#, r#""default":"status, key""#, true),
            (r#""default":["key","status"]"#, r#""default":["status","key"]"#, true),
            (
                r#""enum":["a","b"],"type":["null","string"]"#,
                r#""enum":["b","a"],"type":["string","null"]"#,
                true,
            ),
            (r#""default":"key,status""#, r#""default":"key,status,secret""#, false),
            (r#""default":"52.5,13.4""#, r#""default":"13.4,52.5""#, false),
            (r#""default":"keep it, drop it""#, r#""default":"drop it, keep it""#, false),
            (
                r#""enum":["a","b"],"enumNames":["A","B"]"#,
                r#""enum":["b","a"],"enumNames":["A","B"]"#,
                false,
            ),
            (r#""enum":["a"],"default":[1,"b"]"#, r#""enum":["b"],"default":[1,"a"]"#, false),
        ] {
            assert_eq!(with(one) == with(other), is_same, "{one}");
        }
    }

    #[test]
    fn every_other_part_counts() {
        let plain = digest(r#"{"name":"a","inputSchema":{"properties":{}}}"#);
        for other in [
            r#"{"name":"a","inputSchema":{"properties":{"_meta":true}}}"#,
            r#"{"name":"a","inputSchema":{"properties":{}},"unknown":1}"#,
            r#"{"name":"a","inputSchema":{"properties":{}},"description":""}"#,
        ] {
            assert_ne!(plain, digest(other), "{other}");
        }
    }

    #[test]
    fn a_definition_that_could_be_read_two_ways_is_refused() {
        for text in [
            r#"{"name":"a","name":"b"}"#,
            r#"{"name":"a","Description":"x"}"#,
            r#"{"name":"a","inputSchema":{"title":"x","title":"y"}}"#,
            r#"{"name":1}"#,
        ] {
            assert!(Definition::parse(text).is_err(), "{text}");
        }
    }
}
