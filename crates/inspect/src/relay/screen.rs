//! Puts placeholders into a message on its way to the host.
//!
//! Every message passes through here, so each is first searched as it stands, and is decoded only
//! if something may be in it.

use std::sync::Arc;

use askfirst_wire::{Edits, Json, MAX_MESSAGE};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::layout::{self, Enclosed, Remedy};
use super::parts::{self, Part};
use super::placeholders::Addresses;
use super::{Origin, Placeholders, Request, Source, anchors, pages};
use crate::scan::{Subject, scan, smuggled};
use crate::secrets::{MOST_EDITS, Mask, Sought, Span, is_base64_digit, name_before};
use crate::{text, words};

/// A shorter string is taken for base64 only where the protocol says so.
const SHORTEST_BINARY: usize = 256;

pub struct Screen<'a> {
    pub mask: &'a Mask,
    pub placeholders: &'a Placeholders,
    pub origin: &'a Origin,
    /// Whether well-known key formats are masked.
    pub formats: bool,
    /// Whether hidden text and poisoned names are, as they are in a flagged message.
    pub hidden: bool,
}

/// Why a message cannot be passed on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Withheld {
    #[error("it holds more to mask than the limit of 200,000 values, or would pass 64 MiB")]
    TooMuch,
    #[error("the system gave no random number for a placeholder")]
    NoRandomness,
}

/// What is left of the limits for one message.
struct Room {
    values: usize,
    bytes: usize,
}

