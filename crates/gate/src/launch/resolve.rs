//! Works out what a shim's request would start, from its command line and the profile.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::sync::Arc;

use askfirst_api::protocol::{Connect, Target};
use askfirst_api::{Origin, Trial};
use askfirst_core::address::exposed_host;
use askfirst_core::launch::{Launch, Part};
use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::profile::{Server, moved};
use askfirst_inspect::secrets::{Mask, Secret, given, is_secret_name};
use askfirst_store::{Home, expand_tilde, profiles};
use askfirst_upstream::{Program, Remote, baseline_env};

use super::expand::{Expander, references};
use super::line::{self, loads_code, same_variable, word};
use crate::error::{LaunchError, Result};
use crate::gate::Gate;
use crate::guarded_paths::Surroundings;
use crate::host_files::{moved_keys, search_path};
use crate::key::Key;
use crate::secrets::{self, StoredSecrets};
use crate::stores::Stores;

pub enum Way {
    Program(Program),
    Remote(Remote),
}

pub struct Resolved {
    pub way: Way,
    pub launch: Launch,
    /// The stored secrets that it is given.
    pub stored: BTreeSet<SecretName>,
    /// Every secret that it is given, those included.
    pub secrets: Vec<Secret>,
}

pub fn resolve(gate: &Gate, stores: &Stores, connect: &Connect) -> Result<Resolved> {
    let Connect { profile, server, target, origin, .. } = connect;
    let accepted = gate.profiles.get(stores, profile)?;
    let mut settings = accepted.server(server);
    match (target, settings.is_defined()) {
        (Target::Defined, false) if accepted.edit.is_some() => {
            let (profile, server) = (profile.clone(), server.clone());
            return Err(LaunchError::EditWaits { profile, server }.into());
        }
        (Target::Defined, false) => return Err(not_defined(&stores.home, connect).into()),
        // A defined server's secrets are not for whatever else takes its name.
        (Target::Command(_) | Target::Url { .. }, true) => {
            (settings.command, settings.url) = (None, None);
            (settings.env, settings.headers, settings.oauth) = Default::default();
            (settings.ca_file, settings.allow_http, settings.cwd) = (None, false, None);
        }
        (Target::Defined, true) | (Target::Command(_) | Target::Url { .. }, false) => {}
    }
    if !matches!(target, Target::Defined) {
        search_path::note(&stores.home, connect);
        moved_keys::supply(&mut settings, server, origin)?;
    }
    let stored = usable_secrets(origin, gate.secrets.get(stores, profile)?);
    let mut builder =
        Builder { expander: Expander::new(&stored, origin), origin, parts: Vec::new() };
    let way = match (target, &settings.url) {
        (Target::Command(words), _) => Way::Program(builder.wrapped(words, &settings)?),
        (Target::Url { url, headers, header_env }, _) => {
            builder.parts.push(("url".to_owned(), url.clone()));
            let origin = &builder.origin_with(&settings);
            let headers = given_headers(headers, header_env, origin)?;
            let mut remote = builder.remote(url.clone(), headers, &settings, &gate.home);
            builder.add_hosts_client(&mut remote.oauth, origin);
            Way::Remote(remote)
        }
        (Target::Defined, Some(url)) => {
            let url = builder.expand("url", url);
            Way::Remote(builder.remote(url, Vec::new(), &settings, &gate.home))
        }
        (Target::Defined, None) => Way::Program(builder.defined(&settings)),
    };

    let Builder { expander, parts, .. } = builder;
    if let Some(first) = expander.missing.first().cloned() {
        let (profile, server) = (profile.clone(), server.clone());
        let missing = expander.missing.into_iter().collect();
        return Err(LaunchError::SecretsMissing { profile, server, first, missing }.into());
    }
    let mut secrets = expander.secret_values;
    secrets.extend(way.secrets());

    let mask = Mask::of(secrets.iter().cloned().chain(secrets::parts(&stored)));
    let directory = match &way {
        Way::Program(program) => &program.directory,
        Way::Remote(_) => &origin.directory,
    };
    // Where a key is kept changes nothing about what runs. A line that was acknowledged with its
    // moved keys in it stays as it is.
    let plain = parts.iter().filter(|part| !is_moved_key(server, part)).cloned().collect();
    let [plain, whole] = [plain, parts].map(|parts| line::launch(parts, directory, &mask));
    let record = gate.records.get(stores, &Key::new(profile, server))?;
    Ok(Resolved {
        launch: if record.knows_launch(&whole) { whole } else { plain },
        way,
        stored: expander.stored,
        secrets,
    })
}

