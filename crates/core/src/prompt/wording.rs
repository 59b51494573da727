//! Words a question, its offers and its buttons.

use askfirst_wire::{Json, Kind, Step};

use super::{Answer, Button, Detail, Field, Offer, Prompt, QuestionKind};
use crate::changes::Change;
use crate::consent::{Concern, Guard, Standing};
use crate::effects::Effects;
use crate::launch::Launch;
use crate::listing::Listing;
use crate::names::{ProfileName, QuestionId, SecretName, ServerName, SessionId};
use crate::sampling::is_sampling;
use crate::terms::{Assessment, Reach, Terms};
use crate::text;

/// Within what `serde_json` reads, with room for the reply around it.
const ARGUMENT_DEPTH: usize = 100;
const ARGUMENT_BYTES: usize = 4 << 20;
const MOST_FIELDS: usize = 2000;

/// Who asks.
#[derive(Debug, Clone)]
pub struct Asker {
    pub profile: ProfileName,
    pub server: ServerName,
    pub session: Option<SessionId>,
    pub host: String,
}

impl Asker {
    fn prompt(
        &self,
        id: QuestionId,
        kind: QuestionKind,
        headline: String,
        reason: String,
    ) -> Prompt {
        Prompt {
            id,
            kind,
            profile: self.profile.clone(),
            server: self.server.clone(),
            session: self.session.clone(),
            host: self.host.clone(),
            tool: None,
            effects: Effects::NONE,
            arguments: serde_json::Value::Null,
            waiting: 1,
            headline,
            reason,
            summary: String::new(),
            offers: Vec::new(),
            buttons: vec![review(), button("Deny", Answer::Deny)],
            reach: String::new(),
        }
    }

    pub(crate) fn about_call(
        &self,
        id: QuestionId,
        concern: Concern,
        (terms, listing, tool): (&Terms, &Listing, &Assessment),
        arguments: Json<'_>,
    ) -> Prompt {
        let Self { server, host, .. } = self;
        let name = text::line(tool.tool.name().as_str(), 64);
        let wish = match tool.effects {
            Effects::READ => format!("read from {server}"),
            effects => format!("use {server} to {}", effects.abilities()),
        };
        let mut offers =
            vec![offer(Answer::Once, "Approve once", "Only this call, with these arguments.")];
        for (answer, label) in [
            (Answer::Tool, "Approve tool"),
            (Answer::Reading, "Allow reading"),
            (Answer::Server, "Approve for this server"),
        ] {
            offers.extend(
                terms
                    .reach(answer, tool, listing)
                    .map(|reach| self.grant_offer(answer, label, &reach)),
            );
        }
        offers.push(offer(Answer::Deny, "Deny", "Nothing runs."));
        offers.push(offer(
            Answer::Block,
            "Block tool",
            "Nothing runs, and the tool is hidden until you unblock it.",
        ));

        let buttons = buttons(concern, tool);
        let reaches = buttons.iter().filter_map(|button| {
            let offer = offers
                .iter()
                .find(|offer| Some(offer.answer) == button.answer && offer.answer.approves())?;
            let reach =
                offer.reach_always.as_ref().filter(|_| button.always).unwrap_or(&offer.reach);
            Some(format!("{}: {reach}", button.label))
        });
        Prompt {
            tool: Some(tool.tool.name().clone()),
            effects: tool.effects,
            arguments: match arguments.raw().len() {
                ..=ARGUMENT_BYTES => arguments.to_value(ARGUMENT_DEPTH),
                bytes => {
                    serde_json::json!({ "bytes": bytes, "start": text::line(arguments.raw(), 4096) })
                }
            },
            summary: summary(&name, arguments),
            reach: reaches.collect::<Vec<_>>().join("\n"),
            offers,
            buttons,
            ..self.prompt(
                id,
                QuestionKind::Call,
                format!("{host} wants to {wish}"),
                reason(concern, tool),
            )
        }
    }

    fn grant_offer(&self, answer: Answer, label: &str, reach: &Reach) -> Offer {
        let (always_ask, covered): (Vec<_>, Vec<_>) =
            reach.covered.iter().partition(|tool| tool.consent_required);
        let still_ask: Vec<_> =
            reach.others.iter().chain(always_ask).map(|tool| tool.tool.name().clone()).collect();
        let what = match answer {
            Answer::Tool => format!("Every call of {}", reach.grant.label()),
            Answer::Reading | Answer::Server | Answer::Once | Answer::Deny | Answer::Block => {
                let mut activities = reach.grant.label();
                activities[..1].make_ascii_uppercase();
                format!("{activities} ({})", text::count(covered.len(), "tool"))
            }
        };
        let rest = match still_ask.len() {
            _ if answer == Answer::Reading => String::new(),
            0 => String::new(),
            count => {
                let names = text::names(still_ask.iter().map(|name| name.as_str()), 3);
                format!(" {names} still {}.", if count == 1 { "asks" } else { "ask" })
            }
        };
        Offer {
            answer,
            label: label.to_owned(),
            reach: format!("{what}, until {} quits.{rest}", self.host),
            reach_always: Some(format!("{what}, until you revoke it.{rest}")),
            covers: covered.len() as u32,
            still_ask,
        }
    }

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
                    offer(
                        Answer::Once,
                        "Start once",
                        &format!("Starts it this way until {host} quits."),
                    ),
                    offer(
                        Answer::Server,
                        "Accept",
                        "Starts it this way from now on. Its tools are compared as usual.",
                    ),
                    offer(Answer::Deny, "Deny", "Nothing starts."),
                ],
                ..self.prompt(id, QuestionKind::Launch, headline, reasons.join(" "))
            },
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
            fields: fields(arguments, MOST_FIELDS).unwrap_or_else(|| {
                vec![Field {
                    path: vec!["arguments".to_owned()],
                    value: arguments.raw().to_owned(),
                }]
            }),
            raw_arguments: arguments.raw().to_owned(),
            diff: tool.standing.is_unreviewed().then(|| Change::Tool(tool.clone()).diff()),
            findings: tool.findings.clone(),
            read: Vec::new(),
        }
    }
}

