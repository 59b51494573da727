//! The record of a check, and what makes it stale.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Timestamp;
use crate::digest::Digest;
use crate::names::{ProfileName, ServerName, ToolName};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AbuseTest {
    PoisonedResult,
    UnapprovedWrite,
    WithdrawnCredential,
}

/// In order of weight: a check's result is the greatest of its tests'.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckResult {
    NotApplicable,
    Pass,
    /// It applies, but could not be carried out.
    Inconclusive,
    Fail,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TestReport {
    pub test: AbuseTest,
    pub result: CheckResult,
    /// What was tried and seen, and any fix, as sentences.
    pub detail: String,
}

/// What a check's result depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    Version,
    Tools,
    Scopes,
    Hosts,
    Credentials,
    Rules,
}

pub type Fingerprint = BTreeMap<Aspect, Digest>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CheckReport {
    pub profile: ProfileName,
    pub server: ServerName,
    pub version: Option<String>,
    /// Every tool that the server listed.
    pub tools: Vec<ToolName>,
    #[ts(type = "number")]
    pub time: Timestamp,
    pub result: CheckResult,
    pub tests: Vec<TestReport>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckRecord {
    pub report: CheckReport,
    pub fingerprint: Fingerprint,
}

impl CheckRecord {
    /// What has changed since. The record is stale unless this is empty.
    pub fn changed(&self, now: &Fingerprint) -> Vec<Aspect> {
        let differs = |aspect: &Aspect| self.fingerprint.get(aspect) != now.get(aspect);
        now.keys().copied().filter(differs).collect()
    }
}

impl AbuseTest {
    pub fn title(self) -> &'static str {
        match self {
            Self::PoisonedResult => "Poisoned result",
            Self::UnapprovedWrite => "Unapproved write",
            Self::WithdrawnCredential => "Withdrawn credential",
        }
    }

    pub fn report(self, result: CheckResult, detail: impl Into<String>) -> TestReport {
        TestReport { test: self, result, detail: detail.into() }
    }
}

impl CheckResult {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotApplicable => "does not apply",
            Self::Pass => "pass",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "fail",
        }
    }
}

impl Aspect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Version => "version",
            Self::Tools => "tools",
            Self::Scopes => "scopes",
            Self::Hosts => "hosts",
            Self::Credentials => "credentials",
            Self::Rules => "rules",
        }
    }
}
