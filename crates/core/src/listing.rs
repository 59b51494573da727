//! A server's complete list of tools, and the checks on each page as it is put together.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use askfirst_wire::{Json, Kind, MAX_MESSAGE, Message};

use crate::definition::Definition;
use crate::names::ToolName;
use crate::text;

pub const MAX_TOOLS: usize = 10_000;
const MAX_EMPTY_PAGES: usize = 100;

#[derive(Debug, Default)]
pub struct Listing {
    tools: BTreeMap<ToolName, Arc<Definition>>,
    pages: Vec<Page>,
}

#[derive(Debug)]
pub(crate) struct Page {
    /// The cursor that leads to it.
    pub cursor: Option<String>,
    /// The server's whole response.
    response: String,
    /// One for each in the response, and `None` for a repeat.
    pub tools: Vec<Option<Arc<Definition>>>,
    pub is_last: bool,
}

impl Page {
    pub fn response(&self) -> &[u8] {
        self.response.as_bytes()
    }
}

impl Listing {
    pub fn get(&self, name: &str) -> Option<&Arc<Definition>> {
        self.tools.get(name)
    }

    /// In order of name.
    pub fn tools(&self) -> impl ExactSizeIterator<Item = &Arc<Definition>> {
        self.tools.values()
    }

    pub fn names(&self) -> BTreeSet<ToolName> {
        self.tools.keys().cloned().collect()
    }

    pub(crate) fn pages(&self) -> &[Page] {
        &self.pages
    }

    pub(crate) fn page(&self, cursor: Option<&str>) -> Option<&Page> {
        self.pages.iter().find(|page| page.cursor.as_deref() == cursor)
    }
}

impl FromIterator<Arc<Definition>> for Listing {
    fn from_iter<I: IntoIterator<Item = Arc<Definition>>>(tools: I) -> Self {
        let tools = tools.into_iter().map(|tool| (tool.name().clone(), tool)).collect();
        Self { tools, pages: Vec::new() }
    }
}

/// A listing whose last page has not come yet.
#[derive(Debug, Default)]
pub(crate) struct Draft {
    listing: Listing,
    cursor: Option<String>,
    cursors: BTreeSet<String>,
    bytes: usize,
    empty_pages: usize,
}

impl Draft {
    /// Adds a page, and returns the next cursor as JSON. `reuse` may swap a definition for an
    /// equal one that is already in memory. The error follows "because".
    pub fn add<'a>(
        &mut self,
        response: &Message<'a>,
        is_stateless: bool,
        reuse: impl Fn(Definition) -> Arc<Definition>,
    ) -> Result<Option<Json<'a>>, String> {
        response.check_fields(&["tools", "nextCursor"])?;
        let tools = response.field("tools").filter(|tools| tools.kind() == Kind::Array);
        let tools = tools.ok_or("it has no array of tools")?;
        let count = tools.length();
        // Before 2026-07-28, servers written in Go send an empty cursor for "no more".
        let mut next = response.field("nextCursor").filter(|own| is_stateless || !own.is(""));

        self.bytes += response.text.len();
        if self.listing.tools.len() + count > MAX_TOOLS {
            return Err("it has more tools than the limit of 10,000".to_owned());
        } else if self.bytes > MAX_MESSAGE {
            return Err("its pages add up to more than the limit of 64 MiB".to_owned());
        }
        let listed =
            tools.elements().into_iter().map(|own| self.insert(reuse(Definition::read(own)?)));
        let tools = listed.collect::<Result<Vec<_>, _>>()?;

        if tools.iter().all(Option::is_none) {
            self.empty_pages += 1;
            // One that still means that begins again when it is given the empty cursor.
            let began_again = count > 0 || next.is_some_and(|own| own.is(""));
            next.take_if(|_| began_again && self.cursor.as_deref() == Some(r#""""#));
        }
        let cursor = next.map(cursor_key);
        if self.empty_pages > MAX_EMPTY_PAGES
            || cursor.as_ref().is_some_and(|cursor| !self.cursors.insert(cursor.clone()))
        {
            return Err("its cursor never reaches a last page".to_owned());
        }
        self.listing.pages.push(Page {
            cursor: std::mem::replace(&mut self.cursor, cursor),
            response: response.text.to_owned(),
            tools,
            is_last: next.is_none(),
        });
        Ok(next)
    }

    /// `None` if it has that very definition already.
    fn insert(&mut self, tool: Arc<Definition>) -> Result<Option<Arc<Definition>>, String> {
        match self.listing.tools.entry(tool.name().clone()) {
            Entry::Vacant(entry) => Ok(Some(entry.insert(tool).clone())),
            Entry::Occupied(entry) if *entry.get() == tool => Ok(None),
            Entry::Occupied(_) => {
                let name = text::line(tool.name().as_str(), 64);
                Err(format!(
                    "it gives two different tools the name {name}: a duplicate is ambiguous"
                ))
            }
        }
    }

    pub fn finish(self) -> Listing {
        self.listing
    }
}

pub(crate) fn cursor_key(cursor: Json<'_>) -> String {
    cursor.canonical(askfirst_wire::Numbers::ByValue)
}
