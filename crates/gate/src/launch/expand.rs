//! Fills in `${NAME}` and `${NAME:-default}`: the profile's secret, else the caller's variable.

use std::collections::BTreeSet;

use askfirst_api::Origin;
use askfirst_core::names::SecretName;
use askfirst_core::profile::Server;
use askfirst_inspect::secrets::{Secret, given, is_secret_name};
use secrecy::ExposeSecret as _;

use crate::secrets::StoredSecrets;

pub struct Expander<'a> {
    secrets: &'a StoredSecrets,
    origin: &'a Origin,
    pub stored: BTreeSet<SecretName>,
    pub missing: BTreeSet<SecretName>,
    /// The secrets among the values that were filled in.
    pub secret_values: Vec<Secret>,
}

pub struct Expanded {
    pub value: String,
    /// With secrets left as they were written. This is what a launch line holds.
    pub public: String,
}

enum Piece<'a> {
    Text(&'a str),
    Reference(SecretName, Option<&'a str>),
}

/// `$${` is a literal `${`, and so is one that does not open a name.
fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once("${") {
        let reference = rest.split_once('}').and_then(|(inside, after)| {
            let (name, default) = inside
                .split_once(":-")
                .map_or((inside, None), |(name, default)| (name, Some(default)));
            Some((Piece::Reference(name.trim_start_matches("env:").parse().ok()?, default), after))
        });
        let (before, piece, after) = match (before.strip_suffix('$'), reference) {
            (None, Some((reference, after))) => (before, reference, after),
            (escaped, _) => (escaped.unwrap_or(before), Piece::Text("${"), rest),
        };
        pieces.extend([Piece::Text(before), piece]);
        text = after;
    }
    pieces.push(Piece::Text(text));
    pieces
}

pub fn references(text: &str) -> impl Iterator<Item = SecretName> {
    pieces(text).into_iter().filter_map(|piece| match piece {
        Piece::Reference(name, _) => Some(name),
        Piece::Text(_) => None,
    })
}

/// Whether any of a server's settings refers to this name.
pub fn mentions(server: &Server, name: &SecretName) -> bool {
    let settings = server.command.iter().chain(&server.args).chain(&server.url);
    settings
        .chain(&server.cwd)
        .chain(server.env.values())
        .chain(server.headers.values())
        .chain(server.oauth.client_id.iter().chain(&server.oauth.client_secret))
        .flat_map(|text| references(text))
        .any(|own| own == *name)
}

impl<'a> Expander<'a> {
    pub fn new(secrets: &'a StoredSecrets, origin: &'a Origin) -> Self {
        Self {
            secrets,
            origin,
            stored: BTreeSet::new(),
            missing: BTreeSet::new(),
            secret_values: Vec::new(),
        }
    }

    pub fn expand(&mut self, written: &str) -> Expanded {
        let (mut value, mut public) = (String::new(), String::new());
        for piece in pieces(written) {
            let (text, secret) = match piece {
                Piece::Text(text) => (text, None),
                Piece::Reference(name, default) => self.look_up(name, default),
            };
            value.push_str(text);
            public.push_str(&secret.map_or_else(|| text.to_owned(), |name| format!("${{{name}}}")));
        }
        Expanded { value, public }
    }

    /// The value, and its name if it is a secret.
    fn look_up<'t>(
        &mut self,
        name: SecretName,
        default: Option<&'t str>,
    ) -> (&'t str, Option<SecretName>)
    where
        'a: 't,
    {
        if let Some(secret) = self.secrets.get(&name).map(|it| it.expose_secret()) {
            self.stored.insert(name.clone());
            self.secret_values.extend(Secret::with_parts(name.as_str(), secret));
            return (secret, Some(name));
        }
        match self
            .origin
            .variable(name.as_str())
            .filter(|value| !value.is_empty() || default.is_none())
            .or(default)
        {
            Some(value) => {
                let found = given::in_setting(name.as_str(), value);
                self.secret_values.extend(Secret::among(name.as_str(), value, found));
                (value, is_secret_name(name.as_str()).then_some(name))
            }
            None => {
                self.missing.insert(name);
                ("", None)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_secret_beats_a_variable_and_stays_out_of_the_launch_line() {
        let secrets = StoredSecrets::from([("A".parse().unwrap(), "stored ${B}".into())]);
        let env = [("A", "variable"), ("B", "plain"), ("API_TOKEN", "t")];
        let origin = Origin {
            env: env.map(|(name, value)| (name.into(), value.into())).into(),
            ..Origin::default()
        };
        let mut expander = Expander::new(&secrets, &origin);

        let expanded =
            expander.expand("${A}|${env:B}|${API_TOKEN}|${C:-usual}|$${A}|${a b}|${D}|${");
        assert_eq!(expanded.value, "stored ${B}|plain|t|usual|${A}|${a b}||${");
        assert_eq!(expanded.public, "${A}|plain|${API_TOKEN}|usual|${A}|${a b}||${");
        assert_eq!(expander.missing.iter().map(SecretName::as_str).collect::<Vec<_>>(), ["D"]);
    }
}
