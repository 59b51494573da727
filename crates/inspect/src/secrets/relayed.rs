//! Keeps secrets out of what a server sends, and notices them in what a host sends.
//!
//! Every message passes through here, so each is first searched as it stands, and is decoded only
//! if a secret may be in it.

use std::borrow::Cow;
use std::ops::Range;

use askfirst_wire::{Edits, Json, Kind, Step, mcp, quote};
use memchr::memmem;

use super::{Mask, cover};
use crate::scan::{keys, letters};

/// The protocol's own handles, which the other side must get back exactly. No model reads them.
fn is_handle(path: &[Step<'_>]) -> bool {
    let is_any = |key: &Json<'_>, names: &[&str]| names.iter().any(|name| key.is(name));
    match path {
        [Step::Key(key)] => is_any(key, &["jsonrpc", "id", "method"]),
        [_, Step::Key(key)] => {
            is_any(key, &["progressToken", "requestId", "requestState", "nextCursor"])
        }
        [_, _, Step::Key(key)] => key.is(mcp::META_SUBSCRIPTION),
        _ => false,
    }
}

impl Mask {
    /// A message with known secrets masked, and if asked well-known key formats. It stays valid
    /// JSON. `None` if there is nothing to mask.
    pub fn relayed(&self, message: Json<'_>, key_formats: bool) -> Option<String> {
        self.leaves(message, key_formats, is_handle)
    }

    /// A call's arguments with known secrets masked. `None` if they carry none.
    pub fn arguments(&self, arguments: Json<'_>) -> Option<String> {
        self.leaves(arguments, false, |_| false)
    }

    fn leaves<'a>(
        &self,
        body: Json<'a>,
        key_formats: bool,
        is_spared: fn(&[Step<'_>]) -> bool,
    ) -> Option<String> {
        if !self.may_be_in(body.raw(), key_formats) {
            return None;
        }
        let mut edits = Edits::new(body.raw());
        let mut last_path: Vec<*const str> = Vec::new();
        body.leaves(|path, leaf| {
            let keys = path.iter().filter_map(|step| match step {
                Step::Key(key) => Some(*key),
                Step::Position(_) => None,
            });
            let name = keys.clone().next_back();
            let is_named =
                |names: &[&str]| name.is_some_and(|key| names.iter().any(|own| key.is(own)));
            if is_spared(path) {
                return;
            }
            let same = |(key, last): &(Json<'_>, &*const str)| std::ptr::eq(key.raw(), **last);
            last_path.truncate(keys.clone().zip(&last_path).take_while(same).count());
            let new_keys: Vec<Json<'a>> = keys.skip(last_path.len()).collect();
            last_path.extend(new_keys.iter().map(|key| std::ptr::from_ref(key.raw())));
            for part in new_keys.into_iter().chain([leaf]) {
                if matches!(part.kind(), Kind::String | Kind::Number)
                    && self.may_be_in(part.raw(), key_formats)
                {
                    let own = part.as_str().unwrap_or(Cow::Borrowed(part.raw()));
                    let masked = self.value(&own, key_formats, is_named(&["blob", "data"]));
                    masked.into_iter().for_each(|masked| edits.replace(part, quote(&masked)));
                }
            }
        });
        (!edits.is_empty()).then(|| edits.finish())
    }

    fn value(&self, text: &str, key_formats: bool, may_be_binary: bool) -> Option<String> {
        let mut found: Vec<Range<usize>> = Vec::new();
        if self.sieve.as_ref().is_some_and(|sieve| sieve.any(text.as_bytes(), |_| true)) {
            found.extend(self.find_known(text));
        }
        let is_base64 = may_be_binary
            && text.len().is_multiple_of(4)
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
        if is_base64 && !found.is_empty() {
            // A host rejects the whole result if this is no longer base64.
            let mut digits = text.to_owned();
            found
                .into_iter()
                .for_each(|at| digits.replace_range(at.clone(), &"q".repeat(at.len())));
            return Some(digits);
        }
        // Megabytes of an image hold anything by chance.
        if key_formats && !(is_base64 && text.len() > 256) {
            found.extend(keys::find(text));
        }
        (!found.is_empty()).then(|| cover(text, found))
    }

    fn may_be_in(&self, json: &str, key_formats: bool) -> bool {
        if !key_formats && self.sieve.is_none() {
            return false;
        }
        let bytes = json.as_bytes();
        let may_spell_secret = |c: char| {
            self.unusual.contains(c)
                || c.is_ascii_alphanumeric()
                || matches!(c, '-' | '_' | '.' | ' ')
        };
        self.sieve.as_ref().is_some_and(|sieve| sieve.any(bytes, |_| true))
            || (key_formats && keys::find(json).next().is_some())
            || memmem::find_iter(bytes, b"\\u")
                .filter(|at| !letters::is_escaped(json, *at))
                .any(|at| letters::escape(json, at).is_some_and(|(c, _)| may_spell_secret(c)))
            || (self.unusual.contains('/') && memmem::find(bytes, b"\\/").is_some())
    }
}
