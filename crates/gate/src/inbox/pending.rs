//! Something that waits for the person, and how each kind is shown.

use std::sync::Arc;

use askfirst_api::{HeldCommand, Overview, Page, Request, SignInStage, SignInView};
use askfirst_core::names::{ProfileName, QuestionId};
use askfirst_core::prompt::Prompt;
use askfirst_core::session::Moment;
use askfirst_upstream::oauth::{SignIn, Stage};

use super::launch::LaunchQuestion;
use crate::key::Key;
use crate::sessions::Live;

#[derive(Clone)]
pub struct Pending {
    pub id: QuestionId,
    pub asked: Moment,
    pub about: About,
}

/// `control::decide` carries out the decision on each.
#[derive(Clone)]
pub enum About {
    /// May a call run?
    Call { live: Arc<Live>, prompt: Box<Prompt> },
    /// May a server start in a new way, or be given a stored secret?
    Launch(Arc<LaunchQuestion>),
    /// May a command widen access?
    Command { title: String, details: Vec<String>, request: Box<Request> },
    /// May an outside edit of this profile widen access?
    Edit(ProfileName),
    /// May a sign-in go on, and with which scopes?
    SignIn { key: Key, sign_in: SignIn },
}

impl Pending {
    /// The one page that may decide it.
    pub fn page(&self) -> Page {
        let id = self.id.clone();
        match &self.about {
            About::Call { .. } | About::Launch(_) => Page::Question { id },
            About::Command { .. } => Page::Command { id },
            About::Edit(profile) => Page::RuleEdit { profile: profile.clone() },
            About::SignIn { .. } => Page::SignIn { id },
        }
    }

    pub fn show_in(self, overview: &mut Overview) {
        let id = self.id;
        match self.about {
            About::Call { prompt, .. } => overview.questions.push(*prompt),
            About::Launch(question) => overview.questions.push(question.prompt()),
            About::Command { title, details, .. } => {
                overview.commands.push(HeldCommand { id, title, details });
            }
            // Its profile's view has it.
            About::Edit(_) => {}
            About::SignIn { key, sign_in } => {
                let stage = sign_in.stages().borrow().clone();
                overview.sign_ins.extend(sign_in_view(&key, id, stage));
            }
        }
    }
}

/// `None` unless it waits for the person.
pub fn sign_in_view(key: &Key, id: QuestionId, stage: Stage) -> Option<SignInView> {
    let (stage, proposal, link) = match stage {
        Stage::Proposed(proposal) => (SignInStage::Proposed, proposal, None),
        Stage::Browser(proposal, link) => (SignInStage::Browser, proposal, Some(link)),
        Stage::Preparing | Stage::Done(_) => return None,
    };
    Some(SignInView {
        id,
        profile: key.profile.clone(),
        server: key.server.clone(),
        stage,
        summary: proposal.sentence(),
        issuer: proposal.issuer_names(),
        address: proposal.server,
        page: proposal.page,
        scopes: proposal.scopes,
        held: proposal.held,
        link,
    })
}
