//! Finds the body of a PEM private key, also where a diff, a listing with line numbers or a
//! program's quotes break it up, and where only one of its ends is shown.

use std::ops::Range;

use super::shape::is_base64_digit;

/// No body is longer, so no more is read on either side of a label.
const LONGEST: usize = 16 << 10;
const SHORTEST_LINE: usize = 20;
const WIDEST_GAP: usize = 40;
const HEADERS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];

/// The parts of the body after a `BEGIN` label, or before an `END` label. `label` is the words
/// "PRIVATE KEY", and `reached` is how far earlier labels have read.
pub(super) fn bodies(text: &str, label: Range<usize>, reached: &mut usize) -> Vec<Range<usize>> {
    let rest = &text[label.end..];
    let Some(rest) = rest.strip_prefix(" BLOCK").unwrap_or(rest).strip_prefix("-----") else {
        return Vec::new();
    };
    let lead_start = text.floor_char_boundary(label.start.saturating_sub(32));
    let Some(dashes) = text[lead_start..label.start].rfind("-----").map(|at| lead_start + at)
    else {
        return Vec::new();
    };
    let after = text.len() - rest.len();
    let lines = if text[dashes..].starts_with("-----BEGIN ") {
        let end = text.floor_char_boundary(after + LONGEST);
        let footer = text[after..end].find("-----").map(|at| after + at);
        let lines = following(text, after..footer.unwrap_or(end), footer.is_some());
        *reached = lines.last().map_or(after, |line| line.end);
        lines
    } else {
        let start = text.floor_char_boundary(dashes.saturating_sub(LONGEST)).max(*reached);
        *reached = after;
        preceding(text, start.min(dashes)..dashes)
    };
    if lines.iter().any(|line| line.len() >= SHORTEST_LINE) {
        joined(text, lines)
    } else {
        Vec::new()
    }
}

fn following(text: &str, part: Range<usize>, is_closed: bool) -> Vec<Range<usize>> {
    let (mut lines, mut done) = (Vec::<Range<usize>>::new(), part.start);
    let runs = runs(text, part.clone());
    for (index, run) in runs.iter().enumerate() {
        let rest = &text[run.start..part.end];
        if run.start < done {
            continue;
        } else if lines.is_empty() && HEADERS.iter().any(|header| rest.starts_with(header)) {
            done = run.start + rest.find(['\n', '\\']).unwrap_or(rest.len());
            continue;
        }
        // The last line may be short, and OpenPGP puts a checksum after it.
        let is_last = is_closed && index + 2 >= runs.len() && !lines.is_empty();
        if run.start - done > WIDEST_GAP || !(is_last || is_line(&text[run.clone()])) {
            break;
        }
        done = run.end;
        lines.push(run.clone());
    }
    lines
}

fn preceding(text: &str, part: Range<usize>) -> Vec<Range<usize>> {
    let (mut lines, mut done) = (Vec::new(), part.end);
    for run in runs(text, part).into_iter().rev() {
        if done - run.end > WIDEST_GAP || !(lines.is_empty() || is_line(&text[run.clone()])) {
            break;
        }
        done = run.start;
        lines.push(run);
    }
    lines.reverse();
    lines
}

fn is_line(run: &str) -> bool {
    run.len() >= SHORTEST_LINE && run.contains(|c: char| c.is_ascii_uppercase())
}

/// The stretches of base64, without line numbers and the plus signs that join strings.
fn runs(text: &str, part: Range<usize>) -> Vec<Range<usize>> {
    let bytes = &text.as_bytes()[..part.end];
    let (mut runs, mut at) = (Vec::new(), part.start);
    while at < part.end {
        let start = at;
        // JSON that is quoted in the text may escape a slash or a plus sign.
        let is_escape = |rest: &[u8]| rest.starts_with(b"\\/") || rest.starts_with(b"\\u002");
        while at < part.end && (is_base64_digit(bytes[at]) || is_escape(&bytes[at..])) {
            at += 1;
        }
        if bytes[start..at].iter().any(|byte| !byte.is_ascii_digit() && *byte != b'+') {
            runs.push(start..at);
        }
        at += match bytes[at..] {
            [b'\\', b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', b'0', b'0', b'0', _, ..] => 6,
            _ => 1,
        };
    }
    runs
}

/// Lines with nothing but line ends between them are one value.
fn joined(text: &str, mut lines: Vec<Range<usize>>) -> Vec<Range<usize>> {
    lines.dedup_by(|next, line| {
        let gap = &text[line.end..next.start];
        let is_plain = gap.chars().all(|c| c.is_whitespace() || matches!(c, '\\' | 'n' | 'r'));
        if is_plain {
            line.end = next.end;
        }
        is_plain
    });
    lines
}
