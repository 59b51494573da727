//! Makes the launch line: the part of how a server starts that must not change unasked.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use askfirst_core::digest::Digest;
use askfirst_core::launch::{Launch, Part};
use askfirst_inspect::secrets::Mask;

/// Variables that make a program load other code, or fetch it from another place.
const LOADS_CODE: &str = "BASH_ENV BUN_OPTIONS CLASSPATH CORECLR_PROFILER_PATH DOTNET_STARTUP_HOOKS \
    DYLD_FALLBACK_LIBRARY_PATH DYLD_FRAMEWORK_PATH DYLD_INSERT_LIBRARIES DYLD_LIBRARY_PATH ENV GCONV_PATH \
    JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS LD_AUDIT LD_LIBRARY_PATH LD_PRELOAD LUA_INIT LUA_PATH NODE_OPTIONS \
    NODE_PATH NPM_CONFIG_NODE_OPTIONS NPM_CONFIG_REGISTRY NPM_CONFIG_SCRIPT_SHELL NPM_CONFIG_USERCONFIG \
    PERL5LIB PERL5OPT PERLLIB PHPRC PHP_INI_SCAN_DIR PIP_EXTRA_INDEX_URL PIP_INDEX_URL PYTHONHOME \
    PYTHONPATH PYTHONSTARTUP PYTHONUSERBASE RUBYLIB RUBYOPT UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_INDEX \
    UV_INDEX_URL ZDOTDIR _JAVA_OPTIONS";

pub fn loads_code(variable: &str) -> bool {
    LOADS_CODE.split_whitespace().any(|known| known.eq_ignore_ascii_case(variable))
}

pub fn same_variable(one: &OsStr, other: &str) -> bool {
    one == other || (cfg!(windows) && one.eq_ignore_ascii_case(other))
}

/// As text, with no two words alike that were not alike before.
pub fn word(word: &OsStr) -> String {
    word.to_str().map_or_else(|| format!("{word:?}"), str::to_owned)
}

pub fn launch(written: Vec<Part>, directory: &Path, mask: &Mask) -> Launch {
    let digest =
        |parts: &[Part]| Digest::of_parts(parts.iter().flat_map(|(label, value)| [label, value]));
    let resolve = |(label, value): &Part| {
        let path = match label.as_str() {
            // A bare command is found on the PATH, which version managers change all the time.
            "command" if value.contains(std::path::is_separator) => {
                Some(absolute(directory, value))
            }
            "argument" => argument_path(directory, value),
            _ => None,
        };
        (label.clone(), path.unwrap_or_else(|| value.clone()))
    };
    let resolved: Vec<Part> = written.iter().map(resolve).collect();
    let place = word(directory.as_os_str());
    let mut launch = Launch {
        digest: digest(&resolved),
        written: Digest::of_parts([&digest(&written).as_bytes()[..], place.as_bytes()]),
        shown: resolved,
        project: None,
    };
    launch.conceal(mask);
    launch
}

/// The argument with its relative path resolved, if it is one or is `--flag=` one.
fn argument_path(directory: &Path, argument: &str) -> Option<String> {
    let (flag, value) = match argument.find('=') {
        Some(sign) if argument.starts_with('-') => argument.split_at(sign + 1),
        Some(_) | None => ("", argument),
    };
    let path = Path::new(value);
    let explicit = matches!(path.components().next()?, Component::CurDir | Component::ParentDir);
    let is_path = path.is_relative() && (explicit || directory.join(path).exists());
    is_path.then(|| format!("{flag}{}", absolute(directory, value)))
}

fn absolute(directory: &Path, path: &str) -> String {
    word(directory.join(path).components().collect::<PathBuf>().as_os_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(directory: &Path, arguments: &[&str]) -> Launch {
        let parts = arguments.iter().map(|value| ("argument".to_owned(), (*value).to_owned()));
        launch(parts.collect(), directory, &Mask::default())
    }

    #[test]
    fn a_relative_path_means_another_server_in_another_directory() {
        let (one, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let same = |arguments: &[&str]| {
            line(one.path(), arguments).is_same(&line(other.path(), arguments))
        };
        assert!(same(&["-y", "server.py"]));
        std::fs::write(other.path().join("server.py"), "").unwrap();
        assert!(!same(&["-y", "server.py"]));
        assert!(!same(&["--config=./missing"]));
    }

    #[test]
    fn a_file_that_the_server_creates_is_no_change() {
        let directory = tempfile::tempdir().unwrap();
        let first = line(directory.path(), &["data.db"]);
        std::fs::write(directory.path().join("data.db"), "").unwrap();
        assert!(first.is_same(&line(directory.path(), &["data.db"])));
    }

    #[test]
    fn a_secret_counts_in_the_digest_but_is_never_shown() {
        let with = |key| line(Path::new("/"), &["--api-key", key, "postgres://me:pw@db/x"]);
        assert_eq!(with("one").text(), "--api-key [masked] postgres://me:[masked]@db/x");
        assert!(!with("one").is_same(&with("two")));
    }
}
