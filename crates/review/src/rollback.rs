//! The steps that take a server's access away, from the quickest to the last.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::dossier::{Dossier, Kept};
use askfirst_core::text;

/// Something to do, and the command that does it if there is one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Remedy {
    pub text: String,
    pub command: Option<String>,
    /// The button that does it in the window.
    pub button: Option<Fix>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Fix {
    Activity,
    Check,
    ChooseTools,
    Confine,
    Connection,
    Edit,
    MoveKeys,
    Pin,
    Remove,
    Review,
    Revoke,
    Settings,
    Test,
}

impl Remedy {
    pub(crate) fn by_hand(text: impl Into<String>) -> Self {
        Self { text: text.into(), command: None, button: None }
    }

    pub(crate) fn new(text: impl Into<String>, command: String) -> Self {
        Self { text: text.into(), command: Some(command), button: None }
    }

    pub(crate) fn with(self, button: impl Into<Option<Fix>>) -> Self {
        Self { button: button.into(), ..self }
    }
}

pub(crate) fn steps(dossier: &Dossier) -> Vec<Remedy> {
    let hosts = match dossier.hosts().as_slice() {
        [] => "each AI app that has it".to_owned(),
        hosts => text::names(hosts, 10),
    };
    let mut steps = vec![
        Remedy::new("End its approvals, from the very next call.", dossier.on_server("revoke"))
            .with(Fix::Revoke),
        Remedy::by_hand(format!("Take it out of the settings of {hosts}, and restart that.")),
    ];
    if dossier.scopes.is_some() {
        steps.push(
            Remedy::new(
                "Sign out, which ends its access to your account.",
                dossier.on_server("logout"),
            )
            .with(Fix::Connection),
        );
    }
    steps.push(
        Remedy::new("Remove it, with its rules and approvals.", dossier.on_server("remove"))
            .with(Fix::Remove),
    );
    for name in dossier.credentials_kept(Kept::Stored) {
        let text = format!("Delete the secret {name}, unless another server needs it.");
        steps.push(
            Remedy::new(text, dossier.command(&["secret", "delete", name])).with(Fix::Settings),
        );
    }
    let given = dossier.credentials.iter().filter(|it| it.kept != Kept::Missing);
    let given = text::names(given.map(|it| &it.name), 10);
    if !given.is_empty() {
        steps.push(Remedy::by_hand(format!(
            "Revoke {given} with whoever issued it: the server may have kept a copy."
        )));
    }
    let calls = dossier.command(&["audit", "--server", dossier.server.as_str()]);
    steps.push(
        Remedy::new("Read what it did, and undo what you did not want.", calls).with(Fix::Activity),
    );
    steps
}
