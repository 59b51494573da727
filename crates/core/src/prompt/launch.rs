//! Words the question about how a server is started.

use super::{Answer, Asker, Detail, Field, Offer, Prompt, QuestionKind};
use crate::changes::Change;
use crate::launch::{Launch, Project};
use crate::names::{QuestionId, SecretName};
use crate::text;

impl Asker {
    /// `before` is the acknowledged launch line, if this one differs. `secrets` are those that the
    /// server has not been given before.
    pub fn about_launch(
        &self,
        id: QuestionId,
        before: Option<&Launch>,
        launch: &Launch,
        secrets: &[SecretName],
    ) -> Detail {
        let Self { server, host, .. } = self;
        let names = text::names(secrets.iter().map(SecretName::as_str), 5);
        let mut reasons = Vec::new();
        reasons.extend(before.map(|_| format!("This is not how {server} was started before.")));
        reasons.extend(
            (!secrets.is_empty()).then(|| format!("It would be given your stored secret {names}.")),
        );
        let headline = match before {
            Some(_) => format!("{host} wants to start {server} in a new way"),
            None => format!("{host} wants to give {server} a secret"),
        };
        let arguments = serde_json::json!({ "launch": launch.text(), "secrets": secrets });
        let secrets = secrets.iter().map(|name| ("secret".to_owned(), name.to_string()));
        let fields = launch.shown.iter().cloned().chain(secrets);
        let change = before
            .map(|before| Change::Launch { before: Some(before.clone()), after: launch.clone() });
        Detail {
            description: None,
            why: "a server can do whatever its program does".to_owned(),
            fields: fields.map(|(label, value)| Field { path: vec![label], value }).collect(),
            raw_arguments: arguments.to_string(),
            diff: change.as_ref().map(Change::diff),
            findings: Vec::new(),
            read: Vec::new(),
            prompt: Prompt {
                effects: crate::effects::Effect::Execute.into(),
                arguments,
                summary: text::line(&launch.text().replace('\n', "; "), 160),
                offers: vec![
                    Offer::plain(
                        Answer::Once,
                        "Start once",
                        &format!("Starts it this way until {host} quits."),
                    ),
                    Offer::plain(
                        Answer::Server,
                        "Accept",
                        "Starts it this way from now on. Its tools are compared as usual.",
                    ),
                    Offer::plain(Answer::Deny, "Deny", "Nothing starts."),
                ],
                ..self.prompt(id, QuestionKind::Launch, headline, reasons.join(" "))
            },
        }
    }

    /// Rewords that question for a line that differs only in its project. `offers_reading` adds the
    /// answer that spares its first read a second question.
    pub fn about_project(&self, prompt: &mut Prompt, project: &Project, offers_reading: bool) {
        let (Self { server, host, .. }, name) = (self, project.name());
        prompt.headline = format!("{host} wants to use {server} in {name}");
        prompt.reason = format!(
            "{server} has not been used in {}. What you approved elsewhere does not count there.",
            text::line(&project.0, 400)
        );
        prompt.why.clone_from(&prompt.reason);
        for offer in prompt.offers.iter_mut().filter(|offer| offer.answer == Answer::Server) {
            offer.reach = format!("Starts it in {name} from now on. Its tools still ask.");
        }
        if offers_reading {
            let reach = format!("The same, and it may read in {name} until you revoke that.");
            let offer = Offer::plain(Answer::Reading, "Accept and allow reading", &reach);
            prompt.offers.insert(prompt.offers.len() - 1, offer);
        }
    }
}
