//! Carries out the control API's requests.

mod activity;
mod answers;
mod changes;
mod grants;
mod held;
mod lock;
mod overview;
mod review;
mod servers;
mod welcome;

pub use held::Held;
use serde::Serialize;
use serde_json::Value;

use crate::gate::{Gate, Stop};
use crate::state::Key;
use askfirst_api::{Ask, Caller, Failure, GetTools, Notice, Origin, Page, Request, TestServer};

type Reply = Result<Value, String>;

fn reply<T: Serialize>(result: Result<T, String>) -> Reply {
    serde_json::to_value(result?).map_err(|error| error.to_string())
}

impl Gate {
    pub async fn ask<A: Ask>(&self, caller: Caller, request: A) -> Result<A::Reply, Failure> {
        serde_json::from_value(self.handle(caller, request.into()).await?).map_err(Failure::new)
    }

    pub fn handle(
        &self,
        caller: Caller,
        request: Request,
    ) -> askfirst_api::Boxed<'_, Result<Value, Failure>> {
        Box::pin(self.admit_and_answer(caller, request))
    }

    async fn admit_and_answer(&self, caller: Caller, request: Request) -> Result<Value, Failure> {
        let reply = async {
            let request = match caller {
                Caller::Terminal if request.widens() => {
                    self.at_desk(|gate| gate.admit_or_hold(request)).await?
                }
                Caller::Terminal | Caller::Person => request,
            };
            self.carry_out(caller, request).await
        };
        reply.await.map_err(Failure::new)
    }

    /// What needs no store is answered at once, so that a locked keyring cannot hold it up.
    async fn carry_out(&self, caller: Caller, request: Request) -> Reply {
        macro_rules! desk {
            (|$gate:ident| $work:expr) => {
                reply(self.at_desk(move |$gate| $work).await)
            };
        }
        match request {
            Request::GetOverview(_) => reply(Ok(self.overview(caller).await)),
            Request::GetDetail(request) => reply(self.detail(&request.id)),
            Request::AnswerQuestion(request) => reply(self.answer(request).await),
            Request::NewSession(_) => {
                self.state
                    .lock()
                    .sessions
                    .iter()
                    .for_each(|live| live.with(|session| session.renew(self.clock.now())));
                self.journal_profile(
                    &Default::default(),
                    "revocation",
                    "revoked",
                    "New session: every session's grants ended.",
                );
                reply(Ok(()))
            }
            Request::SetPaused(request) => reply(self.set_paused(request.paused).await),
            Request::ShowWindow(_) => {
                self.notify(Notice::Show { page: self.page_to_show() });
                reply(Ok(()))
            }
            Request::Quit(_) => {
                self.begin_stop(Stop::Quit);
                reply(Ok(()))
            }
            Request::SettleAudit(_) => reply(self.settle_audit().await),
            Request::GetTools(request) => reply(self.tools(request).await),
            Request::GetCards(request) => reply(self.cards(request).await),
            Request::SetNotes(request) => desk!(|gate| gate.set_notes(request)),
            Request::SetExample(request) => desk!(|gate| gate.set_example(&request)),
            Request::TryExample(request) => reply(self.try_example(request).await),
            Request::CheckServer(request) => reply(self.check(request).await),
            Request::PinServer(request) => desk!(|gate| gate.pin(request)),
            Request::GetCatalog(_) => reply(Ok(crate::evidence::entries())),
            Request::PreviewEntry(request) => reply(self.preview_entry(request).await),
            Request::AddEntry(request) => desk!(|gate| gate.add_entry(&request)),
            Request::PickTools(request) => desk!(|gate| gate.pick_tools(request)),
            Request::RemoveServer(request) => {
                let (profile, server) = (request.profile.clone(), request.server.clone());
                self.at_desk(move |gate| gate.remove_server(&request)).await?;
                reply(self.delete_accounts(&profile, Some(&server)).await)
            }
            Request::UndoAdd(request) => {
                reply(self.undo_add(Key { profile: request.profile, server: request.server }).await)
            }
            Request::CheckLock(request) => reply(self.check_lock(request).await),
            Request::DecideCommand(request) => reply(self.decide_command(caller, request).await),
            Request::StartSignIn(request) => reply(self.start_sign_in(request).await),
            Request::DecideSignIn(request) => reply(self.decide_sign_in(request)),
            Request::PasteRedirect(request) => {
                reply(self.paste_redirect(&request.id, &request.address).await)
            }
            Request::AwaitSignIn(request) => reply(self.await_sign_in(&request.id).await),
            Request::SignOut(request) => {
                reply(self.sign_out(Key { profile: request.profile, server: request.server }).await)
            }
            Request::PlanEdit(request) => {
                desk!(|gate| gate.plan_edit(&request.profile, &request.edit))
            }
            Request::ApplyEdit(request) => desk!(|gate| gate.apply_edit(&request)),
            Request::CreateProfile(request) => desk!(|gate| gate.create_profile(&request.name)),
            Request::GetServer(request) => {
                desk!(|gate| gate
                    .server_detail(&Key { profile: request.profile, server: request.server }))
            }
            Request::GetLog(request) => {
                reply(Ok(self.log_of(&Key { profile: request.profile, server: request.server })))
            }
            Request::TestServer(TestServer { profile, server }) => {
                reply(self.tools(GetTools { profile, server, connect: Some(Origin::here()) }).await)
            }
            Request::DescribeLock(request) => reply(lock::describe(&request.text)),
            Request::SearchAudit(request) => reply(self.search_audit(request).await),
            Request::CountCalls(request) => reply(self.count_calls(request.edges).await),
            Request::VerifyAudit(_) => reply(self.verify_audit().await),
            Request::GetRetention(_) => desk!(|gate| gate.retention()),
            Request::SetRetention(request) => desk!(|gate| gate.set_retention(&request)),
            Request::GetWelcome(_) => reply(Ok(self.is_welcome_due())),
            Request::EndWelcome(_) => {
                desk!(|gate| gate.change_home_state(|home| home.welcomed = true))
            }
            Request::Revoke(request) => desk!(|gate| gate.revoke(request)),
            Request::RevokeGrant(request) => desk!(|gate| gate.revoke_grant(&request.id)),
            Request::Unblock(request) => desk!(|gate| gate.unblock(request)),
            Request::SetTerminalApproval(request) => {
                desk!(|gate| gate.set_terminal_approval(request.allowed))
            }
            Request::GetChanges(request) => desk!(|gate| gate.change_views(request)),
            Request::GetHistory(request) => desk!(|gate| gate.history(request)),
            Request::Review(request) => desk!(|gate| gate.review(request)),
            Request::Acknowledge(request) => desk!(|gate| gate.acknowledge(request)),
            Request::GetHosts(request) => desk!(|gate| gate.host_views(request.origin)),
            Request::GetStrayRules(request) => {
                desk!(|gate| gate.stray_rules(request.origin.as_ref()))
            }
            Request::PlanHosts(request) => desk!(|gate| gate.plan_hosts(&request.wish)),
            Request::ApplyHosts(request) => desk!(|gate| gate.apply_hosts(&request)),
            Request::Reload(_) => desk!(|gate| Ok(gate.reload())),
            Request::DecideEdit(request) => {
                desk!(|gate| gate.decide_edit(&request.profile, request.id, request.accept))
            }
            Request::DeleteProfile(request) => {
                let profile = request.profile.clone();
                self.at_desk(move |gate| gate.delete_profile(&profile)).await?;
                reply(self.delete_accounts(&request.profile, None).await)
            }
            Request::ForgetServer(request) => {
                self.delete_accounts(&request.profile, Some(&request.server)).await?;
                desk!(|gate| gate.forget(&Key { profile: request.profile, server: request.server }))
            }
            Request::SetSecret(request) => desk!(|gate| gate.set_secret(caller, &request)),
            Request::DeleteSecret(request) => {
                desk!(|gate| gate.delete_secret(&request.profile, &request.name))
            }
            Request::ListSecrets(request) => desk!(|gate| gate.secret_names(&request.profile)),
            Request::ExportLock(request) => desk!(|gate| gate.export_lock(&request.profile)),
            Request::ImportLock(request) => {
                desk!(|gate| gate.import_lock(&request.profile, &request.text))
            }
        }
    }

    fn reload(&self) -> Vec<askfirst_api::ProfileView> {
        self.state.lock().profiles.values_mut().for_each(|loaded| loaded.doubt());
        self.refresh_profiles();
        self.state.lock().profile_views()
    }

    async fn set_paused(&self, paused: bool) -> Result<(), String> {
        {
            let mut state = self.state.lock();
            state.home.paused = paused;
            state
                .sessions
                .iter()
                .for_each(|live| live.with(|session| session.set_paused(self.clock.now(), paused)));
        }
        self.changed();
        self.journal_profile(
            &Default::default(),
            "pause",
            if paused { "paused" } else { "resumed" },
            "",
        );
        self.at_desk(|gate| gate.change_home_state(|_| ())).await
    }

    /// The page that needs the person most.
    fn page_to_show(&self) -> Page {
        let edited =
            self.state.lock().profile_views().into_iter().find(|profile| profile.edit.is_some());
        edited.map_or(Page::Home, |profile| Page::RuleEdit { profile: profile.name })
    }
}
