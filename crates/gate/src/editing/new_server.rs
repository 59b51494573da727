//! Plans new servers: one that was typed, or those of another program's config.

use std::collections::BTreeMap;

use askfirst_api::TypedServer;
use askfirst_core::names::ServerName;
use askfirst_core::profile::{Seconds, Server};
use askfirst_core::text;
use askfirst_hosts::import::{self, Contents, Found, Imported};
use askfirst_hosts::{join_command_line, split_command_line};
use askfirst_store::profiles::secrets::masked;

use super::Intake;
use super::plan::Plan;
use crate::error::{EditError, NameTaken, Result};
use crate::secrets;
use crate::stores::Stores;

pub(super) fn add(stores: &Stores, plan: &mut Plan, form: &TypedServer) -> Result<()> {
    let name = form.server.trim().parse::<ServerName>()?;
    NameTaken::check(&name, &plan.name, &plan.before).map_err(EditError::from)?;
    let settings = settings_of(form)?;
    let spelt = name.to_string();
    let server = Ok(Imported { name, settings, notes: Vec::new() });
    let servers = vec![Found { name: spelt, project: None, server }];
    take_in(stores, plan, Contents { servers, notes: Vec::new() })
}

pub(super) fn settings_of(form: &TypedServer) -> Result<Server> {
    let mut settings = typed(form.launch.trim(), &form.variables)?;
    settings.timeout = seconds(&form.timeout, "a call")?;
    settings.connect_timeout = seconds(&form.connect_timeout, "starting")?;
    if settings.url.is_some() {
        settings.ca_file = Some(form.ca_file.trim().to_owned()).filter(|it| !it.is_empty());
        settings.allow_http = form.allow_http;
    }
    Ok(settings)
}

pub(super) fn import(
    stores: &Stores,
    plan: &mut Plan,
    config: &str,
    only: &[String],
) -> Result<()> {
    let found = import::parse(config).and_then(|found| found.select(only));
    let found = found.map_err(|problem| EditError::BadConfig(problem.to_string()))?;
    take_in(stores, plan, found)?;
    if plan.added.is_empty() {
        return Err(EditError::NothingToImport(plan.notes.clone()).into());
    }
    Ok(())
}

fn take_in(stores: &Stores, plan: &mut Plan, found: Contents) -> Result<()> {
    let Intake { servers, secrets, notes, refusals } =
        Intake::new(found, &plan.name, &plan.before, secrets::names(stores, &plan.name)?);
    plan.notes.extend(refusals.into_iter().chain(notes));
    plan.secrets.extend(secrets);
    for (name, server) in servers {
        plan.widens.extend(reach_of(&name, &server));
        let section = plan.draft.define(&name, &server);
        plan.give_own_secrets(&section, &server);
        plan.added.push(section);
    }
    Ok(())
}

/// What would be started or trusted, as sentences.
pub(super) fn reach_of(name: &ServerName, server: &Server) -> Vec<String> {
    let verb = if server.url.is_some() { "connects to" } else { "runs" };
    let given = server.env.iter().chain(&server.headers);
    let given: String = given.map(|(key, value)| format!(", with {key}={value}")).collect();
    let folder = server.cwd.iter().map(|folder| format!(", in {folder}"));
    let line = launch_line(&masked(server)).into_iter().chain(folder).chain([given]);
    let line = text::line(&line.collect::<String>(), usize::MAX);
    let mut sentences = vec![format!("{name} {verb}: {line}")];
    if let Some(file) = &server.ca_file {
        let file = text::line(file, usize::MAX);
        sentences.push(format!("For {name}, the certificates in {file} are trusted too."));
    }
    if server.allow_http {
        sentences.push(format!("Calls and keys may travel to {name} unencrypted."));
    }
    sentences
}

pub fn launch_line(server: &Server) -> Option<String> {
    let command = || join_command_line(server.command.iter().chain(&server.args));
    server.url.clone().or_else(|| server.is_defined().then(command))
}

fn typed(launch: &str, variables: &str) -> Result<Server> {
    let scheme = launch.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    if matches!(scheme.as_deref(), Some("http" | "https")) {
        let headers = pairs(variables, ':', "Name: value")?;
        return Ok(Server { url: Some(launch.to_owned()), headers, ..Server::default() });
    }
    let words = split_command_line(launch).map_err(|it| EditError::BadCommand(it.to_string()));
    let mut words = words?.into_iter();
    let command = words.next().ok_or(EditError::NoCommand)?;
    let env = pairs(variables, '=', "NAME=value")?;
    Ok(Server { command: Some(command), args: words.collect(), env, ..Server::default() })
}

fn seconds(typed: &str, purpose: &'static str) -> Result<Option<Seconds>> {
    let parsed = || Seconds::try_from(typed.trim().parse().unwrap_or(f64::NAN));
    let seconds = (!typed.trim().is_empty()).then(parsed).transpose();
    seconds.map_err(|rule| EditError::BadTimeout { purpose, rule }.into())
}

fn pairs(lines: &str, separator: char, form: &'static str) -> Result<BTreeMap<String, String>> {
    let pair = |(index, line): (usize, &str)| {
        let pair = line.split_once(separator).filter(|(key, _)| !key.trim().is_empty());
        let (key, value) = pair.ok_or(EditError::BadLine { number: index + 1, form })?;
        Ok((key.trim().to_owned(), value.trim().to_owned()))
    };
    lines.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).map(pair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_command_keeps_its_paths_whole() {
        let server =
            typed(r#""C:\Program Files\a.exe" --in 'my notes' """#, "A = b=c\r\n\n").unwrap();
        assert_eq!(server.command.as_deref(), Some(r"C:\Program Files\a.exe"));
        assert_eq!(server.args, ["--in", "my notes", ""]);
        assert_eq!(server.env["A"], "b=c");
        assert!(typed("a 'b", "").is_err() && typed("", "").is_err());
    }

    #[test]
    fn a_time_out_is_empty_or_a_number_of_seconds() {
        assert_eq!(seconds(" ", "a call"), Ok(None));
        assert_eq!(seconds(" 1.5", "a call"), Ok(1.5.try_into().ok()));
        for bad in ["0", "-1", "2m", "inf", "NaN", "604801"] {
            assert!(
                seconds(bad, "a call").unwrap_err().to_string().contains("for a call"),
                "{bad}"
            );
        }
    }

    #[test]
    fn a_bad_line_is_named_without_its_text() {
        let error = typed("HTTPS://example.com/mcp", "A: b\nhunter2").unwrap_err().to_string();
        assert_eq!(error, "Write line 2 as Name: value.");
    }
}
