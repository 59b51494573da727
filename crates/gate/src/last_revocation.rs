//! Owns what the last revocation took away, for as long as it can be taken back.

use std::sync::Arc;
use std::time::Duration;

use askfirst_api::UndoView;
use askfirst_core::grant::Grants;
use askfirst_core::names::{ProfileName, SessionId};
use askfirst_core::record::Record;
use askfirst_core::session::Moment;
use parking_lot::Mutex;

use crate::key::Key;

pub const UNDO_FOR: Duration = Duration::from_secs(60);

/// Something before the revocation, and after it.
pub struct Changed<N, T> {
    pub name: N,
    pub before: T,
    pub after: T,
}

pub struct Revocation {
    pub view: UndoView,
    pub time: Moment,
    pub records: Vec<Changed<Key, Arc<Record>>>,
    pub sessions: Vec<Changed<SessionId, Grants>>,
    /// The text of each file.
    pub profiles: Vec<Changed<ProfileName, String>>,
}

#[derive(Default)]
pub struct LastRevocation(Mutex<Option<Arc<Revocation>>>);

impl LastRevocation {
    pub fn set(&self, revocation: Option<Revocation>) {
        *self.0.lock() = revocation.map(Arc::new);
    }

    pub fn get(&self, now: Moment) -> Option<Arc<Revocation>> {
        let mut last = self.0.lock();
        last.take_if(|last| now >= last.time + UNDO_FOR);
        last.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revocation_can_be_taken_back_for_a_minute_and_no_longer() {
        let (last, view) =
            (LastRevocation::default(), UndoView { id: "a".into(), restores: vec![] });
        let (time, records, sessions, profiles) = (Moment::ZERO, vec![], vec![], vec![]);
        last.set(Some(Revocation { view, time, records, sessions, profiles }));
        assert!(last.get(time + Duration::from_secs(59)).is_some());
        assert!(last.get(time + Duration::from_secs(60)).is_none());
    }
}
