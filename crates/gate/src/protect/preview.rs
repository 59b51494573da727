//! Puts a plan into words and diffs, with no secret in them.

use std::collections::BTreeSet;
use std::time::Duration;

use askfirst_api::{HostEdit, HostsAction, HostsPlan, Hunk};
use askfirst_core::diff::{Span, SpanKind};
use askfirst_core::text;
use askfirst_hosts::{
    Change, Config, Hook, Keys, Left, Machine, Place, Plan, Scope, Server, State,
};
use similar::{ChangeTag, TextDiff};

use super::hooks;
use crate::redaction::{Redaction, keys_in, keys_in_comment};

const LONGEST_LINE: usize = 2000;

pub(super) fn of(
    machine: &Machine,
    plan: &Plan,
    places: &[Place],
    action: HostsAction,
    keys: &dyn Keys,
) -> HostsPlan {
    let hooks = match action {
        HostsAction::Protect => hooks::after(machine, plan, places),
        HostsAction::Unprotect | HostsAction::Add | HostsAction::TakeOut => Vec::new(),
    };
    let is_hooked = |place: &Place| {
        let sees_it = |hook: &Hook| plan.outcome(place).is_ok_and(|file| hook.sees_all_in(&file));
        hooks.iter().filter(|hook| hook.place.host == place.host).any(sees_it)
    };
    let sentence = |Left { place, server, reason, .. }: &Left| {
        let stays = match action {
            HostsAction::Protect if is_hooked(place) => "is protected only by the hook",
            HostsAction::Protect => "is not protected",
            HostsAction::Unprotect => "stays protected",
            HostsAction::Add | HostsAction::TakeOut => "stays as it is",
        };
        let (server, reason) = (text::line(server, 128), reason.trim_end_matches('.'));
        format!("{server} in {} {stays}: {reason}.", place.host)
    };
    let left =
        |failed| plan.left.iter().filter(move |left| left.is_failure == failed).map(sentence);
    let warnings = plan.warnings.iter().map(|(path, text)| format!("{}: {text}", path.display()));
    let edited = plan.changes.iter().filter(|change| !change.servers.is_empty());
    let edited = edited.filter(|_| action == HostsAction::Protect).map(|it| it.before.place.host);
    let cautions = BTreeSet::from_iter(edited).into_iter().flat_map(|host| machine.cautions(host));
    HostsPlan {
        cautions: cautions.collect(),
        id: plan.id(),
        files: places.len().max(plan.changes.len()) as u32,
        edits: plan.changes.iter().map(edit).collect(),
        tracked: plan.tracked.iter().map(|place| place.path.clone()).collect(),
        guarded: plan.tracked.iter().filter(|it| is_hooked(it)).map(|it| it.path.clone()).collect(),
        plain_keys: if action == HostsAction::Protect {
            plain_keys(plan, places, keys)
        } else {
            vec![]
        },
        notes: left(false).chain(warnings).chain(hooks.iter().flat_map(Hook::problems)).collect(),
        errors: plan.errors.iter().map(ToString::to_string).chain(left(true)).collect(),
    }
}

pub fn summary(edit: &HostEdit) -> String {
    let parts = [
        (!edit.servers.is_empty()).then(|| text::names(&edit.servers, 20)),
        edit.hook.then(|| "the hook".to_owned()),
        edit.switched.as_ref().map(|name| format!("the extension of {}", text::line(name, 128))),
    ];
    let servers = parts.into_iter().flatten().collect::<Vec<_>>().join(", and ");
    let path = edit.path.to_string_lossy();
    let keys = if edit.keys.is_empty() {
        String::new()
    } else {
        format!(", with the key {}", text::list(&edit.keys))
    };
    format!("{}: {servers}{keys}, in {}", edit.host_name, text::line(&path, 400))
}

fn key_of(variable: &str, server: &str) -> String {
    format!("{} of {}", text::line(variable, 64), text::line(server, 64))
}

/// The keys that protected entries would still hold afterwards.
fn plain_keys(plan: &Plan, places: &[Place], keys: &dyn Keys) -> Vec<String> {
    let afterwards = |place: &Place| match plan.changes.iter().find(|c| c.after.place == *place) {
        Some(change) => change.after.servers(),
        None => Config::read(place).map(|config| config.servers()).unwrap_or_default(),
    };
    let named = |server: Server| -> Vec<String> {
        server.plain_keys(keys).map(|(variable, _)| key_of(variable, &server.name)).collect()
    };
    let servers = places.iter().flat_map(afterwards);
    servers.filter(|server| matches!(server.state, State::Protected(_))).flat_map(named).collect()
}

fn edit(change: &Change) -> HostEdit {
    let written = [&change.before, &change.after].map(|config| keys_in("", config.value()));
    let moving = change.keys.iter().map(|key| key.value.clone()).collect();
    HostEdit {
        host: askfirst_api::HostId::new(change.before.place.host.id()),
        host_name: change.before.place.host.to_string(),
        path: change.before.place.path.clone(),
        project: match &change.before.place.scope {
            Scope::Project(project) => Some(project.clone()),
            Scope::User | Scope::Managed | Scope::Other => None,
        },
        servers: change.servers.clone(),
        hook: change.has_hook(),
        switched: change.switched.clone(),
        keys: change
            .keys
            .iter()
            .map(|key| key_of(&key.variable, key.route.name.as_str()))
            .collect(),
        hunks: hunks(change.texts(), [written.concat(), moving].concat()),
    }
}

fn hunks((before, after): (&str, &str), keys: Vec<String>) -> Vec<Hunk> {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
    let groups = diff.grouped_ops(2);
    let shown = groups.iter().flatten().flat_map(|change| diff.iter_changes(change));
    let put_aside = shown.flat_map(|line| keys_in_comment(line.value()));
    let redaction = Redaction::new(keys.into_iter().chain(put_aside));
    let span = |line: similar::Change<&str>| {
        let masked = redaction.text(line.value().trim_end_matches(['\r', '\n']));
        let kind = match line.tag() {
            ChangeTag::Equal => SpanKind::Same,
            ChangeTag::Insert => SpanKind::Added,
            ChangeTag::Delete => SpanKind::Removed,
        };
        Span { kind, text: text::line(&masked.replace('\t', "    "), LONGEST_LINE) }
    };
    let hunk = |group: &Vec<similar::DiffOp>| Hunk {
        line: group.first().map_or(0, |first| first.old_range().start) as u32 + 1,
        lines: group.iter().flat_map(|change| diff.iter_changes(change)).map(span).collect(),
    };
    groups.iter().map(hunk).collect()
}
