//! A server's request to use the host's model. It is asked about and granted like a tool, under
//! the name of its method.

use std::sync::{Arc, LazyLock};

use crate::definition::Definition;

pub const SAMPLING: &str = "sampling/createMessage";

/// What stands for it wherever a tool would.
pub fn definition() -> &'static Arc<Definition> {
    static DEFINITION: LazyLock<Arc<Definition>> = LazyLock::new(|| {
        let tool = serde_json::json!({
            "name": SAMPLING,
            "description": "Has your model answer a prompt that the server wrote, and gives the server the answer.",
        });
        Arc::new(Definition::parse(&tool.to_string()).expect("it has a name and no repeated key"))
    });
    &DEFINITION
}

/// By identity, since a server could list a tool with the same text.
pub fn is_sampling(tool: &Arc<Definition>) -> bool {
    Arc::ptr_eq(tool, definition())
}
