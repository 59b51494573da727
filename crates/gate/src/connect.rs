//! Opens the connection to a server whose launch line has been cleared.

use askfirst_upstream::Connection;

use crate::gate::Gate;
use crate::launch::{NotStarted, Remote, Way};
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
        match way {
            Way::Program(program) => {
                askfirst_upstream::start(&program).map_err(|error| failed(&error))
            }
            Way::Remote(Remote { url, headers }) => {
                drop((url, headers));
                Err(failed(&"this build reaches only local servers"))
            }
        }
    }
}
