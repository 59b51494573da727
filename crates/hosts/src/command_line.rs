//! Splits a command line that a person typed, or that a host's entry holds, into its words.

/// Stand-ins for `\` and `#` while a line is split. No command line holds either.
const BACKSLASH: char = '\0';
const HASH: char = '\u{1}';

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BadCommandLine {
    #[error("The command has a quote that is never closed.")]
    OpenQuote,
    #[error("The command holds a control character. Type it again.")]
    ControlCharacter,
}

/// Quotes group words, as in a shell. But `#` starts no comment, and a backslash is itself, as in a
/// Windows path. Only on Unix does it escape a space.
pub fn split_command_line(line: &str) -> Result<Vec<String>, BadCommandLine> {
    if line.contains([BACKSLASH, HASH]) {
        return Err(BadCommandLine::ControlCharacter);
    }
    let mut plain = line.replace('\\', "\0").replace('#', "\u{1}");
    if cfg!(unix) {
        plain = plain.replace("\0 ", "\\ ");
    }
    let words = shlex::split(&plain).ok_or(BadCommandLine::OpenQuote)?;
    Ok(words.iter().map(|word| word.replace(BACKSLASH, "\\").replace(HASH, "#")).collect())
}

/// A line that [`split_command_line`] splits into these words.
pub fn join_command_line<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let quoted = |word: &String| {
        let is_odd = |c: char| c.is_whitespace() || c == '"' || c == '\'';
        if !word.is_empty() && !word.contains(is_odd) && !word.ends_with('\\') {
            return word.clone();
        }
        // A backslash escapes nothing, so a double quote stands between single ones.
        format!("\"{}\"", word.replace('"', r#""'"'""#))
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_hashes_stay_as_they_are_written() {
        let line = r#""C:\Program Files\" \\host\share 'a\\b' #general "x\ y" """#;
        let words = [r"C:\Program Files\", r"\\host\share", r"a\\b", "#general", r"x\ y", ""];
        assert_eq!(split_command_line(line).unwrap(), words);
    }

    #[test]
    fn a_backslash_escapes_a_space_only_on_unix() {
        let words: &[&str] = if cfg!(unix) { &["my notes"] } else { &[r"my\", "notes"] };
        assert_eq!(split_command_line(r"my\ notes").unwrap(), words);
    }

    #[test]
    fn joined_words_are_split_into_the_same() {
        let words = [r"C:\", "my notes", r#"{"a": "it's"}"#, "", "#x", r"a\ b", "$HOME"];
        let words = words.map(str::to_owned);
        assert_eq!(split_command_line(&join_command_line(&words)).unwrap(), words);
    }

    #[test]
    fn a_line_that_cannot_be_split_is_refused() {
        assert_eq!(split_command_line("a 'b"), Err(BadCommandLine::OpenQuote));
        assert_eq!(split_command_line("a\0b"), Err(BadCommandLine::ControlCharacter));
    }
}
