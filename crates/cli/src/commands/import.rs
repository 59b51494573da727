//! `import`: copies servers from another program's config into the profile.

use std::path::PathBuf;

use askfirst_api::ListSecrets;
use askfirst_core::text;
use askfirst_gate::Intake;
use askfirst_hosts::Host;
use askfirst_hosts::Machine;
use askfirst_hosts::import::{self, Contents};
use askfirst_store::profiles::edit::Draft;
use askfirst_store::profiles::secrets::masked;
use clap::Args;

use super::new_secrets::{delete_all, store_all};
use super::profile_edit::Edit;
use super::protect::hosts;
use super::{Context, Outcome, Stop};
use crate::output::{self, say};

#[derive(Args)]
#[command(after_help = "The file is only read, and no server is started.")]
pub struct Import {
    /// The config file [default: the user's file of --host, or of Hermes Agent]
    file: Option<PathBuf>,
    /// Only these servers
    servers: Vec<String>,
    /// Read the file as this host does [default: told from its path or content]
    #[arg(long, ignore_case = true, value_parser = hosts())]
    host: Option<Host>,
    /// Show what would be added, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Import {
    pub async fn run(self, context: &Context) -> Outcome {
        let Context { home, profile, .. } = context;
        let found = self.read()?;
        let (mut edit, gate) = (Edit::open(context)?, context.gate()?);
        let stored = gate.ask(ListSecrets { profile: profile.clone() }).await?;
        let Intake { mut servers, secrets, notes, refusals } =
            Intake::new(found, profile, &edit.draft.profile()?, stored);
        if self.dry_run {
            edit.draft = Draft::from_text(home, profile, "")?;
            servers.iter_mut().for_each(|(_, server)| *server = masked(server));
        }
        let added: Vec<_> =
            servers.iter().map(|(name, server)| edit.draft.define(name, server)).collect();
        notes.iter().for_each(say);
        refusals.iter().for_each(output::warn);
        if self.dry_run {
            say(edit.draft.text().trim_end());
        } else if !added.is_empty() {
            let write = async {
                store_all(context, &gate, &secrets).await?;
                edit.save(&gate).await
            };
            if let Err(stop) = write.await {
                delete_all(context, &gate, &secrets).await;
                return Err(Stop::failure(format!("{}\nNothing was imported.", stop.message)));
            }
            // An edit that waits for the person stays in the file, for the window to show.
            let applied = context.apply(&gate, profile).await;
            let names = text::list(added.iter().map(|name| name.as_str()));
            let done = if applied.is_ok() { "Imported" } else { "Wrote" };
            say(format!("{done} {names} into the profile {profile}."));
            context.print_host_entries(&added);
            applied?;
        }
        match refusals.len() {
            0 => Ok(()),
            n => Err(Stop::failure(format!("{} could not be imported.", text::count(n, "server")))),
        }
    }

    fn read(&self) -> Outcome<Contents> {
        let machine = Machine::current().ok_or(Stop::failure("This user has no home folder."))?;
        let host = self.host.unwrap_or(Host::Hermes);
        let places = machine.fixed_places().into_iter().filter(|place| place.host == host);
        let path = self.file.clone().or(places.map(|place| place.path).find(|path| path.exists()));
        let path = path.ok_or_else(|| Stop::wrong_use("Name the file to import."))?;
        let path = std::path::absolute(path).map_err(Stop::wrong_use)?;
        let found = import::read(&machine, &path, self.host).map_err(Stop::failure)?;
        found.select(&self.servers).map_err(|problem| Stop::failure(format!("The file {problem}")))
    }
}
