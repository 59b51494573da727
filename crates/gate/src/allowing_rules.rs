//! Lists and ends what lets calls run beside the grants: the entries of `allow`, and the modes.

use std::collections::BTreeMap;

use askfirst_api::{RuleView, Usage};
use askfirst_core::consent::{Basis, Cover, Verdict, decide};
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ToolName};
use askfirst_core::profile::{Mode, Pattern};
use askfirst_core::sampling::{SAMPLING, is_sampling};
use askfirst_core::terms::Assessment;
use askfirst_core::text;
use serde_json::{Value, json};

use crate::error::Result;
use crate::gate::Gate;
use crate::key::Key;
use crate::stores::Stores;
use crate::{grants, servers};

/// What a call's audit row names as its approval, where that is no grant.
pub fn logged_as(key: &Key, tool: &ToolName, basis: Basis) -> Option<String> {
    match basis {
        Basis::Covered(Cover::AllowRule) => Some(id_in(key, "allowed", tool.as_str())),
        Basis::Trusted => Some(mode_id(&key.profile, Mode::Trust)),
        Basis::UnattendedReader | Basis::Confirmed => Some(mode_id(&key.profile, Mode::Unattended)),
        Basis::Answer | Basis::Covered(Cover::LastingGrant | Cover::SessionGrant) => None,
    }
}

fn id_in(key: &Key, kind: &str, name: &str) -> String {
    Digest::of_parts([kind, key.profile.as_str(), key.server.as_str(), name]).short()
}

fn mode_id(profile: &ProfileName, mode: Mode) -> String {
    Digest::of_parts(["mode", profile.as_str(), mode.name()]).short()
}

/// Their use is not counted. A rule that lets nothing run yet is listed too, as it will once a tool
/// is acknowledged.
pub fn list(gate: &Gate) -> Vec<RuleView> {
    let mut modes = BTreeMap::new();
    for profile in gate.profiles.views().into_iter().filter(|it| it.mode != Mode::Ask) {
        let id = mode_id(&profile.name, profile.mode);
        let view = RuleView {
            usage: Usage { logged_as: vec![id.clone()], ..Usage::default() },
            id,
            profile: profile.name.clone(),
            server: None,
            rule: profile.mode.name().to_owned(),
            tools: Vec::new(),
            effects: Default::default(),
            limits: Vec::new(),
        };
        modes.insert(profile.name, view);
    }
    let mut entries = Vec::new();
    for key in servers::in_memory(gate) {
        let (Ok(terms), Ok(accepted)) =
            (gate.terms.of(&key), gate.profiles.in_memory(&key.profile))
        else {
            continue;
        };
        let (settings, mode) = (accepted.server(&key.server), modes.get_mut(&key.profile));
        if !terms.rules.enabled || (mode.is_none() && settings.tools.allow.is_empty()) {
            continue;
        }
        let tools = grants::callable(&terms);
        let runs = |tool: &Assessment, cover| {
            matches!(decide(&terms.facts_under(tool, cover)), Verdict::Run(_))
        };
        if let Some(mode) = mode {
            let is_by_mode = |tool: &&Assessment| !is_sampling(&tool.tool) && runs(tool, None);
            for tool in tools.iter().filter(is_by_mode) {
                mode.tools.push(format!("{}: {}", key.server, tool.tool.name()));
                mode.effects = mode.effects | tool.effects;
            }
        }
        let limits = settings.within.iter().map(|(kind, values)| match values.as_slice() {
            [] => format!("Every {} still asks.", kind.name()),
            values => format!("Any {} but {} still asks.", kind.name(), text::names(values, 10)),
        });
        let limits: Vec<String> = limits.collect();
        for rule in &settings.tools.allow {
            let is_its = |tool: &&Assessment| {
                tool.allowed
                    && rule.matches(tool.tool.name().as_str(), tool.effects)
                    && (!is_sampling(&tool.tool) || *rule == Pattern::exactly(SAMPLING))
                    && runs(tool, Some(Cover::AllowRule))
            };
            let own: Vec<&Assessment> = tools.iter().filter(is_its).collect();
            let names: Vec<String> = own.iter().map(|tool| tool.tool.name().to_string()).collect();
            let logged_as = names.iter().map(|name| id_in(&key, "allowed", name)).collect();
            entries.push(RuleView {
                id: id_in(&key, "rule", &rule.to_string()),
                profile: key.profile.clone(),
                server: Some(key.server.clone()),
                rule: rule.to_string(),
                tools: names,
                effects: own.iter().map(|tool| tool.effects).collect(),
                limits: limits.clone(),
                usage: Usage { logged_as, ..Usage::default() },
            });
        }
    }
    modes.into_values().chain(entries).collect()
}

/// Takes an entry out of its list, or sets the mode to `ask`.
pub fn end(gate: &Gate, stores: &Stores, rule: &RuleView) -> Result<()> {
    let mut draft = gate.profiles.open_draft(stores, &rule.profile)?;
    match &rule.server {
        None => draft.set(&["mode"], &json!(Mode::Ask)),
        Some(server) => {
            let mut left = draft.profile()?.server(server).cloned().unwrap_or_default().tools.allow;
            left.retain(|own| own.to_string() != rule.rule);
            let left = if left.is_empty() { Value::Null } else { json!(left) };
            draft.set_for(server, &["tools", "allow"], &left);
        }
    }
    gate.profiles.save_draft(stores, &rule.profile, &draft)?;
    gate.audit.note_profile(&rule.profile, "revocation", "revoked", &label(rule));
    Ok(())
}

/// "mail: the rule that allows send_*".
pub fn label(rule: &RuleView) -> String {
    match &rule.server {
        Some(server) => format!("{server}: the rule that allows {}", text::line(&rule.rule, 64)),
        None => format!("the mode {}", rule.rule),
    }
}
