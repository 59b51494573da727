//! `lock`: carries acknowledgements to another machine, and checks for drift there.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use askfirst_core::names::ServerName;
use askfirst_core::text;
use askfirst_gate::api::{CheckLock, ExportLock, ImportLock, Origin};
use askfirst_store::read_text;
use clap::Args;

use super::{Context, Outcome, Stop};
use crate::output::{self, say};

const USUAL_FILE: &str = "askfirst.lock";
const MOST_MIB: u64 = 64;

#[derive(Args)]
pub struct Lock {
    /// The lock file, or - [default: standard output; to import or check, askfirst.lock]
    file: Option<PathBuf>,
    /// Acknowledge the definitions and launch lines in the file
    #[arg(long, group = "action")]
    import: bool,
    /// Show how the servers differ from the file, and fail if they do
    #[arg(long, group = "action")]
    check: bool,
    /// With --check, print the differences as JSON
    #[arg(long, requires = "check")]
    json: bool,
}

impl Lock {
    pub async fn run(self, context: &Context) -> Outcome {
        let profile = context.profile.clone();
        if self.import {
            let text = self.read()?;
            let servers = context.gate()?.ask(ImportLock { profile, text }).await?;
            match servers.as_slice() {
                [] => say("The lock file holds no server."),
                _ => say(format!(
                    "Acknowledged {}.",
                    text::list(servers.iter().map(ServerName::as_str))
                )),
            }
            Ok(())
        } else if self.check {
            self.check(context).await
        } else {
            self.write(&context.gate()?.ask(ExportLock { profile }).await?)
        }
    }

    async fn check(&self, context: &Context) -> Outcome {
        let (profile, text) = (context.profile.clone(), self.read()?);
        let drift =
            context.gate()?.ask(CheckLock { profile, text, origin: Some(Origin::here()) }).await?;
        if self.json {
            output::json(&drift);
        } else if drift.is_empty() {
            say("The servers match the lock file.");
        } else {
            drift.iter().for_each(output::diff::change);
        }
        match drift.len() {
            0 => Ok(()),
            n => {
                Err(Stop::failure(format!("{} from the lock file.", text::count(n, "difference"))))
            }
        }
    }

    fn read(&self) -> Outcome<String> {
        let path = self.file.as_deref().unwrap_or(Path::new(USUAL_FILE));
        if path != Path::new("-") {
            return Ok(read_text(path, MOST_MIB)?);
        }
        let mut text = String::new();
        let read = io::stdin().take(MOST_MIB << 20).read_to_string(&mut text);
        read.map_err(|error| Stop::failure(format!("The lock file cannot be read: {error}.")))?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }

    fn write(&self, text: &str) -> Outcome {
        match self.file.as_deref().filter(|path| *path != Path::new("-")) {
            Some(path) => {
                std::fs::write(path, text).map_err(|error| {
                    Stop::failure(format!("{} cannot be written: {error}.", path.display()))
                })?;
                say(format!("Wrote {}.", path.display()));
            }
            None if io::stdout().is_terminal() => say(text.trim_end()),
            None => output::raw(text),
        }
        Ok(())
    }
}
