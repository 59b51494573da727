//! Finds the credentials that a server is given, and where each comes from.

use std::collections::BTreeSet;

use askfirst_api::Origin;
use askfirst_api::protocol::{Connect, Target};
use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::profile::Server;
use askfirst_inspect::secrets::{MASKED, holds_secret, is_secret_name};
use askfirst_review::Evidence;
use askfirst_review::dossier::{Credential, Kept};
use askfirst_store::profiles::secrets;

use crate::launch::references;
use crate::secrets::StoredSecrets;

/// The names of the secret-like variables or headers that a host gives to the server it wraps.
pub fn given(Connect { target, origin, .. }: &Connect) -> BTreeSet<String> {
    let names: Vec<&str> = match target {
        Target::Defined => Vec::new(),
        Target::Command(_) => {
            let set = origin.env.iter().filter_map(|(name, it)| name.to_str().zip(it.to_str()));
            set.filter(|(name, value)| holds_secret(name, value)).map(|(name, _)| name).collect()
        }
        Target::Url { headers, header_env, .. } => {
            let names = headers.iter().chain(header_env).map(|header| header_name(header));
            names.filter(|name| is_secret_name(name)).collect()
        }
    };
    names.into_iter().map(str::to_owned).collect()
}

/// Of `K: V` or `K=VAR`.
pub fn header_name(header: &str) -> &str {
    header.split([':', '=']).next().unwrap_or_default().trim()
}

/// The secret-like values that are spelt out in a server's settings, under names made for them.
pub fn written(server: &ServerName, settings: &Server) -> Vec<(SecretName, String)> {
    secrets::extract(server, &mut settings.clone(), &mut BTreeSet::new())
}

/// Those that a server's settings hold or refer to.
pub fn in_settings(
    server: &ServerName,
    settings: &Server,
    stored: &StoredSecrets,
    origin: &Origin,
) -> BTreeSet<Credential> {
    let mut found = BTreeSet::new();
    let hidden = settings.url.iter().chain(&settings.oauth.client_secret);
    let hidden = hidden.chain(settings.env.values()).chain(settings.headers.values());
    let texts =
        settings.args.iter().map(|text| (text, true)).chain(hidden.map(|text| (text, false)));
    for (text, in_arguments) in texts {
        for name in references(text) {
            let kept = match origin.variable(name.as_str()) {
                _ if stored.contains_key(&name) => Kept::Stored,
                _ if !is_secret_name(name.as_str()) => continue,
                Some(_) => Kept::Variable,
                None if text.contains(&format!("{name}:-")) => continue,
                None => Kept::Missing,
            };
            found.insert(Credential { name: name.to_string(), kept, in_arguments });
        }
    }
    let masked = secrets::masked(settings);
    let plain = |name: &str, in_arguments| Credential {
        name: name.to_owned(),
        kept: Kept::Written,
        in_arguments,
    };
    let tables = [(&settings.env, &masked.env), (&settings.headers, &masked.headers)];
    for (table, masked) in tables {
        let differing = table.iter().filter(|(name, value)| masked.get(*name) != Some(value));
        found.extend(differing.map(|(name, _)| plain(name, false)));
    }
    let arguments = Server { args: settings.args.clone(), ..Server::default() };
    found.extend(written(server, &arguments).iter().map(|(name, _)| plain(name.as_str(), true)));
    found.extend((masked.url != settings.url).then(|| plain("A key in its address", false)));
    found
}

/// Those that reach a wrapped server from its hosts. `line` is its launch line as it is shown.
pub fn from_hosts(
    evidence: &Evidence,
    settings: &Server,
    line: &[String],
    is_remote: bool,
) -> impl Iterator<Item = Credential> {
    let names = evidence.hosts.values().flatten();
    let given = names.filter(|name| !settings.env.contains_key(*name)).map(|name| Credential {
        name: name.clone(),
        kept: Kept::ByHost,
        in_arguments: false,
    });
    given.chain(line.iter().any(|word| word.contains(MASKED)).then(|| Credential {
        name: "A key in its launch line".to_owned(),
        kept: Kept::Written,
        in_arguments: !is_remote,
    }))
}
