//! Why an account has no token to give. Each message is a clause, for the caller's sentence, and
//! what it quotes of a server or an issuer has been made safe to show.

use http::StatusCode;

use super::record::SignedOut;

pub(super) type Result<T> = std::result::Result<T, AccountError>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AccountError {
    /// The [`Keeper`](super::Keeper)'s own clause.
    #[error("{0}")]
    Keeper(String),
    #[error("the stored sign-in is damaged; sign out, then sign in again")]
    Damaged,
    #[error("the stored sign-in is from a newer Askfirst; upgrade it")]
    Newer,
    /// The server's settings cannot be used.
    #[error("{0}")]
    Settings(String),
    #[error("this server is given its own credentials, so it has no sign-in")]
    HasOwnCredentials,
    #[error("{}; sign in again from the tray, or with `{login}`", signed_out(*.why))]
    SignedOut { why: SignedOut, login: String },

    #[error("{0} needs you to sign in")]
    SignInNeeded(String),
    #[error(
        "{server} needs you to sign in, and the sign-in is still open; finish it in the browser, \
         or with `{login}`, and then try again"
    )]
    StillOpen { server: String, login: String },
    #[error("{cause}; to sign in, run `{login}`")]
    NotTriedAgain { cause: Box<Self>, login: String },
    #[error("{server} answered HTTP 401 Unauthorized to a new token; sign in again with `{login}`")]
    TokenRefused { server: String, login: String },
    #[error("{}, which is not among this server's scopes in the profile", lacks(.server, .scopes))]
    ScopeRuledOut { server: String, scopes: Vec<String> },
    #[error("{}, which was not granted; to be asked again, run `{login}`", lacks(.server, .scopes))]
    ScopeNotGranted { server: String, scopes: Vec<String>, login: String },
    #[error("the sign-in could not be renewed: {0}")]
    NotRenewed(Box<Self>),

    /// The cause of a request's failure.
    #[error("{0}")]
    Network(String),
    #[error("{0} did not answer in time")]
    NoAnswer(String),
    #[error("{0} does not ask for a sign-in, and offers none")]
    NoSignIn(String),
    #[error(
        "{0} answered HTTP 401 Unauthorized, and offers no sign-in; check the key or token in its \
         headers"
    )]
    KeyRefused(String),
    #[error("the server's sign-in cannot be used: {0}")]
    Discovery(String),
    #[error("the issuer gave an address that is not valid")]
    BadAddress,
    #[error("the server's sign-in points at this machine, which is refused")]
    PointsHere,
    #[error("the server's sign-in points into a private network, at {0}, which is refused")]
    PointsInside(String),
    #[error("the server's sign-in uses an address that is not https")]
    NotHttps,
    #[error("the sign-in page at {0} is not https, so it is not opened")]
    PageNotHttps(String),
    #[error(
        "the issuer did not register Askfirst ({0}), and may admit only apps that it knows; \
         register a client there and set oauth.client_id for this server in the profile, or give \
         the server back to your AI app with `askfirst unprotect --server NAME`"
    )]
    NotRegistered(String),
    #[error("the issuer refused the sign-in ({0})")]
    Refused(String),
    #[error("the sign-in failed: {0}")]
    Failed(String),
    #[error("the issuer sent no token")]
    NoToken,
    #[error("the issuer answered HTTP {0}, with no token")]
    NoNewToken(StatusCode),
    #[error("the issuer offers no way to revoke them")]
    CannotRevoke,
    #[error("the issuer answered HTTP {0}")]
    NotRevoked(StatusCode),

    #[error("the redirect port {port} cannot be used ({cause}); free it")]
    PortTaken { port: u16, cause: String },
    #[error("no loopback port could be opened for the sign-in ({0})")]
    NoPort(String),
    #[error(
        "that is not the address that the browser ended on; paste all of it, with its code and state"
    )]
    NotARedirect,
    #[error("that address is not from this sign-in: its state does not match")]
    WrongState,
    #[error("keep at least one scope, or cancel the sign-in")]
    NoScope,
    #[error("this sign-in is no longer waiting for an answer")]
    AwaitsNoAnswer,
    #[error("this sign-in is not waiting for an address")]
    AwaitsNoAddress,
    #[error("this sign-in has ended")]
    Ended,
    #[error("the sign-in was stopped")]
    Stopped,
    #[error("the sign-in was cancelled")]
    Cancelled,
    #[error("the sign-in was not finished within 15 minutes")]
    TimedOut,
    /// A task that panicked, or a value that cannot be written.
    #[error("{0}")]
    Bug(String),
}

impl AccountError {
    pub(super) fn bug(cause: impl ToString) -> Self {
        Self::Bug(cause.to_string())
    }
}

fn signed_out(why: SignedOut) -> &'static str {
    match why {
        SignedOut::ByThePerson => "you are signed out of this server",
        SignedOut::ByTheIssuer => "this server's sign-in was revoked or has expired",
    }
}

fn lacks(server: &str, scopes: &[String]) -> String {
    let what = if scopes.is_empty() {
        "the sign-in has an insufficient scope".to_owned()
    } else {
        format!("it needs the scope {}", askfirst_core::text::names(scopes, 10))
    };
    format!("{server} answered HTTP 403 Forbidden: {what}")
}
