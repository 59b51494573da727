//! The tray's icon and menu as pure functions of the overview.

use std::collections::BTreeMap;

use askfirst_api::{AccountState, GrantView, Overview, Page, ServerState, ServerView};
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::text;

use crate::action::Action;
use crate::message::without_commands;

/// Past this many, waiting items would push the rest of the menu off the screen.
const MOST_WAITING: usize = 6;
const MOST_TARGETS: usize = 20;

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Text(String),
    Click(String, Action),
    Switch(String, bool, Action),
    Submenu(String, Vec<Item>),
    Separator,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Idle,
    Waiting,
    Paused,
    Trouble,
}

impl Mood {
    pub fn of(overview: &Overview) -> Self {
        let failed = overview.servers.iter().any(|server| server.state == ServerState::Failed);
        if !troubles(overview).is_empty() {
            Self::Trouble
        } else if overview.paused {
            Self::Paused
        } else if !waiting(overview).is_empty() {
            Self::Waiting
        } else if failed {
            Self::Trouble
        } else {
            Self::Idle
        }
    }
}

pub fn status(overview: &Overview) -> String {
    match (Mood::of(overview), waiting(overview).len()) {
        (Mood::Paused, _) => "Askfirst is refusing every call".to_owned(),
        (Mood::Trouble, _) => "Askfirst needs attention".to_owned(),
        (Mood::Waiting, 1) => "1 thing waits for you".to_owned(),
        (Mood::Waiting, count) => format!("{count} things wait for you"),
        (Mood::Idle, _) => "Nothing waits for you".to_owned(),
    }
}

pub fn items(overview: &Overview) -> Vec<Item> {
    let mut items = vec![Item::Text(status(overview))];
    items.extend(troubles(overview));
    let mut waiting = waiting(overview);
    if waiting.len() > MOST_WAITING {
        let more = waiting.split_off(MOST_WAITING - 1).len();
        waiting.push(Item::Click(format!("{more} more…"), Action::Open(Page::Home)));
    }
    items.extend(waiting);
    items.push(Item::Separator);
    items.extend(profiles(overview));
    let click = |label: &str, action| Item::Click(label.to_owned(), action);
    let pause = Action::SetPaused(!overview.paused);
    items.extend([
        Item::Separator,
        click("Revoke all", Action::RevokeAll),
        click("New session: end temporary approvals", Action::NewSession),
        Item::Switch("Pause: refuse everything".to_owned(), overview.paused, pause),
        Item::Separator,
        click("Open Askfirst", Action::Open(Page::Home)),
        click("Try it", Action::Tour),
        click("Quit", Action::Quit),
    ]);
    items
}

fn troubles(overview: &Overview) -> Vec<Item> {
    let unlisted = overview
        .profiles
        .iter()
        .filter_map(|profile| profile.error.as_ref())
        .filter(|error| !overview.troubles.iter().any(|trouble| trouble.contains(*error)));
    let item = |trouble: &String| warning(trouble);
    overview.troubles.iter().chain(unlisted).map(item).collect()
}

/// The window has the rest, and the button that mends it.
fn warning(message: &str) -> Item {
    Item::Click(format!("⚠ {}", without_commands(message)), Action::Open(Page::Home))
}

fn waiting(overview: &Overview) -> Vec<Item> {
    let questions = overview.questions.iter().map(|question| {
        let label = match &question.tool {
            Some(tool) => format!("{} ({})", question.headline, text::line(tool.as_str(), 40)),
            None => question.headline.clone(),
        };
        (label, Page::Question { id: question.id.clone() })
    });
    let changes = overview.servers.iter().filter(|server| server.unreviewed > 0).map(|server| {
        let changes = text::count(server.unreviewed as usize, "change");
        let page = Page::Changes { profile: server.profile.clone(), server: server.name.clone() };
        (format!("Review {changes} to {}{}", server.name, place(&server.profile)), page)
    });
    let edits = overview.profiles.iter().filter(|profile| profile.edit.is_some()).map(|profile| {
        let page = Page::RuleEdit { profile: profile.name.clone() };
        (format!("Review an edit of your rules{}", place(&profile.name)), page)
    });
    let commands = overview
        .commands
        .iter()
        .map(|command| (command.title.clone(), Page::Command { id: command.id.clone() }));
    let sign_ins = overview.sign_ins.iter().map(|sign_in| {
        (
            format!("Finish signing in to {}", sign_in.server),
            Page::SignIn { id: sign_in.id.clone() },
        )
    });
    let pages = questions.chain(changes).chain(edits).chain(commands).chain(sign_ins);
    pages.map(|(label, page)| Item::Click(label, Action::Open(page))).collect()
}

