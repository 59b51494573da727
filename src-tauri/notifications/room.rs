//! How much of a notification's body a system shows.

use unicode_width::UnicodeWidthStr as _;

#[derive(Debug, Clone, Copy)]
pub struct Room {
    lines: usize,
    /// Of average letters. Fonts differ, so it errs on the narrow side.
    columns: usize,
    keeps_line_breaks: bool,
}

impl Room {
    /// GNOME's, which has the least of Linux's desktops.
    pub const LINUX: Self = Self { lines: 6, columns: 60, keeps_line_breaks: false };
    /// Windows's. A macOS alert is much the same until it is opened.
    pub const SMALL: Self = Self { lines: 4, columns: 46, keeps_line_breaks: true };
    pub const HERE: Self = if cfg!(target_os = "linux") { Self::LINUX } else { Self::SMALL };

    /// Whether a body that starts with this text shows all of it.
    pub fn holds(self, text: &str) -> bool {
        let text = if self.keeps_line_breaks { text.to_owned() } else { on_one_line(text) };
        text.lines().map(|line| self.lines_for(line)).sum::<usize>() <= self.lines
    }

    /// A word moves whole to the next line, and only one that is longer than that is broken.
    fn lines_for(self, text: &str) -> usize {
        let mut end = 0;
        for width in text.split(' ').map(|word| word.width()) {
            let (line_end, after) = (usize::next_multiple_of(end, self.columns), end + 1 + width);
            end = if after <= line_end { after } else { line_end + width };
        }
        end.div_ceil(self.columns)
    }
}

/// For a system that drops line breaks, which would make one sentence of several.
pub fn on_one_line(text: &str) -> String {
    text.replace('\n', " · ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_counted_as_it_wraps() {
        let room = Room { lines: 2, columns: 10, keeps_line_breaks: true };
        for (text, fits) in [
            ("12345 7890 12345 7890", true),
            ("123456 123456 123456", false),
            ("12345678901234567890", true),
            ("1 12345678901", false),
            ("a\nb\nc", false),
            ("日本語の本 日本語の本 a", false),
        ] {
            assert_eq!(room.holds(text), fits, "{text}");
        }
        assert!(Room { keeps_line_breaks: false, ..room }.holds("a\nb\nc"));
    }
}
