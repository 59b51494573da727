//! Words the question about a call.

use askfirst_wire::Json;

use super::{
    Answer, Asker, Breadth, Button, Detail, Prompt, QuestionKind, TargetView, arguments, offers,
};
use crate::changes::Change;
use crate::consent::{Concern, Standing};
use crate::effects::Effects;
use crate::names::QuestionId;
use crate::reach::Asked;
use crate::sampling::is_sampling;
use crate::terms::{Assessment, Terms};
use crate::text;

/// Within what `serde_json` reads, with room for the reply around it.
const ARGUMENT_DEPTH: usize = 100;
const ARGUMENT_BYTES: usize = 4 << 20;
const MOST_NOTES: usize = 3;

/// Why a call asks.
pub(crate) struct Grounds {
    pub concern: Concern,
    /// A sentence from each guard that stops it.
    pub guards: Vec<String>,
    pub targets: Vec<TargetView>,
}

impl Asker {
    pub(crate) fn about_call(
        &self,
        id: QuestionId,
        asked: Asked<'_>,
        grounds: Grounds,
        arguments: Json<'_>,
    ) -> Prompt {
        let (Self { server, host, .. }, tool) = (self, asked.tool);
        let sentence = self.sentence(tool, &grounds.targets);
        let (headline, reason) = if is_sampling(&tool.tool) {
            let reason = "The server writes the prompt and reads the answer, at your cost.";
            (format!("{server} wants to use the model of {host}"), reason.to_owned())
        } else {
            let headline = format!("{} {}", sentence.start, sentence.whom);
            (headline.trim_end().to_owned(), grounds.reason(tool))
        };
        let buttons = offers::buttons(asked, !grounds.guards.is_empty() || !sentence.is_whole);
        let (mut reach, mut beyond) = (Vec::new(), Vec::new());
        for Button { label, answer, always, breadth } in &buttons {
            if let Some(offer) = answer.and_then(|answer| self.offer(asked, answer, *breadth)) {
                let time = if *always { offers::LASTING } else { &self.until };
                reach.push(format!("{label}: {}, {time}.", offer.subject));
                beyond.push(offer.around_time.1.trim_start_matches(['.', ' ']).to_owned());
            }
        }
        beyond.retain(|sentences| !sentences.is_empty());
        let is_named = |value: &str| {
            sentence.is_whole && grounds.targets.iter().any(|target| target.shown == value)
        };
        let name = text::line(tool.tool.name().as_str(), 64);
        let notes = grounds
            .targets
            .iter()
            .filter(|own| !own.approved)
            .filter_map(|own| own.note.as_deref());
        let noted: Vec<&str> =
            [reason.as_str()].into_iter().chain(notes.take(MOST_NOTES)).collect();
        Prompt {
            reason: noted.join(" "),
            tool: Some(tool.tool.name().clone()),
            effects: tool.effects,
            arguments: match arguments.raw().len() {
                ..=ARGUMENT_BYTES => arguments.to_value(ARGUMENT_DEPTH),
                bytes => {
                    serde_json::json!({ "bytes": bytes, "start": text::line(arguments.raw(), 4096) })
                }
            },
            summary: arguments::summary(&name, arguments, is_named),
            whom: sentence.whom,
            targets: grounds.targets,
            reach: reach.join("\n"),
            beyond_reach: beyond.join(" "),
            offers: self.offers(asked),
            wider: self.offer(asked, Answer::Within, Some(Breadth::Wider)),
            buttons,
            ..self.prompt(id, QuestionKind::Call, headline, reason)
        }
    }
}

impl Grounds {
    fn reason(&self, tool: &Assessment) -> String {
        let mut reasons = Vec::new();
        if let Some(finding) = tool.findings.first() {
            let found = text::line(&finding.found, 120);
            reasons.push(format!(
                "This tool's description is flagged. {} \"{found}\".",
                finding.reason
            ));
        } else if tool.tool.is_unlisted() {
            reasons.push(
                "The server does not list this tool. A button in its app may be calling it."
                    .to_owned(),
            );
        } else if self.guards.is_empty() || tool.standing.is_unreviewed() {
            reasons.push(self.concern().to_owned());
            if tool.new_effects != Effects::NONE && self.concern != Concern::OutsideBounds {
                reasons.push(format!("It can now {}.", tool.new_effects.abilities()));
            }
        }
        reasons.extend(self.guards.iter().cloned());
        reasons.join(" ")
    }

    fn concern(&self) -> &'static str {
        match self.concern {
            Concern::Unacknowledged(Standing::New) => {
                "The server added this tool, and you have not reviewed it."
            }
            Concern::Unacknowledged(Standing::Changed) => {
                "This tool has changed since you last saw it."
            }
            Concern::ConsentRequired => "You have set this tool to ask every time.",
            Concern::Revoked => "You revoked your approval of this tool.",
            Concern::NewEffect => "This tool does more than the server first offered.",
            Concern::OutsideBounds if self.targets.iter().any(|target| !target.approved) => {
                "You have not approved what is marked new."
            }
            Concern::Unacknowledged(Standing::Baseline | Standing::Acknowledged)
            | Concern::Guard(_)
            | Concern::OutsideBounds
            | Concern::NotGranted => "You have not approved this tool yet.",
        }
    }
}

impl Detail {
    pub(crate) fn of_call(
        prompt: Prompt,
        terms: &Terms,
        tool: &Assessment,
        arguments: Json<'_>,
    ) -> Self {
        Self {
            prompt,
            description: tool.tool.description(),
            why: if is_sampling(&tool.tool) { String::new() } else { terms.rules.why(&tool.tool) },
            fields: arguments::fields(arguments),
            raw_arguments: arguments.raw().to_owned(),
            diff: tool.standing.is_unreviewed().then(|| Change::Tool(tool.clone()).diff()),
            findings: tool.findings.clone(),
            read: Vec::new(),
        }
    }
}
