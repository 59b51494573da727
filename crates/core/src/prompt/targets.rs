//! A call's targets as a question shows them: which are new, and where each was first seen.

use std::collections::BTreeMap;
use std::time::Duration;

use askfirst_inspect::memory::{Memory, Place};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::bounds::{Aims, Bound, TargetKind};
use crate::moment::Moment;
use crate::text;

/// Only this many are looked for in what was read.
const MOST_SOUGHT: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TargetView {
    pub kind: TargetKind,
    /// Raw text. For a source, the server's name.
    pub value: String,
    /// Whether an answer or the profile has named it, for a source or an attachment together with
    /// each of the call's recipients.
    pub approved: bool,
    pub seen_in: Option<SeenIn>,
    /// The value in the person's words. Raw text.
    pub shown: String,
    pub is_attachment: bool,
    /// Where it was first seen or, for a source, the text that is carried. A sentence, safe to show.
    pub note: Option<String>,
}

/// The call whose result first held something.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SeenIn {
    pub server: String,
    pub tool: String,
}

/// What a host has read by now.
pub(crate) struct Provenance<'a> {
    pub memory: &'a Memory,
    pub host: &'a str,
    pub now: Moment,
}

/// One for each target, however many recipients it is paired with.
pub(crate) fn views(
    aims: &Aims,
    is_approved: impl Fn(&Bound) -> bool,
    user: &str,
    Provenance { memory, host, now }: &Provenance<'_>,
) -> Vec<TargetView> {
    let (mut targets, mut positions) = (Vec::<(&Bound, bool)>::new(), BTreeMap::new());
    for target in &aims.targets {
        let name = (target.kind, &target.value, &target.project, target.is_attachment());
        let position = *positions.entry(name).or_insert_with(|| {
            targets.push((target, true));
            targets.len() - 1
        });
        targets[position].1 &= is_approved(target);
    }
    let sought: Vec<_> = targets.iter().take(MOST_SOUGHT).map(|it| spellings(it.0, user)).collect();
    let mut places = memory.first_seen(host, &sought).into_iter();
    let mut passages = aims.passages.iter();
    let view = |(target, approved): (&Bound, bool)| {
        let place = places.next().flatten();
        let passage = (target.kind == TargetKind::Source).then(|| passages.next()).flatten();
        let note = match (passage, &place) {
            (Some(passage), _) => {
                let quote = text::flowing(&passage.quote, 120);
                Some(format!("It carries text from {}: \"{quote}\"", whence(&passage.from, *now)))
            }
            (None, Some(place)) => {
                let shown = text::ends(&target.shown(user), 80);
                Some(format!("{shown} first appeared in {}.", whence(place, *now)))
            }
            (None, None) => None,
        };
        let place = passage.map(|passage| passage.from.clone()).or(place);
        TargetView {
            kind: target.kind,
            value: target.value.clone(),
            approved,
            seen_in: place.map(|place| SeenIn { server: place.server, tool: place.reading.tool }),
            shown: target.shown(user),
            is_attachment: target.is_attachment(),
            note,
        }
    };
    targets.into_iter().map(view).collect()
}

fn spellings(target: &Bound, user: &str) -> Vec<String> {
    let value = &target.value;
    match target.kind {
        TargetKind::Source | TargetKind::Action => Vec::new(),
        TargetKind::Account => {
            let characters: Vec<char> = value.chars().collect();
            let groups: Vec<String> = characters.chunks(4).map(String::from_iter).collect();
            vec![value.clone(), groups.join(" ")]
        }
        TargetKind::Folder | TargetKind::Project => vec![value.clone(), target.shown(user)],
        TargetKind::Person | TargetKind::Site | TargetKind::Item => vec![value.clone()],
    }
}

/// "what was read from mail (read_mail) 2 minutes ago".
fn whence(Place { server, reading }: &Place, now: Moment) -> String {
    let tool = text::line(&reading.tool, 64);
    format!("what was read from {server} ({tool}) {}", ago(now.saturating_sub(reading.at)))
}

fn ago(age: Duration) -> String {
    match age.as_secs() as usize / 60 {
        0 => "just now".to_owned(),
        minutes @ 1..120 => format!("{} ago", text::count(minutes, "minute")),
        minutes => format!("{} ago", text::count(minutes / 60, "hour")),
    }
}
