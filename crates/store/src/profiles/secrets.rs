//! Finds credentials that are written out in a server's settings, to hide them from a screen or
//! to move them into the vault.

use std::collections::BTreeSet;

use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::profile::Server;
use askfirst_inspect::secrets::{self, MASKED};

/// The settings with every secret-like value masked. `${NAME}` stays.
pub fn masked(server: &Server) -> Server {
    let mut server = server.clone();
    replace_secrets(&mut server, &mut |_, _| MASKED.to_owned());
    server
}

/// Replaces each secret-like value with `${NAME}`, under names that are not yet `taken`, and
/// returns the values to store.
pub fn extract(
    name: &ServerName,
    server: &mut Server,
    taken: &mut BTreeSet<SecretName>,
) -> Vec<(SecretName, String)> {
    let mut found = Vec::new();
    // A program's name takes no `${NAME}`.
    let command = server.command.take();
    replace_secrets(server, &mut |key, value| {
        let (prefix, key) =
            (variable_name(&format!("{name}_")), variable_name(key.trim_start_matches('-')));
        let stem = variable_name(&format!("{prefix}{}", key.trim_start_matches(&prefix)));
        let numbered = (2..1000).map(|number| format!("{stem}_{number}"));
        let mut names = [stem.clone()].into_iter().chain(numbered).filter_map(|n| n.parse().ok());
        let Some(free) = names.find(|name: &SecretName| taken.insert(name.clone())) else {
            return value.to_owned();
        };
        let reference = format!("${{{free}}}");
        found.push((free, value.to_owned()));
        reference
    });
    server.command = command;
    found
}

/// Tells the person where [`extract`] has put a value.
pub fn note(name: &SecretName) -> String {
    format!("A secret-like value is kept as the secret {name}, not in the profile's file.")
}

pub(crate) fn variable_name(text: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    let name: String = text.chars().map(plain).take(100).collect();
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}

/// Takes the name that a secret stands under and its value, and returns what to write instead.
type Replace<'a> = dyn FnMut(&str, &str) -> String + 'a;

fn replace_secrets(server: &mut Server, replace: &mut Replace<'_>) {
    for (key, value) in server.env.iter_mut().chain(&mut server.headers) {
        *value = in_value(key, value, replace);
    }
    if let Some(secret) = &mut server.oauth.client_secret {
        *secret = in_value("client_secret", secret, replace);
    }
    for text in server.command.iter_mut().chain(&mut server.url) {
        *text = in_value("", text, replace);
    }
    let mut flag = String::new();
    for argument in &mut server.args {
        let is_flag = argument.starts_with('-');
        let next_flag =
            if is_flag && !argument.contains('=') { argument.clone() } else { String::new() };
        *argument = in_value(if is_flag { "" } else { &flag }, argument, replace);
        flag = next_flag;
    }
}

fn in_value(key: &str, value: &str, replace: &mut Replace<'_>) -> String {
    if let Some((scheme, credential)) = value.split_once(' ')
        && ["bearer", "basic"].contains(&scheme.to_ascii_lowercase().as_str())
    {
        return format!("{scheme} {}", in_value("token", credential, replace));
    }
    if is_secret_name(key) && is_literal(value) {
        return replace(key, value);
    }
    if let Some((name, rest)) = value.split_once(": ").filter(|(name, _)| is_secret_name(name)) {
        return format!("{name}: {}", in_value(name, rest, replace));
    }
    in_words(key, value, replace)
}

