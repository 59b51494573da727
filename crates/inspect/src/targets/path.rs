//! Paths as a call spells them. Whoever can read the disk resolves them.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PathRole {
    /// The path is changed: its folder is the target.
    Changed,
    /// It names a folder that the call works or saves in.
    Inside,
    /// It is attached or uploaded.
    Attached,
    /// It is a local repository or database file.
    Project,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PathUse {
    /// As it was spelt. It may be relative, or a `file:` URL.
    pub text: String,
    pub role: PathRole,
}

const SEPARATORS: [char; 2] = ['/', '\\'];
const LONGEST: usize = 4096;

pub(super) fn is_file_url(text: &str) -> bool {
    text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("file:/"))
}

/// Whether its form alone shows text to be a path.
pub(super) fn is_evident(text: &str) -> bool {
    let starts_so = match text.as_bytes() {
        [b'/', next, ..] => !next.is_ascii_whitespace(),
        [b'\\', b'\\', ..] | [b'~' | b'.', b'/' | b'\\', ..] | [b'.', b'.', b'/' | b'\\', ..] => {
            true
        }
        [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
        _ => is_file_url(text),
    };
    starts_so && text.len() <= LONGEST && !text.contains('\n')
}

/// Whether it has a separator or an extension, as an id has not.
pub(super) fn is_likely(text: &str) -> bool {
    let is_extension = |end: &str| end.len() <= 5 && end.contains(char::is_alphabetic);
    text.contains(SEPARATORS) || text.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

/// Whether it has a `..`, also as a web server or Windows would read one.
pub(super) fn climbs(text: &str) -> bool {
    let decoded = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    decoded.split(SEPARATORS).any(|part| part.trim().starts_with("..") && is_only_dots(part))
}

fn is_only_dots(part: &str) -> bool {
    part.chars().all(|c| c == '.' || c.is_whitespace())
}

/// Whether a path stays in a project. `root` is the project's folder, if it has one.
pub(super) fn stays_inside(text: &str, root: Option<&str>) -> bool {
    let below = root.and_then(|root| text.strip_prefix(root.trim_end_matches(SEPARATORS)));
    let is_below = below.is_some_and(|rest| rest.starts_with(SEPARATORS));
    let is_relative =
        !text.trim_start().starts_with(['/', '\\', '~', '$', '%']) && !text.contains(':');
    (is_below || is_relative) && !climbs(text) && !text.contains(char::is_control)
}
