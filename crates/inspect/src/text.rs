//! Makes text from a server or a model safe to show, and joins words into sentences.

use std::fmt::Write as _;
use std::ops::Range;

/// Whether a character is invisible, changes direction, or is acted on by a terminal.
pub fn is_hidden(c: char) -> bool {
    if c < '\u{ad}' {
        return c.is_control() && c != '\n' && c != '\t';
    }
    matches!(
        c,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{115f}'..='\u{1160}'
            | '\u{17b4}'..='\u{17b5}'
            | '\u{180b}'..='\u{180f}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{2800}'
            | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
            | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffb}'
            | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}'
    )
}

/// The text with each hidden character spelt out as `<U+202E>`. Newlines and tabs stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        push(&mut shown, c, is_hidden(c));
    }
    shown
}

/// JSON with each hidden character escaped. They occur only in strings, where that means the same.
pub fn visible_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_hidden(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                let _ = write!(escaped, "\\u{unit:04x}");
            }
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Like [`visible`], on one line, and cut with an ellipsis after `most` characters.
pub fn line(text: &str, most: usize) -> String {
    let mut shown = String::new();
    for (index, c) in text.chars().enumerate() {
        if index == most {
            shown.push('…');
            break;
        }
        push(&mut shown, c, is_hidden(c) || c.is_control());
    }
    shown
}

/// Like [`line`], but cut in the middle, so that a path keeps its file's name and an address its
/// domain. A line break, as in a command, reads as ⏎.
pub fn ends(text: &str, most: usize) -> String {
    let text = &text.replace("\r\n", "⏎").replace('\n', "⏎");
    let kept = most.saturating_sub(1) / 2;
    match text.char_indices().nth_back(kept.saturating_sub(1)) {
        Some((end, _)) if text.chars().nth(most).is_some() => {
            line(text, kept) + &line(&text[end..], most)
        }
        Some(_) | None => line(text, most),
    }
}

/// Like [`line`] for prose, in which each run of white space reads as one space.
pub fn flowing(text: &str, most: usize) -> String {
    let start = &text[..text.floor_char_boundary(16 * most)];
    let words = start.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let shown = line(&words, most);
    if start.len() < text.len() && !shown.ends_with('…') { shown + "…" } else { shown }
}

fn push(shown: &mut String, c: char, spell_out: bool) {
    if spell_out {
        let _ = write!(shown, "<U+{:04X}>", u32::from(c));
    } else {
        shown.push(c);
    }
}

/// The text with some parts replaced. They are in order and apart.
pub fn spliced<S: AsRef<str>>(
    text: &str,
    changes: impl IntoIterator<Item = (Range<usize>, S)>,
) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for (range, with) in changes {
        out.push_str(&text[done..range.start]);
        out.push_str(with.as_ref());
        done = range.end;
    }
    out + &text[done..]
}

/// "a", "a and b", "a, b and c".
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match items.pop() {
        None => String::new(),
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} and {last}", items.join(", ")),
    }
}

/// A [`list`] of untrusted names, in which all after the first `most` become "3 more".
pub fn names<S: AsRef<str>>(names: impl IntoIterator<Item = S>, most: usize) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> =
        names.by_ref().take(most).map(|name| line(name.as_ref(), 64)).collect();
    match names.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    list(shown)
}

/// "1 tool", "2 tools".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelt_out() {
        assert_eq!(visible("a\u{202e}b\u{1b}[2J\n"), "a<U+202E>b<U+001B>[2J\n");
        assert_eq!(line("a\nbcd", 3), "a<U+000A>b…");
    }

    #[test]
    fn a_long_path_keeps_its_end_and_prose_loses_its_line_breaks() {
        assert_eq!(ends("/one/two/three/name.txt", 17), "/one/two…name.txt");
        assert_eq!(ends("/one/name.txt", 17), "/one/name.txt");
        assert_eq!(ends("cd a\nmake", 17), "cd a⏎make");
        assert_eq!(flowing("Hello,\r\n\r\nagain\u{202e}", 40), "Hello, again<U+202E>");
    }

    #[test]
    fn a_long_list_of_names_is_cut() {
        assert_eq!(names(["a", "b", "c", "d"], 2), "a, b and 2 more");
        assert_eq!(names(["a"], 2), "a");
    }
}
