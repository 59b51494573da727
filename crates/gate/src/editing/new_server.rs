//! Plans new servers: one that was typed, or those of another program's config.

use std::collections::{BTreeMap, BTreeSet};

use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::profile::Server;
use askfirst_core::text;
use askfirst_store::import::{self, Found, Imported};
use askfirst_store::profiles::secrets;

use super::Plan;
use crate::gate::Gate;

const MOST_MIB: usize = 16;

impl Gate {
    pub(super) fn add(
        &self,
        plan: &mut Plan,
        name: &str,
        launch: &str,
        variables: &str,
    ) -> Result<(), String> {
        let name = name.trim().parse::<ServerName>().map_err(|error| error.to_string())?;
        if plan.defines(&name) {
            return Err(format!(
                "The profile {} defines {name} already. Choose another name.",
                plan.name
            ));
        }
        let mut taken = self.secret_names(&plan.name)?.into_iter().collect();
        plan.define(name, typed(launch.trim(), variables)?, &mut taken);
        Ok(())
    }

    pub(super) fn import(&self, plan: &mut Plan, config: &str) -> Result<(), String> {
        if config.len() > MOST_MIB << 20 {
            return Err(format!("The config is larger than {MOST_MIB} MiB."));
        }
        let found = import::parse(config.trim_start_matches('\u{feff}'));
        let mut taken = self.secret_names(&plan.name)?.into_iter().collect();
        for Found { name, server } in found.map_err(|problem| format!("The config {problem}"))? {
            match server {
                Err(reason) => {
                    plan.notes.push(format!("{} is left out: {reason}.", text::line(&name, 64)));
                }
                Ok(Imported { name, .. }) if plan.defines(&name) => {
                    plan.notes
                        .push(format!("{name} is in the profile already, and stays as it is."));
                }
                Ok(Imported { name, settings, notes }) => {
                    plan.notes.extend(notes.iter().map(|note| format!("{name}: {note}")));
                    plan.define(name, settings, &mut taken);
                }
            }
        }
        if plan.added.is_empty() {
            return Err(format!("There is nothing to import. {}", plan.notes.join(" ")));
        }
        Ok(())
    }
}

impl Plan {
    fn defines(&self, name: &ServerName) -> bool {
        self.added.contains(name) || self.before.server(name).is_some_and(Server::is_defined)
    }

    fn define(&mut self, name: ServerName, mut server: Server, taken: &mut BTreeSet<SecretName>) {
        let moved = secrets::extract(&name, &mut server, taken);
        let note = |(secret, _): &(SecretName, String)| {
            format!(
                "A secret-like value is kept as the secret {secret}, not in the profile's file."
            )
        };
        self.notes.extend(moved.iter().map(note));
        self.secrets.extend(moved);
        let verb = if server.url.is_some() { "connects to" } else { "runs" };
        let given = server.env.iter().chain(&server.headers);
        let given: String = given.map(|(key, value)| format!(", with {key}={value}")).collect();
        let line = text::line(&(launch_line(&server).unwrap_or_default() + &given), usize::MAX);
        self.widens.push(format!("{name} {verb}: {line}"));
        let section = self.section(&name).parse().unwrap_or(name);
        self.draft.add_server(&section, &server);
        self.added.push(section);
    }
}

pub(super) fn launch_line(server: &Server) -> Option<String> {
    let quoted = |word: &String| {
        let is_plain = !word.is_empty() && !word.contains(char::is_whitespace);
        if is_plain { word.clone() } else { format!("\"{word}\"") }
    };
    let words = server.command.iter().chain(&server.url).chain(&server.args).map(quoted);
    server.is_defined().then(|| words.collect::<Vec<_>>().join(" "))
}

fn typed(launch: &str, variables: &str) -> Result<Server, String> {
    let scheme = launch.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    if matches!(scheme.as_deref(), Some("http" | "https")) {
        let headers = pairs(variables, ':', "Name: value")?;
        return Ok(Server { url: Some(launch.to_owned()), headers, ..Server::default() });
    }
    let mut words = words(launch)?.into_iter();
    let command = words.next().ok_or("Give the server's command, or its address.")?;
    let env = pairs(variables, '=', "NAME=value")?;
    Ok(Server { command: Some(command), args: words.collect(), env, ..Server::default() })
}

/// Quotes group words. Unlike in a shell a backslash is itself, as it is in a Windows path.
fn words(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for c in line.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            None if c.is_whitespace() => words.extend(word.take()),
            Some(_) | None => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    quote.map_or(Ok(words), |open| Err(format!("The command has a {open} that is never closed.")))
}

/// The error names the line by its number, as its text may be a secret.
fn pairs(lines: &str, separator: char, form: &str) -> Result<BTreeMap<String, String>, String> {
    let pair = |(index, line): (usize, &str)| {
        let pair = line.split_once(separator).filter(|(key, _)| !key.trim().is_empty());
        let (key, value) = pair.ok_or_else(|| format!("Write line {} as {form}.", index + 1))?;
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
    fn a_bad_line_is_named_without_its_text() {
        let error = typed("HTTPS://example.com/mcp", "A: b\nhunter2").unwrap_err();
        assert_eq!(error, "Write line 2 as Name: value.");
    }
}
