//! The seven effects, sets of them, and their names in plain words.

use std::fmt;
use std::ops::{BitOr, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::text;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, TS,
)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Read,
    Write,
    Destroy,
    Send,
    Execute,
    Spend,
    Access,
}

impl Effect {
    pub const ALL: [Self; 7] = [
        Self::Read,
        Self::Write,
        Self::Destroy,
        Self::Send,
        Self::Execute,
        Self::Spend,
        Self::Access,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effect| effect.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Its name, what follows "it can", and what follows "approves".
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Read => ("read", "read", "reading"),
            Self::Write => ("write", "make changes", "writing"),
            Self::Destroy => ("destroy", "delete or overwrite things", "deleting"),
            Self::Send => ("send", "send things to other people", "sending"),
            Self::Execute => ("execute", "run code or commands", "running code"),
            Self::Spend => ("spend", "spend money", "spending"),
            Self::Access => ("access", "change who has access", "changing access"),
        }
    }
}

/// A tool's effects hold `read` alone or not at all. A grant's or a server's may hold any.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(into = "Vec<Effect>", from = "Vec<Effect>")]
#[ts(as = "Vec<Effect>")]
pub struct Effects(u8);

impl Effects {
    pub const NONE: Self = Self(0);
    pub const READ: Self = Self(1 << Effect::Read as u8);
    pub const WRITE: Self = Self(1 << Effect::Write as u8);

    pub fn iter(self) -> impl Iterator<Item = Effect> {
        Effect::ALL.into_iter().filter(move |effect| self.contains(*effect))
    }

    pub fn contains(self, effect: Effect) -> bool {
        Self::from(effect).within(self)
    }

    pub fn within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn is_reader(self) -> bool {
        self == Self::READ
    }

    pub fn consequential(self) -> Self {
        self - Self::READ - Self::WRITE
    }

    pub fn is_consequential(self) -> bool {
        !self.consequential().is_empty()
    }

    /// As the effects of one tool: `read` goes beside any other, and nothing means `execute`.
    pub fn of_one_tool(self) -> Self {
        match self {
            Self::NONE => Effect::Execute.into(),
            Self::READ => self,
            _ => self - Self::READ,
        }
    }

    /// Follows "it can": "make changes and spend money".
    pub fn abilities(self) -> String {
        text::list(self.iter().map(|effect| effect.words().1))
    }

    /// Follows "approves": "reading and writing".
    pub fn activities(self) -> String {
        text::list(self.iter().map(|effect| effect.words().2))
    }
}

impl From<Effect> for Effects {
    fn from(effect: Effect) -> Self {
        Self(1 << effect as u8)
    }
}

impl<E: Into<Effects>> FromIterator<E> for Effects {
    fn from_iter<I: IntoIterator<Item = E>>(effects: I) -> Self {
        effects.into_iter().fold(Self::NONE, |all, effect| all | effect.into())
    }
}

impl From<Vec<Effect>> for Effects {
    fn from(effects: Vec<Effect>) -> Self {
        effects.into_iter().collect()
    }
}

impl From<Effects> for Vec<Effect> {
    fn from(effects: Effects) -> Self {
        effects.iter().collect()
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Effects {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Display for Effects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(Effect::name).collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Debug for Effects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}
