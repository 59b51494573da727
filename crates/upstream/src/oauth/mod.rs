//! OAuth 2.1 for remote servers. rmcp does discovery, registration, PKCE and the exchange of the
//! code. An [`Account`] holds the outcome for one server, and is shared by its sessions.

mod account;
mod binding;
mod browser;
mod discovery;
mod grant;
mod issuer;
mod record;
mod recovery;
mod redirect;
mod sign_in;
mod slot;

pub use account::{Account, Keeper, Standing};
pub use binding::Binding;
pub use record::SignedOut;
pub(crate) use recovery::{Challenge, Recovery};
pub use sign_in::{Proposal, SignIn, Stage, Wish};
pub use slot::{Slot, Whose};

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
