//! What a profile says about one server.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::bounds::{Bound, Fence, TargetKind};
use crate::definition::Definition;
use crate::effects::Effects;
use crate::names::ServerName;
use crate::profile::{Aliases, Mode, Pattern, Profile, Seconds, Tools};
use crate::text;

#[derive(Debug, Clone, PartialEq)]
pub struct Rules {
    pub mode: Mode,
    pub strict: bool,
    pub ask_timeout: Option<Duration>,
    pub timeout: Option<Duration>,
    pub connect_timeout: Duration,
    pub enabled: bool,
    pub resources: bool,
    pub prompts: bool,
    pub utilities: bool,
    pub masks_key_formats: bool,
    /// The accepted file's lists, then those of an edit that waits. A tool must pass them all.
    layers: Vec<Layer>,
    /// The lists of its namesakes, by table. Only what restricts counts.
    inherited: Vec<(ServerName, Tools)>,
    inherited_fences: Vec<Fence>,
}

#[derive(Debug, Clone, PartialEq)]
struct Layer {
    forbidden: Vec<Pattern>,
    /// Those of them that name this server outright, and so are meant to match.
    forbidden_here: Vec<Pattern>,
    tools: Tools,
    fence: Fence,
}

/// The rules' word on one tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ruling {
    pub effects: Effects,
    /// The key of the rule that hides it.
    pub hidden_by: Option<&'static str>,
    pub allowed: bool,
    pub consent_required: bool,
}

impl Rules {
    pub fn new(profile: &Profile, name: &ServerName) -> Self {
        let as_written = |path: &str| path.starts_with('/').then(|| path.to_owned());
        Self::on_machine(profile, name, &Aliases::default(), &as_written)
    }

    /// `locate` says where a path of the `within` table leads.
    pub fn on_machine(
        profile: &Profile,
        name: &ServerName,
        aliases: &Aliases,
        locate: &dyn Fn(&str) -> Option<String>,
    ) -> Self {
        let server = profile.settings(name, aliases);
        let forbidden = profile.forbidden_on(name, aliases);
        let namesakes = profile.namesakes(name, aliases).into_iter();
        let here =
            profile.forbidden.iter().filter(|rule| rule.to_string().starts_with(name.as_str()));
        let forbidden_here = here.flat_map(|rule| rule.for_server(name)).collect();
        let fence = Fence::new(&server.within, locate);
        let inherited_fences =
            namesakes.clone().map(|(_, it)| Fence::new(&it.within, locate)).collect();
        let usual_timeout = server.is_defined().then_some(Duration::from_secs(120));
        Self {
            mode: profile.mode,
            strict: profile.strict,
            ask_timeout: profile.ask_timeout.map(Seconds::duration),
            timeout: server.timeout.map(Seconds::duration).or(usual_timeout),
            connect_timeout: server
                .connect_timeout
                .map_or(Duration::from_secs(60), Seconds::duration),
            enabled: server.enabled,
            resources: server.tools.resources,
            prompts: server.tools.prompts,
            utilities: server.tools.utilities,
            masks_key_formats: profile.masks_key_formats(),
            layers: vec![Layer { forbidden, forbidden_here, tools: server.tools, fence }],
            inherited_fences,
            inherited: namesakes.map(|(name, it)| (name.clone(), it.tools.clone())).collect(),
        }
    }

    /// While an edit waits for the person, its narrowing parts already hold.
    pub fn narrowed_by(mut self, edit: Self) -> Self {
        let was_unattended = self.mode == Mode::Unattended;
        if !edit.mode.is_wider_than(self.mode) {
            self.mode = edit.mode;
        }
        // With nobody to ask, strict mode is what lets a `consent_required` tool run at all.
        self.strict = match self.mode {
            Mode::Unattended => was_unattended && self.strict && edit.strict,
            Mode::Ask | Mode::Trust => self.strict || edit.strict,
        };
        self.enabled &= edit.enabled;
        self.resources &= edit.resources;
        self.prompts &= edit.prompts;
        self.utilities &= edit.utilities;
        self.masks_key_formats |= edit.masks_key_formats;
        self.layers.extend(edit.layers);
        self.inherited.extend(edit.inherited);
        self.inherited_fences.extend(edit.inherited_fences);
        self
    }

    /// The kinds of target that a `within` table limits.
    pub fn limited_kinds(&self) -> BTreeSet<TargetKind> {
        let own = self.layers.iter().map(|layer| &layer.fence);
        own.chain(&self.inherited_fences).flat_map(Fence::kinds).collect()
    }

    /// Whether the server's own `within` table names a target.
    pub fn names(&self, target: &Bound) -> bool {
        self.layers.iter().all(|layer| layer.fence.names(target))
    }

    /// Whether a `within` table lists a target's kind, and leaves it out.
    pub fn excludes(&self, target: &Bound) -> bool {
        let own = self.layers.iter().map(|layer| &layer.fence);
        own.chain(&self.inherited_fences).any(|fence| fence.excludes(target))
    }

    /// A namesake's override can add an effect, but takes none away.
    pub fn effects(&self, tool: &Definition) -> Effects {
        let added = self.inherited.iter().filter_map(|(_, tools)| overridden(tools, tool));
        added.fold(self.own_effects(tool), |all, added| (all | added).of_one_tool())
    }

