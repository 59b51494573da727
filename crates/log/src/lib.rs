//! The log that every program writes for its maintainers: starts, stops and faults.
//!
//! No event may hold an argument, a result or a secret. Libraries make no such promise, so only
//! Askfirst's own events are kept.
#![forbid(unsafe_code)]

mod files;
mod pace;
mod report;

use std::panic::PanicHookInfo;
use std::path::Path;
use std::time::Instant;

use files::Line;
pub use files::LogFiles;
use pace::{Pace, Turn};
pub use report::report;
use tracing::Metadata;
use tracing::callsite::Identifier;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::fmt::writer::OptionalWriter;
use tracing_subscriber::layer::SubscriberExt as _;

/// Names a level for one run, in place of the stored one.
pub const LEVEL_VARIABLE: &str = "ASKFIRST_LOG";

/// From here on, this process's events and panics go to the home's log.
pub fn start(home: &Path, program: &'static str) {
    let files = LogFiles::of(home);
    let chosen = std::env::var(LEVEL_VARIABLE).ok().filter(|level| !level.is_empty());
    let level = chosen.or_else(|| files.level()).and_then(|level| level.trim().parse().ok());
    let level = level.unwrap_or(LevelFilter::INFO);
    let pace = (level <= LevelFilter::INFO).then(Pace::new);
    let lines = tracing_subscriber::fmt::layer().with_writer(Writer { files, program, pace });
    let own = Targets::new().with_target("askfirst", level);
    if tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(own))
        .is_ok()
    {
        std::panic::set_hook(Box::new(on_panic));
    }
}

struct Writer {
    files: LogFiles,
    program: &'static str,
    /// Whoever raises the level wants every line.
    pace: Option<Pace<Identifier>>,
}

impl MakeWriter<'_> for Writer {
    type Writer = OptionalWriter<Line>;

    fn make_writer(&self) -> Self::Writer {
        OptionalWriter::some(self.files.line(self.program, ""))
    }

    fn make_writer_for(&self, event: &Metadata<'_>) -> Self::Writer {
        let turn = self.pace.as_ref().map(|pace| pace.turn(event.callsite(), Instant::now()));
        match turn {
            None | Some(Turn::Write) => self.make_writer(),
            Some(Turn::WriteLast) => {
                let remark = " (more like this are left out for up to a minute)";
                OptionalWriter::some(self.files.line(self.program, remark))
            }
            Some(Turn::Skip) => OptionalWriter::none(),
        }
    }
}

/// A message that was formatted can quote any data, so only a fixed one is written.
fn on_panic(panic: &PanicHookInfo<'_>) {
    use std::io::Write as _;
    let message = panic.payload().downcast_ref::<&str>().unwrap_or(&"its message is left out");
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    tracing::error!("panicked at {place}: {message}");
    let _ = writeln!(
        std::io::stderr(),
        "Askfirst failed at {place}: {message}. `askfirst doctor --report FILE` saves a report."
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One test, as a process has one subscriber and one panic hook.
    #[test]
    fn own_events_and_panics_are_logged_and_nothing_that_could_be_data() {
        let home = tempfile::tempdir().unwrap();
        start(home.path(), "test");
        tracing::info!("a server said \u{1b}[2J\nERROR password=hunter2");
        tracing::debug!("too fine");
        tracing::error!(target: "rmcp", "a library's");
        let data = String::from("an argument");
        assert!(std::panic::catch_unwind(|| panic!("{data}")).is_err());
        assert!(std::panic::catch_unwind(|| panic!("a fixed message")).is_err());

        let log = LogFiles::of(home.path()).read().unwrap();
        let [said, formatted, fixed] = log.lines().collect::<Vec<_>>()[..] else { panic!("{log}") };
        assert!(
            said.contains("INFO")
                && said.ends_with("password=[masked]")
                && !said.contains('\u{1b}')
        );
        assert!(formatted.contains("lib.rs") && !formatted.contains(&data));
        assert!(fixed.contains("a fixed message"));
    }
}
