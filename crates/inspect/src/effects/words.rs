//! Splits names and prose into the words of the vocabulary.

use super::Effect;
use super::vocabulary::{VOCABULARY, Word, WordSet};
use crate::text::is_hidden;

/// The words of `snake_case`, `kebab-case`, `camelCase`, `HTTPRequest` and their mixtures.
/// Digits and everything else that is not an ASCII letter only separate words.
pub fn identifier_words(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let run = |from: usize, test: fn(&u8) -> bool| {
            from + bytes[from..].iter().take_while(|byte| test(byte)).count()
        };
        let start = run(at, |byte| !byte.is_ascii_alphabetic());
        let capitals = run(start, u8::is_ascii_uppercase);
        at = run(capitals, u8::is_ascii_lowercase);
        // The last capital of a run starts the next word, except in a plural such as `URLs`.
        if capitals > start + 1 && at > capitals && &bytes[capitals..at] != b"s" {
            at = capitals - 1;
        }
        (at > start).then(|| &text[start..at])
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Base,
    /// A plural, or a verb in the third person.
    S,
    Ing,
    Ed,
    /// An unknown word in -ly.
    Adverb,
    /// Glossed from a language whose word order and forms are not known.
    Foreign,
}

/// What stands before a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    Comma,
    /// A colon, a dash or a bracket.
    Break,
    Sentence,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub word: Word,
    pub form: Form,
    pub gap: Gap,
}

impl Token {
    pub(super) fn is(&self, class: &WordSet) -> bool {
        class.has(self.word)
    }

    pub(super) fn spelling(&self) -> &'static str {
        VOCABULARY.lexicon.spelling(self.word)
    }
}

pub(super) fn any(tokens: &[Token], class: &WordSet) -> bool {
    tokens.iter().any(|token| token.is(class))
}

/// The words of a name or an enum value, in any style, even run together (`sendmail`).
pub(super) fn of_name(name: &str) -> Vec<Token> {
    Reader { is_name: true, ..Reader::default() }.read(name)
}

/// The words of prose. An identifier in it is one unknown word: it names some other tool.
pub(super) fn of_prose(text: &str) -> Vec<Token> {
    Reader::default().read(text)
}

#[derive(Default)]
struct Reader {
    is_name: bool,
    tokens: Vec<Token>,
    gap: Option<Gap>,
    lower: String,
}

impl Reader {
    fn read(mut self, text: &str) -> Vec<Token> {
        let shown: String;
        let mut rest = text;
        if !text.is_ascii() {
            shown = text.chars().filter(|c| c.is_ascii() || !is_hidden(*c)).collect();
            rest = &shown;
        }
        while let Some(first) = rest.chars().next() {
            let length = if is_unspaced(first) {
                self.unspaced(rest)
            } else if first.is_alphabetic() {
                let is_part = |c: char| c == '_' || (c.is_alphanumeric() && !is_unspaced(c));
                let length = rest.find(|c| !is_part(c)).unwrap_or(rest.len());
                self.chunk(&rest[..length]);
                length
            } else {
                self.punctuation(first, rest[first.len_utf8()..].starts_with(char::is_whitespace));
                first.len_utf8()
            };
            rest = &rest[length..];
        }
        self.tokens
    }

    fn punctuation(&mut self, mark: char, is_before_space: bool) {
        let gap = match mark {
            _ if self.is_name => return,
            '.' | '!' | '?' | ';' if is_before_space => Gap::Sentence,
            '\n' | '。' | '；' => Gap::Sentence,
            ',' | '/' | '，' | '、' | '&' => Gap::Comma,
            '-' if is_before_space => Gap::Break,
            ':' | '：' | '(' | ')' | '[' | ']' | '—' | '–' | '|' => Gap::Break,
            _ => return,
        };
        self.gap = self.gap.max(Some(gap));
    }

    /// Reads the longest known word at the start of the text, or skips one character.
    fn unspaced(&mut self, text: &str) -> usize {
        let mut ends = text.char_indices().take(4).map(|(at, c)| at + c.len_utf8());
        let ends = [(); 4].map(|()| ends.next());
        for end in ends.into_iter().rev().flatten() {
            if let Some(word) = VOCABULARY.lexicon.find(&text[..end]) {
                self.push(word, Form::Foreign);
                return end;
            }
        }
        ends[0].unwrap_or(text.len())
    }

