//! Checks a server's command against the `PATH` that its host gives it, which for an app started
//! from the desktop is often shorter than a terminal's.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use askfirst_api::Origin;
use askfirst_api::protocol::Connect;
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::text;
use askfirst_hosts::{Host, Server, State};
use askfirst_store::Home;
use askfirst_upstream::{Program, locate};

const FORMAT: &str = "1\n";

pub fn note_file(home: &Home, profile: &ProfileName, server: &ServerName) -> PathBuf {
    let name = Digest::of_parts([profile.as_str(), server.as_str()]).short();
    home.path().join("hosts").join("paths").join(name)
}

/// Only a diagnosis rests on the note, so a failure to write it stops nothing.
pub fn note(home: &Home, Connect { profile, server, origin, .. }: &Connect) {
    let file = note_file(home, profile, server);
    let note = format!("{FORMAT}{}", origin.variable("PATH").unwrap_or_default());
    let before = fs::read_to_string(&file).unwrap_or_default();
    let version = before.lines().next().and_then(|line| line.parse::<u64>().ok());
    if before != note && version.is_none_or(|version| version <= 1) {
        let _ = askfirst_store::write_private(&file, note);
    }
}

/// Where the caller would find a program.
pub fn find(name: &str, caller: &Origin) -> Option<PathBuf> {
    let (directory, env) = (caller.directory.clone(), caller.env.clone());
    locate(&Program { command: name.into(), args: Vec::new(), directory, env }).ok()
}

/// Why the host will not find the server's command, and the fix.
pub fn command_problem(
    home: &Home,
    host: Host,
    server: &Server,
    caller: &Origin,
) -> Option<String> {
    let is_literal = |text: &&str| !text.contains(['$', '%', '~']);
    let command = server.program.as_deref().filter(is_literal)?;
    if command.contains(['/', '\\']) && PathBuf::from(command).is_relative() {
        return None;
    }
    let find = |path: Option<&str>| {
        let mut env = caller.env.clone();
        if let Some(path) = path {
            env.retain(|(name, _)| !name.eq_ignore_ascii_case("PATH"));
            env.extend((!path.is_empty()).then(|| ("PATH".into(), OsString::from(path))));
        }
        let directory = caller.directory.clone();
        locate(&Program { command: command.into(), args: Vec::new(), directory, env })
    };
    let error = find(path_given(home, host, server).as_deref()).err()?;
    Some(match find(None) {
        Ok(found) => format!(
            "{} is not on the PATH that {host} gives it. In its entry, write {} instead.",
            text::line(command, 128),
            found.display()
        ),
        Err(_) => error.to_string(),
    })
}

/// `None` for a host that gives what a terminal would.
fn path_given(home: &Home, host: Host, server: &Server) -> Option<String> {
    let own = server.env.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH"));

    let own = own.filter(|(_, path)| !path.contains(['$', '%']) && !host.extends_path());
    let seen = || {
        let State::Protected(route) = &server.state else { return None };
        let note = fs::read_to_string(note_file(home, &route.profile, &route.name)).ok()?;
        note.strip_prefix(FORMAT).map(str::to_owned)
    };
    let usual = host.short_path().filter(|_| cfg!(unix)).map(str::to_owned);
    own.map(|(_, path)| path.clone()).or_else(seen).or(usual)
}
