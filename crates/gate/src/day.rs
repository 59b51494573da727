//! Puts the sums of a day's calls into sentences. Each says no more than the tools' effects, names
//! and targets bear out, and otherwise names the tool.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use askfirst_api::{Calls, Day, DayLine, Deed, ServerDay};
use askfirst_core::bounds::{Bound, TargetKind};
use askfirst_core::effects::{Effect, Effects};
use askfirst_core::sampling::SAMPLING;
use askfirst_core::text;
use askfirst_hosts::Host;
use askfirst_inspect::words;
use askfirst_store::audit::{Alike, MOST_SUMMED_TARGETS, Sum, Sums};

/// In the person's words.
pub fn app_name(host: &str) -> String {
    Host::habits_of(host).map_or_else(|| text::line(host, 60), |habits| habits.name.to_owned())
}

/// The sums that go into one sentence.
type Line<'a> = Vec<(&'a Alike, &'a Sum)>;

/// `user` is the user's folder.
pub fn tell(sums: &Sums, user: &str) -> Day {
    let mut servers: BTreeMap<_, BTreeMap<_, Line>> = BTreeMap::new();
    for (alike, sum) in sums.by_tool.iter().filter(|(_, sum)| sum.calls > 0 || sum.failed > 0) {
        let deed = deed(alike, sum);
        let lines = servers.entry((app_name(&alike.host), &alike.profile, &alike.server));
        let tool = (deed == Deed::Used).then_some(&alike.tool);
        let line = lines.or_default().entry((deed, tool, &alike.host, &alike.decision));
        line.or_default().push((alike, sum));
    }
    let servers = servers.into_iter().map(|((host, profile, server), lines)| ServerDay {
        lines: lines.iter().map(|((deed, ..), sums)| line(*deed, sums, &host, user)).collect(),
        host,
        profile: text::line(profile, 64),
        server: text::line(server, 64),
    });
    Day { servers: servers.collect(), is_whole: sums.is_whole }
}

fn deed(alike: &Alike, sum: &Sum) -> Deed {
    let of_kind = |kind| sum.targets.keys().filter(move |own| own.kind == kind && own.to.is_none());
    let has = |kind| of_kind(kind).next().is_some();
    let can = |effect| sum.effects.contains(effect);
    let only = |effect: Effect| sum.effects.consequential() == effect.into();
    let is_named =
        |list| words::of(&alike.tool).iter().any(|word| words::among_singular(list, word));
    let is_mail = || {
        of_kind(TargetKind::Person).all(|person| person.value.contains('@'))
            && (is_named("mail email gmail") || alike.server.to_lowercase().contains("mail"))
    };
    let is_plain = sum.effects == Effects::WRITE;
    match alike.decision.as_str() {
        "denied" => Deed::Denied,
        "timed_out" => Deed::TimedOut,
        "cancelled" => Deed::Cancelled,
        "previewed" => Deed::Previewed,
        decision if decision != "allowed" => Deed::Refused,
        _ if alike.tool == SAMPLING => Deed::UsedModel,
        _ if sum.effects.is_reader() && has(TargetKind::Site) => Deed::Opened,
        _ if sum.effects.is_reader() => Deed::Read,
        _ if can(Effect::Access) && has(TargetKind::Person) => Deed::ChangedAccess,
        _ if can(Effect::Spend) && is_named("pay payment payout transfer send") => Deed::Paid,
        _ if only(Effect::Send) && is_named("send forward reply post") => {
            if is_mail() {
                Deed::Mailed
            } else {
                Deed::Sent
            }
        }
        _ if only(Effect::Execute) && has(TargetKind::Item) => Deed::RanCommands,
        _ if is_named("delete remove trash") => Deed::Used,
        _ if (is_plain || only(Effect::Destroy)) && has(TargetKind::Folder) => Deed::ChangedFiles,
        _ if is_plain && !has(TargetKind::Person) => Deed::Changed,
        _ => Deed::Used,
    }
}

