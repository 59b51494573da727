//! The gate's state as a bug report gives it.

use crate::{Overview, ServerView};

impl Overview {
    /// Names and counts. A server's last error is left out, as it can quote the server's own log.
    pub fn for_report(&self) -> Vec<String> {
        let Self { store, paused, strict, terminal_approval, .. } = self;
        let switches = format!(
            "store: {store}; paused: {paused}; strict: {strict}; commands may approve: \
             {terminal_approval}; questions: {}; grants: {}",
            self.questions.len(),
            self.grants.len(),
        );
        let server = |server: &ServerView| {
            let ServerView { profile, name, transport, state, tools, calls, refusals, .. } = server;
            format!(
                "{profile}/{name}: {transport}, {state:?}; tools: {tools}; calls: {calls}; refused: \
                 {refusals}; hosts: {}",
                server.hosts.join(", "),
            )
        };
        let troubles = self.troubles.iter().cloned();
        [switches].into_iter().chain(troubles).chain(self.servers.iter().map(server)).collect()
    }
}
