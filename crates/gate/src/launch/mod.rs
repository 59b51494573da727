//! From a session's request to start its server, to a connection: what would be started, whether
//! that has been acknowledged, and asking if it has not.

mod expand;
mod line;
mod question;
mod remote;
mod resolve;

use std::sync::Arc;

use askfirst_core::session::Attempt;
use askfirst_upstream::Connection;
pub use expand::{mentions, references};
pub use question::{LateLaunch, LaunchQuestion};
pub use resolve::{Way, warnings};

use crate::gate::Gate;
use crate::state::Live;

/// Why a server was not started.
pub struct NotStarted {
    /// Whole sentences.
    pub cause: String,
    /// Whether trying again unasked could help.
    pub passing: bool,
}

impl From<String> for NotStarted {
    fn from(cause: String) -> Self {
        Self { cause, passing: false }
    }
}

impl Gate {
    pub(crate) async fn launch(
        self,
        live: Arc<Live>,
        attempt: Attempt,
    ) -> Result<Connection, NotStarted> {
        let own = live.clone();
        let (way, waiting) = self
            .at_desk(move |gate| {
                gate.refresh(&own.key);
                gate.recall_alerts(&own.key.profile);
                let settings = gate.state.lock().profile(&own.key.profile)?.server(&own.key.server);
                own.memory.lock().started_with = Some(settings.reach());
                let resolved = gate.resolve(&own.connect)?;
                own.memory.lock().surroundings =
                    Arc::new(resolved.way.surroundings(&own.connect.origin));
                gate.extend_mask(&own, resolved.secrets);
                gate.conceal_records(&own.key.profile);
                if own.connect.origin.is_deprived() {
                    return gate
                        .clear_deprived(&own, &resolved.launch)
                        .map(|()| (resolved.way, None));
                }
                Ok::<_, String>((
                    resolved.way,
                    gate.clear_launch(&own, resolved.launch, resolved.stored)?,
                ))
            })
            .await?;
        if let Some(waiting) = waiting {
            live.with(|session| session.launch_waits(self.clock.now(), attempt));
            waiting.answer(&live).await?;
        }
        self.connect(&live, way).await
    }
}
