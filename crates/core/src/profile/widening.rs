//! Tells an edit that may widen access from one that cannot. In doubt, an edit widens.

use std::collections::BTreeSet;

use super::{Mode, Pattern, Profile, Sandbox, Server, Tools};
use crate::text;

impl Mode {
    /// Whether some call runs unasked in this mode that would not in the other.
    pub fn is_wider_than(self, other: Self) -> bool {
        let rank = |mode| match mode {
            Self::Ask => 0,
            Self::Unattended => 1,
            Self::Trust => 2,
        };
        rank(self) > rank(other)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ask => "ask",
            Self::Trust => "trust",
            Self::Unattended => "unattended",
        }
    }
}

impl Profile {
    /// Each way in which `edit` gives more than this profile does, as a sentence.
    pub fn widenings(&self, edit: &Self) -> Vec<String> {
        let mut found = Vec::new();
        if edit.mode.is_wider_than(self.mode) {
            let (from, to) = (self.mode.name(), edit.mode.name());
            found.push(format!(
                "The mode goes from {from} to {to}, so more tools run without asking."
            ));
        }
        let confirms_alone = |profile: &Self| profile.strict && profile.mode == Mode::Unattended;
        if confirms_alone(edit) && !confirms_alone(self) {
            found.push(
                "An agent can confirm a tool that needs consent, with nobody asked.".to_owned(),
            );
        } else if self.strict && !edit.strict && edit.mode != Mode::Unattended {
            found.push("Strict mode is turned off.".to_owned());
        }
        if self.masks_key_formats() && !edit.masks_key_formats() {
            found.push("Keys in results are no longer masked.".to_owned());
        }
        for rule in self.forbidden.iter().filter(|rule| !edit.forbidden.contains(rule)) {
            found.push(format!("{} is no longer forbidden.", text::line(&rule.to_string(), 80)));
        }
        let added = edit.mcp_servers.keys().filter(|name| !self.mcp_servers.contains_key(*name));
        let unnamed = Server::default();
        for name in self.mcp_servers.keys().chain(added) {
            let [before, after] =
                [self, edit].map(|profile| profile.server(name).unwrap_or(&unnamed));
            found.extend(before.widenings(after).into_iter().map(|how| format!("{name}: {how}.")));
        }
        found
    }
}

impl Server {
    fn widenings(&self, edit: &Self) -> Vec<String> {
        let mut found = self.tools.widenings(&edit.tools);
        found.extend(self.wider_targets(edit));
        if !self.enabled && edit.enabled {
            found.push("it is enabled".to_owned());
        }
        let [before, after] = [self, edit].map(|own| Self { sandbox: None, ..own.reach() });
        let removed = after == Self::default() && self.is_defined();
        match (&self.sandbox, &edit.sandbox) {
            (Some(before), Some(after)) => found.extend(before.widenings(after)),
            (Some(_), None) => found.push("it no longer has a sandbox".to_owned()),
            (None, _) => {}
        }
        if before != after && !removed {
            let new = !self.is_defined() && edit.is_defined();
            found.push(
                if new { "it is a new server" } else { "it is started in another way" }.to_owned(),
            );
        }
        found
    }

    pub(super) fn wider_targets<'a>(&'a self, edit: &'a Self) -> impl Iterator<Item = String> {
        self.within.iter().filter_map(|(kind, before)| {
            let Some(after) = edit.within.get(kind) else {
                return Some(format!("it may reach any {}", kind.name()));
            };
            let before: BTreeSet<&String> = before.iter().collect();
            let added = text::names(after.iter().filter(|own| !before.contains(own)), 5);
            after.iter().any(|own| !before.contains(own)).then(|| format!("it may reach {added}"))
        })
    }

    /// The settings that say what is started and what it is given. A change restarts it.
    pub fn reach(&self) -> Self {
        Self {
            timeout: None,
            connect_timeout: None,
            enabled: true,
            tools: Tools::default(),
            within: Default::default(),
            ..self.clone()
        }
    }
}

impl Sandbox {
    /// While an edit waits for the person, its sandbox already holds if it gives no more.
    pub fn narrower(accepted: Option<Self>, edit: Option<&Self>) -> Option<Self> {
        let gives_no_more =
            |edit: &&Self| accepted.as_ref().is_none_or(|own| own.widenings(edit).is_empty());
        edit.filter(gives_no_more).cloned().or(accepted)
    }

