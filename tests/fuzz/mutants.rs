//! Damaged copies of a test's own seeds, for the tests of each parser. The crates share this file.
//!
//! `ASKFIRST_FUZZ=N` makes every such test N times as long.

const PIECES: &[&str] = &[
    "{", "}", "[", "]", "\"", "'", ",", ":", "=", "\\", " ", "\t", "\n", "\r", "\r\n", "\0", "#",
    "//", "/*", "- ", "&a ", "*a", "|", ".", "-", "0", "1e999", "null", "\\u0061", "\\ud83d", "é",
    "İ", "ſ", "😀", "\u{feff}", "\u{2028}",
];

/// The same ones on every run.
pub fn of(seeds: &[impl AsRef<[u8]>], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let times = std::env::var("ASKFIRST_FUZZ").map_or(1, |times| times.parse().unwrap());
    let mut dice = fastrand::Rng::with_seed(1);
    (0..count * times).map(move |_| {
        let mut bytes = dice.choice(seeds).unwrap().as_ref().to_vec();
        for _ in 0..dice.usize(1..4) {
            let at = dice.usize(..=bytes.len());
            let near = bytes.len().min(at + dice.usize(1..8));
            let other = dice.choice(seeds).unwrap().as_ref();
            let other = &other[dice.usize(..other.len())..];
            let (end, new) = match dice.u8(..16) {
                0 => (bytes.len(), Vec::new()),
                1 => (at, vec![dice.u8(..)]),
                2..=4 => (near, Vec::new()),
                5..=7 => (at, other[..other.len().min(dice.usize(1..40))].to_vec()),
                8..=9 => (near, bytes[at..near].to_ascii_uppercase()),
                _ => (at, dice.choice(PIECES).unwrap().as_bytes().to_vec()),
            };
            bytes.splice(at..end, new);
        }
        bytes
    })
}
