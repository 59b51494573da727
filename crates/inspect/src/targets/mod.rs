//! Finds a call's targets: whom and what it reaches.
//!
//! A parameter's name and schema give it a role. The tool's effects and the value's own form then
//! decide what the value is. What cannot be understood is kept as it was spelt, and marked exact.

mod account;
mod card;
mod finder;
mod found;
mod leaf;
mod links;
mod message;
mod path;
mod person;
mod role;
mod schema;
mod site;
mod sql;
mod target;
mod vocabulary;
mod walk;

pub use finder::Finder;
pub use found::{Found, TooManyTargets};
pub use path::{PathRole, PathUse};
pub use target::{Target, TargetKind};