fn is_moved_key(server: &ServerName, (label, written): &Part) -> bool {
    let variable = label.strip_prefix("env ").filter(|variable| !loads_code(variable));
    variable.is_some_and(|variable| moved::is_reference(server, variable, written))
}

/// The stored secrets that this caller's server may draw on.
fn usable_secrets(origin: &Origin, stored: Arc<StoredSecrets>) -> Arc<StoredSecrets> {
    let empty = |name: &String| Some((name.parse().ok()?, "".into()));
    match origin.trial.as_deref() {
        None | Some(Trial::Given) => stored,
        Some(Trial::Withdrawn(_)) => Arc::default(),
        Some(Trial::Emptied(names)) => Arc::new(names.iter().filter_map(empty).collect()),
    }
}

fn not_defined(home: &Home, connect: &Connect) -> LaunchError {
    let (profile, server) = (connect.profile.clone(), connect.server.clone());
    let other = profiles::list(home).unwrap_or_default().into_iter().find(|other| {
        profiles::load(home, other)
            .is_ok_and(|other| other.server(&server).is_some_and(Server::is_defined))
    });
    match other {
        Some(other) => LaunchError::DefinedElsewhere { profile, server, other },
        None => LaunchError::NotDefined { profile, server },
    }
}

pub(super) struct Builder<'a> {
    pub expander: Expander<'a>,
    pub origin: &'a Origin,
    pub parts: Vec<Part>,
}

impl Builder<'_> {
    pub(super) fn expand(&mut self, label: &str, written: &str) -> String {
        let expanded = self.expander.expand(written);
        self.parts.push((label.to_owned(), expanded.public));
        expanded.value
    }

    /// The caller's variables under the profile's `env`, for `--header-env` to read.
    fn origin_with(&mut self, settings: &Server) -> Origin {
        let mut origin = self.origin.clone();
        for (name, written) in &settings.env {
            self.parts.push((format!("env {name}"), written.clone()));
            origin.env.push((name.into(), self.expander.expand(written).value.into()));
        }
        origin
    }

    fn wrapped(&mut self, words: &[OsString], settings: &Server) -> Result<Program> {
        let (command, args) = words.split_first().ok_or(LaunchError::NoCommand)?;
        self.parts.push(("command".to_owned(), word(command)));
        self.parts.extend(args.iter().map(|argument| ("argument".to_owned(), word(argument))));
        // Some hosts expand `~/` in a command, but not once it is an argument of the shim.
        Ok(self.program(
            expand_tilde(command).into(),
            args.to_vec(),
            self.origin.env.clone(),
            settings,
        ))
    }

    fn defined(&mut self, settings: &Server) -> Program {
        let command = self.expand("command", settings.command.as_deref().unwrap_or_default());
        let args =
            settings.args.iter().map(|argument| self.expand("argument", argument).into()).collect();
        self.program(expand_tilde(command).into(), args, baseline_env(&self.origin.env), settings)
    }

    fn program(
        &mut self,
        command: OsString,
        args: Vec<OsString>,
        mut env: Vec<(OsString, OsString)>,
        settings: &Server,
    ) -> Program {
        env.retain(|(name, _)| !settings.env.keys().any(|own| same_variable(name, own)));
        let loading =
            env.iter().filter(|(name, value)| loads_code(&word(name)) && !value.is_empty());
        let loading: BTreeSet<Part> =
            loading.map(|(name, value)| (format!("env {}", word(name)), word(value))).collect();
        self.parts.extend(loading);
        for (name, written) in &settings.env {
            let expanded = self.expander.expand(written);
            self.parts.push((
                format!("env {name}"),
                if loads_code(name) { expanded.public } else { written.clone() },
            ));
            env.push((name.into(), expanded.value.into()));
        }
        let mut directory = self.origin.directory.clone();
        if let Some(written) = &settings.cwd {
            directory.push(expand_tilde(self.expand("cwd", written)));
        }
        Program { command, args, directory, env }
    }
}

