//! Reads text for secrets and for what is aimed at the model. Nothing here does I/O.
#![forbid(unsafe_code)]

pub mod scan;
pub mod secrets;
pub mod text;
