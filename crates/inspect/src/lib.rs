//! Reads text for a tool's effects, for a call's targets and paths, for secrets and for what is
//! aimed at the model. Nothing here does I/O.
#![forbid(unsafe_code)]

pub mod effects;
pub mod memory;
pub mod paths;
pub mod relay;
pub mod scan;
pub mod secrets;
pub mod targets;
pub mod text;
pub mod words;
