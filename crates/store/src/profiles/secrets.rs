//! Finds credentials that are written out in a server's settings, to hide them from a screen or
//! to move them into the vault.

use std::collections::BTreeSet;

use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::profile::Server;
use askfirst_inspect::secrets::{Found, MASKED, Secret, given};
use askfirst_inspect::text;

/// The settings with every secret-like value masked. `${NAME}` stays.
pub fn masked(server: &Server) -> Server {
    let mut server = server.clone();
    replace_secrets(&mut server, |_, _| Some(MASKED.to_owned()));
    server
}

/// The secrets that are spelt out in the settings.
pub fn written(server: &Server) -> Vec<Secret> {
    let secrets = |(text, found): (&mut String, _)| Secret::among("", text, found);
    with_credentials(&mut server.clone()).into_iter().flat_map(secrets).collect()
}

/// Replaces each secret-like value with `${NAME}`, under names that are not yet `taken`, and
/// returns the values to store.
pub fn extract(
    name: &ServerName,
    server: &mut Server,
    taken: &mut BTreeSet<SecretName>,
) -> Vec<(SecretName, String)> {
    let mut moved = Vec::new();
    let command = server.command.clone();
    replace_secrets(server, |setting, Found { range, name: key, .. }| {
        // Neither a program's name nor a reference's default takes a `${NAME}`.
        let lead = &setting[..range.start];
        if command.as_deref() == Some(setting) || lead.rfind("${") > lead.rfind('}') {
            return None;
        }
        let key = Some(key.trim_start_matches('-')).filter(|key| !key.is_empty());
        let prefix = variable_name(&format!("{name}_"));
        let key = variable_name(key.unwrap_or("secret"));
        let stem = variable_name(&format!("{prefix}{}", key.trim_start_matches(&prefix)));
        let numbered = (2..1000).map(|number| format!("{stem}_{number}"));
        let mut names = [stem.clone()].into_iter().chain(numbered).filter_map(|n| n.parse().ok());
        let free = names.find(|name: &SecretName| taken.insert(name.clone()))?;
        let reference = format!("${{{free}}}");
        moved.push((free, setting[range.clone()].to_owned()));
        Some(reference)
    });
    moved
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

/// `replace` takes a setting and a credential in it, and returns what to write instead.
fn replace_secrets(server: &mut Server, mut replace: impl FnMut(&str, &Found) -> Option<String>) {
    for (setting, found) in with_credentials(server) {
        let change = |own: Found| replace(setting, &own).map(|with| (own.range, with));
        *setting = text::spliced(setting, found.into_iter().filter_map(change));
    }
}

/// Each setting that can hold a credential, with those that it does.
fn with_credentials(server: &mut Server) -> Vec<(&mut String, Vec<Found>)> {
    let mut settings = Vec::new();
    let named = server.env.iter_mut().chain(&mut server.headers).map(|(key, it)| (&**key, it));
    let client_secret = server.oauth.client_secret.iter_mut().map(|it| ("client_secret", it));
    for (name, value) in named.chain(client_secret) {
        let found = given::in_setting(name, value);
        settings.push((value, found));
    }
    if let Some(url) = &mut server.url {
        let found = given::in_address(url);
        settings.push((url, found));
    }
    let words: Vec<&mut String> = server.command.iter_mut().chain(&mut server.args).collect();
    let found = given::in_command_line(&words);
    settings.extend(words.into_iter().zip(found));
    settings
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