fn reason(concern: Concern, tool: &Assessment) -> String {
    let reason = match concern {
        Concern::Unacknowledged(Standing::New) => {
            "The server added this tool, and you have not reviewed it."
        }
        Concern::Unacknowledged(Standing::Changed) => {
            "This tool has changed since you last saw it."
        }
        Concern::Unacknowledged(Standing::Baseline | Standing::Acknowledged)
        | Concern::NotGranted => "You have not approved this tool yet.",
        Concern::ConsentRequired => "Your profile has this tool ask every time.",
        Concern::Guard(Guard::CarriesSecret) => "This call carries one of your secrets.",
        Concern::Guard(Guard::MovesMasked) => "This call takes a masked value somewhere new.",
        Concern::Guard(Guard::ChangesHost) => "This call may change what an AI app runs.",
        Concern::Guard(Guard::AfterFlaggedResult) => {
            "The model has just read text that may be giving it orders."
        }
        Concern::Revoked => "You revoked your approval of this tool.",
        Concern::NewEffect => "This tool does more than the server first offered.",
    };
    match tool.new_effects {
        Effects::NONE => reason.to_owned(),
        new => format!("{reason} It can now {}.", new.abilities()),
    }
}

fn buttons(concern: Concern, tool: &Assessment) -> Vec<Button> {
    let server = button("Approve for this server", Answer::Server);
    let mut buttons = match tool.standing {
        Standing::Changed => vec![review()],
        _ if is_sampling(&tool.tool) => vec![button("Approve once", Answer::Once), review()],
        Standing::New if !tool.new_effects.is_empty() || !tool.findings.is_empty() => {
            vec![review()]
        }
        Standing::New | Standing::Baseline | Standing::Acknowledged => {
            if tool.effects.is_consequential()
                || tool.consent_required
                || matches!(concern, Concern::Guard(_))
            {
                vec![button("Approve once", Answer::Once), review()]
            } else if tool.effects.is_reader() {
                vec![
                    Button { always: true, ..button("Always allow reading", Answer::Reading) },
                    server,
                ]
            } else {
                vec![button("Approve tool", Answer::Tool), server]
            }
        }
    };
    buttons.push(button("Deny", Answer::Deny));
    buttons
}

fn button(label: &str, answer: Answer) -> Button {
    Button { label: label.to_owned(), answer: Some(answer), always: false }
}

fn review() -> Button {
    Button { label: "Review".to_owned(), answer: None, always: false }
}

fn offer(answer: Answer, label: &str, reach: &str) -> Offer {
    let (label, reach) = (label.to_owned(), reach.to_owned());
    Offer {
        answer,
        label,
        reach,
        reach_always: None,
        covers: u32::from(answer.approves()),
        still_ask: Vec::new(),
    }
}

/// Each argument is cut by itself, so that a long one cannot push the others out of sight.
fn summary(tool: &str, arguments: Json<'_>) -> String {
    let members = arguments.members();
    let mut shown = vec![tool.to_owned()];
    shown.extend(members.iter().take(4).map(|(key, value)| {
        let value = value.as_str().unwrap_or(value.raw().into());
        format!("{}: {}", text::line(&key.as_str().unwrap_or_default(), 24), text::line(&value, 80))
    }));
    shown.extend((members.len() > 4).then(|| format!("{} more", members.len() - 4)));
    shown.join(" · ")
}

/// `None` if there are more than `most`.
fn fields(arguments: Json<'_>, most: usize) -> Option<Vec<Field>> {
    let mut fields = Vec::new();
    arguments.leaves(|path, value| {
        if fields.len() <= most && !(path.is_empty() && value.kind() == Kind::Object) {
            let path = path.iter().map(|step| match step {
                Step::Key(key) => key.as_str().unwrap_or_default().into_owned(),
                Step::Position(position) => (position + 1).to_string(),
            });
            let value = value.as_str().unwrap_or(value.raw().into()).into_owned();
            fields.push(Field { path: path.collect(), value });
        }
    });
    (fields.len() <= most).then_some(fields)
}
