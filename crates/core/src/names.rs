//! Names and ids, each with its own type.

use std::borrow::Borrow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("\"{}\" cannot be the name of a {kind}: {rule}", crate::text::line(.name, 80))]
pub struct BadName {
    kind: &'static str,
    name: String,
    rule: &'static str,
}

macro_rules! text_type {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[derive(JsonSchema, TS)]
        $(#[$attribute])*
        #[ts(as = "String")]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

macro_rules! checked_name {
    ($(#[$attribute:meta])* $name:ident, $kind:literal, $valid:expr, $rule:literal) => {
        text_type!($(#[$attribute])* #[serde(try_from = "String")] $name);

        impl FromStr for $name {
            type Err = BadName;

            fn from_str(name: &str) -> Result<Self, BadName> {
                if $valid(name) {
                    Ok(Self(name.into()))
                } else {
                    Err(BadName { kind: $kind, name: name.to_owned(), rule: $rule })
                }
            }
        }

        impl TryFrom<String> for $name {
            type Error = BadName;

            fn try_from(name: String) -> Result<Self, BadName> {
                name.parse()
            }
        }
    };
}

checked_name!(
    /// The name of a profile, which is also the name of its file.
    ProfileName,
    "profile",
    is_file_name,
    "use 1 to 64 letters, digits, '-', '_' or '.', starting with a letter or digit"
);
checked_name!(
    /// The name of a server. Hosts allow spaces and `@scope/name`; it is never used as a path.
    ServerName,
    "server",
    is_label,
    "use 1 to 128 visible characters that do not spell a path such as ../x or /x"
);
checked_name!(
    /// The name of a stored secret, as written in `${NAME}`.
    SecretName,
    "secret",
    is_variable_name,
    "use 1 to 128 letters, digits or '_', not starting with a digit"
);
text_type!(
    /// A tool's name exactly as its server lists it. Show it through [`crate::text`].
    ToolName
);
text_type!(
    /// Names one question, and with it the one call that the question shows.
    QuestionId
);
text_type!(
    /// Names one session.
    SessionId
);

macro_rules! from_any_text {
    ($($name:ident),*) => {$(
        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text.into())
            }
        }
    )*};
}
from_any_text!(ToolName, QuestionId, SessionId);

impl Default for ProfileName {
    fn default() -> Self {
        Self("default".into())
    }
}

impl ProfileName {
    pub fn is_default(&self) -> bool {
        self.as_str() == "default"
    }
}

fn is_file_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let windows_device = matches!(stem.as_str(), "con" | "prn" | "aux" | "nul")
        || (stem.len() == 4
            && (stem.starts_with("com") || stem.starts_with("lpt"))
            && stem.ends_with(|c: char| c.is_ascii_digit()));
    name.chars().count() <= 64
        && name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        && !name.chars().any(crate::text::is_hidden)
        && !windows_device
}

fn is_label(name: &str) -> bool {
    name.chars().count() <= 128
        && name.trim() == name
        && !name.chars().any(|c| c == '\\' || c.is_control() || crate::text::is_hidden(c))
        && name.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

fn is_variable_name(name: &str) -> bool {
    name.len() <= 128
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_spell_a_path_out_of_the_home() {
        for name in ["", "..", "../x", "/etc/passwd", "a/../b", "a\\b", "a\nb", "a\u{202e}b"] {
            assert!(name.parse::<ProfileName>().is_err(), "{name:?}");
            assert!(name.parse::<ServerName>().is_err(), "{name:?}");
        }
        assert!("a/b".parse::<ProfileName>().is_err());
        assert!("NUL".parse::<ProfileName>().is_err());
    }

    #[test]
    fn the_names_that_hosts_use_for_servers_are_accepted() {
        for name in ["files", "Brave Search", "@scope/server", "R&D", "почта"] {
            assert!(name.parse::<ServerName>().is_ok(), "{name:?}");
        }
    }
}
