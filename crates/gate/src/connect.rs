//! Opens the connection to a server whose launch line has been cleared.

use std::time::Duration;

use askfirst_upstream::{Connection, Site};

use askfirst_upstream::start_confined;

use crate::gate::Gate;
use crate::launch::{NotStarted, Way};
use crate::state::Live;

impl Gate {
    pub(crate) async fn connect(&self, live: &Live, way: Way) -> Result<Connection, NotStarted> {
        let failed = |why: &dyn std::fmt::Display| NotStarted {
            cause: format!(
                "{} could not be started: {}.",
                live.key.server,
                why.to_string().trim_end_matches('.')
            ),
            passing: true,
        };
        let sandbox =
            self.state.lock().profile(&live.key.profile)?.server(&live.key.server).sandbox;
        if let Some(sandbox) = sandbox {
            let Way::Program(program) = way else {
                let why =
                    "a sandbox cannot be enforced on a remote server; remove its sandbox section";
                return Err(NotStarted { passing: false, ..failed(&why) });
            };
            let confinement = self.confinement(&live.key, sandbox);
            return start_confined(&program, &confinement).await.map_err(|error| failed(&error));
        }
        match way {
            Way::Program(program) => {
                askfirst_upstream::start(&program).map_err(|error| failed(&error))
            }
            Way::Remote(remote) => {
                let (key, empty) =
                    (live.key.clone(), crate::evidence::empty_account(&live.connect.origin));
                let (site, account) = self
                    .at_desk(move |gate| {
                        let site = Site::new(remote).map_err(|error| {
                            format!("{} cannot be reached: {error}.", key.server)
                        })?;
                        let account = empty.map_or_else(|| gate.account(&key, site.address()), Ok);
                        account.map(|account| (site, account))
                    })
                    .await?;
                Ok(askfirst_upstream::connect(site, account, self.sign_in_wait(live)?))
            }
        }
    }

    /// How long a request waits for a sign-in, so that it is answered before anyone gives up on it.
    fn sign_in_wait(&self, live: &Live) -> Result<Duration, String> {
        let rules = self.state.lock().terms(&live.key)?.rules;
        let usual = live.session.lock().host().patience_at_start;
        let limit = rules.connect_timeout.min(rules.timeout.unwrap_or(Duration::MAX));
        Ok(usual.min(rules.ask_timeout.unwrap_or(usual)).min(limit.mul_f32(0.8)))
    }
}
