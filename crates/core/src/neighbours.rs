//! The tools of a profile's other servers: names that clash with them, and text that speaks of them.

use std::collections::{BTreeSet, HashMap};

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
    /// Which of a server's tools a model, or the person, could take for another server's: at most
    /// one sentence on equal names, and one on names that look alike. `is_copy` tells a server
    /// that is the same program, whose tools are expected to have the same names.
    pub fn clashes<'a>(
        &self,
        server: &ServerName,
        tools: impl Iterator<Item = &'a ToolName>,
        mut is_copy: impl FnMut(&ServerName) -> bool,
    ) -> Vec<String> {
        let (mut same, mut owners, mut alike) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        let mut copies = HashMap::from([(server, true)]);
        for tool in tools {
            let mut look_alike = None;
            for (owner, other) in self.alike(tool.as_str()) {
                if *copies.entry(owner).or_insert_with(|| is_copy(owner)) {
                    continue;
                }
                if other == tool {
                    same.insert(tool.as_str());
                    owners.insert(owner.as_str());
                } else {
                    look_alike = Some((tool, other, owner));
                }
            }
            alike.extend(look_alike);
        }
        let same = (!same.is_empty()).then(|| {
            let offer = if owners.len() == 1 { "offers" } else { "offer" };
            let what = if same.len() == 1 {
                "a tool with the same name,"
            } else {
                "tools with the same names:"
            };
            format!("{} also {offer} {what} {}.", text::names(owners, 3), text::names(same, 3))
        });
        let alike = alike.split_first().map(|((tool, other, owner), rest)| {
            let [tool, other] = [tool, other].map(|name| text::line(name.as_str(), 64));
            let rest = match text::names(rest.iter().map(|(tool, ..)| tool.as_str()), 3) {
                none if none.is_empty() => none,
                names => format!(" Also easily mistaken: {names}."),
            };
            format!("The name {tool} looks like {other}, which {owner} offers.{rest}")
        });
        same.into_iter().chain(alike).collect()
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
