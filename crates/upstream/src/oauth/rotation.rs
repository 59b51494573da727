//! Takes up a client secret that has been replaced in the profile since the sign-in.

use std::sync::Arc;

use super::account::Account;
use super::binding::{Binding, origins};
use super::discovery::Discovery;
use super::record::Client;
use crate::Site;

impl Account {
    /// The client with the profile's secret, if that is a new one for the same issuer.
    pub(super) async fn rotated(self: &Arc<Self>, client: &Client, site: &Site) -> Option<Client> {
        let settings = &site.remote().oauth;
        let secret = settings.client_secret.as_ref().filter(|secret| {
            settings.client_id.as_ref() == Some(&client.id)
                && client.secret.as_ref() != Some(*secret)
        })?;
        // If the server has moved, the secret is meant for its new issuer.
        let found = Discovery::run(site, None).await;
        if found.is_ok_and(|found| found.published && found.issuer != client.issuer) {
            return None;
        }
        let origins = origins(&client.token_endpoint, client.revocation_endpoint.as_deref());
        let binding = Binding::new(&client.id, secret, &client.issuer, origins)?;
        self.blocking(move |keeper| keeper.bind(&binding, false)).await.ok()?;
        Some(Client { secret: Some(secret.clone()), ..client.clone() })
    }
}