    /// A path counts as new unless it was listed as it is: one below it could be a link.
    fn widenings(&self, edit: &Self) -> Vec<String> {
        let is_new = |path: &&String| !self.write.contains(path);
        let read = edit.read.iter().filter(is_new).filter(|path| !self.read.contains(path));
        let write = edit.write.iter().filter(is_new);
        let paths = [("read", text::names(read, 5)), ("change", text::names(write, 5))];
        let paths = paths.into_iter().filter(|(_, paths)| !paths.is_empty());
        let network = (edit.network && !self.network).then(|| "it may use the network".to_owned());
        paths.map(|(verb, paths)| format!("it may {verb} {paths}")).chain(network).collect()
    }
}

impl Tools {
    fn widenings(&self, edit: &Self) -> Vec<String> {
        let mut found = Vec::new();
        let mut only_in = |these: &[Pattern], those: &[Pattern], how: &str| {
            let rules: Vec<String> =
                these.iter().filter(|rule| !those.contains(rule)).map(Pattern::to_string).collect();
            if !rules.is_empty() {
                found.push(format!("{} {how}", text::names(rules, 5)));
            }
        };
        only_in(&self.exclude, &edit.exclude, "is no longer excluded");
        only_in(&self.consent_required, &edit.consent_required, "no longer asks on every call");
        only_in(&edit.allow, &self.allow, "may run without asking");
        match (&self.include, &edit.include) {
            (Some(before), Some(after)) => only_in(after, before, "is now included"),
            (Some(_), None) => found.push("every tool is now included".to_owned()),
            (None, _) => {}
        }
        for (what, before, after) in [
            ("resources", self.resources, edit.resources),
            ("prompts", self.prompts, edit.prompts),
            ("tools for reading resources and prompts", self.utilities, edit.utilities),
        ] {
            if after && !before {
                found.push(format!("its {what} are turned on"));
            }
        }
        if self.effects != edit.effects {
            found.push("what its tools count as doing is changed".to_owned());
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn widens(before: &Value, after: &Value) -> bool {
        let [before, after] =
            [before, after].map(|value| serde_json::from_value::<Profile>(value.clone()).unwrap());
        !before.widenings(&after).is_empty()
    }

    #[test]
    fn an_edit_widens_in_one_direction_only() {
        let tools = |tools| json!({"mcp_servers": {"mail": {"tools": tools}}});
        let sandbox = |sandbox| json!({"mcp_servers": {"mail": {"sandbox": sandbox}}});
        let within = |within| json!({"mcp_servers": {"mail": {"within": within}}});
        for (narrow, wide) in [
            (within(json!({"person": []})), json!({})),
            (within(json!({"person": ["a"]})), within(json!({"person": ["a", "b"]}))),
            (sandbox(json!({})), json!({})),
            (sandbox(json!({})), sandbox(json!({"network": true}))),
            (sandbox(json!({})), sandbox(json!({"read": ["/a"]}))),
            (sandbox(json!({"read": ["/a"]})), sandbox(json!({"write": ["/a"]}))),
            (json!({}), json!({"mask_key_formats": false})),
            (json!({}), json!({"mode": "trust"})),
            (json!({}), json!({"mode": "unattended"})),
            (json!({"mode": "unattended"}), json!({"mode": "unattended", "strict": true})),
            (json!({"strict": true}), json!({})),
            (json!({"forbidden": ["*/x"]}), json!({})),
            (json!({}), json!({"mcp_servers": {"mail": {"command": "x"}}})),
            (json!({"mcp_servers": {"mail": {"enabled": false}}}), json!({})),
            (tools(json!({"exclude": ["a"]})), json!({})),
            (tools(json!({"include": ["a"]})), tools(json!({"include": ["a", "b"]}))),
            (tools(json!({"include": []})), json!({})),
            (tools(json!({"consent_required": ["a"]})), json!({})),
            (tools(json!({"resources": false})), json!({})),
            (json!({}), tools(json!({"allow": ["a"]}))),
        ] {
            assert!(widens(&narrow, &wide), "{narrow} to {wide}");
            assert!(!widens(&wide, &narrow), "{wide} to {narrow}");
        }
    }
}
