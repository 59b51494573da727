//! Seeded definitions, well formed or not, and single edits to them.

use fastrand::Rng;
use serde_json::{Value, json};

const KEYS: &str = "type properties properties required items anyOf oneOf allOf $defs $ref enum \
    const default description title $comment format pattern minimum additionalProperties not a b \
    x-note examples";

pub fn key(rng: &mut Rng) -> String {
    let keys: Vec<&str> = KEYS.split(' ').collect();
    keys[rng.usize(..keys.len())].to_owned()
}

pub fn value(rng: &mut Rng, depth: u32, texts: &[&str]) -> Value {
    match rng.u32(..if depth == 0 { 4 } else { 12 }) {
        0 => [json!(null), json!(true), json!(1), json!([]), json!({})][rng.usize(..5)].clone(),
        1..=3 => json!(texts[rng.usize(..texts.len())]),
        4 | 5 => (0..rng.u32(..3)).map(|_| value(rng, depth - 1, texts)).collect(),
        _ => (0..rng.u32(..5)).map(|_| (key(rng), value(rng, depth - 1, texts))).collect(),
    }
}

pub fn tool(rng: &mut Rng, texts: &[&str]) -> Value {
    json!({
        "name": "tool",
        "description": value(rng, 0, texts),
        "annotations": value(rng, 1, texts),
        "inputSchema": {
            "properties": { "a": value(rng, 4, texts), "b": value(rng, 2, texts) },
            "required": ["a", "b"],
            key(rng): value(rng, 3, texts),
        },
        "outputSchema": value(rng, 3, texts),
    })
}

/// Adds, removes or replaces one value somewhere.
pub fn edit(rng: &mut Rng, target: &mut Value, texts: &[&str]) {
    match (rng.u32(..8), target) {
        (0, Value::Object(object)) => drop(object.insert(key(rng), value(rng, 1, texts))),
        (0, Value::Array(list)) => list.push(value(rng, 1, texts)),
        (1, Value::Object(object)) => drop(object.shift_remove(&key(rng))),
        (1, Value::Array(list)) => list.reverse(),
        (2, Value::Array(list)) => drop(list.pop()),
        (3.., Value::Array(list)) if !list.is_empty() => {
            let index = rng.usize(..list.len());
            edit(rng, &mut list[index], texts);
        }
        (3.., Value::Object(object)) if !object.is_empty() => {
            let index = rng.usize(..object.len());
            object.values_mut().skip(index).take(1).for_each(|member| edit(rng, member, texts));
        }
        (_, target) => *target = value(rng, 1, texts),
    }
}

/// A tool whose innermost parameter lies 256 levels of JSON down.
pub fn deepest(innermost: Value) -> Value {
    let mut schema = innermost;
    for _ in 0..254 {
        schema = Value::from_iter([("items", schema)]);
    }
    Value::from_iter([("name", json!("get_deep")), ("inputSchema", schema)])
}
