//! Stores the secrets of a server that is being added, and deletes them if it is not.

use askfirst_api::Client;
use askfirst_api::{DeleteSecret, SetSecret};
use askfirst_core::names::SecretName;

use super::{Context, Outcome};

pub async fn store_all(
    context: &Context,
    gate: &Client,
    secrets: &[(SecretName, String)],
) -> Outcome {
    for (name, value) in secrets.iter().cloned() {
        gate.ask(SetSecret { profile: context.profile.clone(), name, value }).await?;
    }
    Ok(())
}

/// Whether this succeeds or not, the reason for undoing is what the person needs.
pub async fn delete_all(context: &Context, gate: &Client, secrets: &[(SecretName, String)]) {
    for (name, _) in secrets.iter().cloned() {
        let _ = gate.ask(DeleteSecret { profile: context.profile.clone(), name }).await;
    }
}
