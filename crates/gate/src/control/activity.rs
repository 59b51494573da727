//! Searches, counts and verifies the audit log, and sets how long it is kept.

use std::time::{Duration, Instant};

use askfirst_api::{
    AuditPage, CallCount, Caller, CountCalls, Day, GetDay, GetRetention, Retention, SearchAudit,
    SetRetention, SettleAudit, VerifyAudit,
};
use askfirst_store::Audit;
use askfirst_store::audit::Search;

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::day;
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::grants::{bound_view, user_folder};

const LONGEST_SEARCH: usize = 1000;
const MOST_EDGES: usize = 1000;
/// Of one row in a view.
const MOST_TARGETS: usize = 100;
const AT_ONCE: Duration = Duration::from_millis(50);

impl Handler for SearchAudit {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<AuditPage> {
        let Self { search: wanted, before, after } = self;
        if wanted.text.len() > LONGEST_SEARCH {
            return Err(Error::SearchTooLong(LONGEST_SEARCH));
        }
        let search = Search { wanted, before, after };
        let (mut page, user) =
            (gate.audit.read(move |log| log.page(&search)).await?, user_folder());
        for row in &mut page.rows {
            let shown = row.bounds.iter().take(MOST_TARGETS);
            row.targets = shown.map(|bound| bound_view(bound, &user)).collect();
            let left_out = (row.bounds.len() - row.targets.len()) as u32;
            row.more_targets = row.more_targets.saturating_add(left_out);
            row.app = row.host.as_deref().map(day::app_name);
        }
        Ok(page)
    }
}

impl Handler for GetDay {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Day> {
        let Self { since, until, at_once } = self;
        gate.audit
            .read(move |audit| {
                // Without the latest outcomes the day is still worth telling.
                let _ = audit.flush();
                let sums = audit.day(since, until, at_once.then(|| Instant::now() + AT_ONCE))?;
                Ok(day::tell(&sums, &user_folder()))
            })
            .await
    }
}

impl Handler for CountCalls {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<CallCount>> {
        if self.edges.len() > MOST_EDGES {
            return Err(Error::TooManyEdges(MOST_EDGES));
        }
        gate.audit.read(move |audit| audit.counts(&self.edges)).await
    }
}

impl Handler for SettleAudit {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.audit.settle().await
    }
}

impl Handler for VerifyAudit {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<String> {
        // A failure shows among the troubles, and the log is most needed when something is broken.
        let _ = gate.audit.settle().await;
        let verified = gate.audit.read(Audit::verify).await?;
        Ok(verified.map_err(|fault| Error::AuditBroken(fault.to_string()))?.to_string())
    }
}

impl Handler for GetRetention {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Retention> {
        gate.with_stores(move |_, stores| Ok(stores.vault.retention()?)).await
    }
}

impl Handler for SetRetention {
    fn access(&self) -> Access<Self> {
        // Keeping less erases evidence.
        Access::widening(Window::guarded("set_retention"), |Self { days, megabytes }, _, _| {
            let limit =
                format!("Rows older than {days} days, or beyond {megabytes} MB, would be erased.");
            Confirm::command("change how long activity is kept", vec![limit])
        })
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            let Self { days, megabytes } = self;
            if days == 0 || megabytes == 0 {
                return Err(Error::NoRetention);
            }
            let retention = Retention { days, megabytes };
            stores.vault.set_retention(retention)?;
            let reason = retention.to_string();
            gate.audit.note_profile(&Default::default(), "rules", "retention", &reason);
            Ok(())
        })
        .await
    }
}
