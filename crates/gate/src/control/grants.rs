//! Lists and ends grants, and undoes blocks.

use askfirst_core::digest::Digest;
use askfirst_core::grant::{Grant, Revocation};
use askfirst_core::names::{SessionId, ToolName};
use askfirst_core::record::Record;
use askfirst_core::terms::Terms;
use askfirst_core::text;

use crate::gate::Gate;
use crate::state::{Key, State};
use askfirst_api::{GrantView, Revoke, Revoked, Unblock};

impl State {
    pub(super) fn grants(&self) -> Vec<(GrantView, Grant)> {
        let mut grants = Vec::new();
        for key in self.servers.keys() {
            for grant in self.record(key).iter().flat_map(|record| record.grants.iter()) {
                grants.push((view(key, grant, None, "always"), grant.clone()));
            }
            for live in self.sessions_of(key) {
                let session = live.session.lock();
                let until = format!("until {} quits", session.host().name);
                grants.extend(
                    session
                        .grants()
                        .iter()
                        .map(|grant| (view(key, grant, Some(session.id()), &until), grant.clone())),
                );
            }
        }
        grants
    }
}

fn view(key: &Key, grant: &Grant, session: Option<&SessionId>, until: &str) -> GrantView {
    let identity = serde_json::json!([key.profile, key.server, session, grant]);
    GrantView {
        id: Digest::of(identity.to_string()).short(),
        profile: key.profile.clone(),
        server: key.server.clone(),
        tool: grant.scope.tool().cloned().unwrap_or_else(|| "*".into()),
        scope: grant.scope.name().to_owned(),
        duration: if session.is_some() { "session" } else { "always" }.to_owned(),
        effects: grant.effects,
        except: grant.except.iter().cloned().collect(),
        session: session.cloned(),
        label: format!("{}, {until}", grant.label()),
    }
}

impl Gate {
    pub(super) fn revoke(
        &self,
        Revoke { profile, server, tool }: Revoke,
    ) -> Result<Revoked, String> {
        let keys = self.known_servers(profile.as_ref(), server.as_ref())?;
        let mut revoked = Revoked::default();
        let mut failure = None;
        for key in &keys {
            let unknown =
                |tool: &&ToolName| self.record(key).is_ok_and(|record| !knows(&record, tool));
            if let Some(tool) = tool.as_ref().filter(unknown) {
                return Err(self.no_such_tool(key, tool));
            }
            // One server's failure must not leave the others' grants standing.
            match self.end_grants(key, &tool.clone().map_or(Revocation::All, Revocation::Tool)) {
                Ok(count) => revoked.grants += count as u32,
                Err(cause) => failure = Some(cause),
            }
            revoked.notes.extend(self.still_allowed(key, tool.as_ref()));
        }
        let unread = server.is_none().then(|| self.records.list().err()).flatten();
        failure.or(unread.map(|error| error.to_string())).map_or(Ok(revoked), Err)
    }

    pub(super) fn revoke_grant(&self, id: &str) -> Result<(), String> {
        let found = self.state.lock().grants().into_iter().find(|(view, _)| view.id == id);
        let (view, grant) = found.ok_or("That approval has already ended.")?;
        // "Revoke" on a tool must make it ask, even where a wider grant covers it too.
        let revocation =
            grant.scope.tool().cloned().map_or(Revocation::One(grant), Revocation::Tool);
        self.end_grants(&Key { profile: view.profile, server: view.server }, &revocation).map(drop)
    }

    pub(crate) fn end_grants(&self, key: &Key, revocation: &Revocation) -> Result<usize, String> {
        let state = self.state.lock();
        let in_sessions: usize = state
            .sessions_of(key)
            .map(|live| live.with(|session| session.revoke(revocation)))
            .sum();
        let rules = state.terms(key).ok().map(|terms| terms.rules);
        drop(state);
        self.changed();

        let lasting = self.narrow(key, |record| {
            let before = record.clone();
            let effects =
                |tool: &ToolName| Some(rules.as_ref()?.effects(&before.latest(tool)?.content));
            let own = askfirst_core::utilities::Utility::all()
                .iter()
                .map(|utility| utility.definition.name());
            record.revoked.extend(match revocation {
                Revocation::Tool(tool) => vec![tool.clone()],
                Revocation::All => before.tools.keys().chain(own).cloned().collect(),
                Revocation::One(grant) => {
                    let covered =
                        |tool: &&ToolName| grant.covers(tool, effects(tool).unwrap_or_default());
                    before.tools.keys().chain(own).filter(covered).cloned().collect()
                }
            });
            record.grants.revoke(revocation, effects)
        });
        let (tool, what) = match revocation {
            Revocation::Tool(tool) => (Some(tool), "its grants".to_owned()),
            Revocation::All => (None, "every grant".to_owned()),
            Revocation::One(grant) => (None, grant.label()),
        };
        self.journal(key, tool, "revocation", "revoked", &what);
        Ok(in_sessions + lasting?)
    }

    fn still_allowed(&self, key: &Key, only: Option<&ToolName>) -> Option<String> {
        let terms: Terms = self.state.lock().terms(key).ok()?;
        let listing = terms.record.latest_listing();
        let allowed = terms
            .visible(&listing)
            .filter(|tool| tool.allowed && only.is_none_or(|only| only == tool.tool.name()));
        let names = text::names(allowed.map(|tool| tool.tool.name().to_string()), 5);
        (!names.is_empty()).then(|| {
            format!(
                "The allow rule of {} still lets {names} run. Edit the profile to end that.",
                key.server
            )
        })
    }

    pub(super) fn unblock(&self, Unblock { profile, server, tool }: Unblock) -> Result<(), String> {
        self.known_servers(Some(&profile), Some(&server))?;
        let key = Key { profile, server };
        if !self.update(&key, |record| record.blocked.remove(&tool))? {
            return Err(format!(
                "{} is not blocked on {}.",
                text::line(tool.as_str(), 64),
                key.server
            ));
        }
        self.journal(&key, Some(&tool), "block", "unblocked", "");
        Ok(())
    }
}

fn knows(record: &Record, tool: &ToolName) -> bool {
    let is_own = askfirst_core::utilities::Utility::all()
        .iter()
        .any(|utility| utility.definition.name() == tool);
    is_own
        || tool.as_str() == askfirst_core::sampling::SAMPLING
        || record.tools.contains_key(tool)
        || record.latest(tool).is_some()
}
