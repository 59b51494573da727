//! All that one call is aimed at: what the finder saw in it, where its paths lead, and whose text it
//! carries.

use std::collections::BTreeSet;

use askfirst_inspect::memory::Passage;
use askfirst_inspect::secrets::Mask;
use askfirst_inspect::targets::{Found, Target, TooManyTargets};

use super::{Bound, Form, TargetKind};

/// Each attachment and source counts once for each recipient.
const MOST_TARGETS: usize = 20_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Aims {
    /// In the order of the arguments, with attachments and then sources last. Secrets are masked.
    pub targets: Vec<Bound>,
    pub fills_password: bool,
    pub sends_card: bool,
    /// One for each source.
    pub passages: Vec<Passage>,
}

impl Aims {
    /// `located` is where the paths of `found` lead. `carried` is asked only if there is a recipient.
    pub fn new(
        found: &Found,
        located: Vec<Bound>,
        mask: &Mask,
        carried: impl FnOnce() -> Vec<Passage>,
    ) -> Result<Self, TooManyTargets> {
        let unlocated = |target: &Target| Bound { to: Some(String::new()), ..target.into() };
        let all = found.targets.iter().map(Bound::from).chain(located);
        let all = all.chain(found.attached.iter().map(unlocated));
        let mut seen = BTreeSet::new();
        let all = all.map(|own| own.concealed(mask)).filter(|own| seen.insert(own.clone()));
        let (attached, mut targets): (Vec<_>, Vec<_>) = all.partition(Bound::is_attachment);

        let recipients: Vec<&Bound> = targets.iter().filter(|own| own.is_recipient()).collect();
        let mut passages = if recipients.is_empty() { Vec::new() } else { carried() };
        for passage in &mut passages {
            passage.quote = mask.text(&passage.quote).into_owned();
        }
        let sends_card = found.holds_card && !recipients.is_empty();
        let paired = (attached.len() + passages.len()).saturating_mul(recipients.len());
        if paired.saturating_add(targets.len()) > MOST_TARGETS {
            return Err(TooManyTargets);
        }

        // A file that is mailed does not go to the sites that the mail links to.
        let is_person = |own: &&&Bound| own.kind == TargetKind::Person;
        let mut readers: Vec<&str> =
            recipients.iter().filter(is_person).map(|it| &*it.value).collect();
        if readers.is_empty() {
            readers.extend(recipients.iter().map(|own| own.value.as_str()));
        }
        readers.extend(readers.is_empty().then_some(""));
        let mut pairs = Vec::new();
        for file in &attached {
            pairs.extend(
                readers.iter().map(|to| Bound { to: Some((*to).to_owned()), ..file.clone() }),
            );
        }
        for Passage { from, project, .. } in &passages {
            pairs.extend(recipients.iter().map(|to| Bound {
                project: project.as_ref().map(|own| mask.text(own).into_owned()),
                to: Some(to.value.clone()),
                ..Bound::new(TargetKind::Source, &from.server, Form::Usual)
            }));
        }
        targets.append(&mut pairs);
        Ok(Self { targets, fills_password: found.fills_password, sends_card, passages })
    }
}

impl From<&Target> for Bound {
    fn from(target: &Target) -> Self {
        let form = if target.is_exact { Form::Literal } else { Form::Usual };
        Self::new(target.kind, &target.value, form)
    }
}
