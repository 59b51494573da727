//! Every request, with the type of its reply.

use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, QuestionId, SecretName, ServerName, ToolName};
use askfirst_core::prompt::Detail;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::accounts::*;
use crate::activity::*;
use crate::approvals::*;
use crate::day::Day;
use crate::decision::Decision;
use crate::desktop::*;
use crate::edits::*;
use crate::evidence::*;
use crate::file_change::FileChange;
use crate::hosts::*;
use crate::origin::Origin;
use crate::stores::*;
use crate::views::*;

/// Who sent a request. Only code inside the tray app can speak as the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Person,
    Terminal,
}

/// A request with the type of its reply.
pub trait Ask: Into<Request> {
    /// For logs.
    const NAME: &'static str;
    type Reply: Serialize + DeserializeOwned;
}

/// Is shown the type of each request, by [`Request::visit_types`].
pub trait RequestVisitor {
    fn request<R: Ask<Reply: TS + 'static> + TS + 'static>(&mut self);
}

macro_rules! requests {
    ($($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? } -> $reply:ty;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Serialize, Deserialize, TS)]
            pub struct $name { $($(#[$attribute])* pub $field: $type),* }

            impl Ask for $name {
                const NAME: &'static str = stringify!($name);
                type Reply = $reply;
            }

            impl From<$name> for Request {
                fn from(request: $name) -> Self {
                    Self::$name(request)
                }
            }
        )*

        #[derive(Clone, Serialize, Deserialize, TS)]
        #[serde(rename_all = "snake_case")]
        pub enum Request { $($name($name)),* }

        impl Request {
            pub fn visit_types(visitor: &mut impl RequestVisitor) {
                $(visitor.request::<$name>();)*
            }
        }

        /// Evaluates an expression with whichever request a [`Request`] holds.
        #[macro_export]
        macro_rules! with_request {
            ($request:expr, |$each:ident| $body:expr) => {
                match $request { $($crate::Request::$name($each) => $body),* }
            };
        }
    };
}

