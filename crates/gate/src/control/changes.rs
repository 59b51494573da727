//! Shows what servers have changed, and what accepting each change would lead to.

use askfirst_api::{Caller, ChangeView, GetChanges, GetHistory, VersionView};
use askfirst_core::bounds::Bounds;
use askfirst_core::changes::{Change, INSTRUCTIONS, tool_diff};
use askfirst_core::consent::{Basis, Cover, Standing, Verdict, decide};
use askfirst_core::diff::Diff;
use askfirst_core::grant::Grants;
use askfirst_core::host::ListChanges;
use askfirst_core::names::ToolName;
use askfirst_core::terms::{Assessment, Terms};

use super::Handler;
use super::access::{Access, Window};
use crate::error::Result;
use crate::gate::Gate;
use crate::key::Key;
use crate::servers;
use crate::stores::Stores;

impl Handler for GetChanges {
    fn access(&self) -> Access<Self> {
        Access::harmless(match (&self.profile, &self.server) {
            (Some(profile), Some(server)) => Window::ShowingChanges(Key::new(profile, server)),
            _ => Window::None,
        })
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<ChangeView>> {
        gate.with_stores(move |gate, stores| change_views(gate, stores, self)).await
    }
}

impl Handler for GetHistory {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<VersionView>> {
        gate.with_stores(move |gate, stores| history(gate, stores, self)).await
    }
}

fn change_views(
    gate: &Gate,
    stores: &Stores,
    GetChanges { profile, server }: GetChanges,
) -> Result<Vec<ChangeView>> {
    let mut views = Vec::new();
    for key in servers::find(gate, stores, profile.as_ref(), server.as_ref())? {
        let (terms, listings) = match gate.terms.of(&key) {
            Ok(terms) => (terms, gate.terms.listings(&key)),
            Err(_) if profile.is_none() => continue,
            Err(cause) => return Err(cause),
        };
        let hosts = hosts(gate, &key);
        let changes = terms.changes(listings.iter().map(|listing| &**listing));
        views.extend(changes.iter().map(|change| change_view(&key, &terms, &hosts, change)));
    }
    views.sort_by_key(|view| view.new_effects.is_empty());
    Ok(views)
}

fn history(
    gate: &Gate,
    stores: &Stores,
    GetHistory { profile, server }: GetHistory,
) -> Result<Vec<VersionView>> {
    let mut views = Vec::new();
    for key in servers::find(gate, stores, Some(&profile), server.as_ref())? {
        let Terms { rules, record, .. } = gate.terms.of(&key)?;
        let view = |tool: &ToolName, change: &str, seen, acknowledged, diff| VersionView {
            server: key.server.clone(),
            tool: tool.clone(),
            change: change.to_owned(),
            effects: Default::default(),
            digest: None,
            seen,
            acknowledged,
            diff,
        };
        for (name, versions) in &record.tools {
            for (index, version) in versions.iter().enumerate() {
                let before = index.checked_sub(1).map(|index| &*versions[index].content);
                let change = if version.baseline {
                    "baseline"
                } else {
                    before.map_or("added", |_| "changed")
                };
                let diff = tool_diff(before, Some(&version.content));
                let (effects, digest) =
                    (rules.effects(&version.content), Some(version.content.digest()));
                views.push(VersionView {
                    effects,
                    digest,
                    ..view(name, change, version.seen, version.acknowledged, diff)
                });
            }
        }
        for (before, after) in record.instructions.iter().zip(record.instructions.iter().skip(1)) {
            let diff = Diff::of_text("instructions", &before.content, &after.content);
            views.push(view(&INSTRUCTIONS.into(), "changed", after.seen, after.acknowledged, diff));
        }
        views.extend(
            record
                .removals
                .iter()
                .map(|(name, at)| view(name, "removed", *at, Some(*at), Diff::default())),
        );
    }
    views.sort_by_key(|view| view.seen);
    Ok(views)
}

/// A connected host: its name, its session's grants, and whether it needs a restart.
pub type HostFacts = (String, Grants, bool);

fn hosts(gate: &Gate, key: &Key) -> Vec<HostFacts> {
    let facts = gate.sessions.of(key).into_iter().map(|live| {
        let session = live.session();
        let host = session.host();
        (host.name.clone(), session.grants().clone(), host.list_changes == ListChanges::MayIgnore)
    });
    facts.collect()
}

pub(super) fn change_view(
    key: &Key,
    terms: &Terms,
    hosts: &[HostFacts],
    change: &Change,
) -> ChangeView {
    let (effects, why) = match change {
        Change::Tool(tool) => (tool.effects, terms.rules.why(&tool.tool)),
        Change::Removed(tool) => (terms.rules.effects(tool), terms.rules.why(tool)),
        Change::Instructions { .. } | Change::Launch { .. } => Default::default(),
    };
    let consequence = match change {
        Change::Tool(tool) => consequence(terms, hosts, tool),
        Change::Removed(_) => "The server no longer offers it.".to_owned(),
        Change::Instructions { .. } => {
            "The AI will read these instructions from its next start.".to_owned()
        }
        Change::Launch { .. } => {
            "It will be started this way, with any secrets that it is given.".to_owned()
        }
    };
    let needs_restart = |(.., ignores): &&HostFacts| {
        matches!(change, Change::Instructions { .. }) || (*ignores && change.tool().is_some())
    };
    let restart: std::collections::BTreeSet<String> =
        hosts.iter().filter(needs_restart).map(|(name, ..)| name.clone()).collect();
    ChangeView {
        id: change.id(),
        profile: key.profile.clone(),
        server: key.server.clone(),
        tool: change.name(),
        change: change.kind().to_owned(),
        effects,
        new_effects: change.new_effects(),
        why,
        harmless: change.is_harmless(),
        prose_only: change.is_prose_only(),
        can_block: change.tool().is_some() || matches!(change, Change::Launch { .. }),
        consequence,
        restart: restart.into_iter().collect(),
        diff: change.diff(),
        findings: change.findings(),
    }
}

/// Asks the consent table what a call would meet once the tool is acknowledged.
fn consequence(terms: &Terms, hosts: &[HostFacts], tool: &Assessment) -> String {
    let accepted = Assessment { standing: Standing::Acknowledged, ..tool.clone() };
    let verdict = |grants: &Grants| decide(&terms.facts(&accepted, grants));
    let label = |grants: &Grants| {
        let covering = terms.coverage(&accepted, grants).covering(&[]);
        covering.first().map(|(grant, _)| grant.label()).unwrap_or_default()
    };
    let runs = |why: String| format!("Once accepted, it will run without asking, {why}.");
    match verdict(&Grants::default()) {
        Verdict::Run(permit) => runs(match permit.basis() {
            Basis::Covered(Cover::AllowRule) => "because a rule of yours allows it".to_owned(),
            Basis::Covered(_) => format!("under your approval of {}", label(&Grants::default())),
            Basis::Answer | Basis::Trusted | Basis::UnattendedReader | Basis::Confirmed => {
                format!("because the mode is {}", terms.rules.mode.name())
            }
        }),
        Verdict::Ask(_) | Verdict::Preview => {
            match hosts.iter().find(|(_, grants, _)| matches!(verdict(grants), Verdict::Run(_))) {
                Some((host, grants, _)) => {
                    runs(format!("under your approval of {}, until {host} quits", label(grants)))
                }
                None => {
                    let none = Grants::default();
                    let all = hosts.iter().map(|(_, grants, _)| grants).chain([&none]);
                    let named: Bounds =
                        all.flat_map(|own| terms.runs_within(&accepted, own)).collect();
                    if named.is_empty() {
                        return "Once accepted, the AI will see it, and it will still ask before it runs.".to_owned();
                    }
                    runs(format!("but only for {}", named.label(&crate::grants::user_folder())))
                }
            }
        }
        Verdict::Refuse(_) => {
            "Once accepted, it will still be refused: nobody is asked in this mode.".to_owned()
        }
        Verdict::Hide => "A rule of yours now hides it.".to_owned(),
    }
}
