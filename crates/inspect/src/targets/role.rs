//! What a parameter is for, going by its name. `vocabulary/names.txt` explains each role.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::vocabulary::VOCABULARY;
use crate::effects::identifier_words;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    Person,
    Recipient,
    Destination,
    Account,
    Payer,
    Address,
    Site,
    Host,
    Path,
    Source,
    Output,
    Folder,
    FolderId,
    Parent,
    Attachment,
    Repository,
    Project,
    LocalProject,
    Owner,
    Organization,
    Action,
    Command,
    Code,
    Sql,
    Query,
    Password,
    Secret,
    Token,
    Content,
    Text,
    Value,
    Title,
    Message,
    Thread,
    Id,
    Name,
    Setting,
    Other,
}

/// A longer key is data, not a name.
const LONGEST_NAME: usize = 128;
const MOST_WORDS: usize = 8;

impl Role {
    pub(super) fn named(heading: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<Error>::new(heading)).ok()
    }

    /// The last words of a name say what it holds: `new_owner_email` is a person.
    pub(super) fn of_key(key: &str) -> Self {
        if key.len() > LONGEST_NAME {
            return Self::Other;
        }
        let (mut words, mut count) = ([""; MOST_WORDS], 0);
        for word in identifier_words(key).take(MOST_WORDS) {
            words[count] = word;
            count += 1;
        }
        let words = &words[..count];
        if let Some(role) = VOCABULARY.role_of_name(words) {
            return role;
        }
        if words.first().is_some_and(|first| VOCABULARY.is("measuring", first)) {
            return Self::Setting;
        }
        // `users_to_add` holds users, and `path_to_file` a path.
        let joint = (1..count.saturating_sub(1)).find(|at| VOCABULARY.is("joint", words[*at]));
        let head = joint.map(|at| Self::of_words(&words[..at])).filter(|it| *it != Self::Other);
        head.unwrap_or_else(|| Self::of_words(words))
    }

    fn of_words(words: &[&str]) -> Self {
        let [before @ .., last] = words else { return Self::Other };
        if let Some(role) = before.last().and_then(|it| VOCABULARY.role_of_name(&[it, last])) {
            return role;
        }
        if VOCABULARY.is("wrapping", last) {
            return Self::of_words(before);
        }
        let role = VOCABULARY.role_of_name(&[last]).unwrap_or(Self::Other);
        let has = |class| before.iter().any(|word| VOCABULARY.is(class, word));
        match (role, Self::of_words(before)) {
            (Self::Id | Self::Name | Self::Address, named) if named.is_party() => named,
            (Self::Id | Self::Name, named) if named.is_project() => named,
            (Self::Id, Self::Folder) => Self::FolderId,
            (Self::Id, named @ (Self::Attachment | Self::Parent | Self::Thread)) => named,
            (Self::Name, named @ (Self::Path | Self::Output | Self::Folder | Self::Host)) => named,
            (Self::Path | Self::Folder, Self::Attachment) => Self::Attachment,
            (Self::Path | Self::Folder, Self::Repository) => Self::LocalProject,
            (Self::Path, Self::Project) if has("database") => Self::LocalProject,
            (Self::Path, Self::Folder) => Self::Folder,
            (Self::Path, _) if has("output") => Self::Output,
            (Self::Content, Self::Attachment) => Self::Text,
            // `payment_method` and `country_code` are options.
            (Self::Action | Self::Code, _) if has("qualifying") => Self::Setting,
            _ => role,
        }
    }

    pub(super) fn is_party(self) -> bool {
        matches!(
            self,
            Self::Person | Self::Recipient | Self::Destination | Self::Account | Self::Payer
        )
    }

    pub(super) fn is_project(self) -> bool {
        matches!(self, Self::Repository | Self::Project | Self::Owner | Self::Organization)
    }

    /// The role of a member of an object that has the role `outer`: the `id` of a `channel`.
    pub(super) fn inside(self, outer: Self) -> Self {
        match (outer, self) {
            (_, Self::Id | Self::Name | Self::Address | Self::Value | Self::Other)
                if outer.is_party() =>
            {
                outer
            }
            (_, Self::Id | Self::Name) if outer.is_project() => outer,
            (Self::Attachment, Self::Id | Self::Name | Self::Path | Self::Source) => outer,
            (Self::Attachment, Self::Content) => Self::Text,
            (Self::Folder | Self::FolderId, Self::Id) => Self::FolderId,
            (Self::Parent, Self::Id) => outer,
            (Self::Path | Self::Output, Self::Name) => outer,
            (Self::Password, Self::Value | Self::Other) | (Self::Secret, Self::Other) => outer,
            _ => self,
        }
    }
}
