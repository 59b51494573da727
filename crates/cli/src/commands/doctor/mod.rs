//! `doctor`: checks each part that Askfirst depends on, and says how to mend what is broken.

mod desktop;
mod hosts;
#[cfg(target_os = "linux")]
mod linux;
mod profiles;
mod self_test;

use std::path::{Path, PathBuf};

use askfirst_api::{Client, GetOverview, StoreKind};
use askfirst_core::text;
use askfirst_store::HomeState;
use clap::Args;
use serde::Serialize;

use super::{Context, Format, Outcome, Stop, checkup};
use crate::output::{self, say};

#[derive(Args)]
pub struct Doctor {
    #[command(flatten)]
    format: Format,
    /// Also write the findings and the log to this file, for a bug report
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Also try the keyring, a notification and your click on it, and save a report
    #[arg(long)]
    self_test: bool,
}

#[derive(Serialize)]
struct Check {
    name: String,
    state: State,
    /// What was found and, unless all is well, what to do.
    detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ok,
    /// Askfirst works, but not as well as it could.
    Warning,
    Problem,
}

impl State {
    fn of(self, name: impl ToString, detail: impl ToString) -> Check {
        Check { name: name.to_string(), state: self, detail: detail.to_string() }
    }
}

impl Check {
    fn line(&self) -> String {
        let Self { name, state, detail } = self;
        format!("{:8} {}: {detail}", output::word(state), output::name(name))
    }
}

impl Doctor {
    pub async fn run(self, context: &Context) -> Outcome {
        let app = if self.self_test { Some(self_test::app(context).await) } else { None };
        let running = context.keyring_owner().await.ok().flatten();
        let mut checks = vec![keyring(context, running.as_ref()).await, gate(context).await];
        if checks[0].state != State::Problem {
            checks.extend(database(context, running.as_ref()).await);
        }
        checks.extend(desktop::checks(running.as_ref()).await);
        checks.extend(profiles::checks(context).await);
        checks.extend(hosts::checks(context).await);
        match app {
            Some(Ok(app)) => checks.extend(self_test::checks(&app).await),
            Some(Err(problem)) => checks.push(problem),
            None => {}
        }
        if self.format.json {
            output::json(&checks);
        } else {
            checks.iter().map(Check::line).for_each(say);
        }
        if let Some(file) = self.report.or_else(|| self.self_test.then(report_file)) {
            save_report(context, &checks, &file).await?;
        }
        match checks.iter().filter(|check| check.state == State::Problem).count() {
            0 => Ok(()),
            problems => Err(Stop::failure(format!("Found {}.", text::count(problems, "problem")))),
        }
    }
}

fn report_file() -> PathBuf {
    format!("askfirst-self-test-{}.txt", jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S")).into()
}

async fn save_report(context: &Context, checks: &[Check], file: &Path) -> Outcome {
    let mut sections = vec![("Checks", checks.iter().map(Check::line).collect())];
    if let Ok(Some(gate)) = context.running_gate().await {
        let overview = gate.ask(GetOverview {}).await;
        sections.push((
            "Gate",
            overview.map_or_else(|why| vec![why.to_string()], |it| it.for_report()),
        ));
    }
    let report = askfirst_log::report(context.home.path(), &sections);
    let saved = std::path::absolute(file)
        .and_then(|file| askfirst_disk::write_private(&file, report.as_bytes()));
    saved.map_err(|error| {
        Stop::failure(format!("The report cannot be saved as {}: {error}.", file.display()))
    })?;
    output::warn(format!("Saved the report as {}. Read it before you share it.", file.display()));
    Ok(())
}

async fn keyring(context: &Context, gate: Option<&Client>) -> Check {
    match checkup::store_kind(context, gate).await {
        Ok(StoreKind::KeyringBesideFile) => State::Warning.of(
            "keyring",
            "It is unlocked and in use. The home also holds a vault.json, which is never read and \
             may hold secrets in plain text. Take from it what you need, and delete it.",
        ),
        Ok(StoreKind::Keyring) => State::Ok.of("keyring", "It is unlocked and in use."),
        Ok(StoreKind::File) => State::Warning.of(
            "keyring",
            "This home keeps approvals and secrets in a file, which any program of yours can edit. \
             To move them into the keyring, start one, and choose that under Settings. Without the \
             app, quit Askfirst and run this command again with ASKFIRST_STORE=keyring.",
        ),
        Err(stop) => State::Problem.of("keyring", stop.message),
    }
}

async fn gate(context: &Context) -> Check {
    let state = match HomeState::load(&context.home) {
        Ok(state) => state,
        Err(error) => return State::Problem.of("gate", error),
    };
    match context.running_gate().await {
        Ok(_) if state.paused => State::Warning
            .of("gate", "It is paused, and refuses every call. Resume it in the tray."),
        Ok(Some(_)) => State::Ok.of("gate", "It is running."),
        Ok(None) => State::Warning.of(
            "gate",
            "It is not running. The next host to connect starts it, or open the Askfirst app.",
        ),
        Err(stop) => State::Problem.of("gate", stop.message),
    }
}

async fn database(context: &Context, gate: Option<&Client>) -> Vec<Check> {
    let losses = match checkup::losses(context, gate).await {
        Ok(losses) => losses,
        Err(stop) => return vec![State::Problem.of("database", stop.message)],
    };
    let records = losses.records.iter().map(|loss| State::Problem.of("database", loss));
    let mut checks: Vec<_> =
        records.chain(losses.audit.map(|loss| State::Warning.of("database", loss))).collect();
    if checks.is_empty() {
        checks.push(State::Ok.of("database", "It matches the keyring."));
    }
    checks
}
