//! Words the notice of a new server or a change, and keeps a restless server from sending many.

use std::collections::BTreeSet;

use askfirst_api::Notice;
use askfirst_core::changes::{Change, describe, describe_baseline, describe_flagged};
use askfirst_core::digest::Digest;
use askfirst_core::listing::MAX_TOOLS;
use askfirst_core::pace::Pace;
use askfirst_core::profile::Mode;
use askfirst_core::session::Moment;
use askfirst_core::terms::Terms;
use askfirst_core::text;

use crate::error::Result;
use crate::key::Key;
use crate::terms::TermsInForce;

/// What the person has been told of one server.
#[derive(Default)]
pub(super) struct Announced {
    changes: BTreeSet<Digest>,
    pace: Pace<3, 3600>,
    /// How many definitions were accepted when the pace began. A review starts it again.
    accepted: usize,
}

impl Announced {
    /// A hook shows a server's tools one at a time, as each is first called.
    fn of_hooked(
        &mut self,
        key: &Key,
        terms: &Terms,
        is_first: bool,
        now: Moment,
    ) -> Option<Notice> {
        let Key { profile, server } = key.clone();
        let tool = terms.assess(&terms.record.latest.iter().max_by_key(|seen| seen.first)?.content);
        let name = text::line(tool.tool.name().as_str(), 64);
        let can = format!("It can {}.", tool.effects.abilities());
        if is_first {
            let title = format!("New server: {server}");
            let body = format!(
                "Askfirst learns of its tools as they are used. The first is {name}. {can}"
            );
            return Some(Notice::NewServer { title, body, readers: Vec::new(), profile, server });
        }
        // The question about a reader says all that there is to say.
        if tool.hidden || tool.effects.is_reader() || self.pace.next() > now {
            return None;
        }
        self.pace.note(now);
        let (title, body) =
            (format!("{server} has changed"), format!("{server} has a new tool, {name}. {can}"));
        Some(Notice::Changed { profile, server, title, body })
    }

    /// What to tell of the server's latest listing, if anything.
    pub fn next(
        &mut self,
        in_force: &TermsInForce,
        key: &Key,
        is_first: bool,
        now: Moment,
    ) -> Result<Option<Notice>> {
        let (Key { profile, server }, terms) = (key.clone(), in_force.of(key)?);
        let listing = terms.record.latest_listing();
        let mut changes = terms.changes([&listing]);
        changes.retain(|change| !matches!(change, Change::Launch { .. }));
        let unseen =
            listing.tools().filter(|tool| is_first || terms.record.version_of(tool).is_none());
        let clash = in_force.clashes(key, unseen.map(|tool| tool.name()));
        let clash: String = clash.iter().map(|sentence| format!(" {sentence}")).collect();
        if terms.record.is_hooked() {
            return Ok(self.of_hooked(key, &terms, is_first, now));
        }
        if is_first {
            let tools = describe_baseline(&terms.visible(&listing).collect::<Vec<_>>());
            let body = tools + &describe_flagged(&changes) + &clash;
            let title = format!("New server: {server}");
            let mut readers: Vec<_> =
                terms.reviewed_readers().iter().map(|it| it.digest()).collect();
            readers.retain(|_| terms.rules.mode != Mode::Unattended);
            return Ok(Some(Notice::NewServer { title, body, readers, profile, server }));
        }
        let accepted = terms.record.tools.values().map(Vec::len).sum();
        if self.accepted != accepted {
            (self.pace, self.accepted) = (Pace::default(), accepted);
        }
        if self.pace.next() > now {
            return Ok(None);
        }
        if self.changes.len() > 2 * MAX_TOOLS {
            self.changes.clear();
        }
        if changes.iter().filter(|change| self.changes.insert(change.id())).count() == 0 {
            return Ok(None);
        }
        self.pace.note(now);
        let (title, body) = (format!("{server} has changed"), describe(&server, &changes) + &clash);
        Ok(Some(Notice::Changed { profile, server, title, body }))
    }
}
