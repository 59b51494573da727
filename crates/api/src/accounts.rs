//! What the control API shows of signing in. Issuers and scopes are raw text from a server.

use askfirst_core::names::{ProfileName, QuestionId, ServerName};
use askfirst_core::text;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A remote server's account, once somebody has signed in to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AccountView {
    pub state: AccountState,
    pub person: Option<String>,
    pub issuer: Option<String>,
    pub scopes: Vec<String>,
    /// When the access token expires.
    #[ts(type = "number | null")]
    pub expires: Option<u64>,
    /// Whether it is then renewed with nobody asked.
    pub renews: bool,
    /// "Until 1 Mar 2026, 14:05, and renewed when needed", in local time.
    pub until: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AccountState {
    SignedIn,
    SignedOut,
    Revoked,
}

impl AccountView {
    /// Who, with which scopes, until when. Each line is safe to show.
    pub fn lines(&self) -> Vec<String> {
        let shown = |word: &str, name: &Option<String>| {
            name.as_ref()
                .map(|name| format!(" {word} {}", text::line(name, 80)))
                .unwrap_or_default()
        };
        let who = match self.state {
            AccountState::SignedIn => {
                format!("Signed in{}{}", shown("as", &self.person), shown("at", &self.issuer))
            }
            AccountState::SignedOut => "Signed out".to_owned(),
            AccountState::Revoked => "Signed out by the provider".to_owned(),
        };
        let scopes =
            (!self.scopes.is_empty()).then(|| format!("Access: {}", text::names(&self.scopes, 12)));
        [Some(who), scopes, self.until.clone()].into_iter().flatten().collect()
    }
}

/// One sign-in, from its start to its end.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SignInView {
    pub id: QuestionId,
    pub profile: ProfileName,
    pub server: ServerName,
    pub stage: SignInStage,
    /// The origin of the server.
    pub address: String,
    pub issuer: String,
    /// The origin of the page that opens.
    pub page: String,
    pub scopes: Vec<String>,
    /// The scopes that the account has now.
    pub held: Vec<String>,
    /// The same as one sentence.
    pub summary: String,
    /// The address to open, once it has been accepted.
    pub link: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SignInStage {
    /// It waits for the person, in the window.
    Proposed,
    Browser,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct SignedOut {
    pub was_signed_in: bool,
    /// Where the issuer did not confirm the revocation, a sentence that says so.
    pub warnings: Vec<String>,
}
