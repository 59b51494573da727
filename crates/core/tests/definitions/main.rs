//! What is worked out from tool definitions: diffs, stand-ins and neighbours.

mod diff;
mod neighbours;
#[path = "../../../../tests/fuzz/definitions.rs"]
mod random;
mod schema;
