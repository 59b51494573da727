//! An edit of the profile that a command prepares, and the gate writes.

use askfirst_api::{Client, WriteProfile};
use askfirst_core::names::ProfileName;
use askfirst_store::profiles;
use askfirst_store::profiles::edit::Draft;

use super::{Context, Outcome};

pub struct Edit {
    pub draft: Draft,
    profile: ProfileName,
    read: String,
}

impl Edit {
    /// Fails for a profile with an error in it.
    pub fn open(Context { home, profile, .. }: &Context) -> Outcome<Self> {
        let read = profiles::read(home, profile)?;
        Ok(Self { draft: Draft::from_text(home, profile, &read)?, profile: profile.clone(), read })
    }

    /// Fails if the file has been edited since it was opened.
    pub async fn save(self, gate: &Client) -> Outcome {
        let Self { draft, profile, read } = self;
        Ok(gate.ask(WriteProfile { profile, read, text: draft.text() }).await?)
    }
}
