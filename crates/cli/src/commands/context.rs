//! What every command starts from and ends in: the home, the profile, the gate, an exit code.

use askfirst_api::Client;
use askfirst_api::{Failure, ProfileView, Reload, ShowWindow};
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_gate::installed_shim;
use askfirst_store::{Home, StoreError, profiles};

use crate::{output, start};

pub type Outcome<T = ()> = Result<T, Stop>;

/// Why a command ends without success.
#[derive(Debug)]
pub struct Stop {
    pub code: u8,
    pub message: String,
}

impl Stop {
    pub fn failure(message: impl ToString) -> Self {
        Self { code: 1, message: message.to_string() }
    }

    pub fn wrong_use(message: impl ToString) -> Self {
        Self { code: 2, message: message.to_string() }
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::failure(failure)
    }
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        Self::failure(error)
    }
}

pub struct Context {
    pub home: Home,
    pub profile: ProfileName,
    /// The profile, if `-p` named one.
    pub named_profile: Option<ProfileName>,
}

impl Context {
    pub fn new(home: Home, named_profile: Option<ProfileName>) -> Self {
        Self { home, profile: named_profile.clone().unwrap_or_default(), named_profile }
    }

    /// For commands that cover every profile unless `-p` is given.
    pub fn covers(&self, profile: &ProfileName) -> bool {
        self.named_profile.as_ref().is_none_or(|named| named == profile)
    }

    /// A mistyped profile must not look like an empty one. One with an error in it passes.
    pub fn check_profile_exists(&self) -> Outcome {
        match profiles::read(&self.home, &self.profile) {
            Err(missing @ StoreError::NoProfile { .. }) => Err(missing.into()),
            _ => Ok(()),
        }
    }

    /// The running gate, or else one inside this process.
    pub fn gate(&self) -> Outcome<Client> {
        self.check_profile_exists()?;
        Ok(Client::any(&self.home, start::STAND_IN))
    }

    pub async fn running_gate(&self) -> Outcome<Option<Client>> {
        Ok(Client::running(&self.home).await?)
    }

    /// The same for a command that would otherwise open the keyring itself.
    pub async fn keyring_owner(&self) -> Outcome<Option<Client>> {
        if start::app_owns_keyring(&self.home) {
            // If it cannot start, this program is all there is.
            let _ = start::gate(&self.home).await;
        }
        self.running_gate().await
    }

    /// Has the gate read a profile that was just edited. Fails unless the edit is in force.
    pub async fn apply(&self, gate: &Client, profile: &ProfileName) -> Outcome {
        match gate.ask(Reload {}).await?.iter().find(|view| view.name == *profile) {
            Some(view) => in_force(gate, view).await,
            None => Ok(()),
        }
    }

    /// Prints what to paste into a host's config.
    pub fn print_host_entries(&self, servers: &[ServerName]) {
        match installed_shim(&self.home, &self.profile) {
            Ok(shim) => {
                output::say("\nGive this to your host:");
                output::json(&shim.config_for(servers));
            }
            Err(cause) => output::warn(format!("Warning: no host can start it yet. {cause}")),
        }
    }
}

pub async fn in_force(gate: &Client, profile: &ProfileView) -> Outcome {
    if let Some(error) = &profile.error {
        return Err(Stop::failure(error));
    }
    let Some(edit) = &profile.edit else { return Ok(()) };
    // Without the tray app there is no window, and the message says where to go.
    let _ = gate.ask(ShowWindow {}).await;
    Err(Stop::failure(format!(
        "The edit of the profile {} widens access, so it waits for you in Askfirst's window.\n  {}",
        profile.name,
        edit.widens.join("\n  ")
    )))
}
