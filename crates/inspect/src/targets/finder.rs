//! What can be known of a tool's targets from its definition alone.

use std::collections::{BTreeSet, HashMap};

use askfirst_wire::Json;
use serde_json::Value;

use super::role::Role;
use super::vocabulary::VOCABULARY;
use super::walk::Call;
use super::{Found, TargetKind, TooManyTargets, schema};
use crate::effects::{Deeds, Effect, Effects, deeds, identifier_words};

/// Finds the targets of one tool's calls.
#[derive(Debug)]
pub struct Finder {
    declared: HashMap<String, Role>,
    pub(super) deeds: Deeds,
    /// It writes messages, so its `to` is a person and its files are attachments.
    pub(super) has_messages: bool,
    /// Its `source` and `destination` are paths.
    pub(super) has_files: bool,
    /// Its `content` is that of a file, even if it sends.
    pub(super) is_named_for_files: bool,
    /// Its `content` is that of a file, unless it sends.
    pub(super) writes_files: bool,
    pub(super) uploads: bool,
    pub(super) downloads: bool,
    /// Its `query` is SQL.
    pub(super) has_sql: bool,
    /// Its `query` is a search term, however much it looks like SQL.
    pub(super) searches: bool,
    /// Its `path` is a route of some API.
    pub(super) has_routes: bool,
    /// It runs programs, and no parameter is named as one: so any text may be one.
    pub(super) takes_any_program: bool,
    /// Its `to` is a payee, where a booking's is a place.
    pub(super) takes_amount: bool,
    /// No parameter names a recipient, so its text may be a whole mail.
    pub(super) lacks_recipient: bool,
}

impl Finder {
    pub fn new(definition: &Value) -> Self {
        let text = |key: &str| definition[key].as_str().unwrap_or_default();
        let mentions = |text: &str, class| {
            // `SQLite` is one word, and `readSql` two.
            let mut words = identifier_words(text).chain(text.split(|c: char| !c.is_alphabetic()));
            words.any(|word| VOCABULARY.is_noun(class, word))
        };
        let opening =
            text("description").trim_start().split(['.', '\n']).next().unwrap_or_default();
        let is_named = |class| mentions(text("name"), class);
        let is_about = |class| is_named(class) || mentions(opening, class);

        let declared = schema::roles(&definition["inputSchema"]);
        let takes = |role| declared.values().any(|own| *own == role);
        let takes_key = |class| declared.keys().any(|key| VOCABULARY.is(class, key));
        let has_recipient = declared.values().any(|role| role.is_party());
        let has_messages = is_named("message")
            || takes_key("message_part")
            || (mentions(opening, "message") && has_recipient);
        let has_routes = !is_about("file") && (is_named("api") || takes_key("request_part"));
        let has_files = is_about("file") || (takes(Role::Path) && !has_routes);
        let searches = is_named("search");
        Self {
            deeds: deeds(definition),
            has_messages,
            has_files,
            writes_files: !has_messages && (is_named("file") || (takes(Role::Path) && !has_routes)),
            uploads: is_named("upload")
                || opening.get(..6).is_some_and(|it| mentions(it, "upload")),
            downloads: is_named("download") && !is_named("upload"),
            has_sql: is_named("sql") || (!searches && mentions(text("description"), "sql")),
            searches,
            has_routes,
            takes_any_program: is_named("program")
                && ![Role::Command, Role::Code, Role::Sql].into_iter().any(takes),
            takes_amount: declared.is_empty() || declared.keys().any(|key| mentions(key, "amount")),
            is_named_for_files: !has_messages && is_named("file"),
            lacks_recipient: !has_recipient,
            declared,
        }
    }

    /// `effects` are what the tool counts as doing, which a profile may have set.
    pub fn find(&self, effects: Effects, arguments: Json<'_>) -> Result<Found, TooManyTargets> {
        Call::new(self, effects).search(arguments)
    }

    /// Whether it deletes, merges, deploys or publishes. No approval of another tool covers it.
    pub fn stands_alone(&self) -> bool {
        self.deeds.deletes || self.deeds.releases
    }

    /// Whether, if it can execute at all, it runs a command, code or SQL that the caller gives it.
    pub fn runs_code(&self) -> bool {
        let call = Call::new(self, Effect::Execute.into());
        let is_program = |role| matches!(role, Role::Command | Role::Sql);
        self.declared.values().any(|role| is_program(call.settled(*role)))
    }

    /// The kinds of target that its parameters are for. A call may have others too.
    pub fn declared_kinds(&self, effects: Effects) -> BTreeSet<TargetKind> {
        let call = Call::new(self, effects);
        let kind = |role: &Role| {
            let role = call.settled(*role);
            let is = |roles: &[Role]| roles.contains(&role);
            let kinds = [
                (TargetKind::Site, is(&[Role::Site])),
                (TargetKind::Person, is(&[Role::Person, Role::Message])),
                (TargetKind::Account, is(&[Role::Account])),
                (
                    TargetKind::Folder,
                    is(&[Role::Path, Role::Output, Role::Folder, Role::Attachment]),
                ),
                (TargetKind::Project, role.is_project() || is(&[Role::LocalProject])),
                (TargetKind::Action, is(&[Role::Action, Role::Sql])),
                (TargetKind::Item, is(&[Role::Command])),
            ];
            kinds.into_iter().find_map(|(kind, fits)| fits.then_some(kind))
        };
        let kinds = self.declared.values().filter_map(kind);
        kinds.filter(|kind| *kind == TargetKind::Site || !effects.is_reader()).collect()
    }

    /// A key's role, and whether the server is known to read it. With no schema, it may read any.
    pub(super) fn role_of(&self, key: &str) -> (Role, bool) {
        match self.declared.get(key) {
            Some(role) => (*role, true),
            None => (Role::of_key(key), self.declared.is_empty()),
        }
    }

    pub(super) fn declares(&self, key: &str) -> bool {
        self.declared.contains_key(key)
    }
}
