//! The trust card: what a server is, what it can do, and how to take it away again.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::check::{Aspect, CheckReport};
use crate::dossier::{Access, CardTool, Credential, Dossier};
pub use crate::findings::{Assurance, Status};
use crate::notes::ExampleCall;
pub use crate::rollback::Remedy;
use crate::{findings, rollback};
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::profile::{Mode, Pattern};
use askfirst_core::text;

const MOST_NAMES: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Card {
    pub profile: ProfileName,
    pub name: ServerName,
    /// A package, image, program or address.
    pub source: Option<String>,
    pub version: Option<String>,
    /// Absent unless it is a package or an image.
    pub pinned: Option<bool>,
    /// The version in use, if the launch line does not fix it.
    pub pin: Option<String>,
    /// False for a server that a host's entry wraps.
    pub defined: bool,
    /// "stdio", "http" or "hook".
    pub transport: String,
    pub runs_code_locally: bool,
    pub reads: Vec<CardTool>,
    pub changes: Vec<CardTool>,
    pub secrets: Vec<Credential>,
    pub scopes: Vec<String>,
    pub network: String,
    pub filter: Vec<String>,
    pub hosts: Vec<String>,
    pub mode: Mode,
    /// All of the above in the person's words, safe to show as plain text.
    pub facts: Vec<Fact>,
    pub rollback: Vec<Remedy>,
    pub review: Vec<Assurance>,
    pub owner: String,
    pub notes: String,
    pub example: Option<ExampleCall>,
    pub check: Option<CheckReport>,
    pub stale: bool,
    /// What has changed since the check.
    pub changed: Vec<Aspect>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Fact {
    pub label: String,
    /// The label in everyday words. A fact that only a programmer needs has none.
    pub title: Option<String>,
    pub lines: Vec<String>,
}

impl Card {
    pub fn new(dossier: &Dossier) -> Self {
        let Dossier { evidence, url, .. } = dossier;
        let package = dossier.package();
        let pinned = package.as_ref().map(|package| package.fixed().is_some());
        let (reads, changes) =
            dossier.tools.iter().flatten().cloned().partition(|tool| tool.effects.is_reader());
        let named = package.map(|package| package.name).or(dossier.words.first().cloned());
        let mut card = Self {
            profile: dossier.profile.clone(),
            name: dossier.server.clone(),
            source: named.or(url.clone()),
            version: dossier.version(),
            pinned,
            pin: dossier.installed.clone(),
            defined: dossier.settings.is_defined(),
            transport: match (dossier.is_hooked, url) {
                (true, _) => "hook",
                (false, Some(_)) => "http",
                (false, None) => "stdio",
            }
            .to_owned(),
            runs_code_locally: url.is_none(),
            reads,
            changes,
            secrets: dossier.credentials.clone(),
            scopes: dossier.scopes.clone().unwrap_or_default(),
            network: network(dossier),
            filter: filter(dossier),
            hosts: dossier.hosts(),
            mode: dossier.mode,
            facts: Vec::new(),
            rollback: rollback::steps(dossier),
            review: findings::all(dossier),
            owner: evidence.owner.clone(),
            notes: evidence.notes.clone(),
            example: evidence.example.as_ref().map(|example| example.call.clone()),
            check: evidence.check.as_ref().map(|check| check.report.clone()),
            stale: !dossier.changed.is_empty(),
            changed: dossier.changed.clone(),
        };
        card.facts = card.facts(dossier);
        card
    }

    fn facts(&self, dossier: &Dossier) -> Vec<Fact> {
        let local = match (self.runs_code_locally, &dossier.settings.sandbox) {
            _ if dossier.is_hooked => vec!["Not known".to_owned()],
            (false, _) => vec!["No".to_owned()],
            (true, None) if dossier.is_container() => vec!["Yes, in a container".to_owned()],
            (true, None) => vec!["Yes, with all your rights".to_owned()],
            (true, Some(sandbox)) => {
                let paths = [("read", &sandbox.read), ("change", &sandbox.write)];
                let paths = paths.into_iter().filter(|(_, paths)| !paths.is_empty());
                let paths =
                    paths.map(|(verb, paths)| format!("It may {verb} {}", text::list(paths)));
                ["Yes, in a sandbox".to_owned()].into_iter().chain(paths).collect()
            }
        };
        let secret = |it: &Credential| format!("{} ({})", it.name, it.kept.name());
        let unlisted = if dossier.tools.is_some() {
            "Nothing"
        } else {
            "Not known until it has listed its tools"
        };
        let unsigned = match &dossier.scopes {
            Some(_) => "Signed in; the issuer named none",
            None if self.runs_code_locally => "None",
            None => "None: nobody is signed in",
        };
        [
            ("Source", None, source(dossier), "Not known until an AI app has started it"),
            ("Version", Some("Version"), version(dossier), "Not known"),
            ("Transport", None, vec![self.transport.clone()], ""),
            ("Runs code locally", Some("Runs on this computer"), local, ""),
            ("Reads", Some("Reads with"), tools(&self.reads), unlisted),
            ("Changes", Some("Changes things with"), tools(&self.changes), unlisted),
            ("Secrets", None, self.secrets.iter().map(secret).collect(), "None"),
            ("OAuth scopes", None, self.scopes.clone(), unsigned),
            ("Network access", Some("Internet access"), vec![self.network.clone()], ""),
            ("Tool filter", None, self.filter.clone(), "None: every tool is listed"),
            ("Targets", Some("Limited to"), targets(dossier), "Not limited to any"),
            ("Hosts", Some("Used by"), self.hosts.clone(), "None yet"),
            ("Mode", None, vec![mode(dossier)], ""),
        ]
        .map(|(label, title, lines, none)| Fact {
            label: label.to_owned(),
            title: title.map(str::to_owned),
            lines: match lines.as_slice() {
                [] => vec![none.to_owned()],
                lines => lines.iter().map(|line| text::line(line, 4000)).collect(),
            },
        })
        .into()
    }
}

fn source(dossier: &Dossier) -> Vec<String> {
    if dossier.is_hooked {
        return vec![askfirst_core::hooked::UNKNOWN.to_owned()];
    }
    let package = dossier.package().map(|it| format!("From {}, run by {}", it.label(), it.runner));
    let line = Some(dossier.words.join(" ")).filter(|line| !line.is_empty());
    package.into_iter().chain(line).chain(dossier.url.clone()).collect()
}

fn version(dossier: &Dossier) -> Vec<String> {
    let own = dossier.package().map(|package| match (package.fixed(), &dossier.installed) {
        (Some(fixed), _) => format!("{fixed}, pinned"),
        (None, Some(installed)) => format!("{installed} is in use, not pinned"),
        (None, None) => "Not pinned".to_owned(),
    });
    let reported = dossier.evidence.reported_version.as_ref();
    own.into_iter()
        .chain(reported.map(|version| format!("{version}, by its own account")))
        .collect()
}

/// One line for the tools that share effects and access.
fn tools(tools: &[CardTool]) -> Vec<String> {
    let mut sorted: Vec<&CardTool> = tools.iter().collect();
    let group = |tool: &CardTool| match tool.access {
        Access::RunsByMode | Access::Approved => {
            (0, "runs without asking", tool.effects.abilities())
        }
        Access::Within => {
            (0, "runs without asking for some targets only", tool.effects.abilities())
        }
        Access::Asks => (1, "asks first", tool.effects.abilities()),
        Access::AsksEveryCall => (2, "asks every time", tool.effects.abilities()),
        Access::Refused => (3, "refused", tool.effects.abilities()),
        Access::Hidden => (4, "hidden", String::new()),
    };
    sorted.sort_by_cached_key(|tool| group(tool));
    let line = |same: &[&CardTool]| {
        let names = text::names(same.iter().map(|tool| tool.name.as_str()), MOST_NAMES);
        match group(same[0]) {
            (_, access, can) if can.is_empty() || same[0].effects.is_reader() => {
                format!("{names} ({access})")
            }
            (_, access, can) => format!("{names} (can {can}; {access})"),
        }
    };
    sorted.chunk_by(|a, b| group(a) == group(b)).map(line).collect()
}

fn network(dossier: &Dossier) -> String {
    match (&dossier.url, &dossier.settings.sandbox) {
        _ if dossier.is_hooked => "Not known",
        (Some(_), _) => "Every call goes to its address",
        (None, Some(sandbox)) if !sandbox.network => "None: the sandbox blocks it",
        (None, None) if dossier.is_container() => "Whatever its container is given",
        (None, _) => "Unrestricted",
    }
    .to_owned()
}

fn filter(dossier: &Dossier) -> Vec<String> {
    let tools = &dossier.settings.tools;
    let names = |rules: &[Pattern]| text::names(rules.iter().map(Pattern::to_string), MOST_NAMES);
    let only = tools.include.as_deref().map(|only| match only {
        [] => "No tool is included".to_owned(),
        only => format!("Only {}", names(only)),
    });
    let others = [
        ("Excluded", names(&tools.exclude)),
        ("Forbidden", text::names(&dossier.forbidden, MOST_NAMES)),
    ];
    let others = others.into_iter().filter(|(_, names)| !names.is_empty());
    only.into_iter().chain(others.map(|(label, names)| format!("{label}: {names}"))).collect()
}

fn targets(dossier: &Dossier) -> Vec<String> {
    let limits = dossier.settings.within.iter().map(|(kind, values)| match values.as_slice() {
        [] => format!("Every {} asks", kind.name()),
        values => format!("Any {} but {} asks", kind.name(), text::names(values, MOST_NAMES)),
    });
    limits.chain(dossier.bounded_grants.iter().map(|grant| format!("Approved: {grant}"))).collect()
}

fn mode(Dossier { mode, strict, profile, settings, .. }: &Dossier) -> String {
    let meaning = match mode {
        _ if !settings.enabled => "the server is disabled, so nothing reaches it",
        Mode::Ask => "a tool asks until it is approved",
        Mode::Trust => "an acknowledged tool runs without asking",
        Mode::Unattended => "nobody is asked; readers and allowed tools run",
    };
    let strict = if *strict { ", strict," } else { "" };
    format!("{}{strict} in the profile {profile}: {meaning}", mode.name())
}
