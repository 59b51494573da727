//! `protect` and `unprotect`: show the edits to hosts' files, ask, and make them.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use askfirst_api::Client;
use askfirst_api::{
    ApplyHosts, GetHosts, HostEdit, HostId, HostsAction, HostsApplied, HostsOptions, HostsPlan,
    Origin, PlanHosts, WrittenFile,
};
use askfirst_core::diff::SpanKind;
use askfirst_core::names::ServerName;
use askfirst_core::text;
use askfirst_hosts::Host;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dialoguer::console::style;

use super::{Context, Outcome, Stop};
use crate::output::{self, say};

#[derive(Args)]
pub struct Files {
    /// Only this host's files [default: every host that is found]
    #[arg(long, ignore_case = true, value_parser = hosts())]
    host: Option<Host>,
    /// Only this file, and so no hook or extension that is set up in another
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Show the edits, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Make the edits without asking
    #[arg(short, long)]
    yes: bool,
}

#[derive(Args)]
#[command(
    after_help = "A project's file that git tracks is left to the host's hook, unless --file names it."
)]
pub struct Protect {
    #[command(flatten)]
    files: Files,
    /// Also move plain-text keys out of the files, into the keyring
    #[arg(long)]
    move_keys: bool,
}

#[derive(Args)]
pub struct Unprotect {
    #[command(flatten)]
    files: Files,
    /// Only this server of the profile. The others and the hook stay
    #[arg(long, value_name = "NAME")]
    server: Option<ServerName>,
}

pub fn hosts() -> impl TypedValueParser<Value = Host> {
    PossibleValuesParser::new(Host::ALL.map(Host::id)).try_map(|id| id.parse::<Host>())
}

impl Protect {
    pub async fn run(self, context: &Context) -> Outcome {
        let (files, gate) = (&self.files, context.gate()?);
        let mut options = files.options(context, HostsAction::Protect)?;
        options.move_keys = self.move_keys;
        let mut plan = gate.ask(PlanHosts { options: options.clone() }).await?;
        let may_ask = !files.yes && !files.dry_run && io::stdin().is_terminal();
        for path in &plan.tracked {
            let warning = format!(
                "{} is tracked by git. Protected, it works only on this machine, so do not commit it.",
                path.display()
            );
            let question = if plan.guarded.contains(path) {
                "Left as it is, its servers are guarded by the hook. Edit it all the same?"
            } else {
                "Protect it?"
            };
            if files.file.is_some() {
                output::warn(warning);
            } else if !may_ask || !agrees(&format!("{warning} {question}")) {
                continue;
            }
            options.confirmed.push(path.clone());
        }
        if may_ask && !plan.plain_keys.is_empty() && !options.move_keys {
            let keys = text::list(&plan.plain_keys);
            options.move_keys = agrees(&format!("In plain text: {keys}. Move into the keyring?"));
        }
        if !options.confirmed.is_empty() || options.move_keys != self.move_keys {
            plan = gate.ask(PlanHosts { options: options.clone() }).await?;
        }
        files.carry_out(&gate, options, plan).await
    }
}

impl Unprotect {
    pub async fn run(self, context: &Context) -> Outcome {
        let (files, gate) = (&self.files, context.gate()?);
        let mut options = files.options(context, HostsAction::Unprotect)?;
        options.server = self.server;
        let plan = gate.ask(PlanHosts { options: options.clone() }).await?;
        files.carry_out(&gate, options, plan).await
    }
}

impl Files {
    fn options(&self, context: &Context, action: HostsAction) -> Outcome<HostsOptions> {
        let file =
            self.file.as_ref().map(std::path::absolute).transpose().map_err(Stop::wrong_use)?;
        Ok(HostsOptions {
            action,
            host: self.host.map(|host| HostId::new(host.id())),
            confirmed: Vec::new(),
            file,
            profile: context.profile.clone(),
            server: None,
            move_keys: false,
            origin: Some(Origin::here()),
        })
    }

