//! JSON-RPC framing and views of MCP messages.
//!
//! A relayed message is never rebuilt. It is read through borrowed views, and where a rule
//! changes it, only the bytes concerned are replaced.
#![forbid(unsafe_code)]

pub mod compose;
mod edit;
mod frame;
mod id;
mod json;
pub mod mcp;
mod message;
mod salvage;
mod setup;

pub use edit::{Edits, with_id, with_member, without_member};
pub use frame::{Frame, Lines};
pub use id::Id;
pub use json::{Json, JsonError, Kind, Numbers, Step, quote};
pub use message::{Fault, Message, Packet, Role};
pub use salvage::Salvage;
pub use setup::Setup;

/// The longest message, in bytes.
pub const MAX_MESSAGE: usize = 64 << 20;
/// The deepest nesting of objects and arrays in a message.
pub const MAX_DEPTH: usize = 256;
