//! Carries the OAuth client that a remote entry names into variables that the gate reads, and back.
//! They are in `env`, where the host still expands its placeholders and a secret can be moved out.

use askfirst_core::address::exposed_host;
use askfirst_core::profile::OAuth;
use serde_json::{Map, Value};

use crate::format::plain_key;

/// The keys under which hosts keep these settings.
pub(super) const KEYS: [&str; 3] = ["oauth", "auth", "scopes"];
/// Those keys as the host had them, for `unprotect`. A null stands for the value of a variable.
pub(crate) const EARLIER: &str = "ASKFIRST_CLIENT_WAS";

fn variable_for(key: &str) -> Option<&'static str> {
    match &*plain_key(key) {
        "clientid" => Some(OAuth::CLIENT_ID),
        "clientsecret" => Some(OAuth::CLIENT_SECRET),
        _ => None,
    }
}

fn scopes(value: &Value) -> Option<String> {
    let words: Option<Vec<&str>> =
        value.as_array().and_then(|list| list.iter().map(Value::as_str).collect());
    let listed = words.map(|words| words.join(" "));
    listed.or_else(|| Some(value.as_str()?.replace(',', " ")))
}

/// The variables that say what an entry's settings do. `None` if some setting would be lost.
pub(super) fn variables(entry: &Value) -> Option<Map<String, Value>> {
    let (mut variables, mut earlier) = (Map::new(), Map::new());
    let mut set = |name: &str, value: String| variables.insert(name.to_owned(), value.into());
    for key in KEYS.into_iter().filter(|key| !super::remote::is_usual(&entry[key])) {
        let mut kept = entry[key].clone();
        if key == "scopes" {
            set(OAuth::SCOPES, scopes(&kept)?);
        } else {
            for (inner, value) in kept.as_object_mut()? {
                let port = value.as_u64().filter(|port| (1..=u16::MAX.into()).contains(port));
                let on = |host| Some(format!("http://{host}:{}/callback", port?));
                let is_here =
                    |uri: &&str| uri.starts_with("http://") && exposed_host(uri).is_none();
                match &*plain_key(inner) {
                    "enabled" if *value == true => None,
                    "scope" | "scopes" => set(OAuth::SCOPES, scopes(value)?),
                    "callbackport" => set(OAuth::REDIRECT_URI, on("localhost")?),
                    "redirectport" => set(OAuth::REDIRECT_URI, on("127.0.0.1")?),
                    "redirecturi" => {
                        set(OAuth::REDIRECT_URI, value.as_str().filter(is_here)?.into())
                    }
                    _ => set(variable_for(inner)?, value.take().as_str()?.to_owned()),
                };
            }
        }
        earlier.insert(key.to_owned(), kept);
    }
    // Otherwise the client is registered with an address that only the host knows.
    if variables.contains_key(OAuth::CLIENT_ID) && !variables.contains_key(OAuth::REDIRECT_URI) {
        return None;
    }
    if !earlier.is_empty() {
        variables.insert(EARLIER.to_owned(), Value::Object(earlier).to_string().into());
    }
    Some(variables)
}

/// The keys that [`variables`] stood for.
pub(super) fn earlier(env: &Value) -> Map<String, Value> {
    let text = env[EARLIER].as_str().unwrap_or_default();
    let mut earlier: Map<String, Value> = serde_json::from_str(text).unwrap_or_default();
    earlier.retain(|key, _| KEYS.contains(&key.as_str()));
    for (key, value) in earlier.values_mut().filter_map(Value::as_object_mut).flatten() {
        if let Some(variable) = variable_for(key) {
            *value = env[variable].clone();
        }
    }
    earlier
}
