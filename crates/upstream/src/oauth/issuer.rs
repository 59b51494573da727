//! Requests to the issuer: rmcp's, which go through our client and its rules, and our own for
//! refreshing and revoking, which use the endpoints that were stored at sign-in.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use http::{Request, Response};
use serde_json::Value;
use url::{Url, form_urlencoded};

use super::error::{AccountError, Result};
use super::record::{Client, Tokens, now};
use crate::Site;
use crate::site::{Zone, is_loopback, origin, read_body};

const TIMEOUT: Duration = Duration::from_secs(20);
const LONGEST_ANSWER: usize = 1 << 20;

pub(super) struct Issuer(pub Site);

pub(super) enum NotRefreshed {
    /// The issuer has ended the grant.
    Rejected,
    Failed(AccountError),
}

impl Issuer {
    /// An address that the server named. It may lie no further into the person's network than the
    /// server does. A name that leads elsewhere by the time it is used still needs its certificate.
    pub(super) async fn check(&self, address: &str) -> Result<Url> {
        let url = Url::parse(address).map_err(|_| AccountError::BadAddress)?;
        let server = self.0.address().url();
        if is_loopback(&url) && !is_loopback(server) {
            return Err(AccountError::PointsHere);
        }
        let may_be_plain = is_loopback(&url) || self.0.remote().plain_http;
        match url.scheme() {
            "https" => {}
            "http" if may_be_plain => {}
            _ => return Err(AccountError::NotHttps),
        }
        if url.host() != server.host() {
            let named = Zone::all(&url).await;
            if named.iter().any(|zone| *zone != Zone::Public)
                && Zone::out_of_reach(&Zone::all(server).await, &named).is_some()
            {
                return Err(AccountError::PointsInside(origin(&url)));
            }
        }
        Ok(url)
    }

    pub(super) async fn fetch(
        &self,
        request: Request<Vec<u8>>,
        follow: bool,
    ) -> Result<Response<Vec<u8>>> {
        let (parts, body) = request.into_parts();
        let url = self.check(&parts.uri.to_string()).await?;
        let (http, body) = (self.0.http(), Bytes::from(body));
        let exchange = async {
            let response = if follow {
                http.send(parts.method, &url, parts.headers, body).await?
            } else {
                http.send_once(parts.method, &url, parts.headers, body).await?
            };
            let mut answer = Response::new(Vec::new());
            *answer.status_mut() = response.status();
            *answer.headers_mut() = response.headers().clone();
            // A probe of the server's own address may open a stream that never ends.
            if crate::site::content_type(&response) != "text/event-stream" {
                *answer.body_mut() = read_body(response, LONGEST_ANSWER).await?;
            }
            Ok(answer)
        };
        match tokio::time::timeout(TIMEOUT, exchange).await {
            Ok(answer) => {
                answer.map_err(|failure: crate::site::Failure| AccountError::Network(failure.cause))
            }
            Err(_) => Err(AccountError::NoAnswer(origin(&url))),
        }
    }

    async fn post(
        &self,
        client: &Client,
        address: &str,
        fields: &[(&str, &str)],
    ) -> Result<Response<Vec<u8>>> {
        let mut request = Request::post(address)
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .header(ACCEPT, "application/json");
        let mut fields = fields.to_vec();
        match &client.secret {
            Some(secret) if !client.secret_in_body => {
                let encode = |it: &str| form_urlencoded::byte_serialize(it.as_bytes()).collect();
                let pair: [String; 2] = [encode(&client.id), encode(secret)];
                let basic = format!("Basic {}", BASE64_STANDARD.encode(pair.join(":")));
                request = request.header(AUTHORIZATION, basic);
            }
            secret => {
                fields.push(("client_id", &client.id));
                fields.extend(secret.as_deref().map(|secret| ("client_secret", secret)));
            }
        }
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let request = request.body(body.into_bytes()).map_err(AccountError::bug)?;
        self.fetch(request, false).await
    }

    pub(super) async fn refresh(
        &self,
        client: &Client,
        old: &Tokens,
    ) -> std::result::Result<Tokens, NotRefreshed> {
        let refresh = old.refresh.as_deref().ok_or(NotRefreshed::Rejected)?;
        let fields = [
            ("grant_type", "refresh_token"),
            ("refresh_token", refresh),
            ("resource", &client.resource),
        ];
        let sent = now();
        let response = self.post(client, &client.token_endpoint, &fields).await;
        let response = response.map_err(NotRefreshed::Failed)?;
        let status = response.status();
        let answer: Value = serde_json::from_slice(response.body()).unwrap_or_default();
        match (Tokens::read(&answer, &old.scopes, sent), answer["error"].as_str()) {
            (Some(new), _) if status.is_success() => Ok(Tokens {
                refresh: new.refresh.or_else(|| old.refresh.clone()),
                person: old.person.clone().or(new.person),
                ..new
            }),
            (_, Some(error)) if ends_the_grant(error) && !status.is_server_error() => {
                Err(NotRefreshed::Rejected)
            }
            _ => Err(NotRefreshed::Failed(AccountError::NoNewToken(status))),
        }
    }

    pub(super) async fn revoke(&self, client: &Client, tokens: &Tokens) -> Result<()> {
        let address = client.revocation_endpoint.as_deref();
        let address = address.ok_or(AccountError::CannotRevoke)?;
        let mut outcome = Ok(());
        let both =
            [(tokens.refresh.as_ref(), "refresh_token"), (Some(&tokens.access), "access_token")];
        for (token, kind) in both {
            let Some(token) = token else { continue };
            let fields = [("token", token.as_str()), ("token_type_hint", kind)];
            let status = self.post(client, address, &fields).await?.status();
            if !status.is_success() {
                outcome = Err(AccountError::NotRevoked(status));
            }
        }
        outcome
    }
}

fn ends_the_grant(error: &str) -> bool {
    matches!(
        error,
        "invalid_grant"
            | "invalid_client"
            | "invalid_token"
            | "unauthorized_client"
            | "unsupported_grant_type"
    )
}
