//! What each page may ask of the gate. Whatever is not listed here is refused.

use askfirst_api::{Page, Request};

#[derive(Debug, PartialEq, Eq)]
#[must_use]
pub enum Permit {
    Look,
    /// A decision on the things with these ids, which must pass the input guard.
    Decide(Vec<String>),
    Refuse,
}

pub fn request(page: &Page, request: &Request) -> Permit {
    match (page, request) {
        (Page::Question { id }, Request::GetDetail(asked)) if asked.id == *id => Permit::Look,
        (Page::Question { id }, Request::AnswerQuestion(asked)) if asked.id == *id => {
            Permit::Decide(vec![id.to_string()])
        }
        (Page::Changes { profile, server }, Request::GetChanges(asked))
            if asked.profile.as_ref() == Some(profile) && asked.server.as_ref() == Some(server) =>
        {
            Permit::Look
        }
        (Page::Changes { profile, server }, Request::Review(asked))
            if asked.profile == *profile && asked.server == *server =>
        {
            Permit::Decide(asked.changes.iter().map(ToString::to_string).collect())
        }
        (Page::RuleEdit { profile }, Request::DecideEdit(asked)) if asked.profile == *profile => {
            Permit::Decide(vec![asked.id.to_string()])
        }
        (Page::SignIn { id }, Request::DecideSignIn(asked)) if asked.id == *id => {
            Permit::Decide(vec![id.clone()])
        }
        (Page::Command { id }, Request::DecideCommand(asked)) if asked.id == *id => {
            Permit::Decide(vec![id.clone()])
        }
        (
            Page::RuleEdit { .. } | Page::Command { .. } | Page::SignIn { .. } | Page::Home,
            Request::GetOverview(_),
        ) => Permit::Look,
        (Page::Home, _) => super::main_window::permit(request),
        _ => Permit::Refuse,
    }
}

/// Whether a page may open another.
pub fn opens(from: &Page, to: &Page) -> bool {
    matches!(
        (from, to),
        (Page::Home, _) | (Page::Question { .. } | Page::Tour, Page::Question { .. })
    )
}

#[cfg(test)]
mod tests {
    use askfirst_api::{AnswerQuestion, GetOverview, Quit, SetTerminalApproval};
    use askfirst_core::prompt::Answer;

    use super::*;

    fn approval(id: &str) -> Request {
        AnswerQuestion { id: id.into(), answer: Answer::Server, always: true }.into()
    }

    #[test]
    fn the_approval_window_answers_only_the_question_that_it_shows() {
        let page = Page::Question { id: "q1".into() };
        assert_eq!(request(&page, &approval("q1")), Permit::Decide(vec!["q1".to_owned()]));
        let switch = SetTerminalApproval { allowed: true }.into();
        for other in [approval("q2"), switch, GetOverview {}.into(), Quit {}.into()] {
            assert_eq!(request(&page, &other), Permit::Refuse);
        }
    }

    #[test]
    fn no_other_page_answers_a_question() {
        let changes =
            Page::Changes { profile: Default::default(), server: "mail".parse().unwrap() };
        let edit = Page::RuleEdit { profile: Default::default() };
        for page in [Page::Home, changes, edit, Page::Command { id: "q1".to_owned() }] {
            assert_eq!(request(&page, &approval("q1")), Permit::Refuse);
            assert_eq!(opens(&page, &Page::Question { id: "q1".into() }), page == Page::Home);
        }
    }
}