impl Screen<'_> {
    /// The message with placeholders, or `None` if it needs none. `call` gives the request that
    /// it answers, and that tool's definitions, whose listed values stay as they are.
    pub fn conceal<'j>(
        &self,
        message: Json<'j>,
        call: impl FnOnce() -> (Option<Arc<Request>>, Vec<Json<'j>>),
    ) -> Result<Option<String>, Withheld> {
        let sought = Sought { weak: true, formats: self.formats };
        let may_be_in = |json: &str| {
            self.hidden || self.mask.may_be_in(json, sought) || anchors::may_be_in(json)
        };
        if !may_be_in(message.raw()) {
            return Ok(None);
        }
        let ((request, definitions), pages) = (call(), pages::find(message));
        let choices = parts::choices(definitions.into_iter().chain([message]));
        let mut room =
            Room { values: MOST_EDITS, bytes: MAX_MESSAGE.saturating_sub(message.raw().len()) };
        let (mut edits, mut failure) = (Edits::new(message.raw()), None);
        let enclosed = self.hidden.then(|| Enclosed::of(message));
        message.strings(|path, leaf, is_key| {
            if failure.is_none()
                && enclosed.as_ref().is_some_and(|own| is_key || !own.has(leaf))
                && Remedy::of(path, is_key) == Remedy::Placeholder
                && !pages::has(&pages, leaf)
                && !scan(leaf.raw(), Subject::Result).is_empty()
            {
                match self.poisoned_name(leaf, &mut room) {
                    Ok(concealed) => edits.replace(leaf, concealed),
                    Err(why) => failure = Some(why),
                }
                return;
            }
            let path = layout::inside(path);
            if is_key || path.is_empty() || failure.is_some() || !may_be_in(leaf.raw()) {
                return;
            }
            let Some(text) = leaf.as_str().filter(|own| !choices.contains(&**own)) else { return };
            let key = words::nearest_key(path);
            let part = match Part::of(path) {
                Part::Blob if pages::has(&pages, leaf) => (Part::Blob, Part::Shown),
                Part::Blob => (Part::Blob, Part::Text),
                _ if pages::has(&pages, leaf) => (Part::Shown, Part::Shown),
                part @ (Part::Exact
                | Part::Shown
                | Part::Address
                | Part::Definition
                | Part::Text) => (part, part),
            };
            match self.string(leaf, (&key, &text), part, request.as_deref(), &mut room) {
                Ok(Some(concealed)) => edits.replace(leaf, concealed),
                Ok(None) => {}
                Err(why) => failure = Some(why),
            }
        });
        failure.map_or(Ok((!edits.is_empty()).then(|| edits.finish())), Err)
    }

    /// An address keeps its scheme, so that it is still one.
    fn poisoned_name(&self, string: Json<'_>, room: &mut Room) -> Result<String, Withheld> {
        let text = string.as_str().unwrap_or_default();
        let is_scheme =
            |own: &str| own.len() <= 10 && own.bytes().all(|it| it.is_ascii_lowercase());
        let start = text.find("://").filter(|at| is_scheme(&text[..*at])).map_or(0, |at| at + 3);
        let span = Span { range: start..text.len(), what: "untrusted text", name: Some("") };
        Ok(string.spliced(self.issue(&text, vec![span], None, room)?))
    }

    /// `inner` is what the text is, once any base64 is off.
    fn string(
        &self,
        string: Json<'_>,
        (key, text): (&str, &str),
        (outer, inner): (Part, Part),
        request: Option<&Request>,
        room: &mut Room,
    ) -> Result<Option<String>, Withheld> {
        let is_long = text.len() > SHORTEST_BINARY && text.bytes().all(is_base64_digit);
        let decoded =
            (outer == Part::Blob || is_long).then(|| STANDARD.decode(text).ok()).flatten();
        let plain = decoded.map(|bytes| String::from_utf8(bytes).ok().filter(|own| is_text(own)));
        let spans = match plain {
            // A text file in a blob is no binary data, and a host rejects a blob that is not base64.
            Some(Some(plain)) if outer == Part::Blob => {
                let changes = self.issue(&plain, self.spans(inner, "", &plain), request, room)?;
                let masked = (!changes.is_empty()).then(|| text::spliced(&plain, changes));
                return Ok(masked.map(|masked| format!("\"{}\"", STANDARD.encode(masked))));
            }
            Some(None) => {
                let mut spans = self.mask.find(key, text, Sought::STRONG);
                spans.retain(|span| inner != Part::Exact && span.range.len() == text.len());
                spans
            }
            Some(Some(_)) | None => self.spans(inner, key, text),
        };
        let changes = self.issue(text, spans, request, room)?;
        Ok((!changes.is_empty()).then(|| string.spliced(changes)))
    }

    fn spans(&self, part: Part, key: &str, text: &str) -> Vec<Span<'_>> {
        let mut spans = part.find(self.mask, key, text, self.formats);
        if matches!(part, Part::Text | Part::Definition) {
            // Text that only looks like a placeholder or a mark could not be saved again otherwise.
            let lookalikes = anchors::find(text).into_iter();
            spans.extend(lookalikes.map(|(range, _)| Span { range, what: "text", name: Some("") }));
            let hidden = self.hidden.then(|| smuggled(text)).into_iter().flatten();
            spans.extend(hidden.map(|range| Span { range, what: "hidden text", name: Some("") }));
        }
        Span::joined(spans)
    }

    fn issue(
        &self,
        text: &str,
        spans: Vec<Span<'_>>,
        request: Option<&Request>,
        room: &mut Room,
    ) -> Result<Vec<Issued>, Withheld> {
        if spans.is_empty() {
            return Ok(Vec::new());
        }
        room.values = room.values.checked_sub(spans.len()).ok_or(Withheld::TooMuch)?;
        let ranges = spans.iter().map(|span| span.range.clone());
        let sources = match request {
            Some(request) => request.sources(self.origin, text, ranges),
            None => {
                let source = Arc::new(Source { origin: self.origin.clone(), subject: None });
                vec![source; spans.len()]
            }
        };
        let (mut table, mut addresses) = (self.placeholders.table(), Addresses::new(text));
        let issue = |(Span { range, what, name }, source): (Span<'_>, Arc<Source>)| {
            let name = name.unwrap_or_else(|| name_before(&text[..range.start]));
            let address = addresses.around(&range);
            let placeholder = table.issue(&text[range.clone()], (what, name), &source, address);
            let placeholder = placeholder.ok_or(Withheld::NoRandomness)?;
            let left = (room.bytes + range.len()).checked_sub(placeholder.len());
            room.bytes = left.ok_or(Withheld::TooMuch)?;
            Ok((range, placeholder))
        };
        spans.into_iter().zip(sources).map(issue).collect()
    }
}

/// Where a value stood, and its placeholder.
type Issued = (std::ops::Range<usize>, Arc<str>);

fn is_text(text: &str) -> bool {
    !text.starts_with("%PDF")
        && !text.contains(|c: char| c.is_control() && !c.is_ascii_whitespace())
}
