//! What a profile says about one server.

use std::time::Duration;

use crate::definition::Definition;
use crate::effects::Effects;
use crate::names::ServerName;
use crate::profile::{Mode, Pattern, Profile, Seconds, Server, Tools};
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
}

#[derive(Debug, Clone, PartialEq)]
struct Layer {
    forbidden: Vec<Pattern>,
    /// Those of them that name this server outright, and so are meant to match.
    forbidden_here: Vec<Pattern>,
    tools: Tools,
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
        let server = profile.server(name).cloned().unwrap_or_else(Server::default);
        let forbidden = profile.forbidden.iter().flat_map(|rule| rule.for_server(name)).collect();
        let here =
            profile.forbidden.iter().filter(|rule| rule.to_string().starts_with(name.as_str()));
        let forbidden_here = here.flat_map(|rule| rule.for_server(name)).collect();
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
            layers: vec![Layer { forbidden, forbidden_here, tools: server.tools }],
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
        self
    }

    pub fn effects(&self, tool: &Definition) -> Effects {
        self.layers.first().and_then(|layer| layer.effects(tool)).unwrap_or_else(|| tool.effects())
    }

    pub fn why(&self, tool: &Definition) -> String {
        match self.layers.first().and_then(|layer| layer.effects(tool)) {
            Some(_) => "the profile says so".to_owned(),
            None => tool.classify().why,
        }
    }

    /// Whether `allow` holds this very name, and not just a pattern that fits it.
    pub fn allows_by_name(&self, name: &str) -> bool {
        let names = |rule: &Pattern| matches!(rule, Pattern::Glob(own) if own == name);
        self.layers.iter().all(|layer| layer.tools.allow.iter().any(names))
    }

    pub fn ruling(&self, tool: &Definition) -> Ruling {
        let (name, effects) = (tool.name().as_str(), self.effects(tool));
        let opens = |rules: &[Pattern]| rules.iter().any(|rule| rule.matches(name, effects));
        let closes =
            |rules: &[Pattern]| rules.iter().any(|rule| rule.matches_in_any_case(name, effects));
        let hides = |Layer { forbidden, tools, .. }: &Layer| match () {
            () if closes(forbidden) => Some("forbidden"),
            () if closes(&tools.exclude) => Some("exclude"),
            () if tools.include.as_deref().is_some_and(|only| !opens(only)) => Some("include"),
            () => None,
        };
        Ruling {
            effects,
            hidden_by: self.layers.iter().find_map(hides),
            allowed: self.layers.iter().all(|layer| opens(&layer.tools.allow)),
            consent_required: self.layers.iter().any(|layer| closes(&layer.tools.consent_required)),
        }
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

impl Layer {
    /// An override by exact name beats the others, which add up.
    fn effects(&self, tool: &Definition) -> Option<Effects> {
        let name = tool.name().as_str();
        let matching =
            || self.tools.effects.iter().filter(|(rule, _)| rule.matches(name, tool.effects()));
        let exact =
            matching().find(|(rule, _)| matches!(rule, Pattern::Glob(glob) if glob == name));
        let effects = exact.map(|(_, effects)| *effects);
        effects
            .or_else(|| matching().map(|(_, effects)| *effects).reduce(|a, b| a | b))
            .map(Effects::of_one_tool)
    }
}
