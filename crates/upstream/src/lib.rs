//! Connections to MCP servers. Local or remote, each is a stream of newline-delimited JSON-RPC.

mod connection;
mod process;

pub use connection::{Connection, Life};
pub use process::{Program, StartError, baseline_env, start};
