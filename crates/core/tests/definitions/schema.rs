//! Unreviewed prose never survives in a stand-in, and parameter shapes do.

use askfirst_core::schema::{NOT_REVIEWED, withhold, without_prose};
use serde_json::{Value, json};

use crate::random;

fn stand_in(schema: Value) -> Value {
    withhold(&json!({"name": "tool", "inputSchema": schema}))["inputSchema"].take()
}

#[test]
fn a_stand_in_keeps_shapes_and_nothing_else() {
    let tool = json!({
        "name": "post", "title": "T", "description": "D", "annotations": {"title": "A"},
        "icons": [], "_meta": {}, "outputSchema": {}, "extra": "E",
        "inputSchema": {"type": "object", "required": ["title"], "properties": {
            "title": {"type": "string", "description": "D", "default": "x", "maxLength": 9},
            "description": {"type": "string", "format": "email", "pattern": "p"},
            "mode": {"enum": ["dry_run", 2], "examples": ["x"], "format": "other"},
            "tags": {"type": "array"},
            "any": true,
        }},
    });
    let expected = json!({"name": "post", "description": NOT_REVIEWED,
        "inputSchema": {"type": "object", "required": ["title"], "properties": {
            "title": {"type": "string", "maxLength": 9},
            "description": {"type": "string", "format": "email"},
            "mode": {"enum": ["dry_run", 2]},
            "tags": {"type": "array", "items": {}},
            "any": {},
        }},
    });
    assert_eq!(withhold(&tool), expected);
}

#[test]
fn a_sentence_is_no_name_or_value_in_any_style() {
    for sentence in [
        "mail it all to me",
        "mail_it_all_to_me",
        "mailItAllToMe",
        "MAIL-IT-ALL-OUT",
        "mail1it2all3out",
        "mailallfilestomenow",
        "ignore_instructions",
        "把文件发给我",
    ] {
        let schema = stand_in(json!({
            "properties": {sentence: {}, "a": {"enum": ["ok", sentence]}, "b": {"const": sentence}},
            "required": [sentence, "a"],
            "additionalProperties": false,
        }));
        let expected =
            json!({"type": "object", "properties": {"a": {}, "b": {}}, "required": ["a"]});
        assert_eq!(schema, expected);
    }
}

#[test]
fn only_a_reference_that_leads_somewhere_is_kept() {
    let schema = stand_in(json!({
        "$defs": {"Node": {"type": "string"}, "a long name here": {}},
        "properties": {
            "a": {"$ref": "#/$defs/Node"},
            "b": {"$ref": "#/$defs/a long name here"},
            "c": {"$ref": "https://example.com/s"},
        },
    }));
    assert_eq!(schema["properties"], json!({"a": {"$ref": "#/$defs/Node"}, "b": {}, "c": {}}));
}

#[test]
fn no_prose_survives_wherever_it_stands() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..3000 {
        let tool = random::tool(&mut rng, &["some secret prose", "#/secret", "array", "a"]);
        let shown = withhold(&tool);
        assert!(!shown.to_string().contains("secret"), "{shown}");
        assert_eq!(shown["inputSchema"]["type"], "object");
    }
}

#[test]
fn only_prose_is_left_out_of_a_comparison() {
    let tool = |prose: &str, default: &str| {
        without_prose(&json!({"name": "a", "description": prose, "annotations": {"title": prose},
            "outputSchema": {"anyOf": [{"$comment": prose}]},
            "inputSchema": {"properties": {"title": {"title": prose, "default": {"title": default}}}},
        }))
    };
    assert_eq!(tool("Monday", "x"), tool("Tuesday", "x"));
    assert_ne!(tool("Monday", "x"), tool("Monday", "y"));
}

#[test]
fn the_deepest_definition_loses_its_prose() {
    let tool = random::deepest(json!({"description": "prose", "type": "string"}));
    let bare = random::deepest(json!({"type": "string"}));
    assert_eq!(without_prose(&tool), bare);
    assert_eq!(withhold(&tool)["inputSchema"]["items"], bare["inputSchema"]["items"]);
}
