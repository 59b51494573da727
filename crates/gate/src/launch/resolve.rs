//! Works out what a shim's request would start, from its command line and the profile.

use std::collections::BTreeSet;
use std::ffi::OsString;

use askfirst_core::address::exposed_host;
use askfirst_core::launch::{Launch, Part};
use askfirst_core::names::SecretName;
use askfirst_core::profile::Server;
use askfirst_core::text;
use askfirst_inspect::secrets::{Mask, Secret, given, is_secret_name};
use askfirst_store::{expand_tilde, profiles};
use askfirst_upstream::{Program, Remote, baseline_env};

use super::expand::{Expander, references};
use super::line::{self, loads_code, same_variable, word};
use crate::gate::Gate;
use crate::guarded_paths::Surroundings;
use crate::secrets::Secrets;
use askfirst_api::Origin;
use askfirst_api::protocol::{Connect, Target};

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

impl Gate {
    /// The error is whole sentences.
    pub(crate) fn resolve(&self, connect: &Connect) -> Result<Resolved, String> {
        let Connect { profile, server, target, origin } = connect;
        let accepted = self.accepted_profile(profile)?;
        let mut settings = accepted.server(server);
        match (target, settings.is_defined()) {
            (Target::Defined, false) if accepted.has_waiting_edit() => {
                return Err(format!(
                    "{server} is not defined: an edit of the profile {profile} waits for its owner."
                ));
            }
            (Target::Defined, false) => return Err(self.not_defined(connect)),
            // A defined server's secrets are not for whatever else takes its name.
            (Target::Command(_) | Target::Url { .. }, true) => {
                (settings.command, settings.url) = (None, None);
                (settings.env, settings.headers, settings.oauth) = Default::default();
                (settings.ca_file, settings.allow_http, settings.cwd) = (None, false, None);
            }
            (Target::Defined, true) | (Target::Command(_) | Target::Url { .. }, false) => {}
        }
        if !matches!(target, Target::Defined) {
            self.note_search_path(connect);
            crate::hosts::supply_keys(&mut settings, server, origin)?;
        }
        let stored = crate::evidence::usable_secrets(origin, self.secrets(profile)?);
        let mut builder =
            Builder { expander: Expander::new(&stored, origin), origin, parts: Vec::new() };
        let way = match (target, &settings.url) {
            (Target::Command(words), _) => Way::Program(builder.wrapped(words, &settings)?),
            (Target::Url { url, headers, header_env }, _) => {
                builder.parts.push(("url".to_owned(), url.clone()));
                let origin = &builder.origin_with(&settings);
                Way::Remote(builder.remote(
                    url.clone(),
                    given_headers(headers, header_env, origin)?,
                    &settings,
                    &self.home,
                ))
            }
            (Target::Defined, Some(url)) => {
                let url = builder.expand("url", url);
                Way::Remote(builder.remote(url, Vec::new(), &settings, &self.home))
            }
            (Target::Defined, None) => Way::Program(builder.defined(&settings)),
        };

        let Builder { expander, parts, .. } = builder;
        if let Some(first) = expander.missing.first() {
            let names = text::list(expander.missing.iter().map(SecretName::as_str));
            let flag = if profile.is_default() { String::new() } else { format!("-p {profile} ") };
            return Err(format!(
                "{server} needs {names}, which is missing: it is neither a stored secret nor a variable. \
                 Store it with `askfirst {flag}secret set {first}`. Nothing was started."
            ));
        }
        let mut secrets = expander.secret_values;
        secrets.extend(way.secrets());
        let all_stored = stored.iter().flat_map(|(name, it)| Secret::with_parts(name.as_str(), it));
        let mask = Mask::of(secrets.iter().cloned().chain(all_stored));
        let directory = match &way {
            Way::Program(program) => &program.directory,
            Way::Remote(_) => &origin.directory,
        };
        Ok(Resolved {
            launch: line::launch(parts, directory, &mask),
            way,
            stored: expander.stored,
            secrets,
        })
    }

    fn not_defined(&self, Connect { profile, server, .. }: &Connect) -> String {
        let defines = |other: &&askfirst_core::names::ProfileName| {
            profiles::load(&self.home, other)
                .is_ok_and(|other| other.server(server).is_some_and(Server::is_defined))
        };
        let fix = match profiles::list(&self.home).unwrap_or_default().iter().find(defines) {
            Some(other) => format!("The profile {other} does: use `-p {other}`."),
            None => "Add it with `askfirst add`, or give its command after `--`.".to_owned(),
        };
        format!("The profile {profile} defines no server {server}. {fix}")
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

    fn wrapped(&mut self, words: &[OsString], settings: &Server) -> Result<Program, String> {
        let (command, args) = words.split_first().ok_or("No command follows `--`.")?;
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
) -> Result<Vec<(String, String)>, String> {
    let plain = headers
        .iter()
        .map(|header| header.split_once(':').ok_or("Write --header as 'Name: value'.".to_owned()));
    let named = header_env.iter().map(|header| {
        let (name, variable) =
            header.split_once('=').ok_or("Write --header-env as Name=VARIABLE.")?;
        let missing = || {
            format!(
                "The variable {} is not set, and --header-env needs it.",
                text::line(variable, 64)
            )
        };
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
pub fn warnings(settings: &Server, stored: Option<&Secrets>) -> Vec<String> {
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
