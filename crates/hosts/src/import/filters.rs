//! Copies what restricts a server. An entry whose filter cannot be read is refused, never imported
//! without it.

use askfirst_core::profile::Pattern;
use askfirst_core::text;
use serde_json::Value;
use similar::TextDiff;

use super::entry::Reader;
use super::values::{Result, flag, list, pairs};
use crate::Server;
use crate::format::plain_key;

/// A key that is nearly spelt like one of these is a slip.
const FILTERS: [&str; 9] = [
    "tools",
    "include",
    "exclude",
    "includeTools",
    "excludeTools",
    "enabled",
    "disabled",
    "enabled_tools",
    "disabled_tools",
];

impl Reader<'_> {
    /// Whether the key is a filter's.
    pub(super) fn filter(&mut self, key: &str, value: &Value) -> Result<bool> {
        match key {
            "enabled" => self.server.enabled &= flag(value)?,
            "disabled" => self.server.enabled &= !flag(value)?,
            "tools" if self.source.meaning().tools_hold_approvals => return Ok(false),
            "tools" if value.is_object() => self.tools(value)?,
            "tools" | "include" | "includetools" | "enabledtools" => self.include(value)?,
            "exclude" | "excludetools" | "disabledtools" => self.exclude(value)?,
            _ => {
                let key = text::line(key, 64);
                let likeness = |it| (TextDiff::from_chars(&key, plain_key(it)).ratio(), it);
                let nearest = FILTERS.map(likeness).into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
                let meant = nearest.filter(|(ratio, _)| *ratio >= 0.8).map(|(_, it)| it);
                return meant
                    .map_or(Ok(false), |it| Err(format!("is unknown. Did you mean `{it}`?")));
            }
        }
        Ok(true)
    }

    /// Some hosts turn a server off in a list beside the entries.
    pub(super) fn outside_filters(&mut self, server: &Server) {
        let is_off =
            (self.source.meaning().is_turned_off)(self.source.config.value(), &server.path);
        self.server.enabled &= !is_off;
        let tools = &self.server.tools;
        match &tools.include {
            Some(include) if include.is_empty() => self.note("Its empty filter hides every tool."),
            Some(_) if !tools.exclude.is_empty() => {
                self.note("It has both filters. Here `exclude` beats `include`.");
            }
            Some(_) | None => {}
        }
    }

    fn tools(&mut self, tools: &Value) -> Result<()> {
        for (key, value) in pairs(tools)? {
            match plain_key(key).as_str() {
                "include" => self.include(value)?,
                "exclude" => self.exclude(value)?,
                "resources" => self.server.tools.resources = flag(value)?,
                "prompts" => self.server.tools.prompts = flag(value)?,
                _ => {
                    let key = text::line(key, 64);
                    let known = "include, exclude, resources and prompts";
                    return Err(format!("has the unknown key `{key}`: it takes {known}"));
                }
            }
        }
        Ok(())
    }

    fn include(&mut self, value: &Value) -> Result<()> {
        let mut names = list(value, &[','])?;
        if self.source.meaning().include_takes_arguments {
            names.iter_mut().for_each(|name| name.truncate(name.find('(').unwrap_or(name.len())));
        }
        let patterns = self.patterns(names)?;
        match self.server.tools.include.replace(patterns) {
            Some(_) => Err("is a second list of the tools to include. Keep one".into()),
            None => Ok(()),
        }
    }

    fn exclude(&mut self, value: &Value) -> Result<()> {
        let patterns = self.patterns(list(value, &[','])?)?;
        self.server.tools.exclude.extend(patterns);
        Ok(())
    }

    fn patterns(&mut self, names: Vec<String>) -> Result<Vec<Pattern>> {
        let by_name = self.source.host.filter(|_| self.source.meaning().filters_by_exact_name);
        if let Some(host) = by_name.filter(|_| names.iter().any(|it| it.contains(['*', '?']))) {
            self.note(format!("As in {host}, a * or ? in its filter matches only itself."));
        }
        let pattern = |name: String| {
            let name = if by_name.is_some() { Pattern::exactly(&name).to_string() } else { name };
            Pattern::try_from(name).map_err(|error| format!("has a bad rule: {error}"))
        };
        names.into_iter().map(pattern).collect()
    }
}
