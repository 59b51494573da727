//! Lists all that runs without asking.

use askfirst_api::{Approvals, Caller, GetApprovals, Usage, UsedGrant};
use askfirst_store::Audit;
use askfirst_store::audit::Use;

use super::Handler;
use super::access::{Access, Window};
use super::overview::load_for;
use crate::clock::rfc3339;
use crate::error::Result;
use crate::gate::Gate;
use crate::grants;

impl Handler for GetApprovals {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<Approvals> {
        load_for(gate, caller).await;
        // What may run must be listed even when the log is broken.
        let uses = gate.audit.read(Audit::uses).await;
        let trouble = uses.as_ref().err().map(ToString::to_string);
        let uses = uses.unwrap_or_default();
        let grants = grants::list(gate)
            .into_iter()
            .map(|(grant, _)| UsedGrant { usage: usage(uses.get(&grant.id)), grant });
        Ok(Approvals { grants: grants.collect(), trouble })
    }
}

fn usage(used: Option<&Use>) -> Usage {
    used.map(|it| Usage { uses: it.calls, last_used: Some(rfc3339(it.last)) }).unwrap_or_default()
}
