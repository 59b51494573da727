//! What a model reads in place of secrets and smuggled text, and how that is undone.
//!
//! A [`Screen`] gives each such value a placeholder on its way to the host. [`Carried`] finds the
//! placeholders on their way back, says whether each returns to its [`Source`], and puts the values
//! back. A flagged message also gets a [`mark`], which must never return.

mod anchors;
mod carried;
mod layout;
mod mark;
mod pages;
mod parts;
mod placeholders;
mod screen;
mod source;

pub use anchors::has_placeholder;
pub use carried::{Carried, Destination, Stray};
pub use layout::RESULTS;
pub use mark::mark;
pub use pages::flagged;
pub use parts::{masked_definition, masked_instructions, without_choices};
pub use placeholders::Placeholders;
pub use screen::{Screen, Withheld};
pub use source::{Origin, Request, Source};
