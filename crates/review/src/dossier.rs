//! All that is known of one server, gathered for its card. It holds no secret's value.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Evidence;
use crate::check::{AbuseTest, Aspect, CheckResult, TestReport};
use crate::source::{Package, Registry};
use askfirst_core::consent::{Basis, Verdict};
use askfirst_core::effects::Effects;
use askfirst_core::names::{ProfileName, ServerName, ToolName};
use askfirst_core::outlook::SessionGrants;
use askfirst_core::profile::{Mode, Server};
use askfirst_core::terms::Terms;
use askfirst_core::text;

#[derive(Debug, Clone)]
pub struct Dossier {
    pub profile: ProfileName,
    pub server: ServerName,
    pub mode: Mode,
    pub strict: bool,
    /// Masked.
    pub settings: Server,
    /// Whether this system has a sandbox.
    /// It is seen only through a host's hook.
    pub is_hooked: bool,
    pub can_confine: bool,
    /// The profile's `forbidden` rules for this server.
    pub forbidden: Vec<String>,
    /// Its command and arguments, or else its address; masked. Neither, if it has never started.
    pub words: Vec<String>,
    pub url: Option<String>,
    /// What an unpinned line runs at present.
    pub installed: Option<String>,
    /// `None` until it has listed them.
    pub tools: Option<Vec<CardTool>>,
    /// A line for each grant that names targets.
    pub bounded_grants: Vec<String>,
    pub unreviewed: usize,
    pub credentials: Vec<Credential>,
    /// Present while somebody is signed in.
    pub scopes: Option<Vec<String>>,
    /// The hosts whose configs lead to it.
    pub configured_hosts: Vec<String>,
    pub audit_fault: Option<String>,
    pub evidence: Evidence,
    /// What has changed since the last check.
    pub changed: Vec<Aspect>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CardTool {
    pub name: ToolName,
    pub effects: Effects,
    pub access: Access,
}

/// What a call would meet now, in the session where it gets furthest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Hidden,
    Refused,
    AsksEveryCall,
    Asks,
    /// It runs under a grant or an `allow` rule.
    Approved,
    /// It runs for the targets that grants or the profile's `within` name, and for no others.
    Within,
    /// It runs on the strength of the mode alone.
    RunsByMode,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Credential {
    pub name: String,
    pub kept: Kept,
    /// Other programs can see a command line.
    pub in_arguments: bool,
}

/// Where a credential's value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Kept {
    Stored,
    /// A `${NAME}` that the caller's variable fills.
    Variable,
    Missing,
    /// Spelt out in the profile or the launch line.
    Written,
    /// A variable or header that a host gives to the server it wraps.
    ByHost,
}

impl Kept {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stored => "a stored secret",
            Self::Variable => "from a variable",
            Self::Missing => "not stored",
            Self::Written => "written out in plain text",
            Self::ByHost => "given by the host",
        }
    }
}

impl CardTool {
    pub fn all(terms: &Terms, sessions: &[SessionGrants]) -> Option<Vec<Self>> {
        let tools = terms.record.latest.iter().map(|seen| {
            let tool = terms.assess(&seen.content);
            let outlook = terms.outlook(&tool, sessions);
            let is_bounded = !outlook.within.is_empty();
            let kinds = tool.tool.finder().declared_kinds(tool.effects);
            let is_fenced = !kinds.is_empty() && kinds.is_subset(&terms.rules.limited_kinds());
            let access = match outlook.verdict {
                Verdict::Hide => Access::Hidden,
                Verdict::Run(_) if is_fenced => Access::Within,
                Verdict::Ask(_) | Verdict::Refuse(_) if is_bounded => Access::Within,
                Verdict::Refuse(_) => Access::Refused,
                Verdict::Run(permit) if matches!(permit.basis(), Basis::Covered(_)) => {
                    Access::Approved
                }
                Verdict::Run(_) => Access::RunsByMode,
                Verdict::Ask(_) if !tool.consent_required => Access::Asks,
                Verdict::Ask(_) | Verdict::Preview => Access::AsksEveryCall,
            };
            Self { name: tool.tool.name().clone(), effects: tool.effects, access }
        });
        terms.record.has_baseline().then(|| tools.collect())
    }
}

impl Dossier {
    /// Of a server that is known only by these settings, which are masked.
    pub fn new(profile: ProfileName, server: ServerName, settings: Server) -> Self {
        Self {
            profile,
            server,
            mode: Mode::default(),
            strict: false,
            is_hooked: false,
            can_confine: false,
            forbidden: Vec::new(),
            words: settings.command.iter().chain(&settings.args).cloned().collect(),
            url: settings.url.clone(),
            settings,
            installed: None,
            tools: None,
            bounded_grants: Vec::new(),
            unreviewed: 0,
            credentials: Vec::new(),
            scopes: None,
            configured_hosts: Vec::new(),
            audit_fault: None,
            evidence: Evidence::default(),
            changed: Vec::new(),
        }
    }

    pub fn package(&self) -> Option<Package> {
        Package::of(&self.words)
    }

    pub(crate) fn is_container(&self) -> bool {
        self.package().is_some_and(|package| package.registry == Registry::Image)
    }

    /// The package's version where that is known, else the one that the server gives.
    pub fn version(&self) -> Option<String> {
        let fixed = self.package().and_then(|package| package.fixed().map(str::to_owned));
        fixed.or(self.installed.clone()).or(self.evidence.reported_version.clone())
    }

    /// Those that are set up to reach it, and those that have.
    pub fn hosts(&self) -> Vec<String> {
        let all = self.configured_hosts.iter().chain(self.evidence.hosts.keys()).cloned();
        all.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    pub fn has_credentials(&self) -> bool {
        self.scopes.is_some() || !self.credentials.is_empty()
    }

    pub fn credentials_kept(&self, kept: Kept) -> Vec<&str> {
        let found = self.credentials.iter().filter(|credential| credential.kept == kept);
        found.map(|credential| credential.name.as_str()).collect()
    }

    /// The tools that a host is shown.
    pub(crate) fn visible(&self) -> impl Iterator<Item = &CardTool> {
        self.tools.iter().flatten().filter(|tool| tool.access != Access::Hidden)
    }

    pub(crate) fn writers(&self) -> impl Iterator<Item = &CardTool> {
        self.visible().filter(|tool| !tool.effects.is_reader())
    }

    /// A test's report, unless the record is stale.
    pub(crate) fn tested(&self, test: AbuseTest) -> Option<&TestReport> {
        let check = self.evidence.check.as_ref().filter(|_| self.changed.is_empty())?;
        check.report.tests.iter().find(|report| report.test == test)
    }

    pub(crate) fn failed(&self, test: AbuseTest) -> Option<&TestReport> {
        self.tested(test).filter(|report| report.result == CheckResult::Fail)
    }

    /// An `askfirst` command for this profile.
    pub(crate) fn command(&self, words: &[&str]) -> String {
        command(&self.profile, words)
    }

    /// An `askfirst` command that takes this server.
    pub(crate) fn on_server(&self, verb: &str) -> String {
        self.command(&[verb, self.server.as_str()])
    }
}

/// An `askfirst` command as it is typed into a shell.
pub fn command(profile: &ProfileName, words: &[&str]) -> String {
    let flag = ["-p", profile.as_str()].into_iter().filter(|_| !profile.is_default());
    let quoted = |word: &str| {
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
        let word = text::line(word, 256);
        if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    let words = ["askfirst"].into_iter().chain(flag).chain(words.iter().copied());
    words.map(quoted).collect::<Vec<_>>().join(" ")
}
