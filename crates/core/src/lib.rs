//! The rules of Askfirst. Nothing here does I/O or reads a clock.
#![forbid(unsafe_code)]

pub mod address;
mod answer;
mod apps;
pub mod bounds;
mod canonical;
pub mod changes;
pub mod consent;
pub mod coverage;
pub mod definition;
pub mod diff;
pub mod digest;
mod fit;
pub mod grant;
pub mod hooked;
pub mod host;
pub mod launch;
pub mod listing;
mod moment;
pub mod names;
pub mod neighbours;
pub mod outlook;
pub mod pace;
pub mod profile;
pub mod prompt;
pub mod reach;
pub mod record;
pub mod registry;
pub mod restarts;
pub mod rewrite;
pub mod rules;
pub mod sampling;
pub mod schema;
pub mod session;
pub mod terms;
pub mod utilities;

pub use askfirst_inspect::{effects, text};
