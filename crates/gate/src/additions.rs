//! Owns how to take back each server that was added since the gate started.

use std::collections::BTreeMap;
use std::sync::Arc;

use askfirst_core::names::SecretName;
use askfirst_core::record::Record;
use parking_lot::Mutex;

use crate::key::Key;

/// What adding one server changed.
#[derive(Clone)]
pub struct Addition {
    /// The profile's text before and after.
    pub before: String,
    pub after: String,
    /// The secrets that were stored for it.
    pub secrets: Vec<SecretName>,
    pub record: Arc<Record>,
    pub had_account: bool,
}

#[derive(Default)]
pub struct Additions(Mutex<BTreeMap<Key, Addition>>);

impl Additions {
    pub fn remember(&self, key: &Key, addition: Addition) {
        self.0.lock().insert(key.clone(), addition);
    }

    pub fn get(&self, key: &Key) -> Option<Addition> {
        self.0.lock().get(key).cloned()
    }

    pub fn forget(&self, key: &Key) {
        self.0.lock().remove(key);
    }
}
