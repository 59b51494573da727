//! Finds the escapes and the characters beyond ASCII that deserve a closer look.

const BLOCK: usize = 64;
/// A byte is judged with the one before it and the two after.
const WINDOW: usize = BLOCK + 3;

/// Calls `look` with each such place, in order. It returns where to go on, or `None` to stop.
pub fn each(bytes: &[u8], mut look: impl FnMut(usize) -> Option<usize>) -> Option<()> {
    let mut start = 0;
    while start < bytes.len() {
        let mut odd = match start.checked_sub(1).and_then(|from| bytes[from..].first_chunk()) {
            Some(window) => places(window),
            None => places(&padded(bytes, start)),
        };
        let mut resume = start;
        while odd != 0 {
            let at = start + odd.trailing_zeros() as usize;
            if at >= resume {
                resume = look(at)?;
            }
            odd &= odd - 1;
        }
        start = resume.max(start + BLOCK);
    }
    Some(())
}

/// The window of a block at either end of the text.
#[cold]
fn padded(bytes: &[u8], start: usize) -> [u8; WINDOW] {
    let byte = |at: usize| (start + at).checked_sub(1).and_then(|at| bytes.get(at)).copied();
    std::array::from_fn(|at| byte(at).unwrap_or(b' '))
}

/// One bit for each byte of the block. With no branch in a loop, the compiler uses vectors.
#[inline(always)]
fn places(window: &[u8; WINDOW]) -> u64 {
    let is_escape = |at: usize| (window[at + 1] == b'\\') & (window[at + 2] == b'u');
    if (0..BLOCK).fold(0, |any, at| any | u8::from((window[at + 1] >= 0xc0) | is_escape(at))) == 0 {
        return 0;
    }
    let mut flags = [0; BLOCK];
    for (at, flag) in flags.iter_mut().enumerate() {
        let around = [window[at], window[at + 1], window[at + 2], window[at + 3]];
        *flag = u8::from(is_escape(at) | may_disguise(around));
    }
    // The product has the low bit of each of eight bytes in its top byte.
    let bits = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |all, eight| all >> 8 | bits(eight) & 0xff << 56)
}

/// Whether the second of these bytes starts a character that could hide or disguise something.
#[inline(always)]
fn may_disguise([before, first, second, third]: [u8; 4]) -> bool {
    let within = |byte: u8, low: u8, high: u8| byte.wrapping_sub(low) <= high - low;
    let is_latin = |byte: u8| within(byte | 0x20, b'a', b'z');
    // Armenian to Tibetan but for the Arabic letter mark, and East Asian but for the Hangul filler.
    let is_other_script = (within(first, 0xd4, 0xe0) & ((first != 0xd8) | (second != 0x9c)))
        | (within(first, 0xe3, 0xed) & ((first != 0xe3) | (second != 0x85)));
    let is_symbol = (first == 0xe2) & within(second, 0x94, 0x9f);
    let is_emoji = (first == 0xf0) & (second == 0x9f);
    // A digit before it, or a backslash after it, may belong to a Latin letter's escape.
    let touches_latin =
        is_latin(before) | within(before, b'0', b'9') | is_latin(third) | (third == b'\\');
    let is_plain_greek_or_cyrillic = within(first, 0xce, 0xd1) & !touches_latin;
    (first >= 0xc0) & !(is_other_script | is_symbol | is_emoji | is_plain_greek_or_cyrillic)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scan::letters::{Part, part};
    use crate::text::is_hidden;

    fn found(text: &str, step: usize) -> Vec<usize> {
        let mut found = Vec::new();
        each(text.as_bytes(), |at| {
            found.push(at);
            Some(at + step)
        });
        found
    }

    #[test]
    fn an_odd_character_is_found_wherever_it_lies() {
        for (word, place) in [("\u{200b}", 0), (r"\u0041", 0), ("é", 0), ("оk", 0), ("nо", 1)] {
            for (before, after) in (0..200).flat_map(|before| [0, 1, 99].map(|n| (before, n))) {
                let text = "-".repeat(before) + word + &"-".repeat(after);
                assert_eq!(found(&text, 1), [before + place], "{text}");
            }
        }
    }

    #[test]
    fn no_character_that_is_hidden_or_read_as_ascii_is_passed_over() {
        for c in ('\u{80}'..=char::MAX).filter(|c| is_hidden(*c) || part(*c) != Part::Between(b' '))
        {
            assert_eq!(found(&format!("a{c}-"), 1), [1], "{c:?}");
            assert_eq!(found(&format!("-{c}a"), 1), [1], "{c:?}");
        }
    }

    #[test]
    fn other_scripts_and_symbols_are_passed_over() {
        let text = "привет, κόσμε, 你好 안녕 はい שלום ไทย ─┤ 😀 a\\n ";
        assert!(found(&text.repeat(20), 1).is_empty());
    }

    #[test]
    fn a_place_that_was_read_past_is_not_looked_at() {
        for step in [4, 70] {
            assert_eq!(found(&"é".repeat(100), step), Vec::from_iter((0..200).step_by(step)));
        }
    }
}
