//! Names one server in one profile.

use askfirst_api::Origin;
use askfirst_api::protocol::Connect;
use askfirst_core::names::{ProfileName, ServerName};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub profile: ProfileName,
    pub server: ServerName,
}

impl Key {
    pub fn new(profile: &ProfileName, server: &ServerName) -> Self {
        Self { profile: profile.clone(), server: server.clone() }
    }

    /// A connection to the server as its profile defines it.
    pub fn connect(&self, origin: Origin) -> Connect {
        Connect::defined(&self.profile, &self.server, origin)
    }
}
