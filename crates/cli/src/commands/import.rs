//! `import`: copies servers from another program's config into the profile.

use std::collections::BTreeSet;
use std::path::PathBuf;

use askfirst_core::text;
use askfirst_gate::api::ListSecrets;
use askfirst_store::import::{self, Found, Imported};
use askfirst_store::profiles::edit::Draft;
use askfirst_store::profiles::secrets;
use clap::Args;

use super::add::store_secrets;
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
        let mut draft = if self.dry_run {
            Draft::from_text(home, profile, "")?
        } else {
            Draft::open(home, profile)?
        };
        let existing = Draft::open(home, profile)?.profile()?.mcp_servers;
        let gate = context.gate().await?;
        let mut taken: BTreeSet<_> =
            gate.ask(ListSecrets { profile: profile.clone() }).await?.into_iter().collect();
        let (mut added, mut moved, mut refused) = (Vec::new(), Vec::new(), Vec::new());
        for Found { name, server } in found {
            match server {
                Err(reason) => {
                    refused.push(format!("{} was not imported: {reason}.", output::name(&name)))
                }
                Ok(server) if existing.get(&server.name).is_some_and(|s| s.is_defined()) => {
                    say(format!("{} is in the profile already, and stays as it is.", server.name));
                }
                Ok(Imported { name, mut settings, notes }) => {
                    moved.extend(secrets::extract(&name, &mut settings, &mut taken));
                    draft.add_server(&name, &settings);
                    notes.iter().for_each(|note| say(format!("{name}: {note}")));
                    added.push(name);
                }
            }
        }
        refused.iter().for_each(output::warn);
        if self.dry_run {
            say(draft.text().trim_end());
        } else if !added.is_empty() {
            store_secrets(context, &gate, &moved).await?;
            draft.save()?;
            say(format!(
                "Imported {} into the profile {profile}.",
                text::list(added.iter().map(|n| n.as_str()))
            ));
            context.print_host_entries(&added);
            context.apply(&gate, profile).await?;
        }
        match refused.len() {
            0 => Ok(()),
            n => Err(Stop::failure(format!("{} could not be imported.", text::count(n, "server")))),
        }
    }

    fn read(&self) -> Outcome<Vec<Found>> {
        let path =
            self.file.clone().or_else(|| import::hermes_config().filter(|path| path.exists()));
        let mut found =
            import::read(&path.ok_or_else(|| Stop::wrong_use("Name the file to import."))?)?;
        if let Some(unknown) =
            self.servers.iter().find(|name| found.iter().all(|f| f.name != **name))
        {
            let known = text::names(found.iter().map(|found| &found.name), 20);
            return Err(Stop::failure(format!(
                "The file has no server {unknown}. It has {known}."
            )));
        }
        found.retain(|found| self.servers.is_empty() || self.servers.contains(&found.name));
        Ok(found)
    }
}
