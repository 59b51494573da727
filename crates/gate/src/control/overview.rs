//! The state of everything, as the tray, the window and `status` show it.

use std::collections::BTreeSet;
use std::time::Duration;

use askfirst_api::protocol::Target;
use askfirst_api::{Caller, GetOverview, Overview, ServerState, ServerView};
use askfirst_core::changes::Change;
use askfirst_core::sampling::{self, SAMPLING};
use askfirst_core::session::LinkState;
use askfirst_core::terms::Terms;
use askfirst_core::utilities::Utility;

use super::Handler;
use super::access::{Access, Window};
use crate::error::{Error, Result};
use crate::events::Part;
use crate::gate::Gate;
use crate::key::Key;
use crate::sessions::Live;
use crate::{evidence, grants, launch, servers};

/// How long a command waits for the stores before it gets what is in memory.
const STORE_WAIT: Duration = Duration::from_secs(5);

impl Handler for GetOverview {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::WithOverview)
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<Overview> {
        load_for(gate, caller).await;
        let profiles = gate.profiles.views();
        let unread = gate.records.all_in_memory().into_values().filter_map(Result::err);
        let troubles = gate.events.troubles().into_iter().chain(unread).map(|it| it.to_string());
        let troubles: BTreeSet<String> =
            troubles.chain(profiles.iter().filter_map(|profile| profile.error.clone())).collect();
        let (strict, tray_used) = gate.settings.read(|home| (home.strict, home.tray_used));
        let mut overview = Overview {
            store: gate.records.store_kind().to_owned(),
            paused: gate.sessions.is_paused(),
            strict,
            terminal_approval: !gate.profiles.known_tray_rule().unwrap_or(tray_used),
            troubles: troubles.into_iter().collect(),
            servers: servers::in_memory(gate).iter().map(|key| server_view(gate, key)).collect(),
            grants: grants::list(gate).into_iter().map(|(view, _)| view).collect(),
            profiles,
            ..Overview::default()
        };
        for pending in gate.inbox.list() {
            pending.show_in(&mut overview);
        }
        Ok(overview)
    }
}

/// Reads every record into memory, for a command.
pub(super) async fn load_for(gate: &Gate, caller: Caller) {
    // The tray asks after every change, and must not set off a keyring prompt each time.
    if caller == Caller::Terminal
        && tokio::time::timeout(STORE_WAIT, gate.with_stores(servers::load_all)).await.is_err()
    {
        gate.events.set_trouble(Part::Store, Some(Error::KeyringSlow));
    }
}

fn server_view(gate: &Gate, key: &Key) -> ServerView {
    let (terms, listings) = (gate.terms.of(key), gate.terms.listings(key));
    let sessions = gate.sessions.of(key);
    let record = gate.records.in_memory(key).unwrap_or_default();
    let accepted = gate.profiles.in_memory(&key.profile);
    let settings = accepted.map(|accepted| accepted.server(&key.server)).unwrap_or_default();
    let was_remote = record.launches.last().is_some_and(|launch| launch.is_remote());
    let remote = sessions.iter().any(|live| matches!(live.connect.target, Target::Url { .. }))
        || settings.url.is_some()
        || (settings.command.is_none() && was_remote);
    let state = match &terms {
        Ok(terms) if !terms.rules.enabled => ServerState::Disabled,
        Ok(_) => sessions.iter().map(|live| session_state(live)).max().unwrap_or(ServerState::Idle),
        Err(_) => ServerState::Failed,
    };
    let count = |count: &dyn Fn(&Terms) -> usize| terms.as_ref().map_or(0, count) as u32;
    let tools =
        count(&|terms| listings.first().map_or(0, |listing| terms.visible(listing).count()));
    // A launch line that is being asked about waits as that question, not as a change as well.
    let is_asked = gate.inbox.asks_about_launch(|own| own == key);
    let unreviewed = count(&|terms| {
        let changes = terms.changes(listings.iter().map(|listing| &**listing));
        changes.iter().filter(|it| !(is_asked && matches!(it, Change::Launch { .. }))).count()
    });
    let hosts = BTreeSet::from_iter(sessions.iter().map(|live| live.session().host().name.clone()));
    let (warnings, sign_in) = (warnings(gate, key), gate.accounts.view(key));
    let health = gate.sessions.health(key);
    let health = health.lock();
    ServerView {
        profile: key.profile.clone(),
        name: key.server.clone(),
        transport: match (record.is_hooked(), remote) {
            (true, _) => "hook",
            (false, true) => "http",
            (false, false) => "stdio",
        }
        .to_owned(),
        state,
        tools,
        hosts: hosts.into_iter().collect(),
        unreviewed,
        blocked: record.blocked.iter().cloned().collect(),
        last_error: terms.err().map(|error| error.to_string()).or(health.last_error.clone()),
        warnings,
        calls: health.calls,
        refusals: health.refusals,
        latency_ms: (health.finished > 0)
            .then(|| health.busy.as_secs_f64() * 1e3 / f64::from(health.finished)),
        sign_in,
    }
}

pub(super) fn warnings(gate: &Gate, key: &Key) -> Vec<String> {
    let (Ok(accepted), Ok(record)) =
        (gate.profiles.in_memory(&key.profile), gate.records.in_memory(key))
    else {
        return Vec::new();
    };
    let settings = accepted.server(&key.server);
    let mut warnings = launch::warnings(&settings, gate.secrets.in_memory(&key.profile).as_deref());
    warnings.extend(evidence::pin::warning(key, &settings, &record));
    // A hooked server's tools are known only once they are called.
    if record.has_baseline() && !record.is_hooked() {
        let rules = accepted.rules(&key.server);
        let own = Utility::all().iter().filter(|_| rules.utilities).map(|it| &*it.definition);
        let sampling = rules.allows_by_name(SAMPLING).then(|| &**sampling::definition());
        let listed = || record.latest.iter().map(|seen| &*seen.content);
        warnings.extend(rules.unmatched(&listed().chain(own).chain(sampling).collect::<Vec<_>>()));
        warnings.extend(gate.terms.clashes(key, listed().map(|tool| tool.name())));
    }
    warnings
}

fn session_state(live: &Live) -> ServerState {
    let session = live.session();
    match session.link_state() {
        _ if session.is_hooked() => ServerState::Running,
        LinkState::Down if session.has_failed() => ServerState::Failed,
        LinkState::Down | LinkState::Starting => ServerState::Starting,
        LinkState::Asking => ServerState::Waiting,
        LinkState::Resting(_) | LinkState::Greeting | LinkState::Draining(_) => {
            ServerState::Reconnecting
        }
        LinkState::Up => ServerState::Running,
    }
}
