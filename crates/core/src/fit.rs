//! Whether a host's validator may take a value for a JSON Schema. A server writes the schema, so
//! none of its patterns is run, and the work has a limit.

use std::cell::Cell;

use askfirst_inspect::relay::has_placeholder;
use serde_json::Value;

const MOST_STEPS: usize = 1_000_000;
const MOST_DEPTH: usize = 200;
/// A placeholder is made of letters, digits and hyphens, which these formats allow.
const OPEN_FORMATS: [&str; 7] =
    ["uri", "uri-reference", "url", "iri", "iri-reference", "password", "binary"];

/// False if the value surely breaks the schema, or has a placeholder where a pattern or a format
/// binds the text. Keywords that are not read here count as met.
pub(crate) fn may_fit(schema: &Value, value: &Value) -> bool {
    Check { root: schema, steps: Cell::new(MOST_STEPS) }.fits(schema, value, MOST_DEPTH)
}

struct Check<'a> {
    root: &'a Value,
    steps: Cell<usize>,
}

impl Check<'_> {
    fn fits(&self, schema: &Value, value: &Value, depth: usize) -> bool {
        let Some(keywords) = schema.as_object() else { return *schema != false };
        if depth == 0 || self.steps.replace(self.steps.get().saturating_sub(1)) == 0 {
            return true;
        }
        let fits = |schema: &Value, value: &Value| self.fits(schema, value, depth - 1);
        let members = || value.as_object().into_iter().flatten();
        let length = || value.as_str().map(|text| text.chars().count() as u64);
        let is_masked = || value.as_str().is_some_and(has_placeholder);
        keywords.iter().all(|(keyword, rule)| match (keyword.as_str(), rule) {
            ("$ref", Value::String(link)) => {
                let target = link.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
                target.is_none_or(|target| fits(target, value))
            }
            ("type", Value::Array(names)) => names.iter().any(|name| has_type(name, value)),
            ("type", name) => has_type(name, value),
            ("enum", Value::Array(choices)) => !value.is_string() || choices.contains(value),
            ("const", only) => !value.is_string() || only == value,
            ("maxLength", _) => length().zip(rule.as_u64()).is_none_or(|(own, most)| own <= most),
            ("minLength", _) => length().zip(rule.as_u64()).is_none_or(|(own, least)| own >= least),
            ("pattern", _) => !is_masked(),
            ("format", Value::String(name)) => OPEN_FORMATS.contains(&&**name) || !is_masked(),
            ("required", Value::Array(names)) if value.is_object() => {
                names.iter().filter_map(Value::as_str).all(|name| value.get(name).is_some())
            }
            ("properties", _) => members().all(|(name, own)| fits(&rule[name], own)),
            ("additionalProperties", _) if !keywords.contains_key("patternProperties") => members()
                .all(|(name, own)| schema["properties"].get(name).is_some() || fits(rule, own)),
            ("items", _) if !keywords.contains_key("prefixItems") => {
                value.as_array().into_iter().flatten().all(|own| fits(rule, own))
            }
            ("anyOf" | "oneOf", Value::Array(options)) => options.iter().any(|it| fits(it, value)),
            ("allOf", Value::Array(parts)) => parts.iter().all(|own| fits(own, value)),
            _ => true,
        })
    }
}

fn has_type(name: &Value, value: &Value) -> bool {
    match name.as_str() {
        Some("object") => value.is_object(),
        Some("array") => value.is_array(),
        Some("string") => value.is_string(),
        Some("number" | "integer") => value.is_number(),
        Some("boolean") => value.is_boolean(),
        Some("null") => value.is_null(),
        Some(_) | None => true,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const MASKED: &str = "askfirst-masked-key-0123456789abcdef-endofmask";

    #[test]
    fn a_placeholder_fits_only_where_the_text_is_free() {
        for (rule, fits) in [
            (json!({"type": "string"}), true),
            (json!({"maxLength": 200}), true),
            (json!({"format": "uri"}), true),
            (json!({"maxLength": 40}), false),
            (json!({"minLength": 64}), false),
            (json!({"pattern": "^ghp_"}), false),
            (json!({"format": "uuid"}), false),
        ] {
            let schema = json!({"$defs": {"Key": rule}, "items": {"$ref": "#/$defs/Key"}});
            assert_eq!(may_fit(&schema, &json!([MASKED])), fits, "{schema}");
        }
        assert!(may_fit(&json!({"pattern": "^ghp_"}), &json!("plain")));
    }

    #[test]
    fn a_schema_that_refers_to_itself_ends() {
        let schema = json!({"allOf": [{"$ref": "#"}, {"$ref": "#"}], "type": "string"});
        assert!(may_fit(&schema, &json!("a")));
        assert!(!may_fit(&schema, &json!(1)));
    }
}
