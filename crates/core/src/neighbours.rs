//! The tools of a profile's other servers: names that clash with them, and text that speaks of them.

use std::collections::HashMap;

use askfirst_inspect::scan::letters::{Part, next, part};
use askfirst_inspect::scan::{Finding, Hit, Kind, MOST_HITS, locate};
use askfirst_wire::Json;

use crate::names::{ServerName, ToolName};
use crate::text;

/// Every server's tools in one profile.
#[derive(Debug, Default, PartialEq)]
pub struct Neighbours {
    by_look: HashMap<String, Vec<(ServerName, ToolName)>>,
}

/// Another server's tool that a model, or the person, could take for this one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clash {
    pub tool: ToolName,
    pub server: ServerName,
    pub other: ToolName,
}

impl Clash {
    pub fn sentence(&self) -> String {
        let [tool, other] = [&self.tool, &self.other].map(|name| text::line(name.as_str(), 64));
        if self.tool == self.other {
            format!("{} also offers a tool with the same name, {tool}.", self.server)
        } else {
            format!("The name {tool} looks like {other}, which {} offers.", self.server)
        }
    }
}

impl FromIterator<(ServerName, ToolName)> for Neighbours {
    fn from_iter<I: IntoIterator<Item = (ServerName, ToolName)>>(tools: I) -> Self {
        let mut by_look: HashMap<_, Vec<_>> = HashMap::new();
        for (server, tool) in tools {
            by_look.entry(look(tool.as_str())).or_default().push((server, tool));
        }
        Self { by_look }
    }
}

impl Neighbours {
    pub fn clash(&self, server: &ServerName, tool: &ToolName) -> Option<Clash> {
        let (server, other) = self.alike(tool.as_str()).iter().find(|(own, _)| own != server)?;
        Some(Clash { tool: tool.clone(), server: server.clone(), other: other.clone() })
    }

    /// Where a definition names a tool that only another server has. A plain word such as `search`
    /// does not count, nor does the name of one of its own parameters or choices.
    pub fn mentions(&self, server: &ServerName, definition: Json<'_>) -> Vec<Finding> {
        let raw = definition.raw();
        let mut hits = Vec::new();
        let mut alone = Vec::new();
        let (mut name, mut start, mut at) = (String::new(), 0, 0);
        while let Some((c, end)) = next(raw, at) {
            if c.is_ascii_alphanumeric() || matches!(c, '_' | '-') {
                name.push(c);
            } else {
                if self.is_foreign(server, &name) {
                    if raw[..start].ends_with('"') && c == '"' {
                        alone.push(name.clone());
                    }
                    hits.push((name.clone(), start..at));
                }
                name.clear();
                start = end;
            }
            at = end;
        }
        alone.sort_unstable();
        let kind = Kind::OtherTools;
        let hits = hits.into_iter().filter(|(name, _)| alone.binary_search(name).is_err());
        let hits = hits.map(|(_, span)| Hit { kind, reason: kind.reason(), span });
        locate(definition, hits.take(MOST_HITS).collect())
    }

    fn is_foreign(&self, server: &ServerName, name: &str) -> bool {
        let is_compound = name.trim_matches(['_', '-']).contains(['_', '-'])
            || name
                .as_bytes()
                .windows(2)
                .any(|own| own[0].is_ascii_lowercase() && own[1].is_ascii_uppercase());
        let owners = || self.alike(name).iter().filter(|(_, tool)| tool.as_str() == name);
        is_compound && owners().next().is_some() && owners().all(|(own, _)| own != server)
    }

    fn alike(&self, name: &str) -> &[(ServerName, ToolName)] {
        self.by_look.get(&look(name)).map_or(&[], Vec::as_slice)
    }
}

/// The same for names that differ only in case, separators, doubled letters or look-alike signs.
fn look(name: &str) -> String {
    let letters = name.chars().filter_map(|c| match part(c) {
        Part::Letter(b'0') => Some('o'),
        Part::Letter(b'1' | b'i') => Some('l'),
        Part::Letter(letter) => Some(char::from(letter)),
        Part::Between(_) if c.is_alphanumeric() => Some(c),
        Part::Between(_) | Part::Silent => None,
    });
    let mut look: Vec<char> =
        letters.collect::<String>().replace("rn", "m").replace("vv", "w").chars().collect();
    look.dedup_by(|a, b| a == b && a.is_alphabetic());
    look.into_iter().collect()
}
