//! Logs that questions come and go, and nothing of what they ask.

use std::collections::BTreeSet;
use std::sync::Arc;

use askfirst_core::names::QuestionId;

use super::{About, Inbox, Pending};

/// Follows the list, because a session opens and closes its own questions, and does no I/O.
pub async fn log_questions(inbox: Arc<Inbox>) {
    let (mut changes, mut known) = (inbox.events.changes(), BTreeSet::<QuestionId>::new());
    loop {
        // A session that is reading a huge message keeps the list waiting.
        let own = inbox.clone();
        let Ok(waiting) = tokio::task::spawn_blocking(move || own.list()).await else { return };
        let open: BTreeSet<_> = waiting.iter().map(|pending| pending.id.clone()).collect();
        for id in known.difference(&open) {
            tracing::info!(%id, "a question was closed");
        }
        for pending in waiting.into_iter().filter(|pending| !known.contains(&pending.id)) {
            log_asked(&pending);
        }
        known = open;
        if changes.changed().await.is_err() {
            return;
        }
    }
}

fn log_asked(Pending { id, about, .. }: &Pending) {
    let (about, key) = match about {
        About::Call { live, .. } => ("a call", Some(&live.key)),
        About::Launch(question) => ("a launch", Some(&question.key)),
        About::Command { .. } => ("a command", None),
        About::Edit(_) => ("an edit", None),
        About::SignIn { key, .. } => ("a sign-in", Some(key)),
    };
    let server = key.map(|key| tracing::field::display(&key.server));
    tracing::info!(%id, about, server, "a question was asked");
}
