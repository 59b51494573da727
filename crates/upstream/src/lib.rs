//! Connections to MCP servers. Local or remote, each is a stream of newline-delimited JSON-RPC.

mod connection;
pub mod oauth;
mod process;
mod remote;
mod sandbox;
mod site;

pub use connection::{Connection, Life, connect, start};
pub use process::{Program, StartError, baseline_env, locate};
pub use sandbox::{CAN_CONFINE, Confinement, SandboxError, start_confined};
pub use site::{Address, Remote, RemoteError, Site};
