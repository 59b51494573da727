//! Tells a session that the server has forgotten from a request that it ran and that failed. Both
//! can come back as 404 or 400, and only the first may be sent again.

use std::time::Duration;

use http::StatusCode;
use tokio::time::timeout;

use super::link::Link;
use super::request::{call_id, json};
use super::session::{Session, Transport};
use crate::site::{Failure, Reach};

const PING_TIMEOUT: Duration = Duration::from_secs(5);

impl Link {
    /// Ends the session if `failure` shows it to be gone. The failure then becomes
    /// [`Reach::Expired`], unless `line` is a call that may have run.
    pub(super) async fn check_session(
        &self,
        session: &Session,
        line: &[u8],
        failure: Failure,
    ) -> Failure {
        let has_session = session.id.get().is_some() || session.transport == Transport::OneStream;
        if !has_session || !may_mean_forgotten(&failure) {
            return failure;
        }
        let call = call_id(line);
        let not_found = failure.status == Some(StatusCode::NOT_FOUND);
        let is_answer = call.as_ref().is_some_and(|id| failure.answers(id));
        let names_session = says(&failure, "session");
        let is_bare = failure.words.as_deref() == Some("");
        // The specification's way to say it.
        if not_found && !is_answer && (is_bare || names_session) {
            self.forget(session);
            return Failure { reach: Reach::Expired, ..failure };
        }
        let Some(pinged) = self.ping(session).await.filter(may_mean_forgotten) else {
            return failure;
        };
        self.forget(session);
        // What a ping is told word for word comes from no tool. Servers built from the SDKs'
        // examples say it with 400, under the request's id.
        let same = (pinged.status, &pinged.words) == (failure.status, &failure.words);
        let unrun = same && if not_found { !is_answer } else { names_session };
        if call.is_none() || unrun { Failure { reach: Reach::Expired, ..failure } } else { failure }
    }

    /// How a ping fails, if it does.
    async fn ping(&self, session: &Session) -> Option<Failure> {
        let ping = self.own_request("ping", "{}", None);
        timeout(PING_TIMEOUT, self.send(session, &ping.line, None)).await.ok()?.err()
    }
}

fn may_mean_forgotten(failure: &Failure) -> bool {
    let body = json(failure.body.as_deref().unwrap_or("").as_bytes());
    let code = body.at(&["error", "code"]).map(|code| code.raw());
    match failure.status {
        Some(StatusCode::NOT_FOUND) => !matches!(code, Some("-32601" | "-32002")),
        Some(StatusCode::BAD_REQUEST) => {
            says(failure, "session") || says(failure, "not initialized")
        }
        _ => false,
    }
}

fn says(failure: &Failure, phrase: &str) -> bool {
    failure.words.as_ref().is_some_and(|words| words.to_lowercase().contains(phrase))
}
