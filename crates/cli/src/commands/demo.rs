//! `demo`: the tour in a terminal, on a gate of its own in a throw-away home.

use std::io::{BufRead as _, IsTerminal as _};
use std::path::PathBuf;

use askfirst_api::{Caller, Decide, Decision, GetDetail, GetOverview, Notice, Quit};
use askfirst_core::prompt::{Answer, Choice, Prompt};
use askfirst_gate::tour::mailbox::Mailbox;
use askfirst_gate::tour::{self, Guide, Step, StepKind};
use askfirst_gate::{RunAs, Service};
use askfirst_store::{Home, Vault};
use clap::Args;
use tokio::sync::broadcast::Receiver;
use tokio::task::JoinHandle;

use super::{Outcome, Stop, questions};
use crate::output::{self, say};

#[derive(Args)]
pub struct Demo {
    /// Give the suggested answers without asking, as it does where there is no terminal
    #[arg(long, short)]
    yes: bool,
}

impl Demo {
    pub async fn run(self) -> Outcome {
        let folder = tempfile::Builder::new().prefix("askfirst-demo-").tempdir();
        let folder = folder
            .map_err(|error| Stop::failure(format!("No temporary folder can be made: {error}.")))?;
        let home = Home::locate(Some(folder.path().to_owned())).map_err(Stop::failure)?;
        Vault::preferring_file(&home)?;
        let gate = Service::open(home, RunAs::Serve { strict: false, by_shim: false })
            .await
            .map_err(Stop::failure)?;
        let asks = !self.yes && std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        let mut terminal =
            Terminal { notices: gate.notices(), gate: gate.clone(), asks, answering: None };

        let mut serving = std::pin::pin!(gate.run());
        let told = tokio::select! {
            told = tour::run(&gate, &mut terminal) => told,
            // Interrupted. A line may still be being read, which would keep the process alive.
            () = &mut serving => {
                drop(folder);
                std::process::exit(130);
            }
        };
        gate.ask(Caller::Person, Quit {}).await?;
        serving.await;
        Ok(told?)
    }
}

struct Terminal {
    gate: Service,
    notices: Receiver<Notice>,
    asks: bool,
    answering: Option<JoinHandle<Outcome>>,
}

impl Guide for Terminal {
    async fn say(&mut self, step: Step) -> bool {
        if let Some(last) = self.answering.take() {
            last.abort();
        }
        say(format!("\n== {} ==\n{}", step.title, step.text));
        while let Ok(notice) = self.notices.try_recv() {
            if let Notice::NewServer { title, body, .. } | Notice::Changed { title, body, .. } =
                notice
            {
                say(format!("  [{title}] {body}"));
            }
        }
        if let Some(suggestion) = step.suggestion {
            self.answering = Some(tokio::spawn(answer(self.gate.clone(), suggestion, self.asks)));
        }
        let waits = self.asks && step.kind == StepKind::Tell;
        output::flush();
        output::is_open() && !(waits && read_line("Press Enter to go on. ").await.is_none())
    }
}

/// Answers the question that is about to be asked.
async fn answer(gate: Service, suggestion: (Answer, bool), asks: bool) -> Outcome {
    let mut changes = gate.changes();
    let id = loop {
        if let Some(question) = gate.ask(Caller::Person, GetOverview {}).await?.questions.pop() {
            break question.id;
        }
        changes.changed().await.map_err(Stop::failure)?;
    };
    let detail = gate.ask(Caller::Person, GetDetail { id: id.clone() }).await?;
    say("");
    questions::print(&detail);
    let spelt = format!("{}{}", suggestion.0.name(), if suggestion.1 { " always" } else { "" });
    let (answer, always) = loop {
        if !asks {
            say(format!("The tour answers: {spelt}"));
            break suggestion;
        }
        match read_line(&format!("Type an answer (the tour suggests \"{spelt}\"): ")).await {
            Some(typed) => match understood(&typed, &detail.prompt) {
                Some(chosen) => break chosen,
                None => say("Type one of the words above. Add \"always\" to remember it."),
            },
            None => break (Answer::Deny, false),
        }
    };
    Ok(gate
        .ask(Caller::Person, Decide { id, decision: Decision::Answer(Choice::new(answer, always)) })
        .await?)
}

fn understood(typed: &str, prompt: &Prompt) -> Option<(Answer, bool)> {
    let typed = typed.to_lowercase();
    let offer = prompt
        .offers
        .iter()
        .find(|offer| typed.split_whitespace().next() == Some(offer.answer.name()))?;
    Some((offer.answer, typed.contains("always") && offer.reach_always.is_some()))
}

/// `None` at the end of input.
async fn read_line(prompt: &str) -> Option<String> {
    output::raw(prompt);
    output::flush();
    tokio::task::spawn_blocking(|| std::io::stdin().lock().lines().next()?.ok()).await.ok()?
}

#[derive(Args)]
pub struct DemoServer {
    mailbox: PathBuf,
}

impl DemoServer {
    pub fn run(self) -> Outcome {
        let mailbox = Mailbox::at(self.mailbox);
        for line in std::io::stdin().lock().lines().map_while(Result::ok) {
            if let Some(response) = mailbox.respond(&line) {
                output::raw(&(response + "\n"));
                output::flush();
            }
        }
        Ok(())
    }
}
