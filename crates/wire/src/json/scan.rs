//! The one reader of JSON's grammar. `serde_json` cannot serve: it rejects half a surrogate pair
//! in a string, stops at a depth of 128, and hides repeated keys.

use super::{Json, JsonError, Kind};
use crate::MAX_DEPTH;

pub(crate) type Scan<T = ()> = Result<T, JsonError>;

/// How many bytes of a long string are checked at once. With no branch inside a block, the compiler
/// uses vector instructions.
const BLOCK: usize = 64;

pub(crate) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    /// The keys read so far of the objects that are open.
    keys: usize,
    /// The most that `keys` has been.
    pub widest: usize,
    /// How many members and elements have been read, at any depth.
    pub items: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, keys: 0, widest: 0, items: 0 }
    }

    /// The kind of the next value.
    pub fn kind(&mut self) -> Scan<Kind> {
        self.skip_space();
        self.peek().and_then(Kind::starting_with).ok_or(self.fault())
    }

    /// Checks that only white space is left.
    pub fn end(&mut self) -> Scan {
        self.skip_space();
        if self.at == self.text.len() { Ok(()) } else { Err(self.fault()) }
    }

    pub fn value(&mut self) -> Scan<Json<'a>> {
        match self.kind()? {
            Kind::Object => self.object(|scanner, _| scanner.value().map(drop)),
            Kind::Array => self.array(|scanner| scanner.value().map(drop)),
            Kind::String => self.span(Self::string),
            Kind::Number => self.span(Self::number),
            Kind::Boolean | Kind::Null => self.span(Self::word),
        }
    }

    /// Reads an object. `member` gets each key, and must read its value.
    pub fn object(
        &mut self,
        mut member: impl FnMut(&mut Self, Json<'a>) -> Scan,
    ) -> Scan<Json<'a>> {
        let around = self.keys;
        let object = self.sequence(b'{', b'}', |scanner| {
            scanner.keys += 1;
            scanner.skip_space();
            let key = scanner.span(Self::string)?;
            scanner.skip_space();
            scanner.expect(b':')?;
            member(scanner, key)
        });
        self.widest = self.widest.max(std::mem::replace(&mut self.keys, around));
        object
    }

    /// Reads an array. `element` must read one value.
    pub fn array(&mut self, element: impl FnMut(&mut Self) -> Scan) -> Scan<Json<'a>> {
        self.sequence(b'[', b']', element)
    }

    fn sequence(
        &mut self,
        open: u8,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Scan,
    ) -> Scan<Json<'a>> {
        self.skip_space();
        let start = self.at;
        self.expect(open)?;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(JsonError::TooDeep);
        }
        self.skip_space();
        if !self.eat(close) {
            loop {
                self.items += 1;
                item(self)?;
                self.skip_space();
                if self.eat(close) {
                    break;
                }
                self.expect(b',')?;
            }
        }
        self.depth -= 1;
        Ok(Json(&self.text[start..self.at]))
    }

    fn span(&mut self, read: fn(&mut Self) -> Scan) -> Scan<Json<'a>> {
        let start = self.at;
        read(self)?;
        Ok(Json(&self.text[start..self.at]))
    }

    fn string(&mut self) -> Scan {
        self.expect(b'"')?;
        let bytes = self.text.as_bytes();
        let mut long_at = self.at + 2 * BLOCK;
        loop {
            if self.at >= long_at {
                self.at += common_run(&bytes[self.at..]);
                long_at = self.at + BLOCK;
            }
            self.at += plain_run(&bytes[self.at..]);
            match bytes[self.at..] {
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(());
                }
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => self.at += 2,
                [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => {
                    self.at += 6;
                }
                _ => return Err(self.fault()),
            }
        }
    }

    fn number(&mut self) -> Scan {
        self.eat(b'-');
        if !self.eat(b'0') {
            self.digits()?;
        }
        if self.eat(b'.') {
            self.digits()?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            let _ = self.eat(b'+') || self.eat(b'-');
            self.digits()?;
        }
        Ok(())
    }

    fn digits(&mut self) -> Scan {
        let start = self.at;
        while self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            self.at += 1;
        }
        if self.at == start { Err(self.fault()) } else { Ok(()) }
    }

    fn word(&mut self) -> Scan {
        let rest = &self.text[self.at..];
        let word = ["true", "false", "null"].into_iter().find(|word| rest.starts_with(word));
        self.at += word.ok_or(self.fault())?.len();
        Ok(())
    }

    fn skip_space(&mut self) {
        while matches!(self.peek(), Some(b' ' | b'\t' | b'\n' | b'\r')) {
            self.at += 1;
        }
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, byte: u8) -> Scan {
        if self.eat(byte) { Ok(()) } else { Err(self.fault()) }
    }

    fn fault(&self) -> JsonError {
        JsonError::Syntax(self.at)
    }
}

/// How many bytes are sure to be inside a string, going by whole blocks that hold no escape but
/// those of quotes, tabs and line ends. Neither `bytes` nor what is left starts inside an escape.
/// Nearly all of a large message is such text, so this sets the relay's speed.
fn common_run(bytes: &[u8]) -> usize {
    let is_uncommon = |byte: u8, next: u8| {
        let is_usual_escape = (next == b'"') | (next == b'n') | (next == b'r') | (next == b't');
        (byte < 0x20) | if byte == b'\\' { !is_usual_escape } else { next == b'"' }
    };
    if bytes.first() == Some(&b'"') {
        return 0;
    }
    let mut at = 0;
    while let Some(block) = bytes[at..].first_chunk::<{ BLOCK + 1 }>()
        && (0..BLOCK).fold(0, |any, i| any | u8::from(is_uncommon(block[i], block[i + 1]))) == 0
    {
        at += BLOCK;
    }
    // No two backslashes were together, so one at the end starts an escape.
    at + usize::from(bytes[..at].ends_with(b"\\"))
}

/// How many bytes come before the first quote, backslash or control character.
#[inline]
fn plain_run(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let special = |byte: &u8| *byte < 0x20 || *byte == b'"' || *byte == b'\\';
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let mut at = 0;
    while let Some(chunk) = bytes[at..].first_chunk::<8>() {
        let word = u64::from_le_bytes(*chunk);
        let found = (below(word, 0x20)
            | below(word ^ (ONES * u64::from(b'"')), 1)
            | below(word ^ (ONES * u64::from(b'\\')), 1))
            & (ONES << 7);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
        if at == 2 * BLOCK {
            while let Some(block) = bytes[at..].first_chunk::<BLOCK>()
                && block.iter().fold(0, |any, byte| any | u8::from(special(byte))) == 0
            {
                at += BLOCK;
            }
        }
    }
    at + bytes[at..].iter().take_while(|byte| !special(byte)).count()
}
