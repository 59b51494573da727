//! TOML, edited through `toml_edit`.

use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Key, TableLike, Value as Toml};

use super::draft::{Action, Step};
use super::{Draft, Syntax};

pub(super) fn parse(text: &str) -> Result<Value, Syntax> {
    let document = text.parse::<DocumentMut>().map_err(|error| {
        Syntax::at(text, error.span().map_or(0, |span| span.start), error.message())
    })?;
    Ok(from_table(document.as_table()))
}

fn from_table(table: &dyn TableLike) -> Value {
    let from_item = |item: &Item| match item {
        Item::None => Value::Null,
        Item::Value(value) => from_value(value),
        Item::Table(table) => from_table(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| from_table(table)).collect(),
    };
    table.iter().map(|(key, item)| (key, from_item(item))).collect()
}

fn from_value(value: &Toml) -> Value {
    match value {
        Toml::String(text) => text.value().replace("\r\n", "\n").into(),
        Toml::Integer(number) => (*number.value()).into(),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Datetime(time) => time.value().to_string().into(),
        Toml::Array(items) => items.iter().map(from_value).collect(),
        Toml::InlineTable(table) => from_table(table),
    }
}

fn to_value(value: &Value) -> Option<Toml> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(n) => n.as_i64().map(Toml::from).or(n.as_f64().map(Toml::from))?,
        Value::String(text) => text.into(),
        Value::Array(items) => Toml::Array(items.iter().map(to_value).collect::<Option<_>>()?),
        Value::Object(keys) => {
            let pairs = keys.iter().map(|(key, value)| Some((key, to_value(value)?)));
            Toml::InlineTable(pairs.collect::<Option<_>>()?)
        }
    })
}

pub(super) fn edit(text: &str, drafts: &[&Draft]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    for step in drafts.iter().flat_map(|draft| &draft.steps) {
        let item = step.table.iter().try_fold(document.as_item_mut(), |i, key| i.get_mut(key))?;
        take(item.as_table_like_mut()?, step)?;
        if let Some(table) = item.as_inline_table_mut().filter(|table| !table.is_dotted()) {
            // The space before the closing brace belongs to the value that was last.
            let inner = table.len().saturating_sub(1);
            for (_, value) in table.iter_mut().take(inner) {
                if value.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ") {
                    value.decor_mut().set_suffix("");
                }
            }
        }
    }
    Some(document.to_string())
}

fn take(table: &mut dyn TableLike, Step { key, action, .. }: &Step) -> Option<()> {
    match action {
        Action::Set { value, after } => {
            let new = to_value(value)?;
            if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
                *old = in_style_of(old, new);
                return Some(());
            }
            table.remove(key);
            rearrange(table, |pairs| {
                let before = pairs.iter().position(|(key, _)| Some(key.get()) == after.as_deref());
                let index = before.map_or(pairs.len(), |index| index + 1);
                let indent = pairs.first().and_then(|(key, _)| key.leaf_decor().prefix()?.as_str());
                let mut key = Key::new(key);
                if let Some(indent) = indent.map(last_line).filter(|indent| !indent.is_empty()) {
                    key.leaf_decor_mut().set_prefix(indent);
                }
                pairs.insert(index, (key, Item::Value(new)));
            });
        }
        Action::Rename(new) => rearrange(table, |pairs| {
            for (old, _) in pairs.iter_mut().filter(|(old, _)| old.get() == key) {
                *old = Key::new(new).with_leaf_decor(old.leaf_decor().clone());
            }
        }),
        Action::Remove => drop(table.remove(key)?),
        Action::Shift { drop, put } => shift(table.get_mut(key)?.as_array_mut()?, *drop, put),
        // No host's hooks are written in TOML.
        Action::Push(_) | Action::Pull { .. } => return None,
    }
    Some(())
}

/// Keeps the comment beside a value, and a literal string's single quotes.
fn in_style_of(old: &Toml, new: Toml) -> Toml {
    let is_literal = old.clone().decorated("", "").to_string().starts_with('\'');
    let literal = new.as_str().filter(|text| is_literal && !text.contains('\''));
    let mut new = literal.and_then(|text| format!("'{text}'").parse().ok()).unwrap_or(new);
    *new.decor_mut() = old.decor().clone();
    new
}

/// A table can only be appended to, so a change in the middle fills it again.
fn rearrange(table: &mut dyn TableLike, change: impl FnOnce(&mut Vec<(Key, Item)>)) {
    let pairs =
        table.iter().filter_map(|(key, item)| Some((table.key(key)?.clone(), item.clone())));
    let mut pairs = pairs.collect();
    change(&mut pairs);
    table.clear();
    for (key, item) in pairs {
        table.entry_format(&key).or_insert(item);
    }
}

fn shift(list: &mut Array, drop: usize, put: &[String]) {
    let prefix = |list: &Array| Some(list.get(0)?.decor().prefix()?.as_str()?.to_owned());
    let first = prefix(list).unwrap_or_default();
    let is_tall = first.contains('\n');
    let gap = if is_tall { format!("\n{}", last_line(&first)) } else { " ".to_owned() };
    for _ in 0..drop.min(list.len()) {
        list.remove(0);
    }
    if let Some(old) = list.get_mut(0).filter(|_| !is_tall) {
        old.decor_mut().set_prefix(if put.is_empty() { &first } else { &gap });
    }
    for (index, item) in put.iter().enumerate() {
        let prefix = if index == 0 && !is_tall { &first } else { &gap };
        list.insert_formatted(index, Toml::from(item).decorated(prefix, ""));
    }
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}
