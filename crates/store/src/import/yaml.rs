//! Reads YAML with every scalar as it is spelt: `1.10`, `007` and `no` are arguments, not
//! numbers and booleans.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// The parser's own message is dropped, as it quotes the line.
pub(super) fn parse(text: &str) -> Result<Value, String> {
    let problem = |error: serde_saphyr::Error| {
        let line =
            error.location().map(|at| format!(", on line {}", at.line())).unwrap_or_default();
        format!("is not valid YAML{line}. Look for a tab, a repeated key or an open quote.")
    };
    let shape: Value = serde_saphyr::from_str(text).map_err(problem)?;
    serde_saphyr::with_deserializer_from_str(text, |yaml| AsSpelt(&shape).deserialize(yaml))
        .map_err(problem)
}

/// The parser gives a scalar's spelling only when asked for a string, so a first reading says
/// where the scalars are.
struct AsSpelt<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for AsSpelt<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Array(_) => yaml.deserialize_seq(self),
            Value::Object(_) => yaml.deserialize_map(self),
            Value::Bool(_) | Value::Number(_) => String::deserialize(yaml).map(Value::String),
            Value::Null | Value::String(_) => Value::deserialize(yaml),
        }
    }
}

impl<'de> Visitor<'de> for AsSpelt<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a mapping")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(AsSpelt(&self.0[items.len()]))? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Value, A::Error> {
        let mut entries = Map::new();
        while let Some(key) = mapping.next_key::<String>()? {
            let value = mapping.next_value_seed(AsSpelt(&self.0[&key]))?;
            entries.insert(key, value);
        }
        Ok(Value::Object(entries))
    }
}
