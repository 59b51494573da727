//! JSON-RPC framing and views of MCP messages.
