//! Lists and ends grants: the lasting ones in records, and those of live sessions.

use std::time::Duration;

use askfirst_api::{BoundView, GrantView};
use askfirst_core::bounds::Bound;
use askfirst_core::consent::Standing;
use askfirst_core::definition::Definition;
use askfirst_core::grant::{Grant, Revocation};
use askfirst_core::names::SessionId;
use askfirst_core::outlook::SessionGrants;
use askfirst_core::sampling::is_sampling;
use askfirst_core::terms::{Assessment, Terms};
use askfirst_core::text;
use askfirst_core::utilities::Utility;

use crate::clock::{local_minute, rfc3339, timestamp};
use crate::error::Result;
use crate::gate::Gate;
use crate::guarded_paths::targets;
use crate::key::Key;
use crate::stores::Stores;

/// Timers stand still while the machine sleeps.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub fn list(gate: &Gate) -> Vec<(GrantView, Grant)> {
    gate.records.all_in_memory().keys().flat_map(|key| of(gate, key)).collect()
}

/// One server's, the lasting ones first.
pub fn of(gate: &Gate, key: &Key) -> Vec<(GrantView, Grant)> {
    let (mut grants, now, user) = (Vec::new(), timestamp(), user_folder());
    let record = gate.records.in_memory(key).unwrap_or_default();
    for grant in record.grants.iter().filter(|grant| !grant.has_expired(now)) {
        grants.push((view(key, grant, None, &user), grant.clone()));
    }
    for live in gate.sessions.of(key) {
        let session = live.session();
        let holder = Some((session.id(), session.host().name.as_str()));
        grants.extend(session.grants().iter().map(|it| (view(key, it, holder, &user), it.clone())));
    }
    grants
}

/// Of the live sessions that hold any.
pub fn in_sessions(gate: &Gate, key: &Key) -> Vec<SessionGrants> {
    let held = gate.sessions.of(key).into_iter().map(|live| {
        let session = live.session();
        SessionGrants { host: session.host().name.clone(), grants: session.grants().clone() }
    });
    held.filter(|session| !session.grants.is_empty()).collect()
}

/// The tools that a host is shown, with Askfirst's own and the use of the model.
pub fn callable(terms: &Terms) -> Vec<Assessment> {
    let listed = terms.record.latest.iter().map(|seen| &seen.content);
    let own = Utility::all().iter().filter(|_| terms.rules.utilities).map(|it| &it.definition);
    let tools = listed.chain(own).map(|tool| terms.assess(tool)).chain([terms.sampling()]);
    tools.filter(|tool| !tool.hidden).collect()
}

/// Those of [`callable`] of which a grant covers some calls.
pub fn covered<'a>(grant: &Grant, tools: &'a [Assessment]) -> Vec<&'a Assessment> {
    let names_targets = grant.bounds.as_ref().is_none_or(|bounds| !bounds.is_empty());
    let is_covered = |tool: &&Assessment| {
        let name = tool.tool.name();
        tool.standing == Standing::Acknowledged
            && grant.admits(&tool.tool, tool.effects)
            && (names_targets || grant.covers_bare_calls(name))
            && (!is_sampling(&tool.tool) || grant.scope.tool() == Some(name))
    };
    tools.iter().filter(is_covered).collect()
}

pub fn bound_view(bound: &Bound, user: &str) -> BoundView {
    BoundView {
        kind: bound.kind,
        value: bound.value.clone(),
        to: bound.to.clone().filter(|to| !to.is_empty()),
        label: bound.label(user),
    }
}

pub fn user_folder() -> String {
    targets::written("~").unwrap_or_default()
}

/// `holder` is the session that holds it, with its host's name.
pub fn view(key: &Key, grant: &Grant, holder: Option<(&SessionId, &str)>, user: &str) -> GrantView {
    let session = holder.map(|(session, _)| session);
    let (duration, until) = match (holder, grant.expires) {
        (Some((_, host)), _) => ("session", format!("until {host} quits")),
        (None, Some(end)) => ("timed", format!("until {}", local_minute(end))),
        (None, None) => ("always", "always".to_owned()),
    };
    let target = |bound| bound_view(bound, user);
    GrantView {
        id: grant.id(&key.profile, &key.server, session),
        profile: key.profile.clone(),
        server: key.server.clone(),
        tool: grant.scope.tool().cloned().unwrap_or_else(|| "*".into()),
        scope: grant.scope.name().to_owned(),
        duration: duration.to_owned(),
        effects: grant.effects,
        except: grant.except.iter().cloned().collect(),
        session: session.cloned(),
        any_target: grant.bounds.is_none(),
        targets: grant.bounds.iter().flat_map(|bounds| bounds.iter()).map(target).collect(),
        granted: grant.granted.map(rfc3339),
        expires: grant.expires.map(rfc3339),
        label: format!("{}, {until}", grant.label_with_targets(user)),
        title: grant.label() + &grant.place(),
        lasts: until,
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
        let admits = |grant: &Grant, tool: &Definition| {
            grant.admits(tool, rules.as_ref().map(|rules| rules.effects(tool)).unwrap_or_default())
        };
        let accepted = before.tools.values().filter_map(|versions| Some(&versions.last()?.content));
        let listed = before.latest.iter().map(|seen| &seen.content).chain(accepted);
        let tools = listed.chain(Utility::all().iter().map(|utility| &utility.definition));
        let name = |tool: &std::sync::Arc<Definition>| tool.name().clone();
        record.revoked.extend(match revocation {
            Revocation::Tool(tool) => vec![tool.clone()],
            Revocation::All => tools.clone().map(name).collect(),
            Revocation::One(grant) => {
                tools.clone().filter(|it| admits(grant, it)).map(name).collect()
            }
            Revocation::Target(_) => Vec::new(),
        });
        let revoked: Vec<_> = tools.filter(|tool| Some(tool.name()) == revocation.tool()).collect();
        let is_admitted =
            |grant: &Grant| revoked.is_empty() || revoked.iter().any(|it| admits(grant, it));
        record.grants.revoke(revocation, is_admitted)
    });
    let what = match revocation {
        Revocation::Tool(_) => "its grants".to_owned(),
        Revocation::All => "every grant".to_owned(),
        Revocation::One(grant) => grant.label(),
        Revocation::Target(_) if in_sessions == 0 && lasting == Ok(0) => return Ok(0),
        Revocation::Target(spellings) => {
            format!("the target {}", text::names(spellings.first(), 1))
        }
    };
    gate.audit.note(key, revocation.tool(), "revocation", "revoked", &what);
    Ok(in_sessions + lasting?)
}

/// Takes each grant out of its record when its time is up, so that the views follow. Calls do not
/// depend on it.
pub async fn expire(gate: Gate) {
    let mut changes = gate.events.changes();
    loop {
        let records = gate.records.all_in_memory().into_iter();
        let ends =
            records.filter_map(|(key, record)| Some((record.ok()?.grants.next_expiry()?, key)));
        let Some((end, key)) = ends.min() else {
            match changes.changed().await {
                Ok(()) => continue,
                Err(_) => return,
            }
        };
        let wait = Duration::from_millis(end.saturating_sub(timestamp()));
        if !wait.is_zero() {
            let _ = tokio::time::timeout(wait.min(LONGEST_WAIT), changes.changed()).await;
            continue;
        }
        // It holds in memory even if it cannot be stored.
        let drop_expired = move |gate: &Gate, stores: &Stores| {
            gate.records.narrow(stores, &key, |record| record.grants.drop_expired(end))
        };
        let _ = gate.with_stores(drop_expired).await;
    }
}
