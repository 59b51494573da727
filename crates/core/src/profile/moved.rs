//! How a profile names a key that was moved out of a host's file.

use super::Server;
use crate::digest::Digest;
use crate::names::ServerName;

const PREFIX: &str = "HOST_";
const DIGITS: usize = 8;

/// The digest keeps `a-b` and `a_b` apart.
pub fn secret_name(server: &ServerName, variable: &str) -> String {
    let digest = Digest::of_parts([server.as_str(), variable]).short().to_uppercase();
    stem(server, variable) + &digest[..DIGITS]
}

/// False for a secret that cannot be a moved key.
pub fn may_be_secret_name(name: &str) -> bool {
    name.starts_with(PREFIX)
}

/// What the server's `env` says for such a variable.
pub fn reference(server: &ServerName, variable: &str) -> String {
    format!("${{{}}}", secret_name(server, variable))
}

/// Whether `written` is that, for this name in any letter case: such names share one table.
pub fn is_reference(server: &ServerName, variable: &str, written: &str) -> bool {
    let name = written.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    name.and_then(|name| name.strip_prefix(&stem(server, variable)))
        .is_some_and(|rest| rest.len() == DIGITS && rest.bytes().all(|b| b.is_ascii_hexdigit()))
}

/// The variables of a server's table that stand for moved keys.
pub fn variables<'a>(name: &'a ServerName, server: &'a Server) -> impl Iterator<Item = &'a str> {
    let lines = server.env.iter();
    lines.filter(|(key, written)| is_reference(name, key, written)).map(|(key, _)| key.as_str())
}

fn stem(server: &ServerName, variable: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    let words: String = format!("{server}_{variable}").chars().map(plain).take(100).collect();
    format!("{PREFIX}{words}_")
}
