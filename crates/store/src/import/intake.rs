//! Works out what a profile gains from new servers. Nothing is written.

use std::collections::BTreeSet;

use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::profile::{Profile, Server};
use askfirst_core::text;

use super::{Found, Imported};
use crate::profiles::secrets;

/// Not `Debug`, as it holds secrets.
#[derive(Default)]
pub struct Intake {
    /// The new servers, with `${NAME}` in place of each secret-like value.
    pub servers: Vec<(ServerName, Server)>,
    /// Those values, to store.
    pub secrets: Vec<(SecretName, String)>,
    /// What the person should know, each as a sentence.
    pub notes: Vec<String>,
    /// A sentence for each server that cannot be taken.
    pub refusals: Vec<String>,
}

impl Intake {
    /// `stored` names the profile's secrets, none of which is replaced.
    pub fn new(found: Vec<Found>, profile: &Profile, stored: Vec<SecretName>) -> Self {
        let mut intake = Self::default();
        let (mut stored, mut names) = (stored.into_iter().collect(), BTreeSet::new());
        for Found { name, server } in found {
            match server {
                Err(reason) => {
                    let name = text::line(&name, 128);
                    intake.refusals.push(format!("{name} is left out: {reason}."));
                }
                Ok(Imported { name, .. })
                    if profile.server(&name).is_some_and(Server::is_defined)
                        || !names.insert(name.clone()) =>
                {
                    let note = format!("{name} is in the profile already, and stays as it is.");
                    intake.notes.push(note);
                }
                Ok(Imported { name, mut settings, notes }) => {
                    intake.notes.extend(notes.iter().map(|note| format!("{name}: {note}")));
                    for (secret, value) in secrets::extract(&name, &mut settings, &mut stored) {
                        intake.notes.push(secrets::note(&secret));
                        intake.secrets.push((secret, value));
                    }
                    intake.servers.push((name, settings));
                }
            }
        }
        intake
    }
}
