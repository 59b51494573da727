//! `import`: copies servers from another program's config into the profile.

use std::path::PathBuf;

use askfirst_core::text;
use askfirst_gate::api::{Host, ListSecrets};
use askfirst_hosts::Machine;
use askfirst_store::import::{self, Found, Intake};
use askfirst_store::profiles::edit::Draft;
use clap::Args;

use super::secret::store_all;
use super::{Context, Outcome, Stop};
use crate::output::{self, say};

#[derive(Args)]
#[command(after_help = "The file is only read, and no server is started.")]
pub struct Import {
    /// The config file [default: Hermes Agent's config.yaml]
    file: Option<PathBuf>,
    /// Only these servers
    servers: Vec<String>,
    /// Show what would be added, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Nothing is asked either way
    #[arg(short, long, hide = true)]
    yes: bool,
}

impl Import {
    pub async fn run(self, context: &Context) -> Outcome {
        let Context { home, profile, .. } = context;
        let found = self.read()?;
        let (mut draft, gate) = (Draft::open(home, profile)?, context.gate()?);
        let stored = gate.ask(ListSecrets { profile: profile.clone() }).await?;
        let Intake { servers, secrets, notes, refusals } =
            Intake::new(found, &draft.profile()?, stored);
        if self.dry_run {
            draft = Draft::from_text(home, profile, "")?;
        }
        let added: Vec<_> =
            servers.iter().map(|(name, server)| draft.define(name, server)).collect();
        notes.iter().for_each(say);
        refusals.iter().for_each(output::warn);
        if self.dry_run {
            say(draft.text().trim_end());
        } else if !added.is_empty() {
            store_all(context, &gate, &secrets).await?;
            draft.save()?;
            say(format!(
                "Imported {} into the profile {profile}.",
                text::list(added.iter().map(|n| n.as_str()))
            ));
            context.print_host_entries(&added);
            context.apply(&gate, profile).await?;
        }
        match refusals.len() {
            0 => Ok(()),
            n => Err(Stop::failure(format!("{} could not be imported.", text::count(n, "server")))),
        }
    }

    fn read(&self) -> Outcome<Vec<Found>> {
        let path = self.file.clone().or_else(hermes_config);
        let found =
            import::read(&path.ok_or_else(|| Stop::wrong_use("Name the file to import."))?)?;
        import::select(found, &self.servers)
            .map_err(|problem| Stop::failure(format!("The file {problem}")))
    }
}

fn hermes_config() -> Option<PathBuf> {
    let mut places = Machine::current()?.fixed_places().into_iter();
    places.find(|place| place.host == Host::Hermes && place.path.exists()).map(|place| place.path)
}
