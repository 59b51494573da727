//! What a tool can do, and how that is worked out from its definition.

mod action;
mod classify;
mod deeds;
mod description;
mod evidence;
mod generated;
mod lexicon;
mod name;
mod parameters;
mod rule;
mod set;
mod vocabulary;
mod words;

pub use classify::classify;
pub(crate) use classify::deeds;
pub(crate) use deeds::Deeds;
pub use evidence::Classification;
pub use set::{Effect, Effects};
pub(crate) use vocabulary::entries;
pub use words::identifier_words;
