//! `add`: defines a server, connects to it, and lets the person pick its tools.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::profile::{Pattern, Seconds, Server};
use askfirst_core::text;
use askfirst_gate::Client;
use askfirst_gate::api::{
    Acknowledge, DeleteSecret, ForgetServer, ListSecrets, Reload, SetSecret, ToolView, ToolsView,
};
use askfirst_store::profiles::edit::Draft;
use askfirst_store::profiles::{Backup, secrets};
use clap::{ArgGroup, Args};
use serde_json::json;

use super::{Context, Outcome, Stop, servers};
use crate::output::{self, say};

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
    /// A variable for the server. '${NAME}' stands for a secret
    #[arg(short, long, value_name = "K=V", conflicts_with = "url")]
    env: Vec<String>,
    /// Seconds that a call may run [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Seconds>,
    /// Seconds that the server may take to start [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    connect_timeout: Option<Seconds>,
    /// Pick these tools instead of the readers: a name, a glob or effect:NAME
    #[arg(long, value_name = "PATTERN", value_delimiter = ',', value_parser = pattern)]
    include: Vec<Pattern>,
    /// Pick every tool, and set no filter
    #[arg(long, conflicts_with = "include")]
    all: bool,
    /// Do not ask: take the readers, or what --include or --all picks
    #[arg(short, long)]
    yes: bool,
    /// The server's command and arguments
    #[arg(last = true, group = "target")]
    command: Vec<String>,
}

impl Add {
    pub async fn run(self, context: &Context) -> Outcome {
        let Context { home, profile, .. } = context;
        let mut server = self.settings()?;
        let mut draft = Draft::open(home, profile)?;
        let earlier = draft.profile()?.mcp_servers.remove(&self.name).unwrap_or_default();
        if earlier.is_defined() {
            let name = &self.name;
            return Err(Stop::failure(format!(
                "The profile {profile} defines {name} already. Remove it first, or choose another name."
            )));
        }
        if !(self.yes || io::stdin().is_terminal() && io::stderr().is_terminal()) {
            return Err(Stop::wrong_use("There is no terminal to pick tools in. Add --yes."));
        }
        let gate = context.gate().await?;
        let was_known = servers::known(context, &gate).await?.iter().any(|s| s.name == self.name);
        let mut taken =
            gate.ask(ListSecrets { profile: profile.clone() }).await?.into_iter().collect();
        let moved = secrets::extract(&self.name, &mut server, &mut taken);
        let backup = Backup::take(home, profile)?;

        // The gate starts only what a profile defines, so the server is written in first. It stays
        // there if this process is killed, so it has no more tools than have been chosen by now.
        draft.add_server(&self.name, &server);
        if let Some(chosen) = self.chosen_so_far() {
            draft.set(&["mcp_servers", self.name.as_str(), "tools", "include"], &json!(chosen));
        }
        let trial = async {
            store_secrets(context, &gate, &moved).await?;
            draft.save()?;
            // An edit that waits for the person stays in the file, for the window to show.
            match context.apply(&gate, profile).await {
                Ok(()) => self.connect_and_pick(context, &gate).await.map(Ok),
                Err(Stop { message, .. }) => Ok(Err(Stop::failure(format!(
                    "{message}\nOnce you have accepted it, pick its tools there, under Servers."
                )))),
            }
        };
        let picked = tokio::select! {
            biased;
            () = interruption() => Err(Stop::failure("Interrupted.")),
            picked = trial => picked,
        };
        match picked {
            Ok(picked) => self.keep(context, &gate, &picked?).await,
            Err(stop) => {
                backup.restore()?;
                gate.ask(Reload {}).await?;
                // Whether these succeed or not, the reason for undoing is what the person needs.
                for (name, _) in moved {
                    let _ = gate.ask(DeleteSecret { profile: profile.clone(), name }).await;
                }
                if !was_known {
                    let _ = gate
                        .ask(ForgetServer { profile: profile.clone(), server: self.name })
                        .await;
                }
                Err(Stop::failure(format!("{}\nNothing was added.", stop.message)))
            }
        }
    }

    fn settings(&self) -> Outcome<Server> {
        let mut command = self.command.iter().cloned();
        Ok(Server {
            command: command.next().map(anchored),
            args: command.collect(),
            env: pairs(&self.env, '=', "Write --env as K=V.")?,
            url: self.url.clone(),
            headers: pairs(&self.header, ':', "Write --header as 'K: V'.")?,
            timeout: self.timeout,
            connect_timeout: self.connect_timeout,
            ..Server::default()
        })
    }

