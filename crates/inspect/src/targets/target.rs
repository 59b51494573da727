//! One target, and the kinds that there are.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{account, path, person, site, sql};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, TS,
)]
#[serde(rename_all = "lowercase")]
pub enum TargetKind {
    Person,
    Account,
    Site,
    Folder,
    Project,
    Action,
    Item,
    Source,
}

impl TargetKind {
    pub const ALL: [Self; 8] = [
        Self::Person,
        Self::Account,
        Self::Site,
        Self::Folder,
        Self::Project,
        Self::Action,
        Self::Item,
        Self::Source,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Person => "person",
            Self::Account => "account",
            Self::Site => "site",
            Self::Folder => "folder",
            Self::Project => "project",
            Self::Action => "action",
            Self::Item => "item",
            Self::Source => "source",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub kind: TargetKind,
    /// The one spelling of what the server would act on.
    pub value: String,
    /// It could not be understood. The value is then the raw text, and no pattern may cover it.
    pub is_exact: bool,
}

impl Target {
    /// The canonical form of one value that a person typed. A `*` in it stays.
    pub fn written(kind: TargetKind, text: &str) -> Self {
        let trimmed = text.trim();
        let is_pattern = text.contains('*');
        match kind {
            TargetKind::Person if is_pattern && text.contains('@') => {
                Self::new(kind, trimmed.to_ascii_lowercase())
            }
            TargetKind::Site if is_pattern => site::pattern(trimmed),
            TargetKind::Person | TargetKind::Account if is_pattern => Self::new(kind, trimmed),
            TargetKind::Person => person::one(trimmed),
            TargetKind::Account => account::of(trimmed),
            TargetKind::Site => site::of(trimmed),
            TargetKind::Project => Self::project(trimmed),
            TargetKind::Action => sql::kind_named(trimmed).unwrap_or_else(|| Self::new(kind, text)),
            TargetKind::Folder | TargetKind::Item | TargetKind::Source => Self::new(kind, text),
        }
    }

    pub(super) fn new(kind: TargetKind, value: impl Into<String>) -> Self {
        Self { kind, value: value.into(), is_exact: false }
    }

    pub(super) fn exact(kind: TargetKind, text: impl Into<String>) -> Self {
        Self { kind, value: text.into(), is_exact: true }
    }

    /// `acme/../other` and `acme/a,other/b` are exact, so that `acme/*` does not cover them.
    pub(super) fn project(name: &str) -> Self {
        let is_plain = name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_./ ".contains(&it));
        let is_exact =
            !is_plain || path::climbs(name) || (name.contains(' ') && name.contains('/'));
        Self { kind: TargetKind::Project, value: name.to_owned(), is_exact }
    }
}
