//! What a server may take a text to mean as a path: with `~`, variables, a `file:` address, quotes
//! or another system's separators, and from which folders if it is relative.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

use askfirst_inspect::words::{self, among_singular};
use percent_encoding::percent_decode_str;

const MOST_FOLDERS: usize = 32;

/// How a server was started.
#[derive(Default)]
pub struct Surroundings {
    /// It runs on another machine, and so has none of this one's files.
    pub is_elsewhere: bool,
    pub directory: PathBuf,
    pub arguments: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// Leave these empty: they are worked out from the rest, once.
    pub given_folders: OnceLock<Vec<PathBuf>>,
    pub real_user: OnceLock<String>,
}

impl Surroundings {
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        let own = self.env.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name));
        own.map(|(_, value)| value.to_string_lossy().into_owned())
    }

    pub(super) fn user(&self) -> String {
        let given = self.variable("HOME").or_else(|| self.variable("USERPROFILE"));
        given.or_else(|| Some(std::env::home_dir()?.to_string_lossy().into())).unwrap_or_default()
    }

    /// The folders from which it may resolve a relative path: its own, those that it was given, and
    /// the host's roots.
    pub(super) fn folders(&self, roots: &[String]) -> Vec<PathBuf> {
        let roots = roots.iter().flat_map(|root| self.meanings(root)).filter(|it| it.has_root());
        let given = self.given_folders.get_or_init(|| self.find_folders()).iter().cloned();
        let all = roots.take(MOST_FOLDERS).chain(given).chain([self.directory.clone()]);
        BTreeSet::from_iter(all).into_iter().collect()
    }

    fn find_folders(&self) -> Vec<PathBuf> {
        let names_folder = |name: &OsString| {
            let name = words::of(&name.to_string_lossy());
            let folders = "dir directory directories folder root path workspace vault";
            name.len() > 1 && name.last().is_some_and(|last| among_singular(folders, last))
        };
        let variables = self.env.iter().filter(|(name, _)| names_folder(name)).map(|(_, it)| it);
        let given = self.arguments.iter().chain(variables).map(|word| word.to_string_lossy());
        let given =
            given.flat_map(|word| word.split(['=', ',']).map(String::from).collect::<Vec<_>>());
        let given = given.flat_map(|word| self.meanings(&word));
        let folders =
            given.map(|path| self.directory.join(path)).filter(|it| super::place::is_folder(it));
        folders.take(MOST_FOLDERS).collect()
    }

    pub(super) fn meanings(&self, text: &str) -> BTreeSet<PathBuf> {
        let bare = text.trim().trim_matches(['"', '\'']);
        let decoded = percent_decode_str(bare).decode_utf8_lossy();
        let mut spellings = BTreeSet::from([text.to_owned()]);
        for own in [bare, &decoded] {
            // A program written in C stops at a NUL.
            let own = own.split('\0').next().unwrap_or_default();
            spellings.insert(self.expanded(of_address(own)));
            spellings.insert(self.expanded(of_address(&own.replace('\\', "/"))));
        }
        spellings.into_iter().filter(|own| !own.is_empty()).map(PathBuf::from).collect()
    }

    fn expanded(&self, text: &str) -> String {
        let text = self.with_variables(text);
        // The gate's own process would stand in for the server's.
        if let Some(rest) = text.strip_prefix("/proc/self/cwd") {
            return format!("{}{rest}", self.directory.display());
        }
        let Some(rest) = text.strip_prefix('~') else { return text };
        let (name, rest) = rest.split_at(rest.find(['/', '\\']).unwrap_or(rest.len()));
        let user = self.user();
        let is_own = name.is_empty()
            || user.ends_with(name)
            || self.variable("USER").as_deref() == Some(name);
        if is_own { format!("{user}{rest}") } else { format!("{user}/../{name}{rest}") }
    }

    /// `$NAME`, `${NAME}`, `$env:NAME` and `%NAME%`. One that is not set stays.
    fn with_variables(&self, mut text: &str) -> String {
        let mut filled = String::new();
        for _ in 0..16 {
            let Some(at) = text.find(['$', '%']) else { break };
            let (opening, closing) =
                [("${env:", "}"), ("${", "}"), ("$env:", ""), ("$", ""), ("%", "%")]
                    .into_iter()
                    .find(|(opening, _)| text[at..].starts_with(opening))
                    .unwrap_or_default();
            let rest = &text[at + opening.len()..];
            let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            let value = self.usual_variable(&rest[..rest.len() - after.len()]);
            match value.zip(after.strip_prefix(closing)) {
                Some((value, after)) => (filled, text) = (filled + &text[..at] + &value, after),
                None => (filled, text) = (filled + &text[..=at], &text[at + 1..]),
            }
        }
        filled + text
    }

    fn usual_variable(&self, name: &str) -> Option<String> {
        self.variable(name).or_else(|| match &*name.to_ascii_uppercase() {
            "HOME" | "USERPROFILE" | "USERHOME" => Some(self.user()),
            "PWD" | "CD" => Some(self.directory.to_string_lossy().into()),
            "XDG_DATA_HOME" => Some(self.user() + "/.local/share"),
            "XDG_CONFIG_HOME" => Some(self.user() + "/.config"),
            _ => None,
        })
    }
}

/// The path of `file:///x`, `file://localhost/x` or `sqlite:///x`. Any other text is its own.
fn of_address(text: &str) -> &str {
    let is_scheme =
        |name: &str| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let Some((_, rest)) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) else {
        return text;
    };
    let rest = rest.split(['?', '#']).next().unwrap_or(rest);
    let path = match rest.strip_prefix("//") {
        Some(rest) if rest.starts_with(['~', '.', '$']) => rest,
        Some(rest) => &rest[rest.find('/').unwrap_or(0)..],
        None => rest,
    };
    match path.as_bytes() {
        [b'/', _, b':', ..] | [b'/', b'~', ..] => &path[1..],
        _ => path,
    }
}
