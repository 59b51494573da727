//! What a window shows, and what it shows next when that has been settled.

use askfirst_api::{Overview, Page};
use askfirst_core::names::QuestionId;
use askfirst_core::prompt::Prompt;
use askfirst_gate::tour::Step;
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Scene {
    /// Rises with every difference in the rest.
    pub revision: u32,
    pub page: Page,
    /// Rises when the gate's state changes: the page then loads its data again.
    pub changes: u32,
    /// Rises when the window appears or moves: the page then ignores input again.
    pub disturbances: u32,
    /// Rises when the main window is to turn to its Hosts view.
    pub hosts_wanted: u32,
    /// Every open question, oldest first.
    pub queue: Vec<Queued>,
    /// For the tour's page, once the tour has begun.
    pub step: Option<Step>,
}

impl Scene {
    pub fn new(page: Page, overview: &Overview) -> Self {
        Self {
            revision: 0,
            page,
            changes: 0,
            disturbances: 0,
            hosts_wanted: 0,
            queue: queue(overview),
            step: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Queued {
    pub id: QuestionId,
    pub waiting: u32,
    #[ts(type = "number | null")]
    pub deadline: Option<u64>,
}

pub fn queue(overview: &Overview) -> Vec<Queued> {
    let queued = |Prompt { id, waiting, deadline, .. }: &Prompt| Queued {
        id: id.clone(),
        waiting: *waiting,
        deadline: *deadline,
    };
    overview.questions.iter().map(queued).collect()
}

/// The page itself while it has something to show, else the next of its kind, if there is one.
pub fn current(page: &Page, overview: &Overview) -> Option<Page> {
    match page {
        Page::Question { id } => {
            let find = |wanted: &dyn Fn(&QuestionId, u32) -> bool| {
                overview.questions.iter().find(|prompt| wanted(&prompt.id, prompt.waiting))
            };
            let prompt = find(&|open, _| open == id)
                .or_else(|| find(&|_, waiting| waiting > 0))
                .or(overview.questions.first())?;
            Some(Page::Question { id: prompt.id.clone() })
        }
        Page::Command { id } => {
            let commands = &overview.commands;
            let command = commands.iter().find(|held| held.id == *id).or(commands.first())?;
            Some(Page::Command { id: command.id.clone() })
        }
        Page::SignIn { id } => {
            let open = &overview.sign_ins;
            let sign_in = open.iter().find(|sign_in| sign_in.id == *id).or(open.first())?;
            Some(Page::SignIn { id: sign_in.id.clone() })
        }
        Page::RuleEdit { profile } => {
            let edited = || overview.profiles.iter().filter(|view| view.edit.is_some());
            let view = edited().find(|view| view.name == *profile).or_else(|| edited().next())?;
            Some(Page::RuleEdit { profile: view.name.clone() })
        }
        // A finished review stays, to say which hosts need a restart.
        Page::Changes { .. } | Page::Tour | Page::Home => Some(page.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::asking;

    fn page(id: &str) -> Page {
        Page::Question { id: id.into() }
    }

    #[test]
    fn a_new_question_never_replaces_the_one_being_read() {
        assert_eq!(current(&page("q1"), &asking(0..3)), Some(page("q1")));
    }

    #[test]
    fn after_an_answer_comes_the_oldest_question_whose_call_still_waits() {
        let mut overview = asking(1..4);
        overview.questions[0].waiting = 0;
        assert_eq!(current(&page("q0"), &overview), Some(page("q2")));
    }

    #[test]
    fn a_window_with_nothing_left_to_ask_closes() {
        let edit = Page::RuleEdit { profile: Default::default() };
        for page in [page("q0"), edit, Page::Command { id: "c".into() }] {
            assert_eq!(current(&page, &Overview::default()), None);
        }
    }
}