fn place(profile: &ProfileName) -> String {
    if profile.is_default() { String::new() } else { format!(" in the set-up {profile}") }
}

/// What the overview holds on one server. A grant may outlive the server's own entry.
#[derive(Default)]
struct Entry<'a> {
    view: Option<&'a ServerView>,
    grants: Vec<&'a GrantView>,
}

fn profiles(overview: &Overview) -> Vec<Item> {
    let mut profiles: BTreeMap<&ProfileName, BTreeMap<&ServerName, Entry>> = BTreeMap::new();
    for view in &overview.servers {
        profiles.entry(&view.profile).or_default().entry(&view.name).or_default().view = Some(view);
    }
    for grant in &overview.grants {
        let servers = profiles.entry(&grant.profile).or_default();
        servers.entry(&grant.server).or_default().grants.push(grant);
    }
    if profiles.is_empty() {
        return vec![Item::Text("No server has connected yet".to_owned())];
    }
    let (mut items, has_several) = (Vec::new(), profiles.len() > 1);
    for (profile, servers) in profiles {
        items.extend(has_several.then(|| Item::Text(format!("Set-up: {profile}"))));
        items.extend(servers.into_iter().map(|(name, entry)| server(name, &entry)));
    }
    items
}

fn server(name: &ServerName, entry: &Entry) -> Item {
    let mut items = Vec::new();
    if let Some(view) = entry.view {
        let tools = text::count(view.tools as usize, "tool");
        items.push(Item::Text(match view.hosts.as_slice() {
            [] => tools,
            hosts => format!("{tools}, used by {}", text::names(hosts, 3)),
        }));
        let problems = view.last_error.iter().chain(&view.warnings);
        items.extend(problems.map(|problem| warning(problem)));
        items.extend(account(view));
        items.push(Item::Separator);
    }
    items.extend(entry.grants.iter().map(|grant| {
        Item::Click(format!("Revoke {}", grant.label), Action::RevokeGrant { id: grant.id.clone() })
    }));
    items.extend(targets(&entry.grants));
    if entry.grants.is_empty() {
        items.push(Item::Text("No approvals".to_owned()));
    }
    if let Some(view) = entry.view {
        items.extend(view.blocked.iter().map(|tool| {
            let (profile, server) = (view.profile.clone(), name.clone());
            let action = Action::Unblock { profile, server, tool: tool.clone() };
            Item::Click(format!("Unblock {}", text::line(tool.as_str(), 64)), action)
        }));
    }
    let state = state_words(entry.view.map_or(ServerState::Idle, |view| view.state));
    let label = if entry.view.is_some_and(|view| view.unreviewed > 0) {
        format!("● {name}: {state}, changed")
    } else {
        format!("{name}: {state}")
    };
    Item::Submenu(label, items)
}

/// A way to take one target out, if some grant names several.
fn targets(grants: &[&GrantView]) -> Option<Item> {
    let GrantView { profile, server, .. } = grants.iter().find(|grant| grant.targets.len() > 1)?;
    let all = grants.iter().flat_map(|grant| &grant.targets);
    let all: BTreeMap<_, _> = all.map(|target| (&target.value, &target.label)).collect();
    let item = |(value, label): (&&String, &&String)| {
        let (profile, server, target) = (profile.clone(), server.clone(), (*value).clone());
        Item::Click(format!("Take out {label}"), Action::RevokeTarget { profile, server, target })
    };
    let mut items: Vec<Item> = all.iter().take(MOST_TARGETS).map(item).collect();
    let more = all.len() - items.len();
    items
        .extend((more > 0).then(|| Item::Click(format!("{more} more…"), Action::Open(Page::Home))));
    Some(Item::Submenu("Revoke for just one".to_owned(), items))
}

/// Who is signed in to a remote server, and the way in or out.
fn account(view: &ServerView) -> Vec<Item> {
    let (profile, server) = (view.profile.clone(), view.name.clone());
    let mut items: Vec<Item> =
        view.sign_in.iter().flat_map(|it| it.lines()).map(Item::Text).collect();
    if view.sign_in.as_ref().is_some_and(|account| account.state == AccountState::SignedIn) {
        items.push(Item::Click("Sign out".to_owned(), Action::SignOut { profile, server }));
    } else if view.transport == "http" {
        items.push(Item::Click("Sign in…".to_owned(), Action::SignIn { profile, server }));
    }
    items
}

pub fn state_words(state: ServerState) -> &'static str {
    match state {
        ServerState::Idle => "not running",
        ServerState::Disabled => "turned off",
        ServerState::Failed => "failed",
        ServerState::Reconnecting => "reconnecting",
        ServerState::Waiting => "waiting for you",
        ServerState::Starting => "starting",
        ServerState::Running => "running",
    }
}
