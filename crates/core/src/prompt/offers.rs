//! The answers that a question offers, and those that its notification has buttons for.

use super::{Answer, Asker, Breadth, Button, Offer};
use crate::bounds::{Bound, Form, TargetKind};
use crate::consent::Standing;
use crate::effects::Effects;
use crate::grant::Scope;
use crate::reach::Asked;
use crate::sampling::is_sampling;
use crate::text;

pub(super) const LASTING: &str = "until you revoke it";

/// A folder's name on a button is no longer than this.
const LONGEST_PLACE: usize = 24;

impl Offer {
    /// One that grants nothing that could be remembered.
    pub(super) fn plain(answer: Answer, label: &str, reach: &str) -> Self {
        Self {
            answer,
            label: label.to_owned(),
            reach: reach.to_owned(),
            reach_always: None,
            extent: String::new(),
            around_time: Default::default(),
            subject: String::new(),
            covers: u32::from(answer.approves()),
            still_ask: Vec::new(),
        }
    }

    /// How far it reaches, with a time such as "until 18:00".
    pub fn reach_for(&self, time: &str) -> String {
        format!("{}{time}{}", self.around_time.0, self.around_time.1)
    }
}

impl Button {
    fn new(label: &str, answer: Answer) -> Self {
        Self { label: label.to_owned(), answer: Some(answer), always: false, breadth: None }
    }

    pub(super) fn review() -> Self {
        Self { answer: None, ..Self::new("Review", Answer::Deny) }
    }

    pub(super) fn deny() -> Self {
        Self::new("Deny", Answer::Deny)
    }
}

impl Asker {
    pub(super) fn offers(&self, asked: Asked<'_>) -> Vec<Offer> {
        let once = Offer::plain(Answer::Once, "Approve once", "Only this, just as it is shown.");
        let grants = Answer::ALL.into_iter().filter_map(|answer| self.offer(asked, answer, None));
        let block = "Nothing runs, and the tool is hidden until you unblock it.";
        let refusals = [
            Offer::plain(Answer::Deny, "Deny", "Nothing runs."),
            Offer::plain(Answer::Block, "Block tool", block),
        ];
        [once].into_iter().chain(grants).chain(refusals).collect()
    }

    pub(super) fn offer(
        &self,
        asked: Asked<'_>,
        answer: Answer,
        breadth: Option<Breadth>,
    ) -> Option<Offer> {
        let reach = asked.reach(answer, breadth)?;
        let (always_ask, covered): (Vec<_>, Vec<_>) =
            reach.covered.iter().partition(|tool| tool.consent_required);
        let still_ask: Vec<_> =
            reach.others.iter().chain(always_ask).map(|tool| tool.tool.name().clone()).collect();
        let mut name = reach.grant.label();
        let bounds = reach.grant.bounds.clone().unwrap_or_default();
        let mut only_for = String::new();
        let (label, extent, what) = match reach.grant.scope {
            Scope::Within(_) if bounds.is_empty() => {
                only_for = " that name no person, place or thing".to_owned();
                ("Approve tool".to_owned(), "This tool".to_owned(), format!("Calls of {name}"))
            }
            Scope::Within(_) => {
                let targets: Vec<Bound> = bounds.iter().cloned().collect();
                let (joint, extent) = extent(&targets, asked.user, breadth);
                let like = match covered.len() {
                    0 | 1 => String::new(),
                    all => format!(" and {} like it", text::count(all - 1, "tool")),
                };
                only_for = format!(", only for {}", bounds.label(asked.user));
                (format!("Approve {joint}{extent}"), capitalised(extent), format!("{name}{like}"))
            }
            Scope::Tool(_) => {
                let what = format!("Every call of {name}, for anyone and anywhere");
                ("Approve tool for anything".to_owned(), "Anything".to_owned(), what)
            }
            Scope::Reading | Scope::Server => {
                name = format!("{} ({})", capitalised(name), text::count(covered.len(), "tool"));
                let (label, extent) = match answer == Answer::Reading {
                    true => ("Allow reading", "All reading"),
                    false => ("Approve for this server", "This server"),
                };
                (label.to_owned(), extent.to_owned(), name)
            }
        };
        let place = reach.grant.place();
        let (subject, what) = (format!("{what}{place}"), format!("{what}{only_for}{place}"));
        let mut rest = ".".to_owned();
        if answer == Answer::Server && !still_ask.is_empty() {
            let names = text::names(still_ask.iter().map(|name| name.as_str()), 3);
            rest +=
                &format!(" {names} still {}.", if still_ask.len() == 1 { "asks" } else { "ask" });
        }
        if breadth == Some(Breadth::NoTargets) {
            let asks =
                if answer == Answer::Reading { "A site" } else { "A person, folder or site" };
            rest += &format!(" {asks} that is new still asks.");
        }
        let offer = Offer {
            extent,
            around_time: (format!("{what}, "), rest),
            subject,
            covers: covered.len() as u32,
            still_ask,
            ..Offer::plain(answer, &label, "")
        };
        Some(Offer {
            reach: offer.reach_for(&self.until),
            reach_always: Some(offer.reach_for(LASTING)),
            ..offer
        })
    }
}

