//! Spells any text so that every keyring gives it back.
//!
//! A GNOME keyring with no password is a key file. It writes a value as it is, and reads it as if
//! it had been escaped. So a backslash or a leading space changes the value, and a line break can
//! make the whole file unreadable, with every other program's passwords in it.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// With spaces, because a piece of a long value may begin anywhere.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'\\');

/// Whether it can be stored as it is. Some keyrings refuse an empty value.
pub(super) fn is_safe(text: &str) -> bool {
    !text.is_empty()
        && text.trim_matches(' ') == text
        && text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'\\')
}

pub(super) fn encode(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

pub(super) fn decode(encoded: &str) -> Option<String> {
    percent_decode_str(encoded).decode_utf8().ok().map(String::from)
}
