//! Wraps and unwraps an entry that names an address. Header values move into `env`, where the
//! host still expands its placeholders and no other program can see them.

use askfirst_core::address::exposed_host;
use askfirst_core::names::ServerName;
use askfirst_core::profile::OAuth;
use serde_json::{Map, Value};

use super::route::Remote;
use super::{Entry, Keys, Shim, client, url_keys};
use crate::format::Draft;
use crate::hosts::dialect::Transport;

const HEADER_PREFIX: &str = "ASKFIRST_HEADER_";
/// Holds an address that has a key in it.
pub(crate) const URL_VARIABLE: &str = "ASKFIRST_URL";
/// Records the transport for `unprotect`, where the address suggests the other one.
const TRANSPORT_VARIABLE: &str = "ASKFIRST_WAS";

/// Settings that only the host can act on, unless [`client`] carries them over.
const HOSTS_OWN: [&str; 9] = [
    "headersHelper",
    "http_headers_helper",
    "oauth",
    "auth",
    "authProviderType",
    "scopes",
    "oauth_resource",
    "ssl_verify",
    "client_cert",
];

/// Whether one of [`HOSTS_OWN`] asks only for what Askfirst does anyway.
pub(super) fn is_usual(value: &Value) -> bool {
    let is_switch = |keys: &Map<String, Value>| keys.keys().all(|key| key == "enabled");
    value.is_null()
        || *value == true
        || value == "oauth"
        || value.as_object().is_some_and(is_switch)
}

pub(crate) fn other_transport(entry: Entry<'_>) -> Option<String> {
    let scheme = entry.url()?.1.split_once("://").map_or("", |(scheme, _)| scheme).to_lowercase();
    (entry.value["type"] == "ws" || ["ws", "wss", "unix", "pipe"].contains(&scheme.as_str()))
        .then(|| "Askfirst reaches remote servers over HTTP only".into())
}

pub(super) fn obstacle(entry: Entry<'_>) -> Option<String> {
    if let Some(reason) = other_transport(entry) {
        return Some(reason);
    }
    // What a placeholder stands for cannot be known here.
    if exposed_host(entry.url()?.1).is_some_and(|host| !host.contains('$')) {
        let reason =
            "its address is unencrypted; add the server with `askfirst add --allow-http` instead";
        return Some(reason.into());
    }
    let is_carried =
        |key: &&str| client::KEYS.contains(key) && client::variables(entry.value).is_some();
    if let Some(key) =
        HOSTS_OWN.into_iter().find(|key| !is_usual(&entry.value[key]) && !is_carried(key))
    {
        return Some(format!(
            "its `{key}` setting cannot be carried over; define the server in a profile instead"
        ));
    }
    let is_header = |(name, value): (&String, &Value)| {
        !name.is_empty() && !name.contains('=') && !name.starts_with('-') && value.is_string()
    };
    let key = [entry.host.dialect().headers, "env_http_headers"].into_iter().find(|key| {
        let table = &entry.value[key];
        !table.is_null() && !table.as_object().is_some_and(|table| table.iter().all(is_header))
    })?;
    Some(format!("its `{key}` are not names with text values"))
}

fn is_sse(entry: Entry<'_>) -> bool {
    let named = entry.value["type"].as_str().or(entry.value["transport"].as_str());
    let by_key = entry
        .url()
        .is_some_and(|(key, _)| entry.host.dialect().transport == Transport::UrlKey(key));
    named.map_or(by_key, |transport| transport == "sse")
}

fn looks_like_sse(url: &str) -> bool {
    url.split('?').next().unwrap_or_default().trim_end_matches('/').ends_with("/sse")
}