/// `needs_review` is whether a guard stopped the call, or its targets do not fit on a notification.
pub(super) fn buttons(asked: Asked<'_>, needs_review: bool) -> Vec<Button> {
    let Asked { tool, targets, user, .. } = asked;
    let is_alarming = !tool.new_effects.is_empty() || !tool.findings.is_empty();
    let is_suspect =
        tool.standing == Standing::Changed || (tool.standing == Standing::New && is_alarming);
    let once = Button::new("Approve once", Answer::Once);
    let lasting = |label: &str, answer| Button { always: true, ..Button::new(label, answer) };
    let untargeted = |button| Button { breadth: Some(Breadth::NoTargets), ..button };
    let server = untargeted(Button::new("Approve for this server", Answer::Server));
    let (joint, extent) = extent(targets, user, None);
    let mut buttons = match (tool.effects, targets) {
        _ if needs_review || is_suspect => vec![Button::review()],
        _ if tool.consent_required || is_sampling(&tool.tool) || tool.tool.is_unlisted() => {
            vec![once, Button::review()]
        }
        (Effects::READ, []) => {
            vec![untargeted(lasting("Always allow reading", Answer::Reading)), server]
        }
        (Effects::READ, _) => {
            vec![lasting(&format!("Always {extent}"), Answer::Within), Button::review()]
        }
        (Effects::WRITE, []) => vec![lasting("Always this tool", Answer::Within), server],
        _ if targets.is_empty() || asked.reach(Answer::Within, None).is_none() => {
            vec![once, Button::review()]
        }
        _ => vec![once, lasting(&format!("Always {joint}{extent}"), Answer::Within)],
    };
    buttons.push(Button::deny());
    buttons
}

/// A preposition, and a few words for all these targets: "to " and "this address".
fn extent(targets: &[Bound], user: &str, breadth: Option<Breadth>) -> (&'static str, String) {
    let Some(first) = targets.first() else { return ("", String::new()) };
    if targets.iter().any(|target| target.kind != first.kind) {
        return ("for ", if breadth.is_some() { "more than these" } else { "these" }.to_owned());
    }
    let is_address = targets.iter().all(|target| target.value.contains('@'));
    let (joint, one, several) = match first.kind {
        TargetKind::Person if is_address => ("to ", "address", "addresses"),
        TargetKind::Person => ("to ", "recipient", "recipients"),
        TargetKind::Account => ("to ", "account", "accounts"),
        TargetKind::Site => ("for ", "site", "sites"),
        TargetKind::Folder if first.form == Form::Usual => ("in ", "folder", "folders"),
        TargetKind::Folder => ("for ", "file", "files"),
        TargetKind::Project => ("in ", "project", "projects"),
        TargetKind::Action => ("for ", "action", "actions"),
        TargetKind::Item | TargetKind::Source => ("for ", "one", "ones"),
    };
    let is_place =
        matches!((first.kind, first.form), (TargetKind::Folder, Form::Usual) | (_, Form::Domain));
    let shown = first.shown(user);
    let extent = match targets.len() {
        1 if is_place && shown.chars().count() <= LONGEST_PLACE => {
            text::line(&shown, LONGEST_PLACE)
        }
        1 if first.form == Form::Domain => "anyone at this domain".to_owned(),
        1 if breadth.is_some() => "the folder above".to_owned(),
        1 => format!("this {one}"),
        _ if breadth.is_some() => "more than these".to_owned(),
        _ => format!("these {several}"),
    };
    (joint, extent)
}

fn capitalised(mut words: String) -> String {
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}
