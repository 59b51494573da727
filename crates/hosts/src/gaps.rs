//! Finds the copies and projects of a host that Askfirst cannot reach, so that they can be named.

use std::collections::BTreeSet;

use askfirst_core::text;

use crate::hosts::projects::{remote_kind, states_of};
use crate::machine::under;
use crate::{Host, Machine};

impl Machine {
    /// A sentence on each.
    pub fn gaps(&self, host: Host) -> Vec<String> {
        let flatpak = |id| {
            format!(
                "The Flatpak {id} is not covered: it keeps its own settings, and cannot start Askfirst from its sandbox."
            )
        };
        let kinds: BTreeSet<&str> =
            states_of(self, host).filter_map(|it| remote_kind(&it)).collect();
        let remote = (!kinds.is_empty()).then(|| {
            let kinds = text::list(kinds);
            format!("Its projects {kinds} are not covered: their servers start there, where Askfirst is not.")
        });
        self.flatpaks(host).map(flatpak).chain(remote).collect()
    }

    /// Sentences on what protecting this host would upset here.
    pub fn cautions(&self, host: Host) -> Vec<String> {
        (host.facts().advice.cautions)(self)
    }

    pub(crate) fn flatpaks(&self, host: Host) -> impl Iterator<Item = &'static str> {
        let all = host.facts().files.flatpaks.iter().copied();
        all.filter(|id| under(&self.user, ".var/app").join(id).is_dir())
    }
}
