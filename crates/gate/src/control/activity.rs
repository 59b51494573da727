//! Searches, counts and verifies the audit log, and sets how long it is kept.

use askfirst_core::text;
use askfirst_store::audit::Search;
use askfirst_store::{Audit, Retention};

use crate::gate::Gate;
use askfirst_api::{AuditPage, CallCount, SearchAudit, SetRetention};

const LONGEST_SEARCH: usize = 1000;
const MOST_EDGES: usize = 1000;

impl Gate {
    /// Away from the desk, so that a long read delays no approval.
    async fn read_audit<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Audit) -> askfirst_store::Result<T> + Send + 'static,
    ) -> Result<T, String> {
        let gate = self.clone();
        let read = tokio::task::spawn_blocking(move || read(&gate.audit)).await;
        read.map_err(|error| error.to_string())?.map_err(|error| error.to_string())
    }

    pub(super) async fn search_audit(&self, request: SearchAudit) -> Result<AuditPage, String> {
        let SearchAudit { text, refused, before, after } = request;
        if text.len() > LONGEST_SEARCH {
            return Err(format!("Search for at most {LONGEST_SEARCH} characters."));
        }
        let search = Search { text, refused, before, after };
        self.read_audit(move |audit| audit.page(&search)).await
    }

    pub(super) async fn count_calls(&self, edges: Vec<u64>) -> Result<Vec<CallCount>, String> {
        if edges.len() > MOST_EDGES {
            return Err(format!("Calls are counted between at most {MOST_EDGES} times."));
        }
        self.read_audit(move |audit| audit.counts(&edges)).await
    }

    pub(super) async fn verify_audit(&self) -> Result<String, String> {
        self.settle_audit().await?;
        let verified = self.read_audit(Audit::verify).await?;
        let verified =
            verified.map_err(|fault| format!("The audit log does not verify: {fault}."))?;
        Ok(format!("The audit log is intact: {}.", text::count(verified.rows as usize, "row")))
    }

    pub(super) fn retention(&self) -> Result<Retention, String> {
        self.vault.retention().map_err(|error| error.to_string())
    }

    pub(super) fn set_retention(&self, request: &SetRetention) -> Result<(), String> {
        let SetRetention { days, megabytes } = *request;
        if days == 0 || megabytes == 0 {
            return Err("Keep rows for at least 1 day, and up to at least 1 MB.".to_owned());
        }
        let retention = Retention { days, megabytes };
        self.vault.set_retention(retention).map_err(|error| error.to_string())?;
        self.journal_profile(&Default::default(), "rules", "retention", &retention.to_string());
        Ok(())
    }
}
