//! Finds a server's issuer, and the scopes to ask it for.

use std::collections::BTreeSet;
use std::sync::Arc;

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderValue, Method};
use rmcp::transport::auth::{AuthError, AuthorizationManager, AuthorizationMetadata};
use url::Url;

use super::binding::origins;
use super::error::{AccountError, Result};
use super::issuer::Issuer;
use super::lenient::{Alias, Lenient};
use super::recovery::Challenge;
use crate::Site;
use crate::site::{is_loopback, origin};

const PROMPTS: &str = "prompt_values_supported";

pub(super) struct Discovery {
    pub manager: AuthorizationManager,
    pub metadata: AuthorizationMetadata,
    /// The name that its metadata was found under, which is all that is trusted.
    pub issuer: String,
    pub http: Arc<Lenient>,
    /// False where nothing was published, and the endpoints are the defaults of 2025-03-26.
    pub published: bool,
    /// What the server asks for.
    pub scopes: Vec<String>,
}

impl Discovery {
    pub(super) async fn run(site: &Site, challenge: Option<&Challenge>) -> Result<Self> {
        let failed = |error| AccountError::Discovery(words(site, &error));
        // The address goes to the issuer as the resource, and a key in its query must not.
        let mut resource = site.address().url().clone();
        resource.set_query(None);
        let http = Arc::new(Lenient::new(Issuer(site.clone())));
        let mut manager = AuthorizationManager::new_with_oauth_http_client(resource, http.clone())
            .await
            .map_err(failed)?;
        let header = challenge.and_then(|challenge| challenge.header.as_deref());
        let mut found = manager.resolve_metadata_from_challenge(header).await;
        if let Err(AuthError::AuthorizationServerMismatch { expected_issuer, received_issuer }) =
            &found
            && let Some(alias) = Alias::new(expected_issuer, received_issuer)
        {
            *http.alias.lock() = Some(alias);
            found = manager.resolve_metadata_from_challenge(header).await;
        }
        let found = found.map_err(failed)?;
        let (metadata, published) = (found.metadata, found.source.is_discovered());

        let page = http.issuer.check(&metadata.authorization_endpoint).await?;
        if page.scheme() != "https" && !is_loopback(&page) {
            return Err(AccountError::PageNotHttps(origin(&page)));
        }
        http.issuer.check(&metadata.token_endpoint).await?;
        let issuer = metadata.issuer.clone().unwrap_or_else(|| origin(&page));
        manager.set_metadata(metadata.clone());
        let scopes = manager.select_initial_scopes(&[]).await;
        Ok(Self { manager, metadata, issuer, http, published, scopes })
    }

    pub(super) fn alias(&self) -> Option<Alias> {
        self.http.alias.lock().clone()
    }

    /// Asks for a refresh token in the way of issuers that know no scope for it. The others ignore a
    /// parameter that they do not know.
    pub(super) fn ask_to_stay_signed_in(&self, page: &mut Url) {
        let has_scope =
            self.metadata.scopes_supported.iter().flatten().any(|it| it == "offline_access");
        let may_prompt = self.lists(PROMPTS, "consent")
            || !self.metadata.additional_fields.contains_key(PROMPTS);
        // Such an issuer gives the token only along with a consent, and skips a second consent.
        for (key, value, is_wanted) in
            [("access_type", "offline", true), ("prompt", "consent", !has_scope && may_prompt)]
        {
            if is_wanted && !page.query_pairs().any(|(own, _)| own == key) {
                page.query_pairs_mut().append_pair(key, value);
            }
        }
    }

    pub(super) fn revocation_endpoint(&self) -> Option<&str> {
        self.metadata.additional_fields.get("revocation_endpoint")?.as_str()
    }

    /// Where a client's secret would be sent.
    pub(super) fn origins(&self) -> BTreeSet<String> {
        origins(&self.metadata.token_endpoint, self.revocation_endpoint())
    }

    /// Whether the issuer lists `item` under a key of its metadata.
    pub(super) fn lists(&self, key: &str, item: &str) -> bool {
        let list = self.metadata.additional_fields.get(key).and_then(|list| list.as_array());
        list.is_some_and(|list| list.iter().any(|listed| listed == item))
    }
}

/// Asks the server, without a token, how it wants to be signed in to.
pub(super) async fn provoke(site: &Site) -> Result<Option<Challenge>> {
    let mut headers = site.headers().clone();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    let ping = Bytes::from_static(br#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#);
    let sent = site.http().send(Method::POST, site.address().url(), headers, ping);
    match tokio::time::timeout(std::time::Duration::from_secs(20), sent).await {
        Ok(response) => {
            Ok(Challenge::of(&response.map_err(|failure| AccountError::Network(failure.cause))?))
        }
        Err(_) => Err(AccountError::NoAnswer(site.address().origin())),
    }
}

/// rmcp's error with its cause, made safe to show.
pub(super) fn words(site: &Site, error: &AuthError) -> String {
    let mut words = error.to_string();
    if let AuthError::DiscoveryRequestFailed { source, .. } = error {
        words = source.to_string();
    }
    let path = site.address().url().path();
    site.quote(&words, &[path][..usize::from(path.len() >= 16)])
}
