//! Everything that can go wrong in the gate. Each message names the cause and the fix, and never
//! holds a secret.

mod edit;
mod evidence;
mod host;
mod launch;

use std::fmt::Display;

use askfirst_api::{Failure, FailureKind};
use askfirst_core::names::{BadName, ProfileName, SecretName, ServerName, ToolName};
use askfirst_core::session::AnswerError;
use askfirst_core::text;
use askfirst_store::StoreError;
use askfirst_upstream::oauth::AccountError;
pub use edit::{EditError, NameTaken, Obstacle};
pub use evidence::EvidenceError;
pub use host::HostError;
pub use launch::LaunchError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Name(#[from] BadName),
    #[error(transparent)]
    Answer(#[from] AnswerError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Evidence(#[from] EvidenceError),
    #[error(transparent)]
    Host(#[from] HostError),
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error(transparent)]
    Call(#[from] CallError),

    #[error("The keyring is locked, or slow to answer.")]
    KeyringSlow,
    #[error(
        "No password store is running, so nothing was moved. Start and unlock one, and try again."
    )]
    NoKeyringYet,
    #[error("The keyring's entry \"{0}\" is damaged, or from a newer Askfirst. Upgrade Askfirst.")]
    UnknownEntry(&'static str),
    #[error("The profile {0} has not been read yet.")]
    ProfileUnread(ProfileName),
    #[error("{server} is refused because {why}.")]
    RecordUnreadable { server: ServerName, why: String },
    #[error("{}", .0.join(" "))]
    RecordsLost(Vec<String>),
    #[error("{0} The change holds until Askfirst stops, but is not stored yet.")]
    NotStoredYet(StoreError),
    #[error("{cause} What was done before that could not be undone: {undoing}")]
    NotUndone { cause: Box<Error>, undoing: Box<Error> },

    #[error("The profile {profile} has no server {server}. `askfirst list` names those it has.")]
    NoServer { profile: ProfileName, server: ServerName },
    #[error(
        "The profile {profile} has no server {server}. The profile {other} has: use `-p {other}`."
    )]
    ServerElsewhere { profile: ProfileName, server: ServerName, other: ProfileName },
    #[error("The server {server} is disabled in the profile {profile}.")]
    Disabled { profile: ProfileName, server: ServerName },
    #[error("{server} has no tool {}. `askfirst tools {server}` lists those it has.", shown(.tool))]
    NoTool { server: ServerName, tool: ToolName },
    #[error(
        "The profile {profile} has no secret {name}. `askfirst secret list` names those it has."
    )]
    NoSecret { profile: ProfileName, name: SecretName },

    #[error(
        "Nothing was changed yet. A command cannot widen access: decide in the Askfirst window, \
         which has opened."
    )]
    Held,
    #[error(
        "Nothing was changed. In a home that the Askfirst app has used, only its window can widen \
         access. Start the app and do it there, or let commands approve in its settings."
    )]
    NeedsWindow,
    #[error("This window may not do that.")]
    NotForThisWindow,
    #[error("That is no answer to this kind of question.")]
    WrongDecision,
    #[error("That approval has already ended.")]
    GrantEnded,
    #[error("That can no longer be undone. Approve it again when Askfirst next asks.")]
    TooLateToUndo,
    #[error("That approval is already held to some targets.")]
    AlreadyBounded,
    #[error("That approval has just been used for another target. Look at it afresh.")]
    NarrowingOutdated,
    #[error(
        "No approval of {server} names {}. `askfirst grants` lists those that they name.",
        text::line(.target, 200)
    )]
    NoTarget { server: ServerName, target: String },
    #[error("Nothing was revoked, because no approval names just that. {0}")]
    OnlyCovered(String),
    #[error("{} is not blocked on {server}.", shown(.tool))]
    NotBlocked { server: ServerName, tool: ToolName },
    #[error("{0} has changed again, or this was already decided. Look at it afresh.")]
    ChangedAgain(ServerName),
    #[error("More than the wording of {} has changed, so it cannot be kept.", shown(.0))]
    MoreThanWording(ToolName),

    #[error("{0}")]
    LockFile(String),
    #[error("No lock file was made, because it would lack a server. {0}")]
    LockIncomplete(String),
    #[error("A definition is nested too deeply for a lock file. Remove its server.")]
    LockTooDeep,

    #[error("Search for at most {0} characters.")]
    SearchTooLong(usize),
    #[error("Calls are counted between at most {0} times.")]
    TooManyEdges(usize),
    #[error("The audit log does not verify: {0}.")]
    AuditBroken(String),
    #[error("Keep rows for at least 1 day, and up to at least 1 MB.")]
    NoRetention,

    #[error("{}", sentence(&.0.to_string()))]
    Account(AccountError),
    #[error("That sign-in has ended.")]
    SignInEnded,
    #[error("The sign-in was stopped.")]
    SignInStopped,
    #[error("The profile {profile} knows no address for {server}. Give it with --url.")]
    NoAddress { profile: ProfileName, server: ServerName },
    #[error("{0} is a program on this machine. Only a remote server has a sign-in.")]
    NotRemote(ServerName),

    #[error("Askfirst cannot read the call that its hook was given.")]
    HookUnreadable,
    #[error("Askfirst is stopping.")]
    HookTooLate,
    #[error("Askfirst knows another server as {0}. Rename one of the two in its host.")]
    HookNameTaken(ServerName),
    #[error("{0} has been called under more names than the limit of 1,000. Remove it in Askfirst.")]
    HookTooManyTools(ServerName),

    #[error("The tour's mailbox cannot be made: {0}.")]
    TourMailbox(String),
    /// A task that panicked, or a value that cannot be written as JSON.
    #[error("Askfirst has a fault: {0}. Please report it.")]
    Bug(String),
}

/// Why a request that Askfirst made as a host got no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    #[error("The gate has stopped.")]
    Stopped,
    #[error("It refused the handshake: {0}")]
    Handshake(String),
    /// A JSON-RPC error, from the server or from the gate.
    #[error("{message}")]
    Answered { code: i32, message: String },
}

impl Error {
    pub(crate) fn bug(cause: impl Display) -> Self {
        tracing::error!("an internal fault stopped a request");
        Self::Bug(cause.to_string())
    }

    pub(crate) fn no_tool(server: &ServerName, tool: &ToolName) -> Self {
        Self::NoTool { server: server.clone(), tool: tool.clone() }
    }

    pub(crate) fn lock_file(cause: impl Display) -> Self {
        Self::LockFile(cause.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = if error == Error::Held { FailureKind::Held } else { FailureKind::Failed };
        Self { kind, message: error.to_string() }
    }
}

fn shown(tool: &ToolName) -> String {
    text::line(tool.as_str(), 64)
}

/// An address keeps its small first letter.
fn sentence(clause: &str) -> String {
    let mut letters = clause.trim_end_matches('.').chars();
    let first = letters.next().unwrap_or(' ');
    let first = if clause.starts_with("http") { first } else { first.to_ascii_uppercase() };
    format!("{first}{}.", letters.as_str())
}
