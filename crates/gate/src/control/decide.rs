//! Shows and decides what waits in the inbox.

use std::sync::Arc;

use askfirst_api::{Caller, Decide, Decision, DenyAll, GetDetail};
use askfirst_core::definition::Definition;
use askfirst_core::names::QuestionId;
use askfirst_core::prompt::{Answer, Choice, Detail};
use askfirst_core::session::{AnswerError, Plan};

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::clock::{local_time, timestamp};
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::inbox::About;
use crate::key::Key;
use crate::sessions::Live;
use crate::stores::Stores;
use crate::{grants, launch};

impl Handler for GetDetail {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Showing(self.id.clone()))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Detail> {
        gate.inbox.detail(&self.id)
    }
}

impl Handler for Decide {
    fn access(&self) -> Access<Self> {
        let window = Window::Deciding(self.id.clone());
        if !self.decision.approves() {
            return Access::harmless(window);
        }
        Access::widening(window, |request, gate, _| {
            Ok(Confirm::On(gate.inbox.find(&request.id)?.page()))
        })
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<()> {
        let Self { id, decision } = self;
        match gate.inbox.find(&id)?.about {
            About::Call { live, .. } => {
                let Decision::Answer(choice) = decision else {
                    return Err(Error::WrongDecision);
                };
                // These two store nothing, so they need not wait for the keyring.
                if matches!(choice.answer, Answer::Once | Answer::Deny) {
                    return answer_call(gate, &live, &id, choice, |_| Ok(()));
                }
                gate.with_stores(move |gate, stores| {
                    let store = |plan: &Plan| store_answer(gate, stores, &live.key, plan);
                    answer_call(gate, &live, &id, choice, store)
                })
                .await
            }
            About::Launch(question) => {
                let Decision::Answer(choice) = decision else {
                    return Err(Error::WrongDecision);
                };
                if choice.until.is_some() || choice.breadth.is_some() {
                    return Err(Error::WrongDecision);
                }
                gate.with_stores(move |gate, stores| {
                    launch::answer(gate, stores, &question, choice.answer, choice.always)
                })
                .await
            }
            // A command that fails goes on waiting, so that its window stays to say why.
            About::Command { request, .. } => {
                if accepts(&decision)? {
                    super::handle(gate, caller, *request).await?;
                }
                gate.inbox.withdraw(&id);
                Ok(())
            }
            About::Edit(profile) => {
                let accept = accepts(&decision)?;
                gate.with_stores(move |gate, stores| {
                    gate.profiles.decide_edit(stores, &profile, &id, accept)
                })
                .await
            }
            About::SignIn { sign_in, .. } => match decision {
                Decision::AcceptScopes { scopes } => sign_in.accept(scopes).map_err(Error::Account),
                Decision::Reject => {
                    sign_in.cancel();
                    Ok(())
                }
                Decision::Answer(_) | Decision::Accept => Err(Error::WrongDecision),
            },
        }
    }
}

impl Handler for DenyAll {
    fn access(&self) -> Access<Self> {
        Access::harmless(self.ids.first().cloned().map_or(Window::None, Window::Showing))
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<()> {
        for id in self.ids {
            let decision = Decision::Answer(Choice::new(Answer::Deny, false));
            match (Decide { id, decision }).handle(gate, caller).await {
                Ok(()) | Err(Error::Answer(AnswerError::Closed)) => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(())
    }
}

/// For what is only accepted or rejected.
fn accepts(decision: &Decision) -> Result<bool> {
    match decision {
        Decision::Accept => Ok(true),
        Decision::Reject => Ok(false),
        Decision::Answer(_) | Decision::AcceptScopes { .. } => Err(Error::WrongDecision),
    }
}

/// Two steps with `store` between them, so that no call runs on an answer that was not stored.
fn answer_call(
    gate: &Gate,
    live: &Live,
    id: &QuestionId,
    choice: Choice,
    store: impl FnOnce(&Plan) -> Result<()>,
) -> Result<()> {
    let plan = live.with(|session| session.plan(gate.clock.now(), id, choice))?;
    let stored = store(&plan);
    let cause = stored.as_ref().err().map(ToString::to_string);
    live.with(|session| {
        session.settle(gate.clock.now(), &plan, cause.as_deref().map_or(Ok(()), Err));
    });
    gate.events.changed();
    stored
}

fn store_answer(gate: &Gate, stores: &Stores, key: &Key, plan: &Plan) -> Result<()> {
    let reason = format!("the answer {}", plan.choice.answer.name());
    if plan.choice.answer == Answer::Block {
        gate.audit.note(key, Some(&plan.tool), "block", "blocked", &reason);
        return gate.records.narrow(stores, key, |record| plan.apply(record, timestamp()));
    }
    let Some(grant) = &plan.grant else { return Ok(()) };
    let before = gate.records.get(stores, key)?;
    gate.records.update(stores, key, |record| plan.apply(record, timestamp()))?;
    let is_new = |tool: &&Arc<Definition>| {
        before.version_of(tool).is_none_or(|version| version.acknowledged.is_none())
    };
    let new = plan.acknowledged.iter().filter(is_new).map(|tool| tool.name().clone());
    gate.audit.note_acknowledged(key, &new.collect::<Vec<_>>(), &reason);
    let duration = match grant.expires {
        Some(end) => format!("until {}", local_time(end)),
        None => if plan.choice.always { "always" } else { "for the session" }.to_owned(),
    };
    let reason =
        format!("{reason}: {}, {duration}", grant.label_with_targets(&grants::user_folder()));
    gate.audit.note(key, grant.scope.tool(), "grant", "granted", &reason);
    Ok(())
}
