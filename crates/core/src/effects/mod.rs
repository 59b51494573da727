//! What a tool can do, and how that is worked out from its definition.

mod action;
mod classify;
mod description;
mod evidence;
mod generated;
mod name;
mod parameters;
mod rule;
mod set;
mod vocabulary;
mod words;

pub use classify::{Classification, classify};
pub use set::{Effect, Effects};
pub(crate) use words::identifier_words;
