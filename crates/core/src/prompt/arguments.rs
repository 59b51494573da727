//! A call's arguments as a line and as a form.

use askfirst_wire::{Json, Kind, Step};

use super::Field;
use crate::text;

const MOST_FIELDS: usize = 2000;
const MOST_IN_SUMMARY: usize = 4;
const LONGEST_IN_SUMMARY: usize = 80;

/// Each argument is cut by itself, so that a long one cannot push the others out of sight. One that
/// only repeats the headline is left out.
pub fn summary(tool: &str, arguments: Json<'_>, is_named: impl Fn(&str) -> bool) -> String {
    let members = arguments.members().into_iter().filter_map(|(key, value)| {
        let mut values = Vec::new();
        value.leaves(|_, leaf| {
            let text = leaf.as_str().unwrap_or(leaf.raw().into());
            let is_empty = matches!(&*text, "" | "null" | "[]" | "{}");
            if values.len() < LONGEST_IN_SUMMARY && !is_empty && !is_named(&text) {
                values.push(shortened(&text));
            }
        });
        let key = text::line(&key.as_str().unwrap_or_default(), 24);
        (!values.is_empty())
            .then(|| format!("{key}: {}", text::line(&values.join(", "), LONGEST_IN_SUMMARY + 1)))
    });
    let mut members = members.fuse();
    let mut shown = vec![tool.to_owned()];
    shown.extend(members.by_ref().take(MOST_IN_SUMMARY));
    shown.extend(Some(members.count()).filter(|more| *more > 0).map(|more| format!("{more} more")));
    shown.join(" · ")
}

fn shortened(value: &str) -> String {
    let is_path = value.starts_with(['/', '~', '.']) || value.get(1..3) == Some(":\\");
    if is_path && !value.contains('\n') {
        text::ends(value, LONGEST_IN_SUMMARY)
    } else {
        text::flowing(value, LONGEST_IN_SUMMARY)
    }
}

/// One for each value, or if there are too many, one for all.
pub fn fields(arguments: Json<'_>) -> Vec<Field> {
    let mut fields = Vec::new();
    arguments.leaves(|path, value| {
        if fields.len() <= MOST_FIELDS && !(path.is_empty() && value.kind() == Kind::Object) {
            let path = path.iter().map(|step| match step {
                Step::Key(key) => key.as_str().unwrap_or_default().into_owned(),
                Step::Position(position) => (position + 1).to_string(),
            });
            let value = value.as_str().unwrap_or(value.raw().into()).into_owned();
            fields.push(Field { path: path.collect(), value });
        }
    });
    if fields.len() > MOST_FIELDS {
        return vec![Field { path: vec!["details".to_owned()], value: arguments.raw().to_owned() }];
    }
    fields
}
