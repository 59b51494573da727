//! A card as Markdown, in which text from a server or a person stays text.

use std::fmt::Write as _;

use crate::card::{Card, Remedy};
use crate::check::CheckReport;
use askfirst_core::record::Timestamp;
use askfirst_core::text;

impl Card {
    /// `time` writes a moment for a reader.
    pub fn markdown(&self, time: impl Fn(Timestamp) -> String) -> String {
        let mut page = format!("# Trust card: {}\n\n", escaped(self.name.as_str()));
        let mut item = |label: &str, lines: &[String]| {
            let _ = match lines {
                [only] => writeln!(page, "- **{label}:** {}", escaped(only)),
                lines => writeln!(page, "- **{label}:**").and_then(|()| {
                    lines.iter().try_for_each(|line| writeln!(page, "  - {}", escaped(line)))
                }),
            };
        };
        self.facts.iter().for_each(|fact| item(&fact.label, &fact.lines));
        for (label, written) in [("Owner", &self.owner), ("Notes", &self.notes)] {
            if !written.is_empty() {
                item(label, &written.lines().map(str::to_owned).collect::<Vec<_>>());
            }
        }
        if let Some(call) = &self.example {
            let expected = match call.expect.as_str() {
                "" => "must succeed".to_owned(),
                expect => format!("must contain \"{expect}\""),
            };
            item("Example call", &[format!("{} {} {expected}", call.tool, call.arguments)]);
        }

        page += "\n## Roll back\n\n";
        for (index, step) in self.rollback.iter().enumerate() {
            let _ = writeln!(page, "{}. {}", index + 1, remedy(step));
        }
        page += "\n## Review\n\n";
        for line in &self.review {
            let fix = line.fix.as_ref().map(|fix| format!(" Fix: {}", remedy(fix)));
            let (topic, status, finding) =
                (&line.topic, line.status.name(), escaped(&line.finding));
            let _ = writeln!(page, "- **{topic}: {status}.** {finding}{}", fix.unwrap_or_default());
        }
        page += "\n## Check\n\n";
        let Some(CheckReport { result, tests, time: at, .. }) = &self.check else {
            return page + "It has not been checked.\n";
        };
        let _ = write!(page, "Result on {}: {}.", time(*at), result.name());
        if self.stale {
            let changed = text::list(self.changed.iter().map(|aspect| aspect.name()));
            let _ = write!(page, " **This is stale: its {changed} changed since.**");
        }
        page += "\n\n";
        for report in tests {
            let (title, result) = (report.test.title(), report.result.name());
            let _ = writeln!(page, "- **{title}: {result}.** {}", escaped(&report.detail));
        }
        page
    }
}

fn remedy(Remedy { text, command, .. }: &Remedy) -> String {
    let Some(command) = command else { return escaped(text) };
    let longest = command.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    format!("{} {fence}{command}{fence}", escaped(text))
}

/// An underscore inside a word is left, as it means nothing there and most tool names have one.
fn escaped(plain: &str) -> String {
    let letters: Vec<char> = text::line(plain, usize::MAX).trim().chars().collect();
    let is_word = |at: usize| letters.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut shown = String::new();
    for (at, c) in letters.iter().enumerate() {
        let in_word = *c == '_' && is_word(at.wrapping_sub(1)) && is_word(at + 1);
        if ("\\`*_[]<&~".contains(*c) && !in_word) || (at == 0 && "#>+-=".contains(*c)) {
            shown.push('\\');
        }
        shown.push(*c);
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_a_link_a_tag_or_a_line_of_its_own() {
        assert_eq!(escaped("read_file _a_"), r"read_file \_a\_");
        assert_eq!(escaped("# ![a](b) <i>\n**c**"), r"\# !\[a\](b) \<i>\<U+000A>\*\*c\*\*");
        assert_eq!(remedy(&Remedy::new("Go.", "a '`b'".to_owned())), "Go. ``a '`b'``");
    }
}
