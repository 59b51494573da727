//! Whether the window still has to welcome the person.

use crate::gate::Gate;

impl Gate {
    /// Somebody who already has servers, or something broken, needs the views instead.
    pub(super) fn is_welcome_due(&self) -> bool {
        let state = self.state.lock();
        !state.home.welcomed && state.known_servers().is_empty() && state.troubles.is_empty()
    }
}
