//! Records what a server has listed, and tells the person of a new server or a change.

use askfirst_core::changes::{Change, describe, describe_baseline, describe_flagged};
use askfirst_core::session::Sighting;

use crate::clock::timestamp;
use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::Notice;

impl Gate {
    /// Call it at the desk.
    pub(crate) fn observe(&self, key: &Key, sighting: &Sighting) -> Result<(), String> {
        let is_baseline = self.update(key, |record| match sighting {
            Sighting::Listing(listing) => {
                let first = !record.has_baseline();
                record.observe(listing, timestamp());
                first
            }
            Sighting::Instructions(text) => {
                record.observe_instructions(text, timestamp());
                false
            }
        })?;
        let Key { profile, server } = key.clone();
        let mut state = self.state.lock();
        let terms = state.terms(key)?;
        let listing = terms.record.latest_listing();
        let mut changes = terms.changes([&listing]);
        changes.retain(|change| !matches!(change, Change::Launch { .. }));
        let unseen =
            listing.tools().filter(|tool| is_baseline || terms.record.version_of(tool).is_none());
        let clash = state.clashes(key, unseen.map(|tool| tool.name())).into_iter().next();
        let clash = clash.map(|sentence| format!(" {sentence}")).unwrap_or_default();
        if is_baseline {
            let tools = describe_baseline(&terms.visible(&listing).collect::<Vec<_>>());
            let body = tools + &describe_flagged(&changes) + &clash;
            self.notify(Notice::NewServer {
                title: format!("New server: {server}"),
                body,
                profile,
                server,
            });
            return Ok(());
        }
        let slot = state.servers.entry(key.clone()).or_default();
        let accepted = terms.record.tools.values().map(Vec::len).sum();
        if slot.announcing.1 != accepted {
            slot.announcing = (Default::default(), accepted);
        }
        let (announced, pace, now) =
            (&mut slot.announced, &mut slot.announcing.0, self.clock.now());
        if pace.next() > now {
            return Ok(());
        }
        if announced.len() > 2 * askfirst_core::listing::MAX_TOOLS {
            announced.clear();
        }
        if changes.iter().filter(|change| announced.insert(change.id())).count() > 0 {
            pace.note(now);
            let (title, body) =
                (format!("{server} has changed"), describe(&server, &changes) + &clash);
            self.notify(Notice::Changed { profile, server, title, body });
        }
        Ok(())
    }
}
