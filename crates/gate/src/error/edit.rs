//! Why a profile was not edited.

use askfirst_core::names::{ProfileName, ServerName, ToolName};
use askfirst_core::text;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error(
        "An edit of your rules, made outside Askfirst, waits for you in the set-up {0}. Decide on it first."
    )]
    AnotherWaits(ProfileName),
    #[error("The rules have been edited again. Look at the new edit.")]
    EditedAgain,
    #[error("Something else has just edited the profile {0}. Try again.")]
    EditedMeanwhile(ProfileName),
    #[error("Nothing was changed: this would allow more, and needs confirming.")]
    Unconfirmed,
    #[error("Nothing was changed: the rules or the server have changed since. Try again.")]
    PlanOutdated,
    #[error("{server} stays disabled, as the rules for {other} hold for it too. Enable {other}.")]
    NamesakeDisabled { server: ServerName, other: ServerName },
    #[error("{} stays as it is: {obstacle}.", super::shown(.tool))]
    ToolStays { tool: ToolName, obstacle: Obstacle },
    #[error(transparent)]
    NameTaken(#[from] NameTaken),
    #[error(
        "Nothing was removed: the limits of {name} hold for {copies} too, which a host also calls \
         {name}, and would end. In the profile's file, copy them to [mcp_servers.{first}], or \
         delete them if they are to end."
    )]
    LimitsCopies { name: ServerName, first: ServerName, copies: String },
    #[error(
        "Nothing was changed: {0} has been edited since it was added. To delete it with all its \
         rules, remove it on its page."
    )]
    EditedSinceAdded(ServerName),
    #[error("{0} is started by an AI app. Change it in that app's settings.")]
    StartedByHost(ServerName),
    #[error("A key is shown as [masked]. Type that key again in its place.")]
    StillMasked,
    #[error("The config {0}")]
    BadConfig(String),
    /// With the notes on what was left out.
    #[error("There is nothing to import. {}", .0.join(" "))]
    NothingToImport(Vec<String>),
    #[error("Give the server's command, or its address.")]
    NoCommand,
    #[error("{0}")]
    BadCommand(String),
    #[error("The time-out for {purpose} is not valid: {rule}.")]
    BadTimeout { purpose: &'static str, rule: &'static str },
    /// Named by its number, as its text may be a secret.
    #[error("Write line {number} as {form}.")]
    BadLine { number: usize, form: &'static str },
}

/// What keeps a choice for one tool from being made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("the profile's forbidden list covers it. Edit that in its file")]
    Forbidden,
    #[error("you have blocked it. Unblock it first")]
    Blocked,
    #[error("it is new or has changed. Review that first")]
    Unreviewed,
    #[error("nothing asks in unattended mode. Hide it, or change the mode")]
    Unattended,
    #[error("the rules for {other} hold for {server} too. Change it there")]
    Namesake { server: ServerName, other: ServerName },
    #[error("no rule can spell its name")]
    Unspellable,
    #[error(
        "the {list} rule \"{}\" covers it. Edit that in the profile's file",
        text::line(.rule, 80)
    )]
    WiderRule { list: &'static str, rule: String },
}

/// Why no server can be defined under a name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NameTaken {
    #[error(
        "The profile {profile} defines {name} already. Remove it first, or choose another name."
    )]
    Defined { profile: ProfileName, name: ServerName },
    /// A defined server's variables are not handed to a host's entry of the same name.
    #[error(
        "A protected server is named {name}, and would lose its key {keys}. Choose another name, \
         or unprotect that one first."
    )]
    HoldsKeys { name: ServerName, keys: String },
}
