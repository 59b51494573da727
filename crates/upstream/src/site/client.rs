//! The HTTP client: trusted roots, proxies and redirects.

use std::path::Path;
use std::time::Duration;

use askfirst_core::text;
use bytes::Bytes;
use http::header::{HeaderMap, LOCATION};
use http::{Method, StatusCode};
use reqwest::{Certificate, Client, NoProxy, Proxy, Response};
use url::Url;

use super::{Failure, Reach, Remote, RemoteError, origin};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Node and uvicorn close an idle connection after five seconds. A call written into one as it
/// closes may have run, so it could not be sent again.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);
const MOST_REDIRECTS: usize = 5;

pub(crate) struct Http(Client);

impl Http {
    pub(super) fn new(remote: &Remote) -> Result<Self, RemoteError> {
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds quickly")]
        let provider = rustls::crypto::ring::default_provider();
        // It fails only if one is installed already.
        let _ = provider.install_default();
        let roots = remote.ca_file.as_deref().map(read_roots).transpose()?.unwrap_or_default();
        let proxies = proxies(remote)?;
        let builder = || {
            let builder = Client::builder()
                .user_agent(concat!("Askfirst/", env!("CARGO_PKG_VERSION")))
                .redirect(reqwest::redirect::Policy::none())
                .retry(reqwest::retry::never())
                .connect_timeout(CONNECT_TIMEOUT)
                .pool_idle_timeout(IDLE_TIMEOUT)
                .no_proxy();
            proxies.iter().cloned().fold(builder, reqwest::ClientBuilder::proxy)
        };
        builder()
            .tls_certs_merge(roots.clone())
            .build()
            // A system with no roots of its own can still reach loopback and its own CA.
            .or_else(|_| builder().tls_certs_only(roots).build())
            .map(Self)
            .map_err(|cause| RemoteError::Client(super::failure::root_cause(&cause)))
    }

    /// Sends a request once. Any status is a success here.
    pub(crate) async fn send_once(
        &self,
        method: Method,
        url: &Url,
        headers: HeaderMap,
        body: Bytes,
    ) -> Result<Response, Failure> {
        let request = self.0.request(method, url.clone()).headers(headers);
        let request = if body.is_empty() { request } else { request.body(body) };
        request.send().await.map_err(|cause| Failure::network(url, &cause))
    }

    /// Follows redirects within the origin. Neither credentials nor a call's arguments leave it.
    pub(crate) async fn send(
        &self,
        method: Method,
        url: &Url,
        headers: HeaderMap,
        body: Bytes,
    ) -> Result<Response, Failure> {
        let mut url = url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let response =
                self.send_once(method.clone(), &url, headers.clone(), body.clone()).await?;
            let status = response.status();
            let location = response.headers().get(LOCATION).and_then(|to| to.to_str().ok());
            let next = location.and_then(|to| url.join(to).ok());
            let Some(next) = next.filter(|_| status.is_redirection()) else { return Ok(response) };
            // After any other redirect, a POST may have been acted on.
            let repeats = [StatusCode::TEMPORARY_REDIRECT, StatusCode::PERMANENT_REDIRECT];
            let unrun = method == Method::GET || repeats.contains(&status);
            if next.origin() != url.origin() {
                let cause = format!(
                    "{} redirects to another origin, {}, which is not followed; if you trust it, \
                     make it the server's address",
                    origin(&url),
                    origin(&next)
                );
                return Err(Failure::new(
                    if unrun { Reach::Refused } else { Reach::Rejected },
                    cause,
                ));
            }
            if !unrun {
                return Ok(response);
            }
            url = next;
        }
        Err(Failure::unsent(format!("{} redirects in a loop; check the address", origin(&url))))
    }
}

fn read_roots(path: &Path) -> Result<Vec<Certificate>, RemoteError> {
    let unusable = |cause: String| RemoteError::CaFile {
        path: text::line(&path.to_string_lossy(), 300),
        cause,
    };
    let file = std::fs::read(path).map_err(|cause| unusable(cause.to_string()))?;
    let pem = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file);
    match Certificate::from_pem_bundle(pem) {
        Ok(roots) if !roots.is_empty() => Ok(roots),
        Ok(_) => Err(unusable("it has no certificate".to_owned())),
        Err(_) => Err(unusable("a certificate in it is damaged".to_owned())),
    }
}

/// The caller's proxies, else the gate's: a host may withhold its variables.
fn proxies(remote: &Remote) -> Result<Vec<Proxy>, RemoteError> {
    let variable = |lower: &str| {
        let names = [lower.to_owned(), lower.to_uppercase()];
        let given = |name: &String| remote.env.iter().rev().find(|(key, _)| key == name.as_str());
        let value = names.iter().find_map(given).map(|(_, value)| value.clone());
        let value = value.or_else(|| names.iter().find_map(std::env::var_os))?;
        value.into_string().ok().filter(|value| !value.trim().is_empty())
    };
    let direct = variable("no_proxy").unwrap_or_default();
    if direct.split(',').any(|entry| entry.trim() == "*") {
        return Ok(Vec::new());
    }
    // Plain http is allowed to loopback only because it stays on this machine.
    let direct = NoProxy::from_string(&format!("localhost,127.0.0.0/8,::1,{direct}"));
    let mut proxies = Vec::new();
    for name in ["https_proxy", "http_proxy", "all_proxy"] {
        let Some(address) = variable(name) else { continue };
        let proxy = match name {
            "https_proxy" => Proxy::https(address.trim()),
            "http_proxy" => Proxy::http(address.trim()),
            _ => Proxy::all(address.trim()),
        };
        let proxy = proxy.map_err(|_| RemoteError::Proxy(name.to_uppercase()))?;
        proxies.push(proxy.no_proxy(direct.clone()));
    }
    Ok(proxies)
}
