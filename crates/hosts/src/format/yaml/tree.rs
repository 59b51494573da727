//! Parses YAML into nodes that know their place in the text.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, Span, StructureStyle};
use serde_json::{Map, Value};

use crate::format::{Scalars, Syntax};

const MOST_DEPTH: usize = 64;
/// Aliases can spell a huge value in a few lines.
const MOST_VALUES: usize = 200_000;

pub(super) struct Node {
    pub range: Range<usize>,
    /// With aliases and merge keys resolved.
    pub value: Value,
    pub shape: Shape,
    /// Whether it is written in brackets.
    pub is_flow: bool,
}

pub(super) enum Shape {
    Scalar,
    Alias,
    List(Vec<Node>),
    Table(Vec<Pair>),
}

pub(super) struct Pair {
    pub name: String,
    pub key: Range<usize>,
    pub node: Node,
}

impl Node {
    pub fn pairs(&self) -> Option<&[Pair]> {
        if let Shape::Table(pairs) = &self.shape { Some(pairs) } else { None }
    }

    /// `section` is `None` inside the section.
    pub fn refuse_repeats(&self, text: &str, section: Option<&str>) -> Result<(), Syntax> {
        let mut seen = HashSet::new();
        for pair in self.pairs().unwrap_or_default() {
            if section.is_none_or(|section| section == pair.name) {
                if !seen.insert(&pair.name) {
                    return Err(Syntax::repeated(text, pair.key.start, &pair.name));
                }
                pair.node.refuse_repeats(text, None)?;
            }
        }
        Ok(())
    }
}

pub(super) fn parse(text: &str, scalars: Scalars) -> Result<Node, Syntax> {
    let mut events = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) =
            event.map_err(|error| Syntax { line: error.marker().line(), cause: error.info() })?;
        if event.is_node() || matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })
        {
            events.push((event, span));
        }
    }
    let mut reader =
        Reader { text, scalars, events: events.into_iter(), anchors: HashMap::new(), values: 0 };
    let empty = Node { range: 0..0, value: Value::Null, shape: Shape::Scalar, is_flow: false };
    let top = reader.node(0)?.unwrap_or(empty);
    match reader.node(0)? {
        Some(second) if !second.value.is_null() => {
            Err(Syntax::at(text, second.range.start, "a second document starts here"))
        }
        Some(_) | None => Ok(top),
    }
}

struct Reader<'a> {
    text: &'a str,
    scalars: Scalars,
    events: std::vec::IntoIter<(Event<'a>, Span)>,
    /// Each anchor's value, and how many values that holds.
    anchors: HashMap<usize, (Value, usize)>,
    values: usize,
}

impl Reader<'_> {
    /// `None` at the end of a collection.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Syntax> {
        let Some((event, span)) = self.events.next() else { return Ok(None) };
        let mut range = span.byte_range().unwrap_or_default();
        if depth > MOST_DEPTH || self.values > MOST_VALUES {
            return Err(Syntax::at(self.text, range.start, "it is too large or nested too deeply"));
        }
        let values_before = self.values;
        self.values += 1;
        let mut is_flow = false;
        let (value, shape) = if let Some((text, style)) = event.scalar() {
            range.end = range.start + self.length_of_scalar(&range, style);
            (scalar(text, style, self.scalars), Shape::Scalar)
        } else if let Some(id) = event.alias_id() {
            let (value, size) = self.anchors.get(&id).cloned().unwrap_or_default();
            self.values += size;
            (value, Shape::Alias)
        } else if let Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } =
            &event
        {
            is_flow = *style == StructureStyle::Flow;
            let mut items = Vec::new();
            loop {
                let next = self.events.as_slice().first().and_then(|(_, span)| span.byte_range());
                let Some(item) = self.node(depth + 1)? else {
                    if is_flow {
                        range.end = next.map_or(range.end, |bracket| bracket.start + 1);
                    }
                    break;
                };
                range.end = item.range.end;
                items.push(item);
            }
            if matches!(event, Event::MappingStart { .. }) {
                table(items)
            } else {
                (items.iter().map(|item| item.value.clone()).collect(), Shape::List(items))
            }
        } else {
            return Ok(None);
        };
        if let Some(id) = event.anchor_id() {
            self.anchors.insert(id, (value.clone(), self.values - values_before));
        }
        Ok(Some(Node { range, value, shape, is_flow }))
    }

    /// The parser counts the line breaks after a block scalar as part of it.
    fn length_of_scalar(&self, range: &Range<usize>, style: ScalarStyle) -> usize {
        if matches!(style, ScalarStyle::Plain { implicit: true, .. }) {
            return 0;
        }
        self.text.get(range.clone()).unwrap_or_default().trim_end().len()
    }
}

fn scalar(text: &str, style: ScalarStyle, scalars: Scalars) -> Value {
    if !matches!(style, ScalarStyle::Plain { .. }) {
        return text.into();
    }
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        _ if scalars == Scalars::AsSpelt => text.into(),
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => text.parse().map_or_else(|_| text.into(), Value::Number),
    }
}

fn table(items: Vec<Node>) -> (Value, Shape) {
    let (mut keys, mut pairs) = (Map::new(), Vec::new());
    let mut items = items.into_iter();
    while let (Some(key), Some(node)) = (items.next(), items.next()) {
        let name = key.value.as_str().map_or_else(|| key.value.to_string(), str::to_owned);
        if name == "<<" {
            let sources =
                node.value.as_array().map_or(std::slice::from_ref(&node.value), |all| all);
            for (name, value) in sources.iter().filter_map(Value::as_object).flatten() {
                keys.entry(name).or_insert_with(|| value.clone());
            }
        } else {
            keys.insert(name.clone(), node.value.clone());
        }
        pairs.push(Pair { name, key: key.range, node });
    }
    (keys.into(), Shape::Table(pairs))
}
