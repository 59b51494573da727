//! `logs`: what Askfirst's programs have noted for its maintainers.

use askfirst_log::LogFiles;
use clap::Args;

use super::{Context, Outcome, Stop};
use crate::output::say;

#[derive(Args)]
pub struct Logs {
    /// Print only the newest N lines
    #[arg(short = 'n', value_name = "N")]
    lines: Option<usize>,
    /// Print nothing, but set how much is logged from each program's next start
    #[arg(long, conflicts_with = "lines", value_parser = ["error", "warn", "info", "debug", "trace"])]
    level: Option<String>,
}

impl Logs {
    pub fn run(self, context: &Context) -> Outcome {
        let files = LogFiles::of(context.home.path());
        let unusable = |error| {
            Stop::failure(format!(
                "The logs in {} cannot be used: {error}.",
                context.home.path().display()
            ))
        };
        if let Some(level) = self.level {
            files.set_level(&level).map_err(unusable)?;
            say(format!("The level is {level} from the next start of Askfirst and of each host."));
            return Ok(());
        }
        let log = files.read().map_err(unusable)?;
        let older = self.lines.map_or(0, |newest| log.lines().count().saturating_sub(newest));
        log.lines().skip(older).for_each(say);
        Ok(())
    }
}
