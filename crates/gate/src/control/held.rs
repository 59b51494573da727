//! Keeps commands from widening access where the person rules. Such a command fails, and the
//! window offers to carry it out.

use askfirst_core::names::ToolName;
use askfirst_core::text;

use crate::gate::{Gate, nonce};
use crate::state::Key;
use askfirst_api::{
    Caller, DecideCommand, HeldCommand, Notice, Page, Request, Review, ReviewVerdict,
};

const MOST_HELD: usize = 20;

pub struct Held {
    pub view: HeldCommand,
    request: Request,
}

impl Gate {
    /// Gives back a widening request that a command may make.
    pub(super) fn admit_or_hold(&self, request: Request) -> Result<Request, String> {
        let is_file_edit = matches!(&request, Request::ApplyHosts(r) if self.is_plain_file_edit(r));
        if is_file_edit || !self.person_rules()? || self.has_nothing_to_do(&request) {
            return Ok(request);
        }
        if !self.face.is_tray() {
            return Err("Nothing was changed. In a home that the Askfirst app has used, only its window can widen access. \
                        Start the app and do it there, or let commands approve in its settings."
                .to_owned());
        }
        self.notify(Notice::Show { page: self.page_for(request)? });
        Err("Nothing was changed yet. A command cannot widen access: decide in the Askfirst window, which has opened.".to_owned())
    }

    fn has_nothing_to_do(&self, request: &Request) -> bool {
        let key = |profile: &askfirst_core::names::ProfileName,
                   server: &askfirst_core::names::ServerName| Key {
            profile: profile.clone(),
            server: server.clone(),
        };
        if let Request::Acknowledge(request) = request {
            let due = self.due(&key(&request.profile, &request.server), &request.tools);
            return due.is_ok_and(|due| due.baseline.is_empty() && due.changes.is_empty());
        }
        if let Request::PinServer(request) = request {
            return self.plan_pin(request).is_ok_and(|(_, pinned, _)| !pinned.applied);
        }
        matches!(request, Request::SetPaused(_) if !self.state.lock().home.paused)
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "the rest are decided on the first page")]
    fn page_for(&self, request: Request) -> Result<Page, String> {
        let name = |tool: &ToolName| text::line(tool.as_str(), 64);
        let (wish, details) = match &request {
            Request::AnswerQuestion(request) => return self.detail(&request.id).map(|_| Page::Question { id: request.id.clone() }),
            Request::DecideEdit(request) => return Ok(Page::RuleEdit { profile: request.profile.clone() }),
            Request::Review(request) => return Ok(Page::Changes { profile: request.profile.clone(), server: request.server.clone() }),
            Request::Acknowledge(request) => {
                let key = Key { profile: request.profile.clone(), server: request.server.clone() };
                let due = self.due(&key, &request.tools)?;
                if !due.changes.is_empty() {
                    return Ok(Page::Changes { profile: key.profile, server: key.server });
                }
                let can = |tool: &askfirst_core::terms::Assessment| format!("{} can {}.", name(tool.tool.name()), tool.effects.abilities());
                let wish = format!("acknowledge the tools of {}", key.server);
                // Held by digest, so that a change that comes before the click is no part of it.
                let changes = due.baseline.iter().map(|tool| tool.tool.digest()).collect();
                let review = Review { profile: key.profile, server: key.server, changes, verdict: ReviewVerdict::Accept };
                return Ok(self.hold(&wish, due.baseline.iter().map(can).collect(), review.into()));
            }
            Request::Unblock(request) => (format!("unblock {} on {}", name(&request.tool), request.server), Vec::new()),
            Request::ApplyHosts(request) => self.describe_wish(&request.wish)?,
            Request::SetRetention(request) => {
                let limit = format!("Rows older than {} days, or beyond {} MB, would be erased.", request.days, request.megabytes);
                ("change how long the audit log is kept".to_owned(), vec![limit])
            }
            Request::SetPaused(_) => ("end the pause".to_owned(), Vec::new()),
            Request::ImportLock(request) => {
                (format!("acknowledge a lock file in the profile {}", request.profile), super::lock::describe(&request.text)?)
            }
            Request::DeleteProfile(request) => {
                self.spare_moved_keys(&request.profile, crate::hosts::Deletion::Profile)?;
                (format!("delete the profile {}", request.profile), vec!["Its rules, approvals, blocks and secrets would be deleted.".to_owned()])
            }
            Request::ForgetServer(request) => {
                (format!("forget the server {}", request.server), vec!["Whatever next takes its name would count as a new server, with nothing blocked.".to_owned()])
            }
            other => match self.evidence_wish(other)? {
                Some(wish) => wish,
                None => return Ok(Page::Home),
            },
        };
        Ok(self.hold(&wish, details, request))
    }

    fn hold(&self, wish: &str, details: Vec<String>, request: Request) -> Page {
        let view =
            HeldCommand { id: nonce(), title: format!("A command wants to {wish}."), details };
        let page = Page::Command { id: view.id.clone() };
        let mut state = self.state.lock();
        state
            .commands
            .retain(|held| (&held.view.title, &held.view.details) != (&view.title, &view.details));
        if state.commands.len() == MOST_HELD {
            state.commands.pop_front();
        }
        state.commands.push_back(Held { view, request });
        self.changed();
        page
    }

    /// A command that fails goes on waiting, so that its window stays to say why.
    pub(super) async fn decide_command(
        &self,
        caller: Caller,
        decision: DecideCommand,
    ) -> Result<(), String> {
        let is_it = |held: &Held| held.view.id == decision.id;
        let request = self
            .state
            .lock()
            .commands
            .iter()
            .find(|held| is_it(held))
            .map(|held| held.request.clone());
        let request = request.ok_or("That command is no longer waiting.")?;
        if decision.accept {
            Box::pin(self.carry_out(caller, request)).await?;
        }
        self.state.lock().commands.retain(|held| !is_it(held));
        self.changed();
        Ok(())
    }
}
