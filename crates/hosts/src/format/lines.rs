//! Works on a file as lines: keeps their ends, and merges two sets of changes.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

fn split(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn bare(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

/// `edited`, in which each old line ends as it did in `original` and each new one as most do.
pub(super) fn with_ends_of(original: &str, edited: &str) -> String {
    let old = split(original);
    let is_crlf = original.matches("\r\n").count() * 2 > original.matches('\n').count();
    let usual = if is_crlf { "\r\n" } else { "\n" };
    let old_bare: Vec<&str> = old.iter().copied().map(bare).collect();
    let new_bare: Vec<&str> = split(edited).into_iter().map(bare).collect();
    let mut text = String::with_capacity(edited.len());
    let mut end = "";
    for change in capture_diff_slices(Algorithm::Myers, &old_bare, &new_bare) {
        let (tag, from, to) = change.as_tag_tuple();
        for (offset, line) in new_bare[to].iter().enumerate() {
            let kept = (tag == DiffTag::Equal).then(|| &old[from.start + offset][line.len()..]);
            text += end;
            text += line;
            end = kept.filter(|end| end.ends_with('\n')).unwrap_or(usual);
        }
    }
    if original.ends_with('\n') {
        text += end;
    }
    text
}

/// `base` with the changes that lead to `one` and to `other`, unless they touch the same line.
pub(crate) fn merge(base: &str, one: &str, other: &str) -> Option<String> {
    let base = split(base);
    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    for side in [split(one), split(other)] {
        for change in capture_diff_slices(Algorithm::Myers, &base, &side) {
            let (tag, from, to) = change.as_tag_tuple();
            if tag != DiffTag::Equal {
                changes.push((from, side[to].concat()));
            }
        }
    }
    changes.sort_by_key(|(from, _)| (from.start, from.end));
    let (mut text, mut next) = (String::new(), 0);
    for (from, new) in changes {
        text += &base.get(next..from.start)?.concat();
        text += &new;
        next = from.end;
    }
    Some(text + &base[next..].concat())
}
