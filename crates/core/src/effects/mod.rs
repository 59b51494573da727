//! What a tool can do, and how that is worked out from its definition.

mod classify;
mod set;
mod words;

pub use classify::{Classification, classify};
pub use set::{Effect, Effects};
pub(crate) use words::identifier_words;
