//! `catalog`: lists servers from their own makers, shows one's card, and adds it.

use std::path::PathBuf;

use askfirst_api::Client;
use askfirst_api::{
    AddEntry, Card, CatalogEntry, FailureKind, PickTools, PreviewEntry, RemoveServer,
};
use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::text;
use askfirst_review::catalog;
use askfirst_review::dossier::{Kept, command};
use clap::{Args, Subcommand};
use serde_json::json;

use super::interruption::unless_interrupted;
use super::new_secrets::{delete_all, store_all};
use super::picker::Picker;
use super::{Context, Outcome, Stop, review};
use crate::output::{self, say};

#[derive(Args)]
pub struct Catalog {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// List the entries, which is the default
    List,
    /// Show the card that an entry would have, without starting it
    Show(Choice),
    /// Show an entry's card, start it, and pick its tools
    Add(Add),
}

#[derive(Args)]
struct Choice {
    /// Its name in the catalog
    entry: String,
    /// The name that hosts, grants and rules know it by [default: the entry's]
    #[arg(long)]
    name: Option<ServerName>,
    /// The folder that it may use, for an entry that needs one
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

#[derive(Args)]
struct Add {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    picker: Picker,
}

impl Catalog {
    pub async fn run(self, context: &Context) -> Outcome {
        match self.action {
            None | Some(Action::List) => list(self.json),
            Some(Action::Show(choice)) => {
                let (entry, card) = choice.preview(context, &context.gate()?).await?;
                match self.json {
                    true => output::json(&[review::card_json(&card)]),
                    false => show(entry, &card),
                }
            }
            Some(Action::Add(_)) if self.json => {
                return Err(Stop::wrong_use("`catalog add` prints no JSON."));
            }
            Some(Action::Add(add)) => add.run(context).await?,
        }
        Ok(())
    }
}

fn list(as_json: bool) {
    let entries = catalog::all().iter().map(|entry| (&entry.about, entry.settings(None)));
    if as_json {
        let rows = entries.map(|(about, settings)| {
            let mut row = json!(about);
            for key in ["command", "args", "url", "sandbox"] {
                row[key] = json!(settings)[key].take();
            }
            row["include"] = json!(settings.tools.include);
            row
        });
        return output::json(&rows.collect::<Vec<_>>());
    }
    let rows = entries.map(|(about, settings)| {
        let secrets = about.secrets.keys().map(SecretName::as_str);
        let needs: Vec<&str> = secrets.chain(about.folder.as_ref().map(|_| "a folder")).collect();
        let runs = if settings.url.is_some() { "remotely" } else { "sandboxed" };
        [
            about.name.to_string(),
            about.maker.clone(),
            runs.into(),
            needs.join(", "),
            about.about.clone(),
        ]
    });
    output::table(["entry", "maker", "runs", "needs", "does"], rows, "");
    say(
        "\n`askfirst catalog show ENTRY` prints its card, and `askfirst catalog add ENTRY` adds it.",
    );
}

fn show(entry: &CatalogEntry, card: &Card) {
    say(format!("{} Made by {}: <{}>\n", entry.about, entry.maker, entry.docs));
    say(card.markdown(output::local_time));
}

impl Choice {
    fn folder(&self) -> Option<String> {
        let folder = self.folder.as_ref()?;
        let absolute =
            (!folder.starts_with("~")).then(|| std::path::absolute(folder).ok()).flatten();
        Some(absolute.as_ref().unwrap_or(folder).to_string_lossy().into_owned())
    }

    async fn preview(
        &self,
        context: &Context,
        gate: &Client,
    ) -> Outcome<(&'static CatalogEntry, Card)> {
        let entry = &catalog::find(&self.entry).map_err(Stop::failure)?.about;
        let name = self.name.clone().unwrap_or(entry.name.clone());
        let (profile, folder) = (context.profile.clone(), self.folder());
        Ok((
            entry,
            gate.ask(PreviewEntry { profile, entry: self.entry.clone(), name, folder }).await?,
        ))
    }
}

impl Add {
    async fn run(self, context: &Context) -> Outcome {
        let gate = context.gate()?;
        let (entry, card) = self.choice.preview(context, &gate).await?;
        if let (Some(purpose), None) = (&entry.folder, &self.choice.folder) {
            return Err(Stop::wrong_use(format!("{purpose} is missing. Give it with --folder.")));
        }
        show(entry, &card);
        output::flush();
        self.picker.check_terminal()?;
        let question = dialoguer::Confirm::new().with_prompt("Start it, and pick its tools?");
        let agrees = || question.default(false).interact_opt().ok().flatten() == Some(true);
        if !self.picker.yes && !output::prompt::guarded(agrees) {
            return Err(Stop::failure("Nothing was added."));
        }
        let secrets = self.ask_for_secrets(context, entry, &card)?;
        self.define(context, &gate, &card.name, &secrets).await?;
        let (profile, server) = (context.profile.clone(), card.name.clone());
        let trial = async {
            store_all(context, &gate, &secrets).await?;
            let picked = self.picker.pick(context, &gate, &server).await?;
            let may_write =
                entry.folder.is_some() && picked.iter().any(|it| !it.effects.is_reader());
            let tools = picked.iter().map(|tool| tool.name.clone()).collect();
            let (profile, server) = (profile.clone(), server.clone());
            gate.ask(PickTools { profile, server, tools, may_write }).await?;
            Ok((picked.len(), may_write))
        };
        let (picked, may_write) = match unless_interrupted(trial).await {
            Ok(picked) => picked,
            Err(stop) => {
                gate.ask(RemoveServer { profile, server }).await?;
                delete_all(context, &gate, &secrets).await;
                return Err(Stop::failure(format!("{}\nNothing was added.", stop.message)));
            }
        };
        say(format!(
            "Added {server} to the profile {profile}, with {}.",
            text::count(picked, "tool")
        ));
        if may_write {
            say("As some of them write, its sandbox lets it change the folder.");
        }
        context.print_host_entries(&[server]);
        Ok(())
    }

    /// If that waits for the person, the secrets are stored, so that accepting it is enough.
    async fn define(
        &self,
        context: &Context,
        gate: &Client,
        name: &ServerName,
        secrets: &[(SecretName, String)],
    ) -> Outcome {
        let (profile, entry) = (context.profile.clone(), self.choice.entry.clone());
        let folder = self.choice.folder();
        let added = gate.ask(AddEntry { profile, entry, name: name.clone(), folder }).await;
        if added.as_ref().is_err_and(|failure| failure.kind == FailureKind::Held) {
            store_all(context, gate, secrets).await?;
        }
        Ok(added?)
    }

    fn ask_for_secrets(
        &self,
        context: &Context,
        entry: &CatalogEntry,
        card: &Card,
    ) -> Outcome<Vec<(SecretName, String)>> {
        let is_missing = |name: &SecretName| {
            card.secrets.iter().any(|it| it.name == name.as_str() && it.kept == Kept::Missing)
        };
        let mut secrets = Vec::new();
        for (name, about) in entry.secrets.iter().filter(|(name, _)| is_missing(name)) {
            let ask = || dialoguer::Password::new().with_prompt(about).interact().ok();
            let value = (!self.picker.yes)
                .then(|| output::prompt::guarded(ask))
                .flatten()
                .ok_or_else(|| {
                    let store = command(&context.profile, &["secret", "set", name.as_str()]);
                    Stop::failure(format!(
                        "It needs {name}. {about}: store it with `{store}`. Nothing was added."
                    ))
                })?;
            secrets.push((name.clone(), value));
        }
        Ok(secrets)
    }
}
