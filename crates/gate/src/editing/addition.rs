//! Takes back the adding of a server, when the person backs out of picking its tools. Its name may
//! have had rules, a record and a sign-in before, as a wrapped server's has, and those stay.

use std::sync::Arc;

use askfirst_core::names::SecretName;
use askfirst_core::profile::Server;
use askfirst_core::record::Record;
use askfirst_store::profiles::edit::Draft;

use super::failed;
use crate::gate::Gate;
use crate::state::Key;

/// What adding one server changed.
#[derive(Clone)]
pub struct Addition {
    /// The profile's text before and after.
    before: String,
    after: String,
    /// The secrets that were stored for it.
    secrets: Vec<SecretName>,
    record: Arc<Record>,
    had_account: bool,
}

impl Gate {
    /// Runs `add`, which defines this server and stores these new secrets.
    pub(crate) fn add_undoably(
        &self,
        key: &Key,
        secrets: Vec<SecretName>,
        add: impl FnOnce() -> Result<(), String>,
    ) -> Result<(), String> {
        let before = self.open_accepted(&key.profile)?.text();
        let record = self.record(key)?;
        self.load_accounts(&key.profile)?;
        let had_account = !self.accounts.lock().of(key).is_empty();
        add()?;
        let after = self.open_accepted(&key.profile)?.text();
        let addition = Addition { before, after, secrets, record, had_account };
        self.state.lock().additions.insert(key.clone(), addition);
        Ok(())
    }

    /// A new sign-in is deleted last, as that cannot be undone.
    pub(crate) async fn undo_add(&self, key: Key) -> Result<(), String> {
        let own = key.clone();
        if self.at_desk(move |gate| gate.take_back(&own)).await?.had_account {
            return Ok(());
        }
        self.delete_accounts(&key.profile, Some(&key.server)).await
    }

    fn take_back(&self, key: &Key) -> Result<Addition, String> {
        let changed = || {
            format!(
                "Nothing was changed: {} has been edited since it was added. To delete it with \
                 all its rules, remove it on its page.",
                key.server
            )
        };
        let addition = self.state.lock().additions.get(key).cloned().ok_or_else(changed)?;
        let draft = self.draft_without(key, &addition)?.ok_or_else(changed)?;
        self.all_or_nothing([&key.profile], std::slice::from_ref(key), || {
            self.save_accepted(&key.profile, &draft)?;
            for name in &addition.secrets {
                self.change_secret(&key.profile, name, None)?;
            }
            if *addition.record == Record::default() {
                return self.forget(key);
            }
            // What the person has taken away in the meantime stays away.
            self.update(key, |now| {
                let Record { grants, blocked, revoked, .. } = std::mem::take(now);
                *now = Record { grants, blocked, revoked, ..Record::clone(&addition.record) };
            })
        })?;
        self.state.lock().additions.remove(key);
        Ok(addition)
    }

    /// The profile with this server's table as it was. `None` if that has been edited since.
    fn draft_without(&self, key: &Key, addition: &Addition) -> Result<Option<Draft>, String> {
        let parse = |text| Draft::from_text(&self.home, &key.profile, text).map_err(failed);
        let table = |draft: &Draft| -> Result<Option<Server>, String> {
            Ok(draft.profile().map_err(failed)?.mcp_servers.remove(&key.server))
        };
        let (mut draft, before) = (self.open_accepted(&key.profile)?, parse(&addition.before)?);
        if draft.text() == addition.after {
            return Ok(Some(before));
        }
        if table(&draft)? != table(&parse(&addition.after)?)? {
            return Ok(None);
        }
        draft.remove_server(&key.server);
        if let Some(earlier) = table(&before)? {
            draft.add_server(&key.server, &earlier);
        }
        Ok(Some(draft))
    }
}