    async fn carry_out(&self, gate: &Client, options: HostsOptions, plan: HostsPlan) -> Outcome {
        let action = options.action;
        plan.edits.iter().for_each(|edit| show(edit, action));
        self.explain(&plan, action);
        for host in Host::ALL.into_iter().filter(|host| host.must_quit()) {
            if plan.edits.iter().any(|edit| edit.host.as_str() == host.id()) {
                say(format!(
                    "{host} can write its old settings back while it runs. Quit it first, or check with `askfirst doctor` afterwards."
                ));
            }
        }
        let mut errors = plan.errors;
        if self.dry_run && !plan.edits.is_empty() {
            say("Nothing was changed, as this is a dry run.");
        } else if !plan.edits.is_empty() {
            if !self.yes && !agrees("Make these edits?") {
                errors
                    .push("Nothing was changed. --yes makes the edits without asking.".to_owned());
            } else {
                let applied = gate.ask(ApplyHosts { options, plan: plan.id }).await?;
                report(gate, &applied, action).await;
                errors.extend(applied.errors);
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(Stop::failure(errors.join("\n"))) }
    }

    fn explain(&self, plan: &HostsPlan, action: HostsAction) {
        plan.notes.iter().chain(&plan.cautions).for_each(say);
        for path in &plan.guarded {
            say(format!(
                "{} stays as it is, because git tracks it. The hook guards its servers.",
                path.display()
            ));
        }
        for path in plan.tracked.iter().filter(|path| !plan.guarded.contains(path)) {
            say(format!(
                "Skipped {}: git tracks it, and it would stop working for your teammates. To \
                 protect it anyway, name it with --file.",
                path.display()
            ));
        }
        if !plan.plain_keys.is_empty() {
            let keys = text::list(&plan.plain_keys);
            say(format!(
                "In plain text: {keys}. `protect --move-keys` moves keys into the keyring."
            ));
        }
        if plan.files == 0 {
            let whose = self.host.map_or("any host".to_owned(), |host| host.to_string());
            say(format!("No config of {whose} was found. --file names one in another place."));
        } else if plan.edits.is_empty() && plan.errors.is_empty() {
            say(match action {
                HostsAction::Protect | HostsAction::Add => "There is nothing more to protect.",
                HostsAction::Unprotect | HostsAction::TakeOut => "There is nothing to unprotect.",
            });
        }
    }
}

fn show(edit: &HostEdit, action: HostsAction) {
    say(format!("{}: {}", edit.host_name, edit.path.display()));
    for hunk in &edit.hunks {
        say(format!("@@ line {}", hunk.line));
        for line in &hunk.lines {
            let text = text::visible(&line.text);
            output::raw(&match line.kind {
                SpanKind::Same => format!(" {text}\n"),
                SpanKind::Added => format!("{}\n", style(format!("+{text}")).green()),
                SpanKind::Removed => format!("{}\n", style(format!("-{text}")).red()),
            });
        }
    }
    if !edit.keys.is_empty() {
        let to =
            if action == HostsAction::Protect { "Into the keyring" } else { "Back into the file" };
        say(format!("{to}: {}.", text::list(&edit.keys)));
    }
    say("");
}

async fn report(gate: &Client, applied: &HostsApplied, action: HostsAction) {
    let protects = action == HostsAction::Protect;
    applied.written.iter().for_each(|file| say(done(file, protects)));
    let changed: BTreeSet<&str> = applied.written.iter().map(|file| file.host.as_str()).collect();
    let views = gate.ask(GetHosts { origin: Some(Origin::here()) }).await.unwrap_or_default();
    for host in Host::ALL.into_iter().filter(|host| changed.contains(host.id())) {
        say(format!("\n{}", host.restart()));
        if protects {
            say(format!("So that nothing is asked twice: {}", host.own_prompts()));
            let own = views.iter().filter(|view| view.host.as_str() == host.id());
            own.flat_map(|view| &view.out_of_reach).for_each(say);
        }
    }
}

fn done(file: &WrittenFile, protects: bool) -> String {
    let (host, mut sentences) = (&file.host_name, Vec::new());
    let [servers, hook, switch] =
        if protects { ["Protected", "Installed", "off"] } else { ["Unprotected", "Removed", "on"] };
    if !file.servers.is_empty() {
        sentences.push(format!("{servers} {} in {host}.", text::names(&file.servers, 20)));
    }
    sentences.extend(file.hook.then(|| format!("{hook} the hook in {host}.")));
    let name = file.switched.as_ref().map(output::name);
    sentences.extend(name.map(|name| format!("Switched {host}'s own copy of {name} {switch}.")));
    if sentences.is_empty() {
        sentences.push(format!("Edited {}.", file.path.display()));
    }
    sentences.extend(file.backup.iter().map(|backup| format!("Backup: {}", backup.display())));
    sentences.join(" ")
}

/// Anything but a yes, the end of the input included, is a no.
fn agrees(question: &str) -> bool {
    output::warn(format!("{question} [y/N]"));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok()
        && ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}