requests! {
    /// The state of everything, across profiles.
    GetOverview {} -> Overview;
    /// One question in full.
    GetDetail { id: QuestionId } -> Detail;
    /// What a waiting call would make of a file on this machine, if it names one and that can be told.
    GetFileChange { id: QuestionId } -> Option<FileChange>;
    /// Always allows the calls without a target of a new server's readers, which are those with these digests.
    AllowReading { profile: ProfileName, server: ServerName, readers: Vec<Digest> } -> ();
    /// Decides anything that waits for the person. An id that no longer waits fails, and approves nothing.
    Decide { id: QuestionId, decision: Decision } -> ();
    /// Denies those of these questions that are still open, and every call that waits on them.
    DenyAll { ids: Vec<QuestionId> } -> ();
    /// All that runs without asking, across profiles, with its use up to the latest call.
    GetApprovals {} -> Approvals;
    /// Ends grants: one tool's, one server's, one profile's, or with no profile every grant.
    Revoke { profile: Option<ProfileName>, server: Option<ServerName>, tool: Option<ToolName> } -> Revoked;
    /// Ends the one grant with this [`GrantView::id`].
    RevokeGrant { id: String } -> Revoked;
    /// Ends the `allow` rule or the mode with this [`RuleView::id`], or else every rule, and each mode
    /// that lets something run.
    RevokeRules { id: Option<String> } -> ();
    /// Takes back the revocation with this [`UndoView::id`], unless something has changed since.
    UndoRevocation { id: String } -> ();
    /// The targets that an unbounded grant has been used for.
    PlanNarrowing { id: String } -> Narrowing;
    /// Holds the grant to those targets. A plan that is out of date fails.
    NarrowGrant { id: String, plan: Digest } -> ();
    /// Takes one target out of every grant of a server.
    RevokeTarget { profile: ProfileName, server: ServerName, target: String } -> Revoked;
    Unblock { profile: ProfileName, server: ServerName, tool: ToolName } -> ();
    /// Ends every session's grants, as if each host had been restarted.
    NewSession {} -> ();
    SetPaused { paused: bool } -> ();
    /// Whether commands may widen access in a home that the tray app has used.
    SetTerminalApproval { allowed: bool } -> ();
    /// Opens the tray app's window.
    ShowWindow {} -> ();
    /// Lets running calls finish, stops every server, and tells shims to start nothing.
    Quit {} -> ();

    /// Unreviewed changes, those with new effects first.
    GetChanges { profile: Option<ProfileName>, server: Option<ServerName> } -> Vec<ChangeView>;
    /// Every accepted version, oldest first.
    GetHistory { profile: ProfileName, server: Option<ServerName> } -> Vec<VersionView>;
    /// Decides changes by their [`ChangeView::id`]. One that has changed again since fails.
    Review { profile: ProfileName, server: ServerName, changes: Vec<Digest>, verdict: ReviewVerdict } -> ();
    /// Acknowledges the named tools, or with none named all that the server now offers.
    Acknowledge { profile: ProfileName, server: ServerName, tools: Vec<ToolName>, keep_wording: bool } -> Vec<ToolName>;

    /// All nine hosts, found or not, with their files and servers.
    GetHosts { origin: Option<Origin> } -> Vec<HostView>;
    /// From now on the app also reads the projects that [`HostView::spared_projects`] counts.
    LookInPrivateFolders {} -> ();
    /// The rules of every profile that are under a name that no server has.
    GetStrayRules { origin: Option<Origin> } -> Vec<StrayRule>;
    /// What protecting or unprotecting would change. Nothing is written.
    PlanHosts { options: HostsOptions } -> HostsPlan;
    /// Makes the edits of the plan with this [`HostsPlan::id`]. One that is out of date fails.
    ApplyHosts { options: HostsOptions, plan: Digest } -> HostsApplied;

    /// Reads the profile files again, and returns the state of each.
    Reload {} -> Vec<ProfileView>;
    /// Saves a profile's text, unless the file no longer has the text that was `read`. It counts as
    /// an outside edit, so one that widens access may wait for the person.
    WriteProfile { profile: ProfileName, read: String, text: String } -> ();
    /// Puts a profile's file back as it was, or with no bytes deletes it. It too is an outside edit.
    RestoreProfile { profile: ProfileName, bytes: Option<Vec<u8>> } -> ();
    /// Deletes a profile's file, records and secrets.
    DeleteProfile { profile: ProfileName } -> ();
    /// Deletes a server's record: its acknowledgements, grants and blocks.
    ForgetServer { profile: ProfileName, server: ServerName } -> ();
    SetSecret { profile: ProfileName, name: SecretName, value: String } -> ();
    DeleteSecret { profile: ProfileName, name: SecretName } -> ();
    ListSecrets { profile: ProfileName } -> Vec<SecretName>;
    /// A server's tools. With `connect`, a server that the profile defines is started and asked.
    GetTools { profile: ProfileName, server: ServerName, connect: Option<Origin> } -> ToolsView;
    /// The trust card of one server, or of each in the profile.
    GetCards { profile: ProfileName, server: Option<ServerName>, origin: Option<Origin> } -> Vec<Card>;
    /// Replaces whichever is given.
    SetNotes { profile: ProfileName, server: ServerName, owner: Option<String>, notes: Option<String> } -> ();
    /// Approves one reading call for tests and checks to make, or with none given deletes it.
    /// An owner or notes are stored with it, or not at all.
    SetExample { profile: ProfileName, server: ServerName, example: Option<ExampleCall>, #[ts(optional)] owner: Option<String>, #[ts(optional)] notes: Option<String> } -> ();
    /// Makes the example call, if there is one.
    TryExample { profile: ProfileName, server: ServerName, origin: Option<Origin> } -> Option<ExampleOutcome>;
    /// Runs the three abuse tests, and records the result.
    CheckServer { profile: ProfileName, server: ServerName, origin: Option<Origin> } -> CheckReport;
    /// Fixes a launch line to a version, such as [`Card::pin`].
    PinServer { profile: ProfileName, server: ServerName, version: String, origin: Option<Origin> } -> Pinned;
    GetCatalog {} -> Vec<CatalogEntry>;
    /// The card that a catalog entry would have. Nothing is written or started.
    PreviewEntry { profile: ProfileName, entry: String, name: ServerName, folder: Option<String> } -> Card;
    /// Defines a catalog entry's server, with its readers included and nothing acknowledged.
    AddEntry { profile: ProfileName, entry: String, name: ServerName, folder: Option<String> } -> ();
    /// Includes and acknowledges these tools. With `may_write`, its sandbox lets it change what it reads.
    PickTools { profile: ProfileName, server: ServerName, tools: Vec<ToolName>, may_write: bool } -> ();
    /// Takes a server out of its profile, and deletes its record.
    RemoveServer { profile: ProfileName, server: ServerName } -> ();
    /// The text of the profile's lock file.
    ExportLock { profile: ProfileName } -> String;
    /// Acknowledges what a lock file holds, and returns its servers.
    ImportLock { profile: ProfileName, text: String } -> Vec<ServerName>;
    /// How the servers differ from a lock file.
    CheckLock { profile: ProfileName, text: String, origin: Option<Origin> } -> Vec<ChangeView>;
    /// Writes what the audit log still holds in memory, and anchors its head in the keyring.
    SettleAudit {} -> ();

    /// Reads a profile's entries, and fails if the keyring does not give them.
    CheckStore { profile: ProfileName } -> StoreKind;
    /// Stores an entry, reads it back and deletes it.
    TryStore {} -> StoreKind;
    /// Moves a file home's entries into the keyring, and deletes the file.
    MoveToKeyring {} -> ();
    /// `None` from a gate that is not the tray app.
    CheckDesktop {} -> Option<DesktopState>;
    /// Shows a notification that approves nothing, and waits for the person.
    TryNotification {} -> Tried;
    /// Among the servers that the stores know, and those that are `also` named.
    FindLostRecords { also: Vec<(ProfileName, ServerName)> } -> LostRecords;
    /// A sentence, if rows of the audit log are known to be gone or changed.
    FindLostRows {} -> Option<String>;

    /// What an edit of a profile would lead to, or why it cannot be made. Nothing is written.
    PlanEdit { profile: ProfileName, edit: ProfileEdit } -> EditPlan;
    /// Makes an edit. One that widens access needs the [`EditPlan::id`] that was shown.
    ApplyEdit { profile: ProfileName, edit: ProfileEdit, plan: Option<Digest> } -> ();
    CreateProfile { name: String } -> ProfileName;
    GetServer { profile: ProfileName, server: ServerName } -> ServerDetail;
    /// A server's latest lines of log, masked. Raw text.
    GetLog { profile: ProfileName, server: ServerName } -> Vec<String>;
    /// Starts a server that the profile defines, with the gate's own variables, and lists its tools.
    TestServer { profile: ProfileName, server: ServerName } -> ToolsView;
    /// Takes back what adding a server did. The rules and the record that its name had before stay.
    UndoAdd { profile: ProfileName, server: ServerName } -> ();
    /// A line for each thing that [`ImportLock`] would acknowledge.
    DescribeLock { text: String } -> Vec<String>;
    /// One page of the matching rows between two row numbers.
    SearchAudit { search: AuditSearch, #[ts(type = "number | null")] before: Option<u64>, #[ts(type = "number")] after: u64 } -> AuditPage;
    /// What was done between two times. `at_once` answers with as much as is counted in a moment.
    GetDay { #[ts(type = "number")] since: u64, #[ts(type = "number")] until: u64, at_once: bool } -> Day;
    /// The calls between each two neighbouring times, to the quarter of an hour.
    CountCalls { #[ts(type = "Array<number>")] edges: Vec<u64> } -> Vec<CallCount>;
    /// What is to be said of an intact audit log. Fails with the first edited or missing row.
    VerifyAudit {} -> String;
    GetRetention {} -> Retention;
    SetRetention { days: u32, megabytes: u32 } -> ();
    /// Whether the window should start with its welcome.
    GetWelcome {} -> bool;
    EndWelcome {} -> ();

    /// Starts a sign-in or joins the one in progress. Returns once it waits for the person.
    StartSignIn { profile: ProfileName, server: ServerName, url: Option<String>, scopes: Option<Vec<String>>, open_browser: bool, origin: Option<Origin> } -> Option<SignInView>;
    /// Finishes a sign-in with the address that a browser was sent back to.
    PasteRedirect { id: QuestionId, address: String } -> ();
    /// Returns when a sign-in has ended, and fails if it did.
    AwaitSignIn { id: QuestionId } -> ();
    /// Deletes a server's tokens, and revokes them at the issuer.
    SignOut { profile: ProfileName, server: ServerName } -> SignedOut;
}
