//! Tells deleting from overwriting, and publishing from other sending.

use super::Effect;
use super::action::Finding;
use super::vocabulary::{VOCABULARY, WordSet};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Deeds {
    pub deletes: bool,
    /// It merges, deploys or publishes.
    pub releases: bool,
}

impl Deeds {
    pub(super) fn add(&mut self, finding: &Finding) {
        let vocabulary = &*VOCABULARY;
        let is =
            |word, class: &WordSet| vocabulary.lexicon.find(word).is_some_and(|it| class.has(it));
        let says =
            |class| is(finding.word, class) || finding.object.is_some_and(|it| is(it, class));
        self.deletes |= is(finding.word, &vocabulary.deleting)
            || (finding.effects.contains(Effect::Destroy) && !says(&vocabulary.overwriting));
        self.releases |= finding.effects.contains(Effect::Send) && says(&vocabulary.releasing);
    }
}
