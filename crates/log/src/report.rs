//! What a maintainer needs to look into a fault.

use std::env::consts::{ARCH, OS};
use std::path::Path;

use askfirst_inspect::secrets::Mask;
use askfirst_inspect::text;

use crate::LogFiles;

/// The version and system, each section under its title, and the log. People post a report in
/// public, so their user folder is written as `~`.
pub fn report(home: &Path, sections: &[(&str, Vec<String>)]) -> String {
    let mut report = format!("Askfirst {} on {OS} ({ARCH})\n", env!("CARGO_PKG_VERSION"));
    for (title, lines) in sections {
        report += &format!("\n## {title}\n\n");
        for line in lines {
            report += &format!("{}\n", text::line(&Mask::default().text(line), 2000));
        }
    }
    let log = LogFiles::of(home).read();
    report +=
        &format!("\n## Log\n\n{}", log.unwrap_or_else(|why| format!("It cannot be read: {why}\n")));
    match std::env::home_dir().filter(|user| user.parent().is_some()) {
        Some(user) => report.replace(&*user.to_string_lossy(), "~"),
        None => report,
    }
}
