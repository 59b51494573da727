//! `add`: defines a server, connects to it, and lets the person pick its tools.

use std::collections::BTreeMap;

use askfirst_api::Client;
use askfirst_api::{Acknowledge, ForgetServer, ListSecrets, RestoreProfile, ToolView};
use askfirst_core::names::ServerName;
use askfirst_core::profile::{Pattern, Seconds, Server};
use askfirst_core::text;
use askfirst_gate::NameTaken;
use askfirst_store::profiles::{Backup, secrets};
use clap::{ArgGroup, Args};
use serde_json::json;

use super::interruption::unless_interrupted;
use super::new_secrets::{delete_all, store_all};
use super::picker::Picker;
use super::profile_edit::Edit;
use super::{Context, Outcome, Stop, servers};
use crate::output::say;

#[derive(Args)]
#[command(group = ArgGroup::new("target").required(true))]
pub struct Add {
    /// The name that hosts, grants and rules know the server by
    name: ServerName,
    /// The address of a remote server
    #[arg(long, group = "target")]
    url: Option<String>,
    /// A header to send. '${NAME}' stands for a secret
    #[arg(long, value_name = "K: V", conflicts_with = "command")]
    header: Vec<String>,
    /// PEM certificates to trust for this server, beside the system's
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    ca_file: Option<String>,
    /// Allow plain http to another machine
    #[arg(long, conflicts_with = "command")]
    allow_http: bool,
    /// A variable for the server. '${NAME}' stands for a secret
    #[arg(short, long, value_name = "K=V", conflicts_with = "url")]
    env: Vec<String>,
    /// Seconds that a call may run [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Seconds>,
    /// Seconds that the server may take to start [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    connect_timeout: Option<Seconds>,
    #[command(flatten)]
    picker: Picker,
    /// Pick every tool, and set no filter
    #[arg(long, conflicts_with = "include")]
    all: bool,
    /// The server's command and arguments
    #[arg(last = true, group = "target")]
    command: Vec<String>,
}

impl Add {
    pub async fn run(mut self, context: &Context) -> Outcome {
        let Context { home, profile, .. } = context;
        let mut server = self.settings()?;
        let mut edit = Edit::open(context)?;
        NameTaken::check(&self.name, profile, &edit.draft.profile()?).map_err(Stop::failure)?;
        self.picker.all = self.all;
        self.picker.check_terminal()?;
        let gate = context.gate()?;
        let mut taken =
            gate.ask(ListSecrets { profile: profile.clone() }).await?.into_iter().collect();
        let moved = secrets::extract(&self.name, &mut server, &mut taken);
        let backup = Backup::take(home, profile)?;

        // The gate starts only what a profile defines, so the server is written in first. It stays
        // there if this process is killed, so it has no more tools than have been chosen by now.
        self.name = edit.draft.define(&self.name, &server);
        let was_known = servers::known(context, &gate).await?.iter().any(|s| s.name == self.name);
        if let Some(chosen) = self.picker.chosen_so_far() {
            edit.draft.set_for(&self.name, &["tools", "include"], &json!(chosen));
        }
        let (mut is_written, mut is_started) = (false, false);
        let trial = async {
            store_all(context, &gate, &moved).await?;
            moved.iter().for_each(|(name, _)| say(secrets::note(name)));
            // An interruption may come while the gate writes. A refusal leaves the file to its editor.
            is_written = true;
            edit.save(&gate).await.inspect_err(|_| is_written = false)?;
            // An edit that waits for the person stays in the file, for the window to show.
            if let Err(Stop { message, .. }) = context.apply(&gate, profile).await {
                return Ok(Err(Stop::failure(format!(
                    "{message}\nOnce you have accepted it, pick its tools there, under Servers."
                ))));
            }
            is_started = true;
            let picked = self.picker.pick(context, &gate, &self.name).await?;
            self.keep(context, &gate, &picked).await.map(Ok)
        };
        let stop = match unless_interrupted(trial).await {
            Ok(outcome) => return outcome,
            Err(stop) => stop,
        };
        if is_written {
            gate.ask(RestoreProfile { profile: profile.clone(), bytes: backup.into_bytes() })
                .await?;
        }
        // Whether these succeed or not, the reason for undoing is what the person needs.
        delete_all(context, &gate, &moved).await;
        if is_started && !was_known {
            let _ = gate.ask(ForgetServer { profile: profile.clone(), server: self.name }).await;
        }
        Err(Stop::failure(format!("{}\nNothing was added.", stop.message)))
    }

    fn settings(&self) -> Outcome<Server> {
        let mut command = self.command.iter().cloned();
        Ok(Server {
            command: command.next().map(anchored),
            args: command.collect(),
            env: pairs(&self.env, '=', "Write --env as K=V.")?,
            url: self.url.clone(),
            headers: pairs(&self.header, ':', "Write --header as 'K: V'.")?,
            ca_file: self.ca_file.clone().map(absolute),
            allow_http: self.allow_http,
            timeout: self.timeout,
            connect_timeout: self.connect_timeout,
            ..Server::default()
        })
    }

    async fn keep(&self, context: &Context, gate: &Client, picked: &[ToolView]) -> Outcome {
        let (name, profile) = (&self.name, &context.profile);
        if !(self.all && self.picker.yes) {
            let include: Vec<Pattern> =
                picked.iter().map(|t| Pattern::exactly(t.name.as_str())).collect();
            let mut edit = Edit::open(context)?;
            edit.draft.set_for(name, &["tools", "include"], &json!(include));
            edit.save(gate).await?;
            context.apply(gate, profile).await?;
        }
        let (clean, flagged): (Vec<_>, Vec<_>) =
            picked.iter().partition(|tool| tool.findings.is_empty());
        flagged.into_iter().for_each(servers::warn_if_flagged);
        // With no tool named, the request would acknowledge them all.
        if !clean.is_empty() {
            let tools = clean.iter().map(|tool| tool.name.clone()).collect();
            let (profile, server) = (profile.clone(), name.clone());
            gate.ask(Acknowledge { profile, server, tools, keep_wording: false }).await?;
        }
        say(format!(
            "Added {name} to the profile {profile}, with {}.",
            text::count(picked.len(), "tool")
        ));
        context.print_host_entries(std::slice::from_ref(name));
        Ok(())
    }
}

/// A host starts the server from some other directory.
fn anchored(command: String) -> String {
    if command.contains(std::path::is_separator) { absolute(command) } else { command }
}

fn absolute(path: String) -> String {
    let whole = (!path.starts_with(['~', '$'])).then(|| std::path::absolute(&path).ok()).flatten();
    whole.and_then(|whole| whole.into_os_string().into_string().ok()).unwrap_or(path)
}

/// Parsed here because clap's error would repeat the value.
fn pairs(written: &[String], separator: char, help: &str) -> Outcome<BTreeMap<String, String>> {
    let pair = |text: &String| {
        let (key, value) = text.split_once(separator).filter(|(key, _)| !key.trim().is_empty())?;
        Some((
            key.trim().to_owned(),
            if separator == ':' { value.trim() } else { value }.to_owned(),
        ))
    };
    written.iter().map(pair).collect::<Option<_>>().ok_or_else(|| Stop::wrong_use(help))
}

fn seconds(text: &str) -> Result<Seconds, &'static str> {
    text.parse::<f64>().map_err(|_| "give a number of seconds")?.try_into()
}
