//! The variables that a defined server inherits: what programs need to run, and no credentials.

use std::ffi::{OsStr, OsString};

use super::os;

/// The safe part of a caller's environment.
pub fn baseline_env(env: &[(OsString, OsString)]) -> Vec<(OsString, OsString)> {
    env.iter()
        .filter(|(name, value)| {
            let listed = os::BASELINE.iter().any(|known| os::same_name(name, known))
                || name.as_encoded_bytes().starts_with(b"LC_");
            // Old shells run a value that looks like a function.
            listed && !value.as_encoded_bytes().starts_with(b"()")
        })
        .cloned()
        .collect()
}

pub(super) fn variable<'a>(env: &'a [(OsString, OsString)], wanted: &str) -> Option<&'a OsStr> {
    env.iter().rev().find(|(name, _)| os::same_name(name, wanted)).map(|(_, value)| &**value)
}
