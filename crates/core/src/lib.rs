//! The rules of Askfirst. Nothing here does I/O or reads a clock.
#![forbid(unsafe_code)]

pub mod diff;
pub mod digest;
pub mod effects;
pub mod names;
pub mod profile;
pub mod prompt;
pub mod schema;
pub mod text;
