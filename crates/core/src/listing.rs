//! A server's complete list of tools, and the checks on each page as it is put together.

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
    pub response: String,
    pub tools: Vec<Arc<Definition>>,
    pub is_last: bool,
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
        reuse: impl Fn(Definition) -> Arc<Definition>,
    ) -> Result<Option<Json<'a>>, String> {
        response.check_fields(&["tools", "nextCursor"])?;
        let tools = response.field("tools").filter(|tools| tools.kind() == Kind::Array);
        let tools = tools.ok_or("it has no array of tools")?;
        let count = tools.length();
        // Servers written in Go send an empty cursor for "no more".
        let next = response.field("nextCursor").filter(|cursor| !cursor.is(""));
        let cursor = next.map(cursor_key);

        self.bytes += response.text.len();
        self.empty_pages += usize::from(count == 0);
        if self.listing.tools.len() + count > MAX_TOOLS {
            return Err("it has more tools than the limit of 10,000".to_owned());
        } else if self.bytes > MAX_MESSAGE {
            return Err("its pages add up to more than the limit of 64 MiB".to_owned());
        } else if self.empty_pages > MAX_EMPTY_PAGES
            || cursor.as_ref().is_some_and(|cursor| !self.cursors.insert(cursor.clone()))
        {
            return Err("its cursor never reaches a last page".to_owned());
        }

        let mut page = Page {
            cursor: std::mem::replace(&mut self.cursor, cursor),
            response: response.text.to_owned(),
            tools: Vec::with_capacity(count),
            is_last: next.is_none(),
        };
        for tool in tools.elements() {
            let tool = reuse(Definition::read(tool)?);
            if self.listing.tools.insert(tool.name().clone(), tool.clone()).is_some() {
                let name = text::line(tool.name().as_str(), 64);
                return Err(format!("it repeats the tool name {name}: a duplicate is ambiguous"));
            }
            page.tools.push(tool);
        }
        self.listing.pages.push(page);
        Ok(next)
    }

    pub fn finish(self) -> Listing {
        self.listing
    }
}

pub(crate) fn cursor_key(cursor: Json<'_>) -> String {
    cursor.canonical(askfirst_wire::Numbers::ByValue)
}
