//! Decides what a secret is: a stored value, a token, a well-known key format, or a credential
//! that a server is given.
//!
//! [`given`] finds the credentials in a server's settings. A [`Mask`] knows some secrets, and finds
//! them and others in any text.

pub mod formats;
pub mod given;
mod known;
mod labelled;
mod links;
mod mask;
mod names;
mod pem;
mod shape;
pub(crate) mod spelling;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
pub use labelled::Found;
pub use mask::{MOST_EDITS, Mask, Sought, Span};
pub use names::is_secret_name;
pub(crate) use names::name_before;
use percent_encoding::percent_decode_str;
pub(crate) use shape::is_base64_digit;

/// What stands for a secret on a screen or in a file. The model gets a placeholder instead.
pub const MASKED: &str = "[masked]";

/// A value to keep out of sight.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Secret {
    name: String,
    value: String,
    is_weak: bool,
}

impl Secret {
    /// A stored value or a token, and the parts of it that may be seen alone: the password of an
    /// address, the token after `Bearer`, a line of a key.
    pub fn with_parts(name: &str, value: &str) -> Vec<Self> {
        let value = value.trim();
        let mut secrets = Self::among(name, value, given::in_setting("", value));
        let lines = value.lines().map(str::trim).filter(|line| shape::is_generated(line));
        let credential = &value[labelled::scheme_length(value)..];
        secrets.extend(lines.chain([value, credential]).map(|part| Self::new(name, part, true)));
        secrets.retain(|secret| !secret.value.is_empty());
        secrets
    }

    /// What was found in a setting. `name` is for those that stand under none.
    pub fn among(name: &str, setting: &str, found: Vec<Found>) -> Vec<Self> {
        let mut secrets = Vec::new();
        for Found { range, name: own, is_sure } in found {
            let name = if name.is_empty() { &own } else { name };
            let (lead, value) = (&setting[..range.start], setting[range].trim());
            let mut forms = vec![value.to_owned()];
            if lead.contains("://") {
                forms.push(percent_decode_str(value).decode_utf8_lossy().into_owned());
            } else if lead.to_ascii_lowercase().ends_with("basic ") {
                let login = STANDARD.decode(value).ok().and_then(|it| String::from_utf8(it).ok());
                forms.extend(login.and_then(|login| Some(login.split_once(':')?.1.to_owned())));
            }
            forms.extend(value.lines().filter(|line| shape::is_generated(line)).map(String::from));
            secrets.extend(forms.iter().map(|form| Self::new(name, form, is_sure)));
        }
        secrets.retain(|secret| !secret.value.is_empty());
        secrets
    }

    fn new(name: &str, value: &str, is_sure: bool) -> Self {
        let is_weak = !is_sure || shape::is_weak(value);
        Self { name: name.to_owned(), value: value.trim().to_owned(), is_weak }
    }

    /// A weak secret is masked only in its own server's messages, where it stands as a password.
    pub fn is_weak(&self) -> bool {
        self.is_weak
    }
}

/// Whether a variable or a header is, or holds, a credential.
pub fn holds_secret(name: &str, value: &str) -> bool {
    !given::in_setting(name, value).is_empty()
}
