//! A server's request to use the host's model. It is asked about and granted like a tool, under
//! the name of its method.

use std::sync::{Arc, LazyLock};

use crate::consent::{Cover, Facts, Standing};
use crate::definition::Definition;
use crate::effects::Effects;
use crate::grant::Grants;
use crate::terms::{Assessment, Terms};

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

impl Terms {
    pub fn sampling(&self) -> Assessment {
        let tool = definition().clone();
        Assessment {
            hidden: self.record.blocked.contains(tool.name()),
            allowed: self.rules.allows_by_name(SAMPLING),
            accepted: Some(tool.clone()),
            tool,
            standing: Standing::Acknowledged,
            effects: Effects::NONE,
            new_effects: Effects::NONE,
            consent_required: false,
            findings: Vec::new(),
        }
    }

    /// Only its own grant or rule lets it through: no mode does, and no grant for the server's tools.
    pub fn sampling_facts(&self, session: &Grants) -> Facts {
        let sampling = self.sampling();
        let holds = |grants: &Grants| {
            let name = Some(sampling.tool.name());
            grants.iter().any(|grant| grant.scope.tool() == name && grant.effects.is_empty())
        };
        let cover = [
            (holds(&self.record.grants), Cover::LastingGrant),
            (holds(session), Cover::SessionGrant),
            (sampling.allowed, Cover::AllowRule),
        ];
        let cover = cover.into_iter().find_map(|(covers, cover)| covers.then_some(cover));
        let standing = if cover.is_some() { Standing::Acknowledged } else { Standing::Baseline };
        Facts { cover, standing, ..self.facts(&sampling, session) }
    }
}
