//! Copies how a remote server is signed in to, and whom the connection trusts.

use serde_json::Value;

use super::entry::Reader;
use super::values::{Result, flag, list, pairs, scalar};
use crate::format::plain_key;

impl Reader<'_> {
    /// Whether the key is one of these settings.
    pub(super) fn sign_in(&mut self, key: &str, value: &Value) -> Result<bool> {
        match key {
            "oauth" | "auth" if value.is_object() => {
                for (inner, value) in pairs(value)? {
                    if !self.client(&plain_key(inner), value)? {
                        self.leave_out(&format!("{key}.{inner}"));
                    }
                }
            }
            "oauth" | "auth" => return Ok(*value == "oauth" || flag(value) == Ok(true)),
            "scopes" => return self.client(key, value),
            "sslverify" => match flag(value) {
                Ok(true) => {}
                Ok(false) => self.note(
                    "Its certificate is always checked here. Name your own in the profile's `ca_file`.",
                ),
                Err(_) => self.server.ca_file = Some(self.text(value)?),
            },
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn client(&mut self, key: &str, value: &Value) -> Result<bool> {
        match key {
            "clientid" => self.server.oauth.client_id = Some(self.text(value)?),
            "clientsecret" => self.server.oauth.client_secret = Some(self.text(value)?),
            "scope" | "scopes" => self.server.oauth.scopes = Some(list(value, &[' ', ','])?),
            "callbackport" | "redirectport" => {
                let port: u16 =
                    scalar(value)?.parse().map_err(|_| "has a port that is no number")?;
                self.server.oauth.redirect_port = (port > 0).then_some(port);
                // Hosts that call it so register this address.
                if key == "callbackport" && port > 0 {
                    let usual = format!("http://localhost:{port}/callback");
                    self.server.oauth.redirect_uri.get_or_insert(usual);
                }
            }
            "redirecturi" => self.server.oauth.redirect_uri = Some(scalar(value)?),
            "enabled" => return flag(value),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
