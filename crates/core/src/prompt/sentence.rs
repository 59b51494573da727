//! The one sentence of a question: who wants to do what, and to which targets.

use askfirst_inspect::words;

use super::{Asker, TargetView};
use crate::bounds::TargetKind;
use crate::effects::{Effect, Effects};
use crate::terms::Assessment;
use crate::text;

/// Four lines of the narrowest notification.
const ROOM: usize = 160;
/// Of each kind, where they do not all fit.
const MOST_NAMED: usize = 2;
const LONGEST_NAME: usize = 48;

pub struct Sentence {
    /// "Claude wants to mail".
    pub start: String,
    /// "office@acme.example (new), with files from ~/Offers".
    pub whom: String,
    /// Whether `whom` names every target in full.
    pub is_whole: bool,
}

/// Targets that play the same part, in the order in which a sentence names them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Person,
    Account,
    Item,
    Site,
    Folder,
    Project,
    Action,
    Attachment,
    Source,
}

impl Part {
    fn of(target: &TargetView) -> Self {
        match target.kind {
            _ if target.is_attachment => Self::Attachment,
            TargetKind::Person => Self::Person,
            TargetKind::Account => Self::Account,
            TargetKind::Item => Self::Item,
            TargetKind::Site => Self::Site,
            TargetKind::Folder => Self::Folder,
            TargetKind::Project => Self::Project,
            TargetKind::Action => Self::Action,
            TargetKind::Source => Self::Source,
        }
    }

    /// What leads up to it later in a sentence.
    fn joint(self, sends: bool) -> &'static str {
        match self {
            Self::Person | Self::Account | Self::Item => ", for",
            Self::Site if sends => ", with a link to",
            Self::Site => ", at",
            Self::Folder | Self::Project => ", in",
            Self::Action => ", to",
            Self::Attachment => ", with files from",
            Self::Source => ", with text from",
        }
    }
}

impl Asker {
    pub(super) fn sentence(&self, tool: &Assessment, targets: &[TargetView]) -> Sentence {
        let Self { server, host, .. } = self;
        let mut sorted: Vec<&TargetView> = targets.iter().collect();
        sorted.sort_by_key(|target| Part::of(target));
        let Some(first) = sorted.first().map(|target| Part::of(target)) else {
            let start = match tool.effects {
                Effects::READ => format!("{host} wants to read from {server}"),
                effects => format!("{host} wants to use {server} to {}", effects.abilities()),
            };
            return Sentence { start, whom: String::new(), is_whole: true };
        };
        let sends = first == Part::Person;
        let room = targets.iter().map(|target| target.shown.len() + 2).sum::<usize>() <= 4 * ROOM;
        let whole = room.then(|| whom(&sorted, sends, usize::MAX, 4 * ROOM));
        let whole = whole.filter(|whole| whole.chars().count() <= ROOM);
        Sentence {
            start: format!("{host} wants to {}", verb(tool, first, &sorted, server.as_str())),
            is_whole: whole.is_some(),
            whom: whole.unwrap_or_else(|| whom(&sorted, sends, MOST_NAMED, LONGEST_NAME)),
        }
    }
}

/// Where some are left out, the new ones are named first.
fn whom(sorted: &[&TargetView], sends: bool, most: usize, longest: usize) -> String {
    let mut whom = String::new();
    for same in sorted.chunk_by(|one, other| Part::of(one) == Part::of(other)) {
        let mut same = same.to_vec();
        if same.len() > most {
            same.sort_by_key(|target| target.approved);
        }
        let name = |target: &&TargetView| {
            let shown = text::ends(&target.shown, longest);
            // Only an address or a path cannot be taken for more of the sentence.
            let is_plain = !shown.is_empty() && !shown.contains([' ', ',', '(']);
            let shown = if is_plain { shown } else { format!("\"{shown}\"") };
            if target.approved { shown } else { format!("{shown} (new)") }
        };
        let mut names: Vec<String> = same.iter().take(most).map(name).collect();
        names.extend((same.len() > most).then(|| format!("{} more", same.len() - most)));
        if !whom.is_empty() {
            whom = format!("{whom}{} ", Part::of(same[0]).joint(sends));
        }
        whom += &text::list(names);
    }
    whom
}

/// It says no more than the tool's effects and name bear out, and otherwise names the tool.
fn verb(tool: &Assessment, first: Part, sorted: &[&TargetView], server: &str) -> String {
    let can = |effect| tool.effects.contains(effect);
    let only = |effect: Effect| tool.effects.consequential() == effect.into();
    let name = tool.tool.name().as_str();
    let is_named = |list| words::of(name).iter().any(|word| words::among_singular(list, word));
    let mut people = sorted.iter().take_while(|target| Part::of(target) == Part::Person);
    let is_mail = people.all(|person| person.value.contains('@'))
        && (is_named("mail email gmail")
            || (is_named("send forward reply") && server.to_lowercase().contains("mail")));
    let verb = match first {
        Part::Person if can(Effect::Access) => "change access for",
        Part::Person | Part::Account if can(Effect::Spend) => "pay",
        Part::Person if only(Effect::Send) && is_mail => "mail",
        Part::Person if only(Effect::Send) => "send something to",
        Part::Site if tool.effects.is_reader() => "open",
        Part::Site if only(Effect::Send) => "send something to",
        Part::Item if only(Effect::Spend) => "pay for",
        Part::Item if only(Effect::Execute) && tool.tool.finder().runs_code() => "run",
        Part::Folder if only(Effect::Destroy) && tool.tool.finder().stands_alone() => "delete in",
        Part::Folder if only(Effect::Destroy) || tool.effects == Effects::WRITE => {
            "change files in"
        }
        Part::Attachment => "upload files from",
        Part::Person
        | Part::Account
        | Part::Item
        | Part::Site
        | Part::Folder
        | Part::Project
        | Part::Action
        | Part::Source => "",
    };
    if !verb.is_empty() {
        return verb.to_owned();
    }
    let joint = match first {
        Part::Folder | Part::Project => "in",
        Part::Action => "to",
        Part::Item | Part::Site => "on",
        Part::Person | Part::Account | Part::Attachment | Part::Source => "for",
    };
    format!("use {} {joint}", text::line(name, 40))
}
