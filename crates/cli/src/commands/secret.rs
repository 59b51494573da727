//! `secret`: the values that `${NAME}` stands for. No command prints one.

use std::io::{self, IsTerminal, Read};

use askfirst_api::{DeleteSecret, ListSecrets, SetSecret};
use askfirst_core::names::SecretName;
use askfirst_disk::Unreadable;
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
    from_stream(io::stdin()).map_err(Stop::failure)
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
enum BadValue {
    #[error("A secret can be at most 64 KiB.")]
    TooLarge,
    #[error("A secret must be UTF-8 text.")]
    NotText,
    #[error("The value is empty. Give it on standard input.")]
    Empty,
    #[error("Standard input cannot be read: {0}.")]
    Unreadable(io::ErrorKind),
}

/// Drops what `echo` and Windows editors add, and nothing else.
fn from_stream(input: impl Read) -> Result<String, BadValue> {
    let (text, _) = askfirst_disk::read_from(input, 1).map_err(|error| match error {
        Unreadable::Io(error) => BadValue::Unreadable(error.kind()),
        Unreadable::TooLarge { .. } => BadValue::TooLarge,
        Unreadable::NotText { .. } => BadValue::NotText,
    })?;
    let text = text.trim_start_matches('\u{feff}');
    match text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text) {
        "" => Err(BadValue::Empty),
        value if value.len() > MOST_BYTES => Err(BadValue::TooLarge),
        value => Ok(value.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bom_and_the_last_line_ending_are_dropped() {
        assert_eq!(from_stream("\u{feff} a\nb \r\n".as_bytes()).unwrap(), " a\nb ");
        assert_eq!(from_stream(&b"\xff\xfea\0\r\0\n\0"[..]).unwrap(), "a");
        assert_eq!(from_stream(&b"\n"[..]), Err(BadValue::Empty));
        assert_eq!(from_stream(&b"a\0"[..]), Err(BadValue::NotText));
    }

    #[test]
    fn a_value_past_the_limit_is_refused_and_never_cut() {
        let of = |length: usize| from_stream(io::repeat(b'a').take(length as u64));
        assert_eq!(of(MOST_BYTES).unwrap().len(), MOST_BYTES);
        assert_eq!([of(MOST_BYTES + 1), of(2 << 20)], [const { Err(BadValue::TooLarge) }; 2]);
    }
}
