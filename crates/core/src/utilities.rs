//! Askfirst's own four tools, which offer a server's resources and prompts to a host that knows
//! only tools.

use std::sync::{Arc, LazyLock};

use askfirst_wire::{Id, Json, Message, compose, quote};

use crate::definition::Definition;

#[derive(Debug)]
pub struct Utility {
    pub definition: Arc<Definition>,
    /// The server capability that it needs.
    pub capability: &'static str,
    method: &'static str,
    parameters: &'static [&'static str],
}

static ALL: LazyLock<Vec<Utility>> = LazyLock::new(|| {
    let paged = r#""properties":{"cursor":{"type":"string"}}"#;
    let uri = r#""properties":{"uri":{"type":"string"}},"required":["uri"]"#;
    let prompt = r#""properties":{"name":{"type":"string"},"arguments":{"type":"object"}},"required":["name"]"#;
    let utility = |name, description, schema, method: &'static str, parameters| {
        let definition = Definition::parse(&format!(
            r#"{{"name":"{name}","description":"{description}","inputSchema":{{"type":"object",{schema}}},"annotations":{{"readOnlyHint":true}}}}"#
        ));
        let capability = method.split('/').next()?;
        Some(Utility { definition: Arc::new(definition.ok()?), capability, method, parameters })
    };
    [
        utility(
            "list_resources",
            "Lists this server's resources.",
            paged,
            "resources/list",
            &["cursor"][..],
        ),
        utility("read_resource", "Reads one resource by its URI.", uri, "resources/read", &["uri"]),
        utility("list_prompts", "Lists this server's prompts.", paged, "prompts/list", &["cursor"]),
        utility(
            "get_prompt",
            "Gets the text of one prompt by its name.",
            prompt,
            "prompts/get",
            &["name", "arguments"],
        ),
    ]
    .into_iter()
    .flatten()
    .collect()
});

impl Utility {
    pub fn all() -> &'static [Self] {
        &ALL
    }

    /// By identity: a server's copy of the same text is the server's tool.
    pub fn of(tool: &Arc<Definition>) -> Option<&'static Self> {
        ALL.iter().find(|utility| Arc::ptr_eq(&utility.definition, tool))
    }

    /// The request that a call of this tool stands for.
    pub(crate) fn request(&self, id: &Id, call: &Message<'_>) -> String {
        let arguments = call.field("arguments").unwrap_or(Json::EMPTY_OBJECT);
        let own = self.parameters.iter().filter_map(|key| Some((*key, arguments.get(key)?)));
        let passed = ["_meta", "inputResponses", "requestState"].into_iter();
        let members: Vec<String> = own
            .chain(passed.filter_map(|key| Some((key, call.field(key)?))))
            .map(|(key, value)| format!(r#""{key}":{}"#, value.raw()))
            .collect();
        compose::request(id, self.method, &format!("{{{}}}", members.join(",")))
    }

    /// The server's response as a tool result.
    pub(crate) fn result(id: &Id, response: &Message<'_>, stateless: bool) -> String {
        let Some(result) = response.member("result") else {
            let message = response.json.at(&["error", "message"]).and_then(Json::as_str);
            return compose::tool_text(id, &message.unwrap_or_default(), true, stateless);
        };
        let text = |text: &str| format!(r#"{{"type":"text","text":{text}}}"#);
        let block = |content: Json<'_>| match content.get("text") {
            Some(own) => text(own.raw()),
            None => format!(r#"{{"type":"resource","resource":{}}}"#, content.raw()),
        };
        let blocks: Vec<String> = match response.field("contents") {
            Some(contents) => contents.elements().into_iter().map(block).collect(),
            None => vec![text(&quote(result.raw()))],
        };
        let more = if stateless { r#","resultType":"complete""# } else { "" };
        compose::result(id, &format!(r#"{{"content":[{}]{more}}}"#, blocks.join(",")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_four_utilities_are_readers() {
        assert_eq!(
            Utility::all()
                .iter()
                .filter(|utility| utility.definition.effects().is_reader())
                .count(),
            4
        );
    }
}
