//! One notification as plain data, and its form for notify-rust.

use askfirst_api::{Page, Revoked, RuleEdit, Tried};
use askfirst_core::digest::Digest;
use askfirst_core::names::ProfileName;
use askfirst_core::prompt::{Button, Prompt};
use askfirst_core::text;

use super::room::Room;
use crate::action::Action;
use crate::message::without_commands;

/// The key that every platform's file reports for a click on the body.
pub const BODY: &str = "default";
const REVIEW: &str = "Review";

#[derive(Debug, Clone, PartialEq)]
pub struct Toast {
    pub title: String,
    pub body: String,
    pub buttons: Vec<(String, Action)>,
    /// What a click on the body opens.
    pub page: Page,
    /// Whether it waits for an answer. It then stays up, and its page opens if it has no buttons.
    pub asks: bool,
    /// Whether its call has stopped waiting.
    pub is_late: bool,
}

impl Toast {
    pub fn news(title: &str, body: &str) -> Self {
        let (title, body) = (title.to_owned(), without_commands(body));
        Self { title, body, buttons: Vec::new(), page: Page::Home, asks: false, is_late: false }
    }

    /// What a revocation has left running, if anything.
    pub fn still_running(Revoked { notes, .. }: &Revoked) -> Option<Self> {
        (!notes.is_empty()).then(|| Self::news("Some tools still run", &notes.join("\n")))
    }

    pub fn with_review(self, page: Page) -> Self {
        Self { buttons: vec![(REVIEW.to_owned(), Action::Open(page.clone()))], page, ..self }
    }

    pub fn question(prompt: &Prompt) -> Self {
        Self::question_in(Room::HERE, prompt)
    }

    /// The targets come first, then how far each button reaches. A button is left out unless the
    /// person can read all that it would approve.
    fn question_in(room: Room, prompt: &Prompt) -> Self {
        let page = Page::Question { id: prompt.id.clone() };
        let (mut start, mut cut_off) = (prompt.whom.clone(), Vec::new());
        for reach in prompt.reach.lines() {
            match lines([&start, reach]) {
                longer if room.holds(&longer) => start = longer,
                _ => cut_off.push(reach),
            }
        }
        let is_explained = |label: &str| {
            room.holds(&prompt.whom) && !cut_off.iter().any(|reach| reach.starts_with(label))
        };
        let button = |button: &Button| match button.choice() {
            Some(choice) if !choice.answer.approves() || is_explained(&button.label) => {
                (button.label.clone(), Action::Answer { id: prompt.id.clone(), choice })
            }
            Some(_) | None => (REVIEW.to_owned(), Action::Open(page.clone())),
        };
        let mut buttons: Vec<_> = prompt.buttons.iter().map(button).collect();
        buttons.dedup();
        // A title is cut after a few words, so the sentence goes on in the body at its first target.
        let title =
            prompt.headline.strip_suffix(&prompt.whom).unwrap_or(&prompt.headline).trim_end();
        let is_late = prompt.is_late();
        let late = format!("It did not run. If you approve now, ask {} to try again.", prompt.host);
        let late = if is_late { &late } else { "" };
        let beyond = if cut_off.is_empty() { &prompt.beyond_reach } else { "" };
        Self {
            title: if is_late { format!("Too late: {title}") } else { title.to_owned() },
            body: lines([&start, late, &prompt.reason, &prompt.summary, beyond]),
            buttons,
            page,
            asks: true,
            is_late,
        }
    }

    /// As long as the part of a question that must be seen.
    pub fn trial() -> Self {
        let text = "Can you read this to its last word? A question starts with whom it is for, and \
                    how far each button reaches. This text takes up the same room, to find out \
                    whether your system shows all of that. Neither button approves anything, and \
                    nothing runs, so press the one that fits what you see. Your answer goes into \
                    the report, with nothing else from this notification.";
        let mut ends = text.rmatch_indices(' ').map(|(end, _)| format!("{} … END", &text[..end]));
        let body = ends.find(|body| Room::HERE.holds(body)).unwrap_or_default();
        let buttons = [("It ends in END", Tried::ReadWhole), ("It is cut off", Tried::CutOff)];
        let buttons = buttons.map(|(label, tried)| (label.to_owned(), Action::Tried(tried))).into();
        Self { buttons, asks: true, ..Self::news("Askfirst's self-test", &body) }
    }

