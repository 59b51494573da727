//! Turns one step of a draft into one replacement in the text.

use std::ops::Range;

use serde_json::Value;

use super::spell;
use super::tree::{Node, Pair, Shape};
use crate::format::draft::{Action, Step};
use crate::format::{Draft, at};

type Splice = (Range<usize>, String);

pub(super) fn find(text: &str, top: &Node, draft: &Draft, step: &Step) -> Option<Splice> {
    // What an alias or a merge key supplies is shared, so the entry gets a copy of its own.
    let copy = |table: Table<'_>, path: &[String]| {
        table.set(path.last()?, at(&step.result, path.get(draft.path.len()..)?), None)
    };
    let mut table = Table { text, node: top, pairs: top.pairs()? };
    for (depth, key) in step.table.iter().enumerate() {
        match table.pair(key).and_then(|pair| Some((&pair.node, pair.node.pairs()?))) {
            Some((node, pairs)) => table = Table { text, node, pairs },
            None => return copy(table, &step.table[..=depth]),
        }
    }
    let pair = table.pair(&step.key);
    let afresh = || copy(table, &[&step.table[..], std::slice::from_ref(&step.key)].concat());
    match &step.action {
        Action::Set { value, after } => table.set(&step.key, value, after.as_deref()),
        Action::Rename(new) => {
            let key = pair?.key.clone();
            Some((key.clone(), spell::string(new, &text[key], table.node.is_flow)))
        }
        Action::Remove => table.remove(&step.key),
        Action::Shift { drop, put } => {
            pair.and_then(|it| shift(text, &it.node, *drop, put)).or_else(afresh)
        }
        Action::Push(item) => pair.and_then(|it| push(text, &it.node, item)).or_else(afresh),
        Action::Pull { index, within: None } => {
            pair.and_then(|it| pull(text, &it.node, *index)).or_else(afresh)
        }
        Action::Pull { within: Some(_), .. } => afresh(),
    }
}

#[derive(Clone, Copy)]
struct Table<'a> {
    text: &'a str,
    node: &'a Node,
    pairs: &'a [Pair],
}

impl<'a> Table<'a> {
    fn pair(self, key: &str) -> Option<&'a Pair> {
        self.pairs.iter().find(|pair| pair.name == key)
    }

    fn after_colon(self, pair: &Pair) -> usize {
        self.text[pair.key.end..].find(':').map_or(pair.key.end, |at| pair.key.end + at + 1)
    }

    fn end_of(self, pair: &Pair) -> usize {
        if pair.node.range.is_empty() { self.after_colon(pair) } else { pair.node.range.end }
    }

    fn set(self, key: &str, value: &Value, after: Option<&str>) -> Option<Splice> {
        let is_flow = self.node.is_flow;
        let column = |pair: &Pair| pair.key.start - line_start(self.text, pair.key.start);
        if let Some(pair) = self.pair(key) {
            if !is_flow && spell::is_tall(value) {
                let new = spell::after_colon(value, column(pair) + 2);
                return Some((self.after_colon(pair)..self.end_of(pair), new));
            }
            let old = &self.text[pair.node.range.clone()];
            let new = spell::value(value, old, is_flow);
            let colon = self.after_colon(pair);
            let is_beside = !old.is_empty()
                && self
                    .text
                    .get(colon..pair.node.range.start)
                    .is_some_and(|gap| !gap.contains('\n'));
            return Some(if is_beside {
                (pair.node.range.clone(), new)
            } else {
                (colon..self.end_of(pair), format!(" {new}"))
            });
        }
        let new =
            format!("{}: {}", spell::string(key, "", is_flow), spell::value(value, "", is_flow));
        let Some(before) = after.and_then(|key| self.pair(key)).or(self.pairs.last()) else {
            let inside = self.node.range.start + 1;
            return Some((inside..inside, new));
        };
        let end = self.end_of(before);
        if is_flow {
            return Some((end..end, format!(", {new}")));
        }
        let (indent, end) = (column(before), line_end(self.text, end));
        let (key, value) = (spell::string(key, "", false), spell::after_colon(value, indent + 2));
        Some((end..end, format!("\n{:indent$}{key}:{value}", "")))
    }

    fn remove(self, key: &str) -> Option<Splice> {
        let index = self.pairs.iter().position(|pair| pair.name == key)?;
        let (start, end) = (self.pairs[index].key.start, self.end_of(&self.pairs[index]));
        let range = match (self.node.is_flow, self.pairs.len(), index) {
            (false, 1, _) => return Some((start..end, "{}".to_owned())),
            (true, 1, _) => return Some((self.node.range.clone(), "{}".to_owned())),
            (false, ..) if start == 0 => 0..end + self.text[end..].find('\n')? + 1,
            (false, ..) => {
                let above = self.text[..line_start(self.text, start)].strip_suffix('\n')?;
                above.trim_end_matches('\r').len()..line_end(self.text, end)
            }
            (true, _, 0) => start..self.pairs[1].key.start,
            (true, ..) => self.end_of(&self.pairs[index - 1])..end,
        };
        Some((range, String::new()))
    }
}

/// `None` when the list has to be written afresh.
fn shift(text: &str, list: &Node, drop: usize, put: &[String]) -> Option<Splice> {
    let Shape::List(items) = &list.shape else { return None };
    let (first, kept) = (&items.first()?.range, &items.get(drop)?.range);
    let spelt = put.iter().map(|item| spell::string(item, &text[first.clone()], list.is_flow));
    if list.is_flow {
        return Some((first.start..kept.start, spelt.map(|item| item + ", ").collect()));
    }
    let start = line_start(text, first.start);
    let dash = Some(&text[start..first.start]).filter(|dash| dash.trim() == "-")?;
    let end = match drop.checked_sub(1) {
        Some(last) => line_end(text, items[last].range.end),
        None => return Some((start..start, spelt.map(|item| format!("{dash}{item}\n")).collect())),
    };
    let end = end + text[end..].find('\n')? + 1;
    Some((start..end, spelt.map(|item| format!("{dash}{item}\n")).collect()))
}

/// Where the line of a list's item starts, and its dash's column. `None` if more is before it.
fn dash_of(text: &str, item: &Node) -> Option<(usize, usize)> {
    let start = line_start(text, item.range.start);
    let dash = Some(&text[start..item.range.start]).filter(|dash| dash.trim() == "-")?;
    Some((start, dash.find('-')?))
}

/// The items of a list that has each on lines of its own.
fn tall_items(list: &Node) -> Option<&[Node]> {
    if let (Shape::List(items), false) = (&list.shape, list.is_flow) { Some(items) } else { None }
}

fn push(text: &str, list: &Node, item: &Value) -> Option<Splice> {
    let last = tall_items(list)?.last()?;
    let (indent, end) = (dash_of(text, last)?.1, line_end(text, last.range.end));
    let new = Some(Value::from(vec![item.clone()])).filter(spell::is_tall)?;
    Some((end..end, spell::after_colon(&new, indent)))
}

fn pull(text: &str, list: &Node, index: usize) -> Option<Splice> {
    let item = tall_items(list)?.get(index)?;
    let above = text[..dash_of(text, item)?.0].strip_suffix('\n')?.trim_end_matches('\r');
    Some((above.len()..line_end(text, item.range.end), String::new()))
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\r', '\n']).map_or(text.len(), |at| offset + at)
}
