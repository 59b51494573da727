//! The names and codes of the protocol that Askfirst acts on.

pub const INITIALIZE: &str = "initialize";
pub const INITIALIZED: &str = "notifications/initialized";
pub const DISCOVER: &str = "server/discover";
pub const CALL_TOOL: &str = "tools/call";
pub const LIST_TOOLS: &str = "tools/list";
pub const TOOLS_CHANGED: &str = "notifications/tools/list_changed";
pub const CANCELLED: &str = "notifications/cancelled";
pub const PROGRESS: &str = "notifications/progress";
pub const LISTEN: &str = "subscriptions/listen";
pub const LISTENING: &str = "notifications/subscriptions/acknowledged";

/// Keys of `_meta` under revision 2026-07-28.
pub const META_VERSION: &str = "io.modelcontextprotocol/protocolVersion";
pub const META_CLIENT: &str = "io.modelcontextprotocol/clientInfo";
pub const META_CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
pub const META_SERVER: &str = "io.modelcontextprotocol/serverInfo";
pub const META_SUBSCRIPTION: &str = "io.modelcontextprotocol/subscriptionId";

/// The newest revision with `initialize`, and the first without.
pub const HANDSHAKE_REVISION: &str = "2025-11-25";
pub const STATELESS_REVISION: &str = "2026-07-28";

/// The person rejected the request.
pub const REJECTED: i32 = -1;
pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;
