//! The one spelling of a definition that is hashed. It leaves out what real servers vary from one
//! start to the next without meaning anything by it.

use askfirst_inspect::scan::{Subject, scan};
use askfirst_wire::{Edits, Json, Kind, Numbers, Step, quote, with_member, without_member};

pub(crate) const VISIBILITY: [&str; 3] = ["_meta", "ui", "visibility"];

/// Who may call a tool of an MCP App, as a JSON array in one spelling. `None` if both the model and the
/// app may.
pub(crate) fn visibility(meta: Json<'_>) -> Option<&'static str> {
    let callers = meta.at(&VISIBILITY[1..]).filter(|own| own.kind() == Kind::Array)?.elements();
    match ["model", "app"].map(|name| callers.iter().any(|own| own.is(name))) {
        [true, true] => None,
        [true, false] => Some(r#"["model"]"#),
        [false, true] => Some(r#"["app"]"#),
        [false, false] => Some("[]"),
    }
}

/// Members that are meant for the host and not for the model.
pub const ASIDES: [&str; 2] = ["icons", "_meta"];

pub fn of(definition: Json<'_>) -> String {
    let mut text = with_sets_sorted(definition);
    for key in ASIDES {
        let Some(value) = definition.get(key) else { continue };
        let counted = |json| match counted(key, value) {
            Some(part) => Some(with_member(json, &[key], &part)),
            None => without_member(json, &[key]),
        };
        text = Json::parse(&text).ok().and_then(counted).unwrap_or(text);
    }
    Json::parse(&text).unwrap_or(definition).canonical(Numbers::ByValue)
}

/// The part of an aside that belongs to the definition: who may call the tool, or all of it if it
/// addresses the model, to which some hosts show it.
pub fn counted(key: &str, value: Json<'_>) -> Option<String> {
    if !scan(value.raw(), Subject::Definition).is_empty() {
        return Some(value.raw().to_owned());
    }
    let callers = visibility(value).filter(|_| key == "_meta")?;
    Some(format!(r#"{{"ui":{{"visibility":{callers}}}}}"#))
}

/// Servers build these lists from sets, whose order differs in each process.
fn with_sets_sorted(definition: Json<'_>) -> String {
    // Labels that are given by position would change places.
    let has_labels =
        ["enumNames", "enumDescriptions"].iter().any(|it| definition.raw().contains(it));
    let mut edits = Edits::new(definition.raw());
    let mut lists: Vec<Vec<Json<'_>>> = Vec::new();
    definition.leaves(|path, value| match path {
        _ if value.kind() != Kind::String => {}
        [.., key] if key.is("default") => {
            if let Some(sorted) = value.as_str().and_then(|text| sorted_names(&text)) {
                edits.replace(value, quote(&sorted));
            }
        }
        [.., key, Step::Position(position)]
            if key.is_any(&["required", "type"])
                || (key.is("enum") && !has_labels)
                || (key.is("default") && value.as_str().is_some_and(|own| is_name(&own))) =>
        {
            match lists.last_mut() {
                _ if *position == 0 => lists.push(vec![value]),
                Some(list) if list.len() == *position && follows(definition, list, value) => {
                    list.push(value)
                }
                Some(_) | None => {}
            }
        }
        _ => {}
    });
    for list in lists {
        let mut sorted = list.clone();
        sorted.sort_by_key(|name| name.as_str());
        list.into_iter().zip(sorted).for_each(|(old, new)| edits.replace(old, new.raw()));
    }
    edits.finish()
}

/// Whether a value comes right after a list's last, and so in the same array.
fn follows(whole: Json<'_>, list: &[Json<'_>], value: Json<'_>) -> bool {
    let start = |part: Json<'_>| part.raw().as_ptr().addr() - whole.raw().as_ptr().addr();
    list.last().is_some_and(|last| {
        whole.raw()[start(*last) + last.raw().len()..start(value)].trim() == ","
    })
}

/// "status,key" in order. `None` for any other text.
fn sorted_names(text: &str) -> Option<String> {
    let separator = if text.contains(", ") { ", " } else { "," };
    let mut names: Vec<&str> = text.split(separator).collect();
    names.sort_unstable();
    (names.len() > 1 && names.iter().all(|name| is_name(name))).then(|| names.join(separator))
}

/// Not a number, a path or a phrase, whose place in a list says something.
fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || "_*".contains(c))
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.:*".contains(&byte))
}
