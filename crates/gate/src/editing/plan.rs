//! An edit of a profile that has not been made yet.

use askfirst_api::EditPlan;
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, SecretName, ServerName, ToolName};
use askfirst_core::profile::Profile;
use askfirst_store::profiles::edit::Draft;
use serde_json::json;

use crate::error::Result;
use crate::key::Key;

pub(super) struct Plan {
    pub name: ProfileName,
    pub before: Profile,
    pub draft: Draft,
    /// The ways in which it widens access that a comparison of the files does not tell.
    pub widens: Vec<String>,
    pub notes: Vec<String>,
    pub added: Vec<ServerName>,
    pub secrets: Vec<(SecretName, String)>,
    /// The definitions that must be acknowledged for the edit to have its result.
    pub acknowledged: Option<(Key, Vec<Digest>)>,
    /// A tool whose grants must end for the edit to have its result.
    pub revoke: Option<(Key, ToolName)>,
}

impl Plan {
    pub fn new(name: &ProfileName, draft: Draft) -> Result<Self> {
        Ok(Self {
            name: name.clone(),
            before: draft.profile()?,
            draft,
            widens: Vec::new(),
            notes: Vec::new(),
            added: Vec::new(),
            secrets: Vec::new(),
            acknowledged: None,
            revoke: None,
        })
    }

    pub fn view(&self) -> Result<EditPlan> {
        let mut widens = self.before.widenings(&self.draft.profile()?);
        widens.extend(self.widens.iter().cloned());
        let definitions = self.acknowledged.as_ref().map(|(_, digests)| digests);
        let id = Digest::of(json!([self.name, self.draft.text(), widens, definitions]).to_string());
        Ok(EditPlan { id, widens, notes: self.notes.clone(), added: self.added.clone() })
    }
}