    /// `None` for every tool.
    fn chosen_so_far(&self) -> Option<Vec<String>> {
        match self.include.as_slice() {
            _ if !self.yes => Some(Vec::new()),
            [] if self.all => None,
            [] => Some(vec!["effect:read".to_owned()]),
            patterns => Some(patterns.iter().map(Pattern::to_string).collect()),
        }
    }

    async fn connect_and_pick(&self, context: &Context, gate: &Client) -> Outcome<Vec<ToolView>> {
        let view = servers::tools(context, gate, &self.name, true).await?;
        pick(&view, |tool| self.ticks(tool), self.yes)
    }

    fn ticks(&self, tool: &ToolView) -> bool {
        match self.include.as_slice() {
            [] => self.all || tool.effects.is_reader(),
            patterns => patterns.iter().any(|p| p.matches(tool.name.as_str(), tool.effects)),
        }
    }

    async fn keep(&self, context: &Context, gate: &Client, picked: &[ToolView]) -> Outcome {
        let (name, profile) = (&self.name, &context.profile);
        if !(self.all && self.yes) {
            let include: Vec<Pattern> =
                picked.iter().map(|t| Pattern::exactly(t.name.as_str())).collect();
            let mut draft = Draft::open(&context.home, profile)?;
            draft.set(&["mcp_servers", name.as_str(), "tools", "include"], &json!(include));
            draft.save()?;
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
        context.print_host_entries([name]);
        Ok(())
    }
}

/// Shows the tools with some ticked, and unless `yes` lets the person change that.
pub fn pick(
    view: &ToolsView,
    ticks: impl Fn(&ToolView) -> bool,
    yes: bool,
) -> Outcome<Vec<ToolView>> {
    view.warnings.iter().for_each(|warning| output::warn(format!("Warning: {warning}")));
    let ticked: Vec<bool> = view.tools.iter().map(ticks).collect();
    let picked: Vec<usize> = if yes || view.tools.is_empty() {
        let rows = view.tools.iter().zip(&ticked).map(|(tool, ticked)| {
            let mark = if *ticked { "[x]" } else { "[ ]" }.to_owned();
            [mark, tool.name.to_string(), output::effects(tool.effects), servers::summary(tool)]
        });
        output::table(["", "tool", "effects", "description"], rows, "It has no tools.");
        (0..ticked.len()).filter(|index| ticked[*index]).collect()
    } else {
        let label = |tool: &ToolView| {
            format!("{:32} {}", text::line(tool.name.as_str(), 48), output::effects(tool.effects))
        };
        dialoguer::MultiSelect::new()
            .with_prompt("Tools that hosts may see (Space ticks, Enter accepts, Esc cancels)")
            .items(view.tools.iter().map(label))
            .defaults(&ticked)
            .report(false)
            .interact_opt()
            .ok()
            .flatten()
            .ok_or_else(|| {
                let _ = dialoguer::console::Term::stderr().show_cursor();
                Stop::failure("Cancelled.")
            })?
    };
    Ok(picked.into_iter().map(|index| view.tools[index].clone()).collect())
}

pub async fn store_secrets(
    context: &Context,
    gate: &Client,
    secrets: &[(SecretName, String)],
) -> Outcome {
    for (name, value) in secrets {
        let profile = context.profile.clone();
        gate.ask(SetSecret { profile, name: name.clone(), value: value.clone() }).await?;
        say(format!(
            "A secret-like value is kept as the secret {name}, not in the profile's file."
        ));
    }
    Ok(())
}

/// Ctrl-C, or on Unix also a script's time-out or a closed terminal.
pub async fn interruption() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let (Ok(mut interrupt), Ok(mut terminate), Ok(mut hangup)) = (
            signal(SignalKind::interrupt()),
            signal(SignalKind::terminate()),
            signal(SignalKind::hangup()),
        ) {
            return tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                _ = hangup.recv() => {}
            };
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

/// A host starts the server from some other directory.
fn anchored(command: String) -> String {
    let is_path = command.contains(std::path::is_separator) && !command.starts_with(['~', '$']);
    let absolute = is_path.then(|| std::path::absolute(&command).ok()).flatten();
    absolute.and_then(|path| path.into_os_string().into_string().ok()).unwrap_or(command)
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

pub fn pattern(text: &str) -> Result<Pattern, askfirst_core::profile::BadPattern> {
    text.to_owned().try_into()
}