    fn chunk(&mut self, chunk: &str) {
        if self.word(chunk) {
            return;
        }
        if !self.is_name || !chunk.is_ascii() {
            return self.push(
                Word::UNKNOWN,
                if chunk.ends_with("ly") { Form::Adverb } else { Form::Base },
            );
        }
        for part in identifier_words(chunk) {
            if !self.word(part) && !self.run_together() {
                self.push(Word::UNKNOWN, Form::Base);
            }
        }
    }

    /// Reads one word, if it is known or ends a known phrase.
    fn word(&mut self, spelling: &str) -> bool {
        self.lower.clear();
        if spelling.is_ascii() {
            self.lower.push_str(spelling);
            self.lower.make_ascii_lowercase();
        } else {
            self.lower.extend(spelling.chars().flat_map(char::to_lowercase));
        }
        if let Some(last) = self.tokens.last_mut().filter(|_| self.gap.is_none())
            && let Some(phrases) = VOCABULARY.phrases.get(&last.word)
            && let Some((_, meaning)) = phrases.iter().find(|(second, _)| *second == self.lower)
        {
            last.word = *meaning;
            return true;
        }
        let Some((word, form)) = stem(&self.lower).or_else(|| prefixed(&self.lower)) else {
            return false;
        };
        self.push(word, if spelling.is_ascii() { form } else { Form::Foreign });
        true
    }

    /// Splits the unknown word just tried after a plain verb.
    fn run_together(&mut self) -> bool {
        let parts = (3..=7).find_map(|at| {
            let (verb, rest) = self.lower.split_at_checked(at)?;
            let is_prefix = matches!(verb, "get" | "send" | "delete") && rest.len() > 4;
            let verb = VOCABULARY.lexicon.find(verb).filter(|verb| VOCABULARY.core.has(*verb))?;
            let unknown = is_prefix.then_some((Word::UNKNOWN, Form::Base));
            Some([(verb, Form::Base), stem(rest).filter(|_| rest.len() > 2).or(unknown)?])
        });
        parts.into_iter().flatten().for_each(|(word, form)| self.push(word, form));
        parts.is_some()
    }

    fn push(&mut self, word: Word, form: Form) {
        self.tokens.push(Token { word, form, gap: self.gap.take().unwrap_or(Gap::Space) });
    }
}

/// Chinese, Japanese and Korean, in which a word's end is not marked by a space.
fn is_unspaced(c: char) -> bool {
    c >= '\u{2e80}' && c.is_alphabetic()
}

fn stem(spelling: &str) -> Option<(Word, Form)> {
    const ENDINGS: [(&str, &str, Form); 9] = [
        ("", "", Form::Base),
        ("s", "", Form::S),
        ("es", "", Form::S),
        ("ies", "y", Form::S),
        ("ing", "", Form::Ing),
        ("ing", "e", Form::Ing),
        ("ed", "", Form::Ed),
        ("ed", "e", Form::Ed),
        ("ied", "y", Form::Ed),
    ];
    let find = |stem: &str| VOCABULARY.lexicon.find(stem);
    ENDINGS.into_iter().find_map(|(ending, restored, form)| {
        let stem =
            spelling.strip_suffix(ending).filter(|stem| ending.is_empty() || stem.len() > 1)?;
        let word = match stem.as_bytes() {
            _ if !restored.is_empty() => find(&[stem, restored].concat()),
            [.., a, b] if a == b && a.is_ascii() && form == Form::Ing => {
                find(stem).or_else(|| find(&stem[..stem.len() - 1]))
            }
            _ => find(stem),
        };
        Some((word?, form))
    })
}

/// `reapply` does what `apply` does, and `unmerge` changes something.
fn prefixed(spelling: &str) -> Option<(Word, Form)> {
    let (prefix, rest) = spelling.split_at_checked(2)?;
    if !matches!(prefix, "re" | "un") || rest.len() < 4 {
        return None;
    }
    let (verb, form) = stem(rest).filter(|(_, form)| matches!(form, Form::Base | Form::S))?;
    let changes =
        VOCABULARY.verb.has(verb) && !VOCABULARY.verbs_of[Effect::Read as usize].has(verb);
    let word = if prefix == "un" { VOCABULARY.lexicon.find("undo")? } else { verb };
    changes.then_some((word, form))
}
