//! Lists and ends grants: the lasting ones in records, and those of live sessions.

use askfirst_api::GrantView;
use askfirst_core::digest::Digest;
use askfirst_core::grant::{Grant, Revocation};
use askfirst_core::names::{SessionId, ToolName};
use askfirst_core::utilities::Utility;

use crate::error::Result;
use crate::gate::Gate;
use crate::key::Key;
use crate::stores::Stores;

pub fn list(gate: &Gate) -> Vec<(GrantView, Grant)> {
    let mut grants = Vec::new();
    for (key, record) in gate.records.all_in_memory() {
        for grant in record.iter().flat_map(|record| record.grants.iter()) {
            grants.push((view(&key, grant, None, "always"), grant.clone()));
        }
        for live in gate.sessions.of(&key) {
            let session = live.session();
            let until = format!("until {} quits", session.host().name);
            for grant in session.grants().iter() {
                grants.push((view(&key, grant, Some(session.id()), &until), grant.clone()));
            }
        }
    }
    grants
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

/// Returns how many ended. They end at once, even if that cannot be stored.
pub fn end(gate: &Gate, stores: &Stores, key: &Key, revocation: &Revocation) -> Result<usize> {
    let sessions = gate.sessions.of(key);
    let in_sessions: usize =
        sessions.iter().map(|live| live.with(|session| session.revoke(revocation))).sum();
    let rules = gate.terms.of(key).ok().map(|terms| terms.rules);
    gate.events.changed();

    let lasting = gate.records.narrow(stores, key, |record| {
        let before = record.clone();
        let effects =
            |tool: &ToolName| Some(rules.as_ref()?.effects(&before.latest(tool)?.content));
        let own = Utility::all().iter().map(|utility| utility.definition.name());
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
    gate.audit.note(key, tool, "revocation", "revoked", &what);
    Ok(in_sessions + lasting?)
}
