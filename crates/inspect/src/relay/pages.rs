//! Finds the `ui://` pages in a response. A host shows them to the person, not to the model.

use askfirst_wire::{Edits, Json, quote};

use super::layout;
use crate::scan::{Subject, scan};
use crate::text::is_hidden;

pub(super) struct Page<'a> {
    /// Its `text` or `blob`.
    pub body: Json<'a>,
    /// It came inside a tool's result, where a host that shows no pages gives it to the model.
    is_embedded: bool,
}

pub(super) fn find(message: Json<'_>) -> Vec<Page<'_>> {
    let raw = message.raw();
    if !raw.contains("ui://") && !raw.contains(r"ui:\/\/") {
        return Vec::new();
    }
    let list =
        |key| layout::results(message).filter_map(move |own| own.get(key)).flat_map(Json::elements);
    let read = list("contents").map(|resource| (resource, false));
    let embedded = list("content").filter_map(|own| Some((own.get("resource")?, true)));
    let page = |(resource, is_embedded): (Json<'_>, bool)| {
        resource.get("uri")?.as_str()?.starts_with("ui://").then_some(is_embedded)
    };
    let pages = read.chain(embedded).filter_map(|own| {
        Some(Page { is_embedded: page(own)?, body: own.0.get("text").or(own.0.get("blob"))? })
    });
    let mut pages: Vec<Page<'_>> = pages.collect();
    pages.sort_by_key(|page| page.body.raw().as_ptr());
    pages
}

pub(super) fn has(pages: &[Page<'_>], value: Json<'_>) -> bool {
    pages.binary_search_by_key(&value.raw().as_ptr(), |page| page.body.raw().as_ptr()).is_ok()
}

/// `None` if the scan finds nothing in a response. Otherwise the response as the scan read it:
/// without its pages, and without the hidden characters of those that a model may read.
pub fn flagged(response: Json<'_>) -> Option<String> {
    if scan(response.raw(), Subject::Result).is_empty() {
        return None;
    }
    let mut edits = Edits::new(response.raw());
    for Page { body, is_embedded } in find(response) {
        let text = body.as_str().filter(|_| is_embedded).unwrap_or_default();
        edits.replace(body, quote(&text.replace(is_hidden, "")));
    }
    let is_whole = edits.is_empty();
    Some(edits.finish()).filter(|read| is_whole || !scan(read, Subject::Result).is_empty())
}
