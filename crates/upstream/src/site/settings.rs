//! The settings for signing in to a site.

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
    /// The only scopes to ask for.
    pub scopes: Option<Vec<String>>,
}
