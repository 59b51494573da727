//! What is worked out from tool definitions: diffs, stand-ins and effects.

mod diff;
mod effects;
mod random;
mod schema;
