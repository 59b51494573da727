//! A server that is started again has lost what earlier calls set up. A `delete` that was meant to
//! run inside a transaction would run outside one, so the model is told before anything changes.

/// Why a call is refused, in whole sentences.
pub const STATE_LOST: &str = "The server or the connection to it was restarted, so the server's \
    state is gone: any open transaction, working directory, page or login that earlier calls set \
    up. Set up again whatever this call relies on, and then repeat it.";

#[derive(Debug, Default)]
pub struct Restarts {
    /// Calls that may have reached a server.
    calls: u64,
    /// Restarts that came after such a call.
    losses: u64,
    told: Known,
}

/// The restarts that the model had been told of when it made a call.
#[derive(Debug, Clone, Copy, Default)]
pub struct Known(u64);

impl Restarts {
    pub fn note_call(&mut self) {
        self.calls += 1;
    }

    /// Takes back [`Self::note_call`], for a call that was turned away unrun.
    pub fn note_unrun(&mut self) {
        self.calls -= 1;
    }

    pub fn has_calls(&self) -> bool {
        self.calls > 0
    }

    pub fn note_restart(&mut self) {
        self.losses += u64::from(self.has_calls());
    }

    pub fn known(&self) -> Known {
        self.told
    }

    /// Whether a call that does more than read must be refused with [`STATE_LOST`]. Calls that
    /// were made together are refused together, since none of them knew.
    #[must_use]
    pub fn must_tell(&mut self, known: Known) -> bool {
        let unaware = known.0 < self.losses;
        if unaware {
            self.told = Known(self.losses);
        }
        unaware
    }
}
