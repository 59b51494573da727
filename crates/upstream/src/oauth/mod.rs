//! OAuth 2.1 for remote servers. rmcp does discovery, registration, PKCE and the exchange of the
//! code. An [`Account`] holds the outcome for one server, and is shared by its sessions.

mod account;
mod binding;
mod browser;
mod discovery;
mod error;
mod grant;
mod issuer;
mod lenient;
mod record;
mod recovery;
mod redirect;
mod rotation;
mod sign_in;
mod slot;

pub use account::{Account, Keeper, Standing};
pub use binding::Binding;
pub use error::AccountError;
pub use record::SignedOut;
pub(crate) use recovery::{Challenge, Recovery};
pub use sign_in::{Proposal, SignIn, SignInOptions, Stage};
pub use slot::{Slot, Whose};

pub use crate::site::Settings;
