//! `askfirst`: the shim that hosts launch, and the commands.

mod commands;
mod output;
mod start;

use std::path::PathBuf;
use std::process::ExitCode;

use askfirst_core::names::ProfileName;
use askfirst_store::Home;
use clap::Parser;

use crate::commands::{Command, Context, Stop};

/// Asks before an MCP tool runs.
#[derive(Parser)]
#[command(name = "askfirst", version, max_term_width = 100)]
#[command(after_help = "Exit codes: 0 on success, 1 on failure, 2 on wrong use.")]
struct Arguments {
    /// Keep everything in this directory [default: ASKFIRST_HOME, else the usual place]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Global options")]
    home: Option<PathBuf>,
    /// The profile to act on [default: default]
    #[arg(short, long, global = true, help_heading = "Global options")]
    profile: Option<ProfileName>,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let Arguments { home, profile, command } = Arguments::parse();
    let program = if matches!(command, Command::Serve(_)) { "serve" } else { "askfirst" };
    let context = || {
        let home = Home::locate(home).map_err(Stop::failure)?;
        askfirst_log::start(home.path(), program);
        Ok(Context::new(home, profile))
    };
    match command
        .run(context)
        .and_then(|code| output::finish().map_err(Stop::failure).map(|()| code))
    {
        Ok(code) => code,
        Err(Stop { code, message }) => {
            output::warn(format!("askfirst: {message}"));
            ExitCode::from(code)
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn global_options_go_anywhere_but_never_come_from_the_wrapped_command() {
        Arguments::command().debug_assert();
        let profile =
            |line: &str| Arguments::parse_from(line.split(' ')).profile.map(|p| p.to_string());
        assert_eq!(profile("askfirst -p work grants").as_deref(), Some("work"));
        assert_eq!(profile("askfirst secret list -p work").as_deref(), Some("work"));
        assert_eq!(profile("askfirst connect mail -- npx -p other"), None);
    }

    #[test]
    fn the_manual_has_every_command() {
        let manual = include_str!("../../../docs/commands.md");
        for command in Arguments::command().get_subcommands().filter(|c| !c.is_hide_set()) {
            let name = command.get_name();
            assert!(
                [' ', '`'].iter().any(|end| manual.contains(&format!("`{name}{end}"))),
                "{name}"
            );
        }
    }
}