/// An error names no value, which may be a secret.
fn given_headers(
    headers: &[String],
    header_env: &[String],
    origin: &Origin,
) -> Result<Vec<(String, String)>, LaunchError> {
    let plain = headers.iter().map(|header| header.split_once(':').ok_or(LaunchError::BadHeader));
    let named = header_env.iter().map(|header| {
        let (name, variable) = header.split_once('=').ok_or(LaunchError::BadHeaderEnv)?;
        let missing = || LaunchError::HeaderVariableUnset(variable.to_owned());
        Ok((name, origin.variable(variable).ok_or_else(missing)?))
    });
    plain
        .chain(named)
        .map(|header| header.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())))
        .collect()
}

impl Way {
    /// A remote server may run on this machine too, but only the host's side of that is known.
    pub(super) fn surroundings(&self, origin: &Origin) -> Surroundings {
        let mut around = Surroundings {
            directory: origin.directory.clone(),
            env: origin.env.clone(),
            ..Surroundings::default()
        };
        match self {
            Self::Program(Program { directory, args, env, .. }) => {
                (around.directory, around.arguments) = (directory.clone(), args.clone());
                around.env.extend(env.iter().cloned());
            }
            // Plain http is also how a server here is reached by the machine's own name.
            Self::Remote(Remote { url, .. }) => {
                let plain = url.strip_prefix("https:").map(|rest| format!("http:{rest}"));
                around.is_elsewhere = plain.is_some_and(|url| exposed_host(&url).is_some());
            }
        }
        around
    }

    fn secrets(&self) -> Vec<Secret> {
        let named =
            |name: &str, value: &str| Secret::among(name, value, given::in_setting(name, value));
        match self {
            Self::Program(Program { command, args, env, .. }) => {
                let words: Vec<String> =
                    [command].into_iter().chain(args).map(|it| word(it)).collect();
                let found = words.iter().zip(given::in_command_line(&words));
                let variables =
                    env.iter().flat_map(|(name, value)| named(&word(name), &word(value)));
                found
                    .flat_map(|(word, found)| Secret::among("", word, found))
                    .chain(variables)
                    .collect()
            }
            Self::Remote(Remote { url, headers, oauth, .. }) => {
                let mut secrets = Secret::among("", url, given::in_address(url));
                secrets.extend(headers.iter().flat_map(|(name, value)| named(name, value)));
                secrets
                    .extend(oauth.client_secret.iter().flat_map(|it| named("client_secret", it)));
                secrets
            }
        }
    }
}

/// What is unwise in a server's settings, as sentences.
pub fn warnings(settings: &Server, stored: Option<&StoredSecrets>) -> Vec<String> {
    let is_secret = |name: &SecretName| {
        is_secret_name(name.as_str()) || stored.is_some_and(|stored| stored.contains_key(name))
    };
    let exposed: BTreeSet<SecretName> =
        settings.args.iter().flat_map(|argument| references(argument)).filter(is_secret).collect();
    let warning = |name| {
        format!(
            "The secret {name} is in args, where other programs can see it. Pass it in env instead."
        )
    };
    exposed.into_iter().map(warning).collect()
}
