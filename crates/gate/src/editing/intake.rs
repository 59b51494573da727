//! Works out what a profile gains from new servers. Nothing is written.

use std::collections::BTreeSet;

use askfirst_core::names::{ProfileName, SecretName, ServerName};
use askfirst_core::profile::{Profile, Server, is_alike, moved};
use askfirst_core::text;
use askfirst_hosts::import::{Contents, Found, Imported};
use askfirst_store::profiles::secrets;
use serde_json::json;

use crate::error::NameTaken;
use crate::redaction::{Redaction, defaults, holds_secret};

/// Not `Debug`, as it holds secrets.
#[derive(Default)]
pub struct Intake {
    /// The new servers, with `${NAME}` in place of each secret-like value.
    pub servers: Vec<(ServerName, Server)>,
    /// Those values, to store.
    pub secrets: Vec<(SecretName, String)>,
    /// What the person should know, each as a sentence.
    pub notes: Vec<String>,
    /// A sentence for each server that cannot be taken.
    pub refusals: Vec<String>,
}

impl NameTaken {
    pub fn check(name: &ServerName, profile: &ProfileName, rules: &Profile) -> Result<(), Self> {
        for (name, server) in rules.mcp_servers.iter().filter(|(own, _)| is_alike(own, name)) {
            if server.is_defined() {
                return Err(Self::Defined { profile: profile.clone(), name: name.clone() });
            }
            let keys = text::names(moved::variables(name, server), 10);
            if !keys.is_empty() {
                return Err(Self::HoldsKeys { name: name.clone(), keys });
            }
        }
        Ok(())
    }
}

impl Intake {
    /// `stored` names the profile's secrets, none of which is replaced.
    pub fn new(
        contents: Contents,
        profile: &ProfileName,
        rules: &Profile,
        stored: Vec<SecretName>,
    ) -> Self {
        let mut intake = Self { notes: contents.notes, ..Self::default() };
        let (mut stored, mut names) = (stored.into_iter().collect(), BTreeSet::new());
        for Found { name, project, server } in contents.servers {
            let project =
                project.map(|it| format!(" of {}", text::line(&it.to_string_lossy(), 400)));
            let left_out =
                format!("{}{} is left out", text::line(&name, 128), project.unwrap_or_default());
            let imported = match server {
                Ok(imported) => imported,
                Err(reason) => {
                    let stop = if reason.ends_with(['.', '?']) { "" } else { "." };
                    intake.refusals.push(format!("{left_out}: {reason}{stop}"));
                    continue;
                }
            };
            let name = &imported.name;
            match NameTaken::check(name, profile, rules) {
                Err(NameTaken::Defined { .. }) => {
                    intake.notes.push(format!("{name} is in the profile already, and stays as it is."));
                }
                Err(taken) => intake.refusals.push(format!("{left_out}. {taken}")),
                Ok(()) if !names.insert(name.as_str().to_lowercase()) => intake.refusals.push(format!(
                    "{left_out}: the file has another server of that name. Rename one, or protect \
                     them where they are."
                )),
                Ok(()) => intake.take(imported, rules, &mut stored),
            }
        }
        let values = intake.secrets.iter().map(|(_, value)| value.clone());
        let redaction = Redaction::new(values);
        for sentence in intake.notes.iter_mut().chain(&mut intake.refusals) {
            *sentence = redaction.text(sentence);
        }
        intake
    }

    fn take(&mut self, imported: Imported, rules: &Profile, stored: &mut BTreeSet<SecretName>) {
        let Imported { name, mut settings, notes } = imported;
        self.notes.extend(notes.iter().map(|note| format!("{name}: {note}")));
        self.take_defaults(&name, &mut settings, stored);
        for (secret, value) in secrets::extract(&name, &mut settings, stored) {
            self.notes.push(secrets::note(&secret));
            // A stored value is not filled in, so it needs no escape.
            self.secrets.push((secret, value.replace("$${", "${")));
        }
        let kept = rules.server(&name).map(|earlier| kept(earlier, &settings)).unwrap_or_default();
        if !kept.is_empty() {
            let kept = text::names(kept, 20);
            self.notes
                .push(format!("{name}: The profile sets {kept} already, which still counts."));
        }
        self.servers.push((name, settings));
    }

    /// A key in `${NAME:-key}` becomes the secret `NAME`, as a default cannot name a secret.
    fn take_defaults(
        &mut self,
        name: &ServerName,
        server: &mut Server,
        stored: &mut BTreeSet<SecretName>,
    ) {
        let Server { env, headers, args, url, oauth, .. } = server;
        let flags: Vec<String> = [String::new()].into_iter().chain(args.iter().cloned()).collect();
        let named = env.iter_mut().chain(headers).map(|(key, value)| (key.as_str(), value));
        let texts = named
            .chain(flags.iter().map(String::as_str).zip(args))
            .chain(url.iter_mut().map(|url| ("", url)))
            .chain(oauth.client_secret.iter_mut().map(|secret| ("client_secret", secret)));
        for (key, written) in texts {
            for (variable, default) in defaults(&written.clone()) {
                let spelt = format!("${{{variable}:-{default}}}");
                let is_secret = holds_secret(variable, default)
                    || (holds_secret(key, &written.replace(&spelt, default))
                        && !holds_secret(key, &written.replace(&spelt, "${_}")));
                let Some(secret) = variable.parse::<SecretName>().ok().filter(|_| is_secret) else {
                    continue;
                };
                *written = written.replace(&spelt, &format!("${{{secret}}}"));
                if stored.insert(secret.clone()) {
                    self.secrets.push((secret, default.to_owned()));
                }
                self.notes.push(format!(
                    "{name}: The default of {variable} looks like a key, so the secret {variable} \
                     is used, whatever that variable holds."
                ));
            }
        }
    }
}

/// The settings on which a server's earlier table and its definition differ.
fn kept(earlier: &Server, new: &Server) -> Vec<String> {
    let [earlier, new, usual] = [earlier, new, &Server::default()].map(|server| json!(server));
    let mut keys = Vec::new();
    for (key, value) in new.as_object().into_iter().flatten() {
        let differs =
            |[old, new, usual]: [&serde_json::Value; 3]| old != usual && new != usual && old != new;
        match value.as_object() {
            Some(table) => {
                let at = |inner: &str| [&earlier, &new, &usual].map(|it| &it[key][inner]);
                let inner = table.keys().filter(|inner| differs(at(inner)));
                keys.extend(inner.map(|inner| format!("`{key}.{inner}`")));
            }
            None if differs([&earlier[key], value, &usual[key]]) => keys.push(format!("`{key}`")),
            None => {}
        }
    }
    keys
}
