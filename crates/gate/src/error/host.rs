//! Why a host's config was not read or changed.

use std::fmt::Display;
use std::path::PathBuf;

use askfirst_core::text;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum HostError {
    #[error("This user has no home folder.")]
    NoUserFolder,
    #[error("There is no such host: {0}.")]
    NoSuchHost(String),
    #[error("Say which server, and which AI app it is for.")]
    Unnamed,
    /// As `askfirst_hosts` words it.
    #[error("{0}")]
    Config(String),
    #[error(
        "An AI app's servers changed in the meantime, so nothing was written. Look at the changes \
         again."
    )]
    PlanOutdated,
    /// With a sentence on each key.
    #[error(
        "Nothing was changed, as Askfirst has the only copy of {}.\n{}",
        text::count(.0.len(), "key"),
        .0.join("\n")
    )]
    OnlyCopy(Vec<String>),
    #[error("Move Askfirst into the Applications folder, and open it from there.")]
    NotInstalled,
    #[error("{} is missing. Install Askfirst again.", .0.display())]
    ShimMissing(PathBuf),
    #[error("{} cannot be written: {cause}.", .path.display())]
    ShimUnwritable { path: PathBuf, cause: String },
}

impl HostError {
    pub(crate) fn config(cause: impl Display) -> Self {
        Self::Config(cause.to_string())
    }
}