    fn own_effects(&self, tool: &Definition) -> Effects {
        self.own_override(tool).unwrap_or_else(|| tool.effects())
    }

    fn own_override(&self, tool: &Definition) -> Option<Effects> {
        overridden(&self.layers.first()?.tools, tool)
    }

    pub fn why(&self, tool: &Definition) -> String {
        if self.own_override(tool).is_some() || self.effects(tool) != tool.effects() {
            "the profile says so".to_owned()
        } else {
            tool.classify().why
        }
    }

    /// Whether `allow` holds this very name, and not just a pattern that fits it.
    pub fn allows_by_name(&self, name: &str) -> bool {
        let names = |rule: &Pattern| matches!(rule, Pattern::Glob(own) if own == name);
        self.layers.iter().all(|layer| layer.tools.allow.iter().any(names))
    }

    pub fn ruling(&self, tool: &Definition) -> Ruling {
        let subject = self.subject(tool);
        let own = || self.layers.iter().map(|layer| &layer.tools);
        let all = || own().chain(self.inherited.iter().map(|(_, tools)| tools));
        let is_forbidden = self.layers.iter().any(|layer| subject.is_closed_by(&layer.forbidden));
        Ruling {
            effects: subject.effects,
            hidden_by: is_forbidden
                .then_some("forbidden")
                .or_else(|| all().find_map(|tools| subject.hidden_by(tools))),
            allowed: own().all(|tools| subject.is_opened_by(&tools.allow)),
            consent_required: all().any(|tools| subject.is_closed_by(&tools.consent_required)),
        }
    }

    /// The namesake whose table hides the tool.
    pub fn hidden_under(&self, tool: &Definition) -> Option<&ServerName> {
        let subject = self.subject(tool);
        let found = self.inherited.iter().find(|(_, tools)| subject.hidden_by(tools).is_some());
        found.map(|(table, _)| table)
    }

    /// The namesake whose table makes the tool ask on every call.
    pub fn consent_required_under(&self, tool: &Definition) -> Option<&ServerName> {
        let subject = self.subject(tool);
        let mut tables = self.inherited.iter();
        tables.find(|(_, tools)| subject.is_closed_by(&tools.consent_required)).map(|(it, _)| it)
    }

    fn subject<'a>(&self, tool: &'a Definition) -> Subject<'a> {
        let (effects, own_effects) = (self.effects(tool), self.own_effects(tool));
        Subject { name: tool.name().as_str(), effects, own_effects }
    }

    /// A warning for each of the server's rules that matches none of these tools.
    pub fn unmatched(&self, listed: &[&Definition]) -> Vec<String> {
        let Some(Layer { tools, forbidden_here, .. }) = self.layers.first() else {
            return Vec::new();
        };
        let overridden: Vec<Pattern> = tools.effects.keys().cloned().collect();
        let lists = [
            ("include", tools.include.as_deref().unwrap_or_default(), false),
            ("forbidden", forbidden_here, true),
            ("exclude", &tools.exclude, true),
            ("allow", &tools.allow, false),
            ("consent_required", &tools.consent_required, true),
            ("effects", &overridden, false),
        ];
        let mut warnings = Vec::new();
        for (key, rules, any_case) in lists {
            let matches = if any_case { Pattern::matches_in_any_case } else { Pattern::matches };
            for rule in rules {
                if !listed
                    .iter()
                    .any(|tool| matches(rule, tool.name().as_str(), self.effects(tool)))
                {
                    let rule = text::line(&rule.to_string(), 80);
                    warnings.push(format!("The {key} rule \"{rule}\" matches no tool."));
                }
            }
        }
        warnings
    }
}

/// A tool as patterns see it. An effect that a namesake adds must open nothing, and close no less.
struct Subject<'a> {
    name: &'a str,
    effects: Effects,
    own_effects: Effects,
}

impl Subject<'_> {
    fn is_opened_by(&self, rules: &[Pattern]) -> bool {
        let opens = |effects| rules.iter().any(|rule| rule.matches(self.name, effects));
        opens(self.effects) && (self.own_effects == self.effects || opens(self.own_effects))
    }

    fn is_closed_by(&self, rules: &[Pattern]) -> bool {
        let closes = |effects| rules.iter().any(|it| it.matches_in_any_case(self.name, effects));
        closes(self.effects) || (self.own_effects != self.effects && closes(self.own_effects))
    }

    fn hidden_by(&self, tools: &Tools) -> Option<&'static str> {
        if self.is_closed_by(&tools.exclude) {
            return Some("exclude");
        }
        tools.include.as_deref().is_some_and(|only| !self.is_opened_by(only)).then_some("include")
    }
}

/// An override by exact name beats the others, which add up.
fn overridden(tools: &Tools, tool: &Definition) -> Option<Effects> {
    let name = tool.name().as_str();
    let matching = || tools.effects.iter().filter(|(rule, _)| rule.matches(name, tool.effects()));
    let exact = matching().find(|(rule, _)| matches!(rule, Pattern::Glob(glob) if glob == name));
    let effects = exact.map(|(_, effects)| *effects);
    effects
        .or_else(|| matching().map(|(_, effects)| *effects).reduce(|a, b| a | b))
        .map(Effects::of_one_tool)
}
