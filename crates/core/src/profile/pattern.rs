//! The patterns that rules are written in: a name, a glob or `effect:NAME`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::effects::{Effect, Effects};
use crate::names::ServerName;
use crate::text;

#[derive(Debug, thiserror::Error)]
pub enum BadPattern {
    #[error("\"{0}\" names no effect: use read, write, destroy, send, execute, spend or access")]
    Effect(String),
    #[error("\"{0}\" must be server/tool: write \"*/{0}\" for that tool on every server")]
    NoServer(String),
    #[error("a rule cannot be empty")]
    Empty,
}

/// A tool's name, a glob with `*`, `?` and `[a-z]`, or `effect:NAME`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub enum Pattern {
    Glob(String),
    Effect(Effect),
}

impl Pattern {
    /// The pattern that matches this name and no other.
    pub fn exactly(name: &str) -> Self {
        let escape = |c: char| if "*?[:".contains(c) { format!("[{c}]") } else { c.to_string() };
        Self::Glob(name.chars().map(escape).collect())
    }

    pub fn matches(&self, tool: &str, effects: Effects) -> bool {
        match self {
            Self::Glob(glob) => glob_matches(glob, tool),
            Self::Effect(effect) => effects.contains(*effect),
        }
    }

    /// Whether these rules are sure to match whatever this one does.
    pub fn lies_within(&self, rules: &[Self]) -> bool {
        let covers = |rule: &Self| match (self, rule) {
            (Self::Glob(name), Self::Glob(glob)) if !name.contains(['*', '?', '[']) => {
                glob_matches(glob, name)
            }
            (_, Self::Glob(glob)) if glob == "*" => true,
            _ => self == rule,
        };
        rules.iter().any(covers)
    }

    /// For rules that restrict: a slip in letter case must not leave a tool unrestricted.
    pub fn matches_in_any_case(&self, tool: &str, effects: Effects) -> bool {
        self.matches(tool, effects)
            || matches!(self, Self::Glob(glob) if glob_matches_in_any_case(glob, tool))
    }
}

impl TryFrom<String> for Pattern {
    type Error = BadPattern;

    fn try_from(written: String) -> Result<Self, BadPattern> {
        let written = written.trim();
        match written.split_once(':') {
            Some((prefix, name))
                if matches!(prefix.trim().to_ascii_lowercase().as_str(), "effect" | "effects") =>
            {
                Effect::named(name.trim())
                    .map(Self::Effect)
                    .ok_or_else(|| BadPattern::Effect(text::line(written, 80)))
            }
            _ if written.is_empty() => Err(BadPattern::Empty),
            _ => Ok(Self::Glob(written.to_owned())),
        }
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.to_string()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Glob(glob) => f.write_str(glob),
            Self::Effect(effect) => write!(f, "effect:{}", effect.name()),
        }
    }
}

/// `server/tool`, where the server is a name or glob and the tool a name, glob or `effect:NAME`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct ServerPattern(String);

impl ServerPattern {
    /// The part before the last slash.
    pub fn server(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(server, _)| server.trim())
    }

    /// The tool patterns that this means for one server. Both names may hold a slash themselves.
    pub fn for_server(&self, server: &ServerName) -> Vec<Pattern> {
        self.0
            .match_indices('/')
            .filter(|(at, _)| glob_matches_in_any_case(self.0[..*at].trim(), server.as_str()))
            .filter_map(|(at, _)| self.0[at + 1..].to_owned().try_into().ok())
            .collect()
    }
}

impl TryFrom<String> for ServerPattern {
    type Error = BadPattern;

    fn try_from(written: String) -> Result<Self, BadPattern> {
        match written.rsplit_once('/') {
            Some((server, _)) if server.trim().is_empty() => Err(BadPattern::Empty),
            Some((_, tool)) => Pattern::try_from(tool.to_owned()).map(|_| Self(written)),
            None => match Pattern::try_from(written.clone())? {
                effect @ Pattern::Effect(_) => Ok(Self(format!("*/{effect}"))),
                Pattern::Glob(_) => Err(BadPattern::NoServer(text::line(&written, 80))),
            },
        }
    }
}

impl From<ServerPattern> for String {
    fn from(pattern: ServerPattern) -> Self {
        pattern.0
    }
}

impl fmt::Display for ServerPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn glob_matches_in_any_case(glob: &str, name: &str) -> bool {
    glob_matches(&glob.to_lowercase(), &name.to_lowercase())
}

fn glob_matches(glob: &str, name: &str) -> bool {
    if !glob.contains(['*', '?', '[']) {
        return glob == name;
    }
    // A name is no path, so `**` means what `*` does. A `[` that is never closed is itself.
    let (closed, open) = glob.split_at(glob.rfind(']').unwrap_or(0));
    let mut glob = format!("{closed}{}", open.replace('[', "[[]"));
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    glob::Pattern::new(&glob).is_ok_and(|glob| glob.matches(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_the_whole_name() {
        for (glob, name, expected) in [
            ("search_*", "search_mail", true),
            ("search_*", "re_search_mail", false),
            ("*_file", "read_text_file", true),
            ("*_file", "read_files", false),
            ("a?c", "aéc", true),
            ("v[1-3]", "v2", true),
            ("v[1-3]", "v-", false),
            ("v[!1-3]", "v2", false),
            ("a.b", "axb", false),
            ("*", "", true),
            ("*", ".files/read", true),
            ("delete_**", "delete_file", true),
            ("a[*", "a[b", true),
            ("*a*a*a*a*a*a*a*a*b", &"a".repeat(200), false),
        ] {
            assert_eq!(glob_matches(glob, name), expected, "{glob} on {name}");
        }
    }

    #[test]
    fn an_exact_pattern_takes_no_character_as_special() {
        for name in ["*", "effect:read", "a[b]"] {
            let pattern = Pattern::try_from(Pattern::exactly(name).to_string()).unwrap();
            assert!(pattern.matches(name, Effects::WRITE), "{name}");
            assert!(!pattern.matches("ab", Effects::READ), "{name}");
        }
    }

    #[test]
    fn a_mistyped_effect_is_an_error_not_a_name() {
        assert!(Pattern::try_from("effect:destory".to_owned()).is_err());
        assert!(ServerPattern::try_from("*/effect:destory".to_owned()).is_err());
        assert!(ServerPattern::try_from("delete_repository".to_owned()).is_err());
    }
}
