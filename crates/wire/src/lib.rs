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
/// The most messages in a batch, and the most keys in an envelope, its `params` or its `result`.
/// Each costs more memory than the bytes that spell it.
const MAX_MEMBERS: usize = 10_000;
/// The most keys in one object of a call, counting those of the objects around it.
const MAX_CALL_KEYS: usize = 250_000;
/// The longest id, in bytes.
const MAX_ID: usize = 4096;
