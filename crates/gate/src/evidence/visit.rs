//! Notes which host a session serves, and which version its server claims.

use std::collections::BTreeSet;
use std::sync::Arc;

use askfirst_core::session::LinkState;
use askfirst_core::text;

use super::credentials;
use crate::gate::Gate;
use crate::own_host::OWN_HOST;
use crate::state::{Key, Live};

#[derive(Clone, PartialEq)]
pub struct Visit {
    host: String,
    version: Option<String>,
}

impl Visit {
    /// `None` until both sides have introduced themselves.
    pub(super) fn of(live: &Live) -> Option<Self> {
        let mask = live.mask();
        let session = live.session.lock();
        let version = session.server_version().map(|version| text::line(&mask.text(version), 60));
        let has_met = session.link_state() == LinkState::Up
            && (version.is_some() || session.listing().is_some());
        (has_met && !live.connect.origin.is_deprived())
            .then(|| Self { host: session.host().name.clone(), version })
    }
}

impl Gate {
    /// Costs nothing unless the session has something new to say.
    pub(crate) fn note_visit_soon(&self, live: &Arc<Live>) {
        let Some(visit) = Visit::of(live) else { return };
        if live.memory.lock().visit.replace(visit.clone()).as_ref() == Some(&visit) {
            return;
        }
        let (gate, key, given) =
            (self.clone(), live.key.clone(), credentials::given(&live.connect));
        self.spawn(
            async move { gate.at_desk(move |gate| gate.note_visit(&key, visit, given)).await },
        );
    }

    /// A store that fails is reported by whatever else needs it.
    pub(super) fn note_visit(&self, key: &Key, visit: Visit, given: BTreeSet<String>) {
        let _ = self.update(key, |record| {
            let evidence = &mut record.evidence;
            evidence.reported_version = visit.version.or(evidence.reported_version.take());
            if visit.host != OWN_HOST {
                evidence.note_host(&visit.host, given);
            }
        });
    }
}