/// Looks inside an address, a connection string or a shell line.
fn in_words(key: &str, value: &str, replace: &mut Replace<'_>) -> String {
    let is_separator = |c: char| c.is_whitespace() || "/?&;,#\"'".contains(c);
    let is_address = value.contains("://");
    let (mut text, mut before) = (String::new(), "");
    for piece in value.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        let follows_flag = before.starts_with('-') && !word.starts_with('-');
        let login = word.rsplit_once('@').filter(|_| text.ends_with("://"));
        let (name, secret, end) = match (login, word.split_once('=')) {
            (Some((login, _)), _) => (
                "password",
                login.split_once(':').map_or("", |(_, password)| password),
                login.len(),
            ),
            (None, Some((name, secret))) if !secret.trim_matches('=').is_empty() => {
                (name, secret, word.len())
            }
            _ if before.eq_ignore_ascii_case("bearer") => ("token", word, word.len()),
            _ => (if follows_flag { before } else { "" }, word, word.len()),
        };
        let in_path = !is_address && value.contains('/');
        if is_literal(secret) && (is_secret_name(name) || is_token(secret, in_path)) {
            let name = [name, key, "secret"].into_iter().find(|name| !name.is_empty());
            text += &piece[..end - secret.len()];
            text += &replace(name.unwrap_or_default(), secret);
            text += &piece[end..];
        } else {
            text += piece;
        }
        if !word.is_empty() {
            before = if word.contains('=') { "" } else { word };
        }
    }
    text
}

fn is_literal(value: &str) -> bool {
    !value.is_empty() && !value.contains("${") && !["true", "false", "0", "1"].contains(&value)
}

/// In settings, unlike in a call's arguments, a bare `key` is a credential.
fn is_secret_name(name: &str) -> bool {
    secrets::is_secret_name(name) || name.trim_start_matches('-').eq_ignore_ascii_case("key")
}

/// A known issuer's prefix, or, outside a file's path, a long run of mixed letters and digits.
fn is_token(word: &str, in_path: bool) -> bool {
    const PREFIXES: [&str; 13] = [
        "sk-",
        "sk_",
        "rk_",
        "ghp_",
        "gho_",
        "ghs_",
        "github_pat_",
        "glpat-",
        "xoxb-",
        "xoxp-",
        "AKIA",
        "AIza",
        "eyJ",
    ];
    let is_random = |run: &str| {
        run.len() >= 24
            && run.contains(|c: char| c.is_ascii_digit())
            && run.contains(|c: char| c.is_ascii_alphabetic())
    };
    (word.len() >= 16 && PREFIXES.iter().any(|prefix| word.starts_with(prefix)))
        || (!in_path
            && !word.contains(['@', '\\'])
            && word.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn server(settings: serde_json::Value) -> Server {
        serde_json::from_value(settings).unwrap()
    }

    #[test]
    fn a_secret_is_found_wherever_it_is_written_and_can_be_put_back() {
        let written = server(serde_json::json!({
            "args": ["--api-key", "hunter2", "--token=hunter2", "postgres://me:hunter2@db/x",
                     "Authorization: Bearer hunter2", "run --password 'hunter2' now", "ghp_hunter2hunter2hunter2"],
            "env": {"MAIL_TOKEN": "hunter2", "DB": "Host=x;Password=hunter2", "X": "hunter2".repeat(4)},
            "url": "https://example.com/mcp?apiKey=hunter2&page=2",
            "headers": {"Authorization": "Bearer hunter2", "X-Api-Key": "hunter2"},
        }));
        assert!(!format!("{:?}", masked(&written)).contains("hunter2"), "{:?}", masked(&written));

        let mut moved = written.clone();
        let secrets = extract(&"my mail".parse().unwrap(), &mut moved, &mut BTreeSet::new());
        assert_eq!(moved.env["MAIL_TOKEN"], "${MY_MAIL_MAIL_TOKEN}");
        let put_back = secrets.iter().fold(format!("{moved:?}"), |text, (name, value)| {
            text.replace(&format!("${{{name}}}"), value)
        });
        assert_eq!(put_back, format!("{written:?}"));
    }

    #[test]
    fn ordinary_settings_and_references_are_left_alone() {
        let plain = server(serde_json::json!({
            "command": "/nix/store/0c7c96gikmzv87i7lv3vq5s1cmfjd6zf-node/bin/npx",
            "args": ["-y", "@scope/server@1.4.2", "--no-auth", "--port", "80", "--key-file", "/a/b"],
            "env": {"TOKEN": "${TOKEN}", "NODE_ENV": "production", "AUTHOR": "me"},
            "headers": {"Authorization": "Bearer ${TOKEN}"},
        }));
        assert_eq!(masked(&plain), plain);
    }
}
