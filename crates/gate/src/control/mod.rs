//! Carries out the control API's requests. Each implements [`Handler`], in the file of its topic.

mod access;
mod activity;
mod allow_reading;
mod approvals;
mod cards;
mod catalog;
mod changes;
mod checkup;
mod decide;
mod desktop;
mod edits;
mod file_change;
mod grants;
mod hosts;
mod lifetime;
mod lock;
mod narrow;
mod overview;
mod review;
mod secrets;
mod servers;
mod sign_in;
#[cfg(test)]
mod tests;
mod undo;

use access::Access;
pub use access::Admission;
use askfirst_api::{Ask, Boxed, Caller, Page, Request, with_request};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::gate::Gate;

/// A request that lacks this does not compile.
trait Handler: Ask + Clone + Send + 'static {
    /// Who may send it and, if it widens access, how it is put to the person.
    fn access(&self) -> Access<Self>;

    /// What needs no store must not ask for them, so that a locked keyring cannot hold it up.
    fn handle(
        self,
        gate: &Gate,
        caller: Caller,
    ) -> impl Future<Output = Result<Self::Reply>> + Send;
}

pub fn handle(gate: &Gate, caller: Caller, request: Request) -> Boxed<'_, Result<Value>> {
    with_request!(request, |request| Box::pin(admit_and_handle(gate, caller, request)))
}

async fn admit_and_handle<R: Handler>(gate: &Gate, caller: Caller, request: R) -> Result<Value> {
    let (name, access) = (R::NAME, request.access());
    tracing::trace!(name, ?caller, "a request");
    if caller == Caller::Terminal && access.widens() {
        let own = request.clone();
        let admit: Job = Box::new(move |gate, stores| access.admit_command(&own, gate, stores));
        gate.with_stores(admit).await?;
    }
    // Without its cause, which may quote what the request holds.
    let log = |_: &Error| tracing::debug!(name, ?caller, "a request failed");
    serde_json::to_value(request.handle(gate, caller).await.inspect_err(log)?).map_err(Error::bug)
}

/// Boxed, so that the queue's code is compiled once for all requests.
type Job = Box<dyn FnOnce(&Gate, &crate::stores::Stores) -> Result<()> + Send>;

/// Fails if a window that shows this page may not send the request.
pub fn admit_window(gate: &Gate, page: &Page, request: &Request) -> Result<Admission> {
    with_request!(request, |request| request.access().into_window()).admit(gate, page)
}