fn line(deed: Deed, sums: &Line, host: &str, user: &str) -> DayLine {
    let total = |part: fn(&Sum) -> i64| -> u64 {
        sums.iter().map(|(_, sum)| part(sum).max(0).unsigned_abs()).sum()
    };
    let (count, failed) = (total(|sum| sum.calls), total(|sum| sum.failed));
    let reached = sums.iter().flat_map(|(_, sum)| &sum.targets).filter(|(_, calls)| **calls > 0);
    let targets = Targets { all: reached.map(|(target, _)| target).collect(), user };
    let tools: Vec<String> = sums.iter().map(|(alike, _)| alike.tool.clone()).collect();
    let names = text::names(&tools, 3);
    let text = match (count, failed) {
        (0, _) => format!("Tried {names} {}, which failed.", times(failed)),
        (_, 0) => format!("{}.", sentence(deed, count, &targets, &names, host)),
        _ => format!("{}. {failed} more failed.", sentence(deed, count, &targets, &names, host)),
    };
    let Alike { host, profile, server, decision, .. } = sums[0].0.clone();
    let calls = Calls { profile, host, server, tools, decision };
    DayLine { text, kind: deed, count, failed, calls }
}

fn sentence(deed: Deed, number: u64, targets: &Targets, tools: &str, host: &str) -> String {
    use TargetKind::{Account, Action, Folder, Person, Project, Site};
    let (count, times) = (|noun| text::count(number as usize, noun), times(number));
    let places = || {
        targets.phrase(" in", &[Folder], "folders") + &targets.phrase(" in", &[Project], "projects")
    };
    let people = |joint| targets.phrase(joint, &[Person], "people");
    match deed {
        Deed::Paid => {
            format!(
                "Made {}{}",
                count("payment"),
                targets.phrase(", to", &[Account, Person], "payees")
            )
        }
        Deed::ChangedAccess => format!("Changed who has access {times}{}", people(", for")),
        Deed::Mailed => {
            format!("Sent {}{}", count("mail"), targets.phrase(", to", &[Person], "addresses"))
        }
        Deed::Sent => format!("Sent {}{}", count("message"), people(", to")),
        Deed::RanCommands => format!("Ran {}{}", count("command"), places()),
        Deed::ChangedFiles => format!("Made {} to files{}", count("change"), places()),
        Deed::Changed => format!("Made {}{}", count("change"), places()),
        Deed::Used => {
            let actions = targets.phrase(", for", &[Action], "kinds of action");
            format!("Used {tools} {times}{}{}{actions}", places(), people(", for"))
        }
        Deed::UsedModel => format!("Let the server use its AI {times}"),
        Deed::Opened => {
            format!("Opened {}{}", count("page"), targets.phrase(", on", &[Site], "sites"))
        }
        Deed::Read => format!("Looked something up {times}"),
        Deed::Denied => format!("You stopped {number}"),
        Deed::Refused => format!("Askfirst refused {number}"),
        Deed::TimedOut => format!("{number} got no answer in time, and did not run"),
        Deed::Cancelled => format!("{host} took back {number} before you answered"),
        Deed::Previewed => format!("Showed {}, which ran nothing", count("preview")),
    }
}

fn times(number: u64) -> String {
    match number {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{number} times"),
    }
}

struct Targets<'a> {
    all: BTreeSet<&'a Bound>,
    user: &'a str,
}

impl Targets<'_> {
    /// " in ~/Notes", ", to 2 addresses", or nothing. A folder stands for those below it.
    fn phrase(&self, joint: &str, kinds: &[TargetKind], plural: &str) -> String {
        let own = self.all.iter().filter(|own| kinds.contains(&own.kind) && own.to.is_none());
        let own: BTreeMap<&Path, &Bound> = own.map(|own| (Path::new(&own.value), *own)).collect();
        let is_below = |path: &Path| path.ancestors().skip(1).any(|above| own.contains_key(above));
        let outer =
            own.iter().filter(|(path, own)| own.kind != TargetKind::Folder || !is_below(path));
        match outer.map(|(_, own)| own).collect::<Vec<_>>()[..] {
            [] => String::new(),
            [one] => format!("{joint} {}", one.label(self.user)),
            ref all if self.all.len() >= MOST_SUMMED_TARGETS => {
                format!("{joint} at least {} {plural}", all.len())
            }
            ref all => format!("{joint} {} {plural}", all.len()),
        }
    }
}
