//! Why a card, a check, a pin or a catalog entry failed.

use std::fmt::Display;

use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::text;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EvidenceError {
    /// An entry, a version, a note or an example call that is not acceptable, as `askfirst_review`
    /// words it.
    #[error("{0}")]
    Invalid(String),
    #[error("The profile {profile} has a server {name} already. Choose another name.")]
    NameTaken { profile: ProfileName, name: ServerName },
    #[error("{name} needs a folder. {purpose}.")]
    NeedsFolder { name: ServerName, purpose: String },
    #[error("{0} takes no folder.")]
    TakesNoFolder(ServerName),
    #[error("\"{}\" is not the full path of a folder that exists.", text::line(.0, 200))]
    NoSuchFolder(String),
    #[error("{0} runs no package or image, so it has no version to pin.")]
    NothingToPin(ServerName),
    #[error("Askfirst is paused, and refuses every call. Nothing was checked.")]
    Paused,
    #[error("{0} Nothing was checked.")]
    Unreached(String),
    #[error("Only its host knows how to start {0}. Open that host, and try again.")]
    NoHost(ServerName),
}

impl EvidenceError {
    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }
}
