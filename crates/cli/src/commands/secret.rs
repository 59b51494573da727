//! `secret`: the values that `${NAME}` stands for. No command prints one.

use std::io::{self, IsTerminal, Read};

use askfirst_api::{DeleteSecret, ListSecrets, SetSecret};
use askfirst_core::names::SecretName;
use clap::Subcommand;
use serde_json::json;

use super::{Context, Format, Outcome, Stop};
use crate::output::{self, say};

const MOST_BYTES: usize = 64 << 10;

#[derive(Subcommand)]
pub enum Action {
    /// Store a secret, reading its value from standard input
    Set {
        /// As written in ${NAME}
        name: String,
        /// Caught here, because an error for an unexpected argument would repeat it
        #[arg(hide = true)]
        value: Vec<String>,
    },
    /// List the names of the profile's secrets
    List(Format),
    /// Delete a secret
    Delete {
        /// As written in ${NAME}
        name: SecretName,
    },
}

impl Action {
    pub async fn run(self, context: &Context) -> Outcome {
        let profile = context.profile.clone();
        match self {
            Self::Set { name, value } => {
                if !value.is_empty() || name.contains('=') {
                    return Err(Stop::wrong_use(
                        "Other programs can see a command line. Run `askfirst secret set NAME`, \
                         and give the value on standard input.",
                    ));
                }
                let name: SecretName = name.parse().map_err(Stop::wrong_use)?;
                context.check_profile_exists()?;
                let value = read_value(&name)?;
                context.gate()?.ask(SetSecret { profile, name: name.clone(), value }).await?;
                say(format!("Stored {name}. Write ${{{name}}} in the profile to use it."));
            }
            Self::List(format) => {
                let names = context.gate()?.ask(ListSecrets { profile }).await?;
                if format.json {
                    output::json(
                        &names.iter().map(|name| json!({ "name": name })).collect::<Vec<_>>(),
                    );
                } else if names.is_empty() {
                    output::warn(format!("The profile {} has no secrets.", context.profile));
                } else {
                    names.iter().for_each(|name| say(name.as_str()));
                }
            }
            Self::Delete { name } => {
                context.gate()?.ask(DeleteSecret { profile, name: name.clone() }).await?;
                say(format!("Deleted {name}."));
            }
        }
        Ok(())
    }
}

fn read_value(name: &SecretName) -> Outcome<String> {
    if io::stdin().is_terminal() {
        let password = dialoguer::Password::new().with_prompt(format!("Value of {name}"));
        return output::prompt::guarded(|| password.interact()).map_err(Stop::failure);
    }
    let mut bytes = Vec::new();
    io::stdin().take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(Stop::failure)?;
    clean(&bytes).map(str::to_owned).map_err(Stop::failure)
}

/// Drops what `echo` and Windows editors add, and nothing else.
fn clean(bytes: &[u8]) -> Result<&str, &'static str> {
    if bytes.len() > MOST_BYTES {
        return Err("A secret can be at most 64 KiB.");
    }
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or("A secret must be UTF-8 text.")?.trim_start_matches('\u{feff}');
    match text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text) {
        "" => Err("The value is empty. Give it on standard input."),
        value => Ok(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bom_and_the_last_line_ending_are_dropped() {
        assert_eq!(clean("\u{feff} a\nb \r\n".as_bytes()), Ok(" a\nb "));
        assert!(clean(b"\n").is_err() && clean(b"a\0").is_err());
    }
}
