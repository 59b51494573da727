//! The state of everything, as the tray, the window and `status` show it.

use std::collections::BTreeSet;
use std::time::Duration;

use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::sampling::{self, SAMPLING};
use askfirst_core::session::LinkState;
use askfirst_core::terms::Terms;

use crate::gate::Gate;
use crate::launch;
use crate::state::{Key, Live, State};
use askfirst_api::protocol::Target;
use askfirst_api::{Caller, Overview, ProfileView, ServerState, ServerView};

/// How long a command waits for the stores before it gets what is in memory.
const STORE_WAIT: Duration = Duration::from_secs(5);

impl Gate {
    pub(super) async fn overview(&self, caller: Caller) -> Overview {
        // The tray asks after every change, and must not set off a keyring prompt each time.
        if caller == Caller::Terminal
            && tokio::time::timeout(STORE_WAIT, self.at_desk(Self::load_all)).await.is_err()
        {
            self.set_trouble("store", Some("The keyring is locked, or slow to answer.".to_owned()));
        }
        let state = self.state.lock();
        let mut questions: Vec<_> = state
            .launch_questions
            .iter()
            .map(|question| (question.asked, question.prompt()))
            .collect();
        state.sessions.iter().for_each(|live| questions.extend(live.session.lock().prompts()));
        questions.sort_by_key(|(asked, _)| *asked);

        let profiles = state.profile_views();
        let unread = state.servers.keys().filter_map(|key| state.record(key).err());
        let troubles = state.troubles.values().cloned().chain(unread);
        let troubles: BTreeSet<String> =
            troubles.chain(profiles.iter().filter_map(|profile| profile.error.clone())).collect();
        self.with_accounts(Overview {
            store: state.store.to_owned(),
            paused: state.home.paused,
            strict: state.home.strict,
            terminal_approval: !state.home.tray_used
                || state.tray_rule.is_some_and(|rule| rule.terminal_approval),
            troubles: troubles.into_iter().collect(),
            questions: questions.into_iter().map(|(_, prompt)| prompt).collect(),
            servers: state.known_servers().iter().map(|key| state.server_view(key)).collect(),
            grants: state.grants().into_iter().map(|(view, _)| view).collect(),
            profiles,
            commands: state.commands.iter().map(|held| held.view.clone()).collect(),
            sign_ins: Vec::new(),
        })
    }
}

impl State {
    pub(crate) fn profile_views(&self) -> Vec<ProfileView> {
        self.profiles.iter().map(|(name, loaded)| loaded.view(name)).collect()
    }

    /// Every server that has a record, or has a host that wraps it.
    fn seen_servers(&self) -> BTreeSet<Key> {
        let remembered = |key: &&Key| {
            self.record(key)
                .map_or(true, |record| !record.launches.is_empty() || record.has_baseline())
        };
        let mut keys: BTreeSet<Key> = self.servers.keys().filter(remembered).cloned().collect();
        // Asking for a server by its name alone does not make it exist.
        let wrapped =
            self.sessions.iter().filter(|live| !matches!(live.connect.target, Target::Defined));
        keys.extend(wrapped.map(|live| live.key.clone()));
        keys
    }

    pub(crate) fn seen_in(&self, profile: &ProfileName) -> BTreeSet<ServerName> {
        let keys = self.seen_servers().into_iter();
        keys.filter(|key| key.profile == *profile).map(|key| key.server).collect()
    }

    /// Those, and every server that is in a profile.
    pub(super) fn known_servers(&self) -> BTreeSet<Key> {
        let mut keys = self.seen_servers();
        for (profile, accepted) in
            self.profiles.keys().filter_map(|name| Some((name, self.profile(name).ok()?)))
        {
            let servers = accepted.profile.mcp_servers.keys();
            keys.extend(
                servers.map(|server| Key { profile: profile.clone(), server: server.clone() }),
            );
        }
        keys
    }

    fn server_view(&self, key: &Key) -> ServerView {
        let terms = self.terms(key);
        let listings = self.listings(key);
        let settings = self
            .profile(&key.profile)
            .map(|accepted| accepted.server(&key.server))
            .unwrap_or_default();
        let remote =
            self.sessions_of(key).any(|live| matches!(live.connect.target, Target::Url { .. }))
                || settings.url.is_some()
                || (settings.command.is_none()
                    && self.record(key).is_ok_and(|record| {
                        record.launches.last().is_some_and(|launch| launch.is_remote())
                    }));
        let state = match &terms {
            Ok(terms) if !terms.rules.enabled => ServerState::Disabled,
            Ok(_) => self
                .sessions_of(key)
                .map(|live| session_state(live))
                .max()
                .unwrap_or(ServerState::Idle),
            Err(_) => ServerState::Failed,
        };
        let health = self.servers.get(key).map(|slot| slot.health.clone()).unwrap_or_default();
        let health = health.lock();
        let count = |count: &dyn Fn(&Terms) -> usize| terms.as_ref().map_or(0, count) as u32;
        ServerView {
            profile: key.profile.clone(),
            name: key.server.clone(),
            transport: if remote { "http" } else { "stdio" }.to_owned(),
            state,
            tools: count(&|terms| {
                listings.first().map_or(0, |listing| terms.visible(listing).count())
            }),
            hosts: self
                .sessions_of(key)
                .map(|live| live.session.lock().host().name.clone())
                .collect(),
            unreviewed: count(&|terms| {
                terms.changes(listings.iter().map(|listing| &**listing)).len()
            }),
            blocked: self
                .record(key)
                .map(|record| record.blocked.iter().cloned().collect())
                .unwrap_or_default(),
            last_error: terms.as_ref().err().or(health.last_error.as_ref()).cloned(),
            warnings: self.warnings(key),
            calls: health.calls,
            refusals: health.refusals,
            latency_ms: (health.finished > 0)
                .then(|| health.busy.as_secs_f64() * 1e3 / f64::from(health.finished)),
            sign_in: None,
        }
    }

    pub(super) fn warnings(&self, key: &Key) -> Vec<String> {
        let (Ok(accepted), Ok(record)) = (self.profile(&key.profile), self.record(key)) else {
            return Vec::new();
        };
        let stored = self.secrets.get(&key.profile).and_then(|read| read.as_deref().ok());
        let mut warnings = launch::warnings(&accepted.server(&key.server), stored);
        warnings.extend(crate::evidence::warning(key, &accepted.server(&key.server), &record));
        if record.has_baseline() {
            let rules = accepted.rules(&key.server);
            let own = askfirst_core::utilities::Utility::all()
                .iter()
                .filter(|_| rules.utilities)
                .map(|utility| &*utility.definition);
            let listed: Vec<_> =
                record.latest.iter().map(|seen| &*seen.content).chain(own).collect();
            let sampling = rules.allows_by_name(SAMPLING).then(|| &**sampling::definition());
            warnings
                .extend(rules.unmatched(&listed.into_iter().chain(sampling).collect::<Vec<_>>()));
            warnings
                .extend(self.clashes(key, record.latest.iter().map(|seen| seen.content.name())));
        }
        warnings
    }
}

fn session_state(live: &Live) -> ServerState {
    let session = live.session.lock();
    match session.link_state() {
        LinkState::Down if session.has_failed() => ServerState::Failed,
        LinkState::Down | LinkState::Starting => ServerState::Starting,
        LinkState::Asking => ServerState::Waiting,
        LinkState::Resting(_) | LinkState::Greeting | LinkState::Draining(_) => {
            ServerState::Reconnecting
        }
        LinkState::Up => ServerState::Running,
    }
}
