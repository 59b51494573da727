//! One notification as plain data, and its form for notify-rust.

use askfirst_api::{Page, Revoked, RuleEdit};
use askfirst_core::digest::Digest;
use askfirst_core::names::ProfileName;
use askfirst_core::prompt::{Button, Prompt};
use askfirst_core::text;
use notify_rust::{Notification, Timeout};

use crate::action::Action;
use crate::message::without_commands;

/// The key that every platform's file reports for a click on the body.
pub const BODY: &str = "default";

#[derive(Debug, Clone, PartialEq)]
pub struct Toast {
    pub title: String,
    pub body: String,
    pub buttons: Vec<(String, Action)>,
    /// What a click on the body opens.
    pub page: Page,
    /// Whether it waits for an answer. It then stays up, and its page opens if it has no buttons.
    pub asks: bool,
}

impl Toast {
    pub fn news(title: &str, body: &str) -> Self {
        let (title, body) = (title.to_owned(), without_commands(body));
        Self { title, body, buttons: Vec::new(), page: Page::Home, asks: false }
    }

    /// What a revocation has left running, if anything.
    pub fn still_running(Revoked { notes, .. }: &Revoked) -> Option<Self> {
        (!notes.is_empty()).then(|| Self::news("Some tools still run", &notes.join("\n")))
    }

    pub fn with_review(self, page: Page) -> Self {
        Self { buttons: vec![("Review".to_owned(), Action::Open(page.clone()))], page, ..self }
    }

    pub fn question(prompt: &Prompt) -> Self {
        let page = Page::Question { id: prompt.id.clone() };
        let button = |button: &Button| {
            let answer = |choice| Action::Answer { id: prompt.id.clone(), choice };
            (button.label.clone(), button.choice().map_or(Action::Open(page.clone()), answer))
        };
        // A title is cut after a few words, so the sentence goes on in the body at its first target.
        let start =
            prompt.headline.strip_suffix(&prompt.whom).unwrap_or(&prompt.headline).trim_end();
        let is_late = prompt.is_late();
        let late = format!("It did not run. If you approve now, ask {} to try again.", prompt.host);
        let late = if is_late { late } else { String::new() };
        let lines = [&prompt.whom, &late, &prompt.reason, &prompt.summary, &prompt.reach];
        let lines: Vec<&str> =
            lines.map(String::as_str).into_iter().filter(|it| !it.is_empty()).collect();
        Self {
            title: if is_late { format!("Too late: {start}") } else { start.to_owned() },
            body: lines.join("\n"),
            buttons: prompt.buttons.iter().map(button).collect(),
            page,
            asks: true,
        }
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

    pub fn notification(&self) -> Notification {
        let mut notification = Notification::new();
        notification.appname("Askfirst").summary(&self.title).body(&self.body);
        if self.asks {
            notification.timeout(Timeout::Never);
        }
        for (key, (label, _)) in self.keys().zip(&self.buttons) {
            notification.action(&key, label);
        }
        notification
    }
}

fn first_lines<'a>(mut lines: impl Iterator<Item = &'a str>) -> String {
    let mut shown: Vec<String> = lines.by_ref().take(4).map(str::to_owned).collect();
    match lines.count() {
        0 => {}
        more => shown.push(format!("and {more} more")),
    }
    shown.join("\n")
}
