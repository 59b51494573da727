//! JSON with comments and trailing commas, edited through its concrete syntax tree.

use std::borrow::Cow;

use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::{Map, Value};

use super::draft::{Action, Step};
use super::{Draft, Syntax};

/// The parser's defaults accept missing commas and more, which no host does.
fn options() -> ParseOptions {
    ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

/// Stands for a backslash while the text is with the parser. Unicode keeps it for such use.
const STAND_IN: char = '\u{fdd0}';

/// Hides each escape of half a surrogate pair, which the parser refuses. JavaScript writes one
/// when it cuts a text inside an emoji, as in the history that Claude Code keeps in its config.
fn shielded(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (mut shielded, mut copied, mut next) = (String::new(), 0, 0);
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit(at), unit(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next = at + 12,
            (Some(0xd800..0xe000), _) => {
                shielded += &text[copied..at];
                shielded.push(STAND_IN);
                copied = at + 1;
            }
            _ => {}
        }
    }
    if copied == 0 || text.contains(STAND_IN) {
        return text.into();
    }
    (shielded + &text[copied..]).into()
}

pub(super) fn parse(text: &str, section: Option<&str>) -> Result<Value, Syntax> {
    let text = &*shielded(text);
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options())
        .map_err(|error| Syntax::at(text, error.range().start, error.kind()))?;
    parsed.value.map_or(Ok(Value::Null), |top| convert(top, text, section))
}

/// `section` is `None` inside the section.
fn convert(node: ast::Value<'_>, text: &str, section: Option<&str>) -> Result<Value, Syntax> {
    Ok(match node {
        ast::Value::StringLit(string) => string.value.into(),
        ast::Value::NumberLit(number) => {
            number.value.parse().map_or_else(|_| number.value.into(), Value::Number)
        }
        ast::Value::BooleanLit(flag) => flag.value.into(),
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::Array(array) => {
            let items = array.elements.into_iter().map(|item| convert(item, text, section));
            items.collect::<Result<_, _>>()?
        }
        ast::Value::Object(object) => {
            let mut keys = Map::new();
            for property in object.properties {
                let key = property.name.into_string();
                let section = section.filter(|section| *section != key);
                if section.is_none() && keys.contains_key(&key) {
                    return Err(Syntax::repeated(text, property.range.start, &key));
                }
                keys.insert(key, convert(property.value, text, section)?);
            }
            keys.into()
        }
    })
}

pub(super) fn edit(text: &str, drafts: &[&Draft]) -> Option<String> {
    let text = shielded(text);
    let root = CstRootNode::parse(&text, &options()).ok()?;
    for step in drafts.iter().flat_map(|draft| &draft.steps) {
        let table = step.table.iter().try_fold(root.object_value()?, |t, key| t.object_value(key));
        take(&table?, step)?;
    }
    Some(match text {
        Cow::Borrowed(_) => root.to_string(),
        Cow::Owned(_) => root.to_string().replace(STAND_IN, "\\"),
    })
}

fn take(table: &CstObject, Step { key, action, .. }: &Step) -> Option<()> {
    match (action, table.get(key)) {
        (Action::Set { value, .. }, Some(property)) => property.set_value(input(value)),
        (Action::Set { value, after }, None) => {
            match after.as_ref().and_then(|after| table.get(after)) {
                Some(before) => table.insert(before.property_index() + 1, key, input(value)),
                None => table.append(key, input(value)),
            };
        }
        (Action::Rename(new), property) => {
            let name = property?.name()?.as_string_lit()?;
            name.set_raw_value(Value::from(new.as_str()).to_string());
        }
        (Action::Remove, property) => property?.remove(),
        (Action::Shift { drop, put }, property) => shift(property?.array_value()?, *drop, put),
        (Action::Push(item), property) => drop(property?.array_value()?.append(input(item))),
        (Action::Pull { index, within }, property) => {
            let item = property?.array_value()?.elements().into_iter().nth(*index)?;
            match *within {
                Some((key, at)) => {
                    item.as_object()?.array_value(key)?.elements().into_iter().nth(at)?
                }
                None => item,
            }
            .remove();
        }
    }
    Some(())
}

fn shift(list: CstArray, drop: usize, put: &[String]) {
    let items = list.elements();
    if !list.to_string().contains('\n')
        && let Some((first, kept)) = items.first().zip(items.get(drop))
    {
        // The library leaves stray spaces at the start of a list on one line. A "number" is
        // written as it is given.
        let mut parts: Vec<String> = list.children().iter().map(ToString::to_string).collect();
        let new = put.iter().map(|item| format!("{}, ", Value::from(item.as_str())));
        parts.splice(first.child_index()..kept.child_index(), new);
        list.replace_with(CstInputValue::Number(parts.concat()));
        return;
    }
    items.into_iter().take(drop).for_each(|item| item.remove());
    for (index, item) in put.iter().enumerate() {
        list.insert(index, CstInputValue::String(item.clone()));
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(keys) => {
            CstInputValue::Object(keys.iter().map(|(key, v)| (key.clone(), input(v))).collect())
        }
    }
}