fn pairs(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

fn set_in(draft: &mut Draft, table: &str, key: &str, value: Value) {
    if draft.value[table].is_object() {
        draft.set(&[table], key, value);
    } else {
        draft.set(&[], table, Map::from_iter([(key.to_owned(), value)]));
    }
}

pub(super) fn wrap(
    entry: Entry<'_>,
    draft: &mut Draft,
    (url_key, url): (&str, &str),
    shim: &Shim,
    name: &ServerName,
    keys: &dyn Keys,
) {
    let mut args = shim.connect_for(entry.host, name);
    let hides_url = keys.is_secret("", url);
    args.extend(
        if hides_url { ["--url-env", URL_VARIABLE] } else { ["--url", url] }.map(Into::into),
    );
    move_headers(entry, draft, &mut args);
    forward_variables(entry, draft, &mut args);
    for (name, value) in client::variables(entry.value).unwrap_or_default() {
        set_in(draft, "env", &name, value);
    }
    if hides_url {
        set_in(draft, "env", URL_VARIABLE, url.into());
    }
    let names_transport = entry.host.dialect().transport != Transport::Detected;
    if names_transport && is_sse(entry) != looks_like_sse(url) {
        set_in(draft, "env", TRANSPORT_VARIABLE, if is_sse(entry) { "sse" } else { "http" }.into());
    }
    draft.rename(&[], url_key, "command");
    draft.set(&[], "command", shim.command());
    draft.set_after(&[], "args", args, Some("command"));
    if entry.value.get("type").is_some() {
        draft.set(&[], "type", "stdio");
    }
    for key in HOSTS_OWN.into_iter().chain(["transport"]).chain(url_keys()) {
        draft.remove(&[], key);
    }
}

fn move_headers(entry: Entry<'_>, draft: &mut Draft, args: &mut Vec<String>) {
    let key = entry.host.dialect().headers;
    // Renaming in place keeps the comments and the spelling of each value.
    let in_place = entry.value.get("env").is_none() && pairs(&entry.value[key]).next().is_some();
    if in_place {
        draft.rename(&[], key, "env");
    }
    for (header, value) in pairs(&entry.value[key]) {
        let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
        let mut variable =
            HEADER_PREFIX.to_owned() + &header.chars().map(plain).collect::<String>();
        while draft.value["env"].get(&variable).is_some() {
            variable.push('_');
        }
        if in_place {
            draft.rename(&["env"], header, &variable);
        } else {
            set_in(draft, "env", &variable, value.clone());
        }
        args.extend(["--header-env".to_owned(), format!("{header}={variable}")]);
    }
    draft.remove(&[], key);
}

/// Codex names variables of its own environment, and passes on only those in `env_vars`. It leaves
/// out a header whose variable is not set, but fails without the token.
fn forward_variables(entry: Entry<'_>, draft: &mut Draft, args: &mut Vec<String>) {
    let mut forwarded = Vec::new();
    for (header, variable) in pairs(&entry.value["env_http_headers"]) {
        let variable = variable.as_str().unwrap_or_default();
        args.extend(["--optional-header-env".to_owned(), format!("{header}={variable}")]);
        forwarded.push(variable);
    }
    if let Some(variable) = entry.value["bearer_token_env_var"].as_str() {
        args.extend(["--bearer-env", variable].map(Into::into));
        forwarded.push(variable);
    }
    if !forwarded.is_empty() {
        draft.rename(&[], "bearer_token_env_var", "env_vars");
        draft.set(&[], "env_vars", forwarded);
    }
    draft.remove(&[], "env_http_headers");
}

/// `None` if the host has no way to say what the entry does.
pub(super) fn unwrap(
    entry: Entry<'_>,
    draft: &mut Draft,
    remote: &Remote,
    original: Option<Entry<'_>>,
) -> Option<()> {
    let Entry { host, value } = entry;
    let env = &value["env"];
    let url = remote.url.as_deref().or_else(|| env[remote.url_env.as_ref()?].as_str())?;
    let was_sse = env[TRANSPORT_VARIABLE].as_str().map_or(looks_like_sse(url), |was| was == "sse");
    for variable in remote.url_env.as_deref().into_iter().chain([TRANSPORT_VARIABLE]) {
        draft.remove(&["env"], variable);
    }
    if env.get(client::EARLIER).is_some() {
        for (key, value) in client::earlier(&draft.value["env"]) {
            draft.set(&[], &key, value);
        }
        for variable in OAuth::VARIABLES.into_iter().chain([client::EARLIER]) {
            draft.remove(&["env"], variable);
        }
    }
    restore_headers(entry, draft, remote)?;
    let transport = host.dialect().transport;
    let usual = match transport {
        Transport::UrlKey(key) if was_sse => key,
        Transport::UrlKey(_) | Transport::Detected | Transport::Type | Transport::Key => {
            host.dialect().urls[0]
        }
    };
    let key = original.and_then(Entry::url).map_or(usual, |(key, _)| key);
    draft.remove(&[], "args");
    draft.rename(&[], "command", key);
    draft.set(&[], key, url);
    if value.get("type").is_some() || transport == Transport::Type {
        draft.set(&[], "type", if was_sse { "sse" } else { "http" });
    } else if transport == Transport::Key && was_sse {
        draft.set(&[], "transport", "sse");
    }
    Some(())
}

fn restore_headers(entry: Entry<'_>, draft: &mut Draft, remote: &Remote) -> Option<()> {
    let (key, env) = (entry.host.dialect().headers, draft.value["env"].clone());
    let is_header = |name: &String| remote.header_env.iter().any(|(_, variable)| variable == name);
    let in_place = pairs(&env).next().is_some() && pairs(&env).all(|(name, _)| is_header(name));
    if in_place {
        draft.rename(&[], "env", key);
    }
    for (header, variable) in &remote.header_env {
        match env.get(variable) {
            Some(_) if in_place && draft.value[key].get(variable).is_some() => {
                draft.rename(&[key], variable, header);
            }
            Some(value) => {
                set_in(draft, key, header, value.clone());
                draft.remove(&["env"], variable);
            }
            None if entry.host.dialect().names_header_variables => {
                set_in(draft, "env_http_headers", header, variable.as_str().into());
            }
            None => set_in(
                draft,
                key,
                header,
                entry.host.facts().placeholders.reference(variable)?.into(),
            ),
        }
    }
    for (header, value) in &remote.headers {
        set_in(draft, key, header, value.as_str().into());
    }
    if let Some(variable) = &remote.bearer_env {
        entry.host.dialect().names_header_variables.then_some(())?;
        draft.rename(&[], "env_vars", "bearer_token_env_var");
        draft.set(&[], "bearer_token_env_var", variable.as_str());
    }
    draft.remove(&[], "env_vars");
    if pairs(&draft.value["env"]).next().is_none() {
        draft.remove(&[], "env");
    }
    Some(())
}
