//! The settings for signing in to a site.

use url::Url;

use super::{RemoteError, is_loopback};

/// What a profile says about signing in to one server.
#[derive(Clone, Default)]
pub struct Settings {
    /// A client registered beforehand.
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    /// The address of a client metadata document, for issuers that take one.
    pub client_metadata_url: Option<String>,
    /// For a client whose redirect address was registered with a port.
    pub redirect_port: Option<u16>,
    /// For one that was registered with another host or path too.
    pub redirect_uri: Option<String>,
    /// The only scopes to ask for.
    pub scopes: Option<Vec<String>>,
}

impl Settings {
    /// Where the browser comes back to. It has no port if any will do.
    pub(crate) fn redirect(&self) -> Result<Url, RemoteError> {
        let written = self.redirect_uri.as_deref().unwrap_or("http://127.0.0.1/callback");
        let is_plain = |url: &Url| {
            url.scheme() == "http" && is_loopback(url) && !written.contains(['@', '?', '#'])
        };
        let mut url = Url::parse(written).ok().filter(is_plain).ok_or(RemoteError::RedirectUri)?;
        url.set_port(url.port().or(self.redirect_port)).map_err(|()| RemoteError::RedirectUri)?;
        Ok(url)
    }
}
