//! `lock`: carries acknowledgements to another machine, and checks for drift there.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use askfirst_api::{CheckLock, ExportLock, FindLostRecords, ImportLock, Origin};
use askfirst_core::names::ServerName;
use askfirst_core::{record, text};
use askfirst_disk::Replacement;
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
            let text = context.gate()?.ask(ExportLock { profile }).await?;
            self.write(context, &text).await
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
        let (text, _) = askfirst_disk::read_from(io::stdin(), MOST_MIB)
            .map_err(|error| Stop::failure(format!("The lock file {}", error.problem())))?;
        Ok(text)
    }

    async fn write(&self, context: &Context, text: &str) -> Outcome {
        match self.file.as_deref().filter(|path| *path != Path::new("-")) {
            Some(path) => {
                check_nothing_is_lost(context, path, text).await?;
                replace(path, text).map_err(|error| {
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

/// The file may be the only copy of what was acknowledged, so a server leaves it only on purpose.
async fn check_nothing_is_lost(context: &Context, path: &Path, text: &str) -> Outcome {
    let servers = |text: &str| record::Lock::decode(text).unwrap_or_default().servers;
    let old = path.is_file().then(|| read_text(path, MOST_MIB).ok()).flatten();
    let (old, new) = (servers(&old.unwrap_or_default()), servers(text));
    let dropped: Vec<_> = old.into_keys().filter(|server| !new.contains_key(server)).collect();
    if dropped.is_empty() {
        return Ok(());
    }
    let also = dropped.iter().map(|own| (context.profile.clone(), own.clone())).collect();
    let lost = context.gate()?.ask(FindLostRecords { also }).await?;
    let loss = lost.records.into_iter().find(|(profile, _)| *profile == context.profile);
    let cause = match loss.map(|(_, loss)| loss).or(lost.damage) {
        Some(loss) => loss,
        None if new.is_empty() => format!(
            "Nothing is acknowledged in the profile {}. Take the file's servers with `askfirst lock \
             --import`, or delete it if you mean to empty it.",
            context.profile
        ),
        None => return Ok(()),
    };
    let dropped = text::names(dropped.iter().map(ServerName::as_str), 10);
    Err(Stop::failure(format!(
        "{} was left as it is, because it would lose {dropped}. {cause}",
        path.display()
    )))
}

/// A full disk or a crash leaves the old file whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    match (path.canonicalize(), path.metadata()) {
        (Ok(target), Ok(old)) if old.is_file() && !old.permissions().readonly() => {
            Replacement::stage(&target, text.as_bytes(), Some(&old))?.commit()
        }
        _ => std::fs::write(path, text),
    }
}
