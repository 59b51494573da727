//! Splits identifiers into words.

/// The words of `snake_case`, `kebab-case`, `camelCase`, `HTTPRequest` and their mixtures.
/// Digits and everything else that is not an ASCII letter only separate words.
pub(crate) fn identifier_words(text: &str) -> impl Iterator<Item = &str> {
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
