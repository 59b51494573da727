//! What is found in text. One program, as each takes seconds to link.
#![allow(clippy::unwrap_used, reason = "a test")]

mod effects;
mod fuzz;
mod memory;
mod paths;
#[allow(dead_code, reason = "the core's tests use the rest")]
#[path = "../../../../tests/fuzz/definitions.rs"]
mod random;
mod relay;
mod scan;
mod secrets;
mod targets;
