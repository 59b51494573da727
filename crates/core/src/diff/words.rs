//! Compares two texts word by word, within a fixed amount of work.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Span, SpanKind};

/// The steps left for one diff. Aligning `n` pieces takes `n * n` of them at worst.
pub(super) struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(4096 * 4096)
    }
}

impl Budget {
    /// What is too long to align by word is aligned by sentence, or else shown as replaced.
    pub(super) fn compare(&mut self, before: &str, after: &str) -> Vec<Span> {
        let start = shared_len(words(before), words(after));
        let (head, before, after) = (&before[..start], &before[start..], &after[start..]);
        let end = shared_len(words(before).rev(), words(after).rev());
        let (before, tail) = before.split_at(before.len() - end);
        let after = &after[..after.len() - end];

        let mut spans = Spans::default();
        spans.same(head);
        if before.is_empty()
            || after.is_empty()
            || !(self.align(words(before), words(after), &mut spans)
                || self.align(sentences(before), sentences(after), &mut spans))
        {
            spans.replace(before, after);
        }
        spans.same(tail);
        spans.flush();
        spans.done
    }

    fn align<'a>(
        &mut self,
        before: impl Iterator<Item = &'a str>,
        after: impl Iterator<Item = &'a str>,
        spans: &mut Spans,
    ) -> bool {
        let most = self.0.isqrt();
        let before: Vec<&str> = before.take(most + 1).collect();
        let after: Vec<&str> = after.take(most + 1).collect();
        let pieces = before.len() + after.len();
        if pieces > most {
            return false;
        }
        self.0 -= pieces * pieces;
        for step in capture_diff_slices(Algorithm::Myers, &before, &after) {
            let (tag, old, new) = step.as_tag_tuple();
            let (old, new) = (before[old].concat(), after[new].concat());
            // A lone space between two changed words would chop one new phrase into many.
            if tag == DiffTag::Equal && !(old == " " && spans.is_replacing()) {
                spans.same(&old);
            } else {
                spans.replace(&old, &new);
            }
        }
        true
    }
}

/// Joins neighbouring pieces, so that each change is one removal followed by one addition.
#[derive(Default)]
struct Spans {
    done: Vec<Span>,
    removed: String,
    added: String,
}

impl Spans {
    fn same(&mut self, text: &str) {
        self.flush();
        self.push(SpanKind::Same, text);
    }

    fn replace(&mut self, before: &str, after: &str) {
        self.removed.push_str(before);
        self.added.push_str(after);
    }

    fn is_replacing(&self) -> bool {
        !self.removed.is_empty() && !self.added.is_empty()
    }

    fn flush(&mut self) {
        let (removed, added) = (std::mem::take(&mut self.removed), std::mem::take(&mut self.added));
        self.push(SpanKind::Removed, &removed);
        self.push(SpanKind::Added, &added);
    }

    fn push(&mut self, kind: SpanKind, text: &str) {
        match self.done.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.kind == kind => last.text.push_str(text),
            _ => self.done.push(Span { kind, text: text.to_owned() }),
        }
    }
}

fn shared_len<'a>(a: impl Iterator<Item = &'a str>, b: impl Iterator<Item = &'a str>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len()).sum()
}

/// Words, and each character between them. Scripts without spaces go by character. A path, an
/// address or a name with hyphens is one word: the pieces of two, shown in turn, spell neither.
fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive(char::is_whitespace).flat_map(|run| {
        let is_compound = run.contains(['/', '\\', '@', '-']);
        let ends_word = move |c: char| {
            let is_within = if is_compound { !c.is_whitespace() } else { c.is_alphanumeric() };
            !(c == '_' || (is_within && c < '\u{2e80}'))
        };
        run.split_inclusive(ends_word)
            .flat_map(move |piece| {
                let word = piece.strip_suffix(ends_word).unwrap_or(piece);
                [word, &piece[word.len()..]]
            })
            .filter(|piece| !piece.is_empty())
    })
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(['.', '\n', '。'])
}
