//! Why a server was not started.

use askfirst_core::names::{ProfileName, SecretName, ServerName};
use askfirst_core::text;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LaunchError {
    #[error("{server} is not defined: an edit of the profile {profile} waits for its owner.")]
    EditWaits { profile: ProfileName, server: ServerName },
    #[error(
        "The profile {profile} defines no server {server}. Add it with `askfirst add`, or give \
         its command after `--`."
    )]
    NotDefined { profile: ProfileName, server: ServerName },
    #[error(
        "The profile {profile} defines no server {server}. The profile {other} does: use \
         `-p {other}`."
    )]
    DefinedElsewhere { profile: ProfileName, server: ServerName, other: ProfileName },
    #[error("No command follows `--`.")]
    NoCommand,
    #[error("Write --header as 'Name: value'.")]
    BadHeader,
    #[error("Write --header-env as Name=VARIABLE.")]
    BadHeaderEnv,
    #[error("The variable {} is not set, and --header-env needs it.", text::line(.0, 64))]
    HeaderVariableUnset(String),
    #[error(
        "{server} needs {}, which is missing: it is neither a stored secret nor a variable. \
         Store it with `askfirst {}secret set {first}`. Nothing was started.",
        text::list(.missing.iter().map(SecretName::as_str)),
        profile_flag(.profile)
    )]
    SecretsMissing {
        profile: ProfileName,
        server: ServerName,
        first: SecretName,
        missing: Vec<SecretName>,
    },
    #[error(
        "The key {} of {server} was moved into the keyring, but the profile no longer names it. \
         Run `askfirst unprotect`, or type the key into the host's config again.",
        text::line(.variable, 64)
    )]
    MovedKeyUnnamed { server: ServerName, variable: String },

    #[error(
        "{0} was not started: its launch line has changed, and its owner has not acknowledged that."
    )]
    LineChanged(ServerName),
    #[error(
        "{0} was not started: it would be given a stored secret, and its owner has not \
         acknowledged that."
    )]
    NewSecret(ServerName),
    #[error("Its launch line is not acknowledged.")]
    TrialUnacknowledged,
    #[error(
        "The way to reach {0} is not acknowledged: its launch line has changed, or it would be \
         given a stored secret. Connect a host to it, and answer that question first."
    )]
    SignInUnacknowledged(ServerName),
    #[error("The user denied this way of starting {0}. Nothing was started.")]
    Denied(ServerName),
    #[error("{0} was not started: the answer could not be stored in the keyring.")]
    AnswerNotStored(ServerName),

    #[error(
        "{0} could not be started: a sandbox cannot be enforced on a remote server; remove its \
         sandbox section."
    )]
    RemoteSandbox(ServerName),
    #[error("{server} cannot be reached: {cause}.")]
    BadAddress { server: ServerName, cause: String },
    /// The only one after which trying again unasked could help.
    #[error("{server} could not be started: {}.", .cause.trim_end_matches('.'))]
    StartFailed { server: ServerName, cause: String },
}

impl LaunchError {
    /// For the log, which must not have the message: that may quote the server's arguments.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::EditWaits { .. } | Self::NotDefined { .. } | Self::DefinedElsewhere { .. } => {
                "it is not defined"
            }
            Self::NoCommand
            | Self::BadHeader
            | Self::BadHeaderEnv
            | Self::RemoteSandbox(_)
            | Self::BadAddress { .. } => "its settings are not valid",
            Self::HeaderVariableUnset(_)
            | Self::SecretsMissing { .. }
            | Self::MovedKeyUnnamed { .. } => "a secret or a variable is missing",
            Self::LineChanged(_)
            | Self::NewSecret(_)
            | Self::TrialUnacknowledged
            | Self::SignInUnacknowledged(_) => "its launch is not acknowledged",
            Self::Denied(_) => "its launch was denied",
            Self::AnswerNotStored(_) => "the answer could not be stored",
            Self::StartFailed { .. } => "its program could not be run",
        }
    }
}

fn profile_flag(profile: &ProfileName) -> String {
    if profile.is_default() { String::new() } else { format!("-p {profile} ") }
}
