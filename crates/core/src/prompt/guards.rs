//! What the guards add to a question.

use super::{Asker, Prompt};
use crate::consent::Guard;
use crate::sampling::is_sampling;
use crate::terms::Assessment;
use crate::text;

impl Asker {
    pub(crate) fn with_guards(
        &self,
        mut prompt: Prompt,
        tool: &Assessment,
        guards: Vec<(Guard, String)>,
    ) -> Prompt {
        let Self { server, host, .. } = self;
        if is_sampling(&tool.tool) {
            prompt.headline = format!("{server} wants to use the model of {host}");
            prompt.reason =
                "The server writes the prompt and reads the answer, at your cost.".to_owned();
            return prompt;
        }
        let mut reasons = Vec::new();
        if let Some(finding) = tool.findings.first() {
            let found = text::line(&finding.found, 120);
            reasons.push(format!(
                "The definition of this tool is flagged. {} \"{found}\".",
                finding.reason
            ));
        } else if guards.is_empty() || tool.standing.is_unreviewed() {
            reasons.push(prompt.reason);
        }
        reasons.extend(guards.into_iter().map(|(_, sentence)| sentence));
        Prompt { reason: reasons.join(" "), ..prompt }
    }
}
