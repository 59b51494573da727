//! The id of a request.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{Json, Kind, Numbers, quote};

/// Keeps its spelling, and equals any other spelling of the same value: a server may answer
/// `1.0` as `1`.
#[derive(Debug, Clone)]
pub struct Id {
    raw: Arc<str>,
    value: Arc<str>,
}

impl Id {
    /// `None` unless it is a string or a number.
    pub fn of(json: Json<'_>) -> Option<Self> {
        if !matches!(json.kind(), Kind::String | Kind::Number) {
            return None;
        }
        let raw: Arc<str> = json.raw().into();
        let plain = raw.len() <= 20 && raw.bytes().all(|byte| byte.is_ascii_digit());
        let value = if plain { raw.clone() } else { json.canonical(Numbers::ByValue).into() };
        Some(Self { raw, value })
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::of(Json::parse(text).ok()?)
    }

    pub fn text(text: &str) -> Self {
        let raw: Arc<str> = quote(text).into();
        Self { value: raw.clone(), raw }
    }

    /// As JSON.
    pub fn raw(&self) -> &str {
        &self.raw
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Id {}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}