    /// Stands for several questions, and so can approve none.
    pub fn questions(first: &Prompt, all: &[&Prompt]) -> Self {
        let mut servers: Vec<&str> = all.iter().map(|prompt| prompt.server.as_str()).collect();
        servers.sort_unstable();
        servers.dedup();
        let title = format!("{} waiting for you", text::count(all.len(), "question"));
        let body = format!("About {}. Nothing runs until you answer.", text::names(servers, 3));
        let page = Page::Question { id: first.id.clone() };
        let mut toast = Self { asks: true, ..Self::news(&title, &body).with_review(page) };
        let ids = all.iter().map(|prompt| prompt.id.clone()).collect();
        toast.buttons.push(("Deny all".to_owned(), Action::DenyAll(ids)));
        toast
    }

    pub fn edit(profile: &ProfileName, edit: &RuleEdit) -> Self {
        let place = if profile.is_default() { String::new() } else { format!(" in {profile}") };
        let title = format!("Your rules{place} were edited to allow more");
        let page = Page::RuleEdit { profile: profile.clone() };
        let body = first_lines(edit.widens.iter().map(String::as_str));
        Self { asks: true, ..Self::news(&title, &body).with_review(page) }
    }

    /// Stands for several pieces of news.
    pub fn digest(titles: &[&str]) -> Self {
        let title = format!("{} from Askfirst", text::count(titles.len(), "update"));
        Self::news(&title, &first_lines(titles.iter().copied()))
    }

    /// What the button with this key, or the body, does.
    pub fn action(&self, key: &str) -> Option<Action> {
        if key == BODY {
            return Some(Action::Open(self.page.clone()));
        }
        let position = self.keys().position(|own| own == key)?;
        Some(self.buttons[position].1.clone())
    }

    /// A key stands for its label. On macOS, notifications with the same keys share one set of
    /// labels, the newest, so "Review" could otherwise approve. Windows puts keys into XML.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.buttons.iter().map(|(label, _)| Digest::of(label).short())
    }

    #[cfg(unix)]
    pub fn notification(&self) -> notify_rust::Notification {
        let mut notification = notify_rust::Notification::new();
        notification.appname("Askfirst").summary(&self.title).body(&self.body);
        if self.asks {
            notification.timeout(notify_rust::Timeout::Never);
        }
        for (key, (label, _)) in self.keys().zip(&self.buttons) {
            notification.action(&key, label);
        }
        notification
    }
}

fn lines<const N: usize>(all: [&str; N]) -> String {
    Vec::from_iter(all.into_iter().filter(|line| !line.is_empty())).join("\n")
}

fn first_lines<'a>(mut lines: impl Iterator<Item = &'a str>) -> String {
    let mut shown: Vec<String> = lines.by_ref().take(4).map(str::to_owned).collect();
    match lines.count() {
        0 => {}
        more => shown.push(format!("and {more} more")),
    }
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use askfirst_core::prompt::Answer;

    use super::*;
    use crate::fixtures::question;

    fn mailing(people: usize) -> Prompt {
        let button = |label: &str, answer| Button {
            label: label.to_owned(),
            answer: Some(answer),
            always: false,
            breadth: None,
        };
        Prompt {
            whom: vec!["somebody.else@acme.example (new)"; people].join(", "),
            reach: "Always to these addresses: send_mail, until you revoke it.".to_owned(),
            reason: "You have not approved what is marked new. ".repeat(9),
            buttons: vec![
                button("Approve once", Answer::Once),
                button("Always to these addresses", Answer::Within),
                button("Deny", Answer::Deny),
            ],
            ..question("q")
        }
    }

    fn labels(toast: &Toast) -> Vec<&str> {
        toast.buttons.iter().map(|(label, _)| label.as_str()).collect()
    }

    #[test]
    fn the_targets_and_the_reach_come_before_all_that_may_be_cut_off() {
        let prompt = Prompt { waiting: 0, ..mailing(2) };
        let toast = Toast::question_in(Room::SMALL, &prompt);
        assert!(toast.body.starts_with(&format!("{}\n{}\n", prompt.whom, prompt.reach)));
        assert_eq!(labels(&toast), ["Approve once", "Always to these addresses", "Deny"]);
    }

    #[test]
    fn no_button_approves_what_the_system_would_cut_off() {
        let buttons = |room, people| labels(&Toast::question_in(room, &mailing(people))).join(", ");
        assert_eq!(buttons(Room::SMALL, 4), "Approve once, Review, Deny");
        assert_eq!(buttons(Room::SMALL, 5), "Review, Deny");
        assert_eq!(buttons(Room::LINUX, 4), "Approve once, Always to these addresses, Deny");
    }

    #[test]
    fn the_self_test_fills_the_room_and_no_more() {
        let body = Toast::trial().body;
        assert!(body.ends_with(" END") && Room::HERE.holds(&body));
        assert!(!Room::HERE.holds(&format!("{body} and some more words")));
    }
}
