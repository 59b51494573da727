//! An edit of a profile that has not been made yet.

use askfirst_api::EditPlan;
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, SecretName, ServerName, ToolName};
use askfirst_core::profile::{Profile, Server};
use askfirst_store::profiles::edit::Draft;
use serde_json::json;

use crate::error::Result;
use crate::key::Key;
use crate::launch::mentions;

pub(super) struct Plan {
    pub name: ProfileName,
    pub before: Profile,
    pub draft: Draft,
    /// The ways in which it widens access that a comparison of the files does not tell.
    pub widens: Vec<String>,
    pub notes: Vec<String>,
    pub added: Vec<ServerName>,
    pub secrets: Vec<(SecretName, String)>,
    /// Those of `secrets` that were typed or imported for each server.
    pub own_secrets: Vec<(Key, Vec<SecretName>)>,
    /// The server whose new launch line the person is shown.
    pub started: Option<Key>,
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
            own_secrets: Vec::new(),
            started: None,
            acknowledged: None,
            revoke: None,
        })
    }

    /// Nobody need be asked whether a server may have a key that came with its own settings.
    pub fn give_own_secrets(&mut self, server: &ServerName, settings: &Server) {
        let names = self.secrets.iter().map(|(name, _)| name);
        let own: Vec<SecretName> = names.filter(|name| mentions(settings, name)).cloned().collect();
        if !own.is_empty() {
            self.own_secrets.push((Key::new(&self.name, server), own));
        }
    }

    pub fn view(&self) -> Result<EditPlan> {
        let mut widens = self.before.widenings(&self.draft.profile()?);
        widens.extend(self.widens.iter().cloned());
        let definitions = self.acknowledged.as_ref().map(|(_, digests)| digests);
        let id = Digest::of(json!([self.name, self.draft.text(), widens, definitions]).to_string());
        Ok(EditPlan { id, widens, notes: self.notes.clone(), added: self.added.clone() })
    }
}
