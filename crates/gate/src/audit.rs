//! Owns the audit log. It has its own locks, so that no call and no long search waits for a job
//! on the other stores.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use askfirst_core::names::{ProfileName, ToolName};
use askfirst_core::session::{Alert, CallNote, Moment, WARY_FOR};
use askfirst_core::text;
use askfirst_inspect::secrets::Mask;
use askfirst_store::audit::{Filter, Reach, Row};
use askfirst_store::{Audit, Entry};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::clock::timestamp;
use crate::error::{Error, Result};
use crate::events::{Events, Part};
use crate::export::ExportFormat;
use crate::key::Key;
use crate::row_text;

/// More than ten minutes of any real use, and few enough not to delay a start.
const MOST_RECALLED_ROWS: u64 = 50_000;
const SETTLE_AFTER: Duration = Duration::from_secs(1);
const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

pub struct AuditLog {
    events: Arc<Events>,
    log: Arc<Audit>,
    written: Notify,
}

impl AuditLog {
    pub fn new(log: Audit, events: Arc<Events>) -> Self {
        Self { events, log: Arc::new(log), written: Notify::new() }
    }

    /// Returns the row's number. With no outcome, [`Self::finish`] gives one when the call ends.
    pub fn call(
        &self,
        (key, mask): (&Key, &Mask),
        call: &CallNote,
        decision: &'static str,
        reason: String,
        outcome: Option<&'static str>,
    ) -> Result<u64> {
        let name = mask.text(call.tool.as_str());
        let all = call.reach.as_ref().map_or(&[][..], |(aims, _)| &aims.targets);
        let (arguments, targets) = row_text::stored(mask, &call.arguments, all);
        let reach = Reach {
            effects: call.reach.as_ref().map(|(_, effects)| *effects).unwrap_or_default(),
            more_targets: (all.len() - targets.len()) as u32,
            targets,
            approvals: call.grants.clone(),
        };
        let row = self.append(Entry {
            time: timestamp(),
            kind: "call",
            profile: key.profile.clone(),
            host: Some(call.host.clone()),
            session: Some(call.session.clone()),
            server: Some(key.server.clone()),
            tool: Some(name[..name.floor_char_boundary(1024)].into()),
            arguments: Some(arguments),
            decision,
            reason,
            outcome,
            reach,
        });
        // Without the tool and the reason, which may quote the model or the server. The row has both.
        let (Key { profile, server }, written) = (key, row.as_ref().ok());
        match (decision, written) {
            (_, None) => tracing::warn!(%profile, %server, "a call could not be recorded"),
            ("allowed", Some(row)) => tracing::debug!(%profile, %server, row, "a call was allowed"),
            (_, Some(row)) => {
                tracing::info!(%profile, %server, decision, row, "a call was not run")
            }
        }
        row
    }

    pub fn finish(&self, row: u64, outcome: &'static str, took: Duration) {
        tracing::debug!(row, outcome, ?took, "a call ended");
        self.log.finish(row, outcome, took.as_micros() as u64, timestamp());
        self.written.notify_one();
    }

    /// Blocks until the rows so far would survive a power cut.
    pub fn sync(&self) -> Result<()> {
        Ok(self.log.sync()?)
    }

    /// Notes something about a server other than a call.
    pub fn note(
        &self,
        key: &Key,
        tool: Option<&ToolName>,
        kind: &'static str,
        decision: &'static str,
        reason: &str,
    ) {
        let entry = event(&key.profile, kind, decision, reason);
        let _ =
            self.append(Entry { server: Some(key.server.clone()), tool: tool.cloned(), ..entry });
    }

    pub fn note_profile(
        &self,
        profile: &ProfileName,
        kind: &'static str,
        decision: &'static str,
        reason: &str,
    ) {
        let _ = self.append(event(profile, kind, decision, reason));
    }

    pub fn note_acknowledged(&self, key: &Key, tools: &[ToolName], how: &str) {
        if !tools.is_empty() {
            let names = text::names(tools.iter().map(ToolName::as_str), 200);
            let only = tools.first().filter(|_| tools.len() == 1);
            self.note(key, only, "acknowledgement", "acknowledged", &format!("{how}: {names}"));
        }
    }

    pub fn note_alert(&self, profile: &ProfileName, alert: &Alert) {
        let findings: Vec<String> = alert.findings.iter().take(3).map(|own| own.line()).collect();
        let reason = format!("Marked as untrusted: {}. {}", alert.source, findings.join(" "));
        let _ = self.append(Entry {
            host: Some(alert.host.clone()),
            session: Some(alert.session.clone()),
            server: Some(alert.server.clone()),
            tool: alert.tool.clone(),
            ..event(profile, "guard", "flagged", &reason)
        });
    }

    fn append(&self, entry: Entry) -> Result<u64> {
        if entry.kind != "call" {
            let Entry { profile, kind, decision, .. } = &entry;
            let server = entry.server.as_ref().map(tracing::field::display);
            tracing::info!(%profile, server, kind, decision, "an event was audited");
        }
        self.written.notify_one();
        let appended = self.log.append(entry).map_err(Error::from);
        appended.inspect_err(|cause| self.events.set_trouble(Part::Audit, Some(cause.clone())))
    }

    /// The flagged results that still call for wariness, oldest first. It blocks. A log that cannot
    /// be read gives none, as it refuses every call by itself.
    pub fn recent_alerts(&self, profile: &ProfileName, now: Moment) -> Vec<Alert> {
        let filter = Filter {
            profile: Some(profile.to_string()),
            decision: Some("flagged".to_owned()),
            since: Some(timestamp().saturating_sub(WARY_FOR.as_millis() as u64)),
            after: self.log.last_row().unwrap_or_default().saturating_sub(MOST_RECALLED_ROWS),
            ..Filter::default()
        };
        let alert = |row: Row| {
            let age = Duration::from_millis(timestamp().saturating_sub(row.time));
            Some(Alert {
                host: row.host?,
                session: row.session?.into(),
                server: row.server?.parse().ok()?,
                tool: row.tool.as_deref().map(ToolName::from),
                source: "a result".to_owned(),
                findings: Vec::new(),
                until: now + WARY_FOR.saturating_sub(age),
            })
        };
        let mut alerts = Vec::new();
        let _ = self.log.query(&filter, |row| {
            alerts.extend(alert(row));
            true
        });
        alerts
    }

    /// Runs a read of the log on a blocking thread.
    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Audit) -> askfirst_store::Result<T> + Send + 'static,
    ) -> Result<T> {
        let log = self.log.clone();
        Ok(tokio::task::spawn_blocking(move || read(&log)).await.map_err(Error::bug)??)
    }

    /// Writes the matching rows, and blocks for as long as that takes.
    pub fn export(
        &self,
        filter: &Filter,
        format: ExportFormat,
        out: &mut impl Write,
        progress: impl FnMut(u64),
    ) -> io::Result<u64> {
        format.write(&self.log, filter, out, progress)
    }

    /// Does the slow part of logging: outcomes, the anchor in the keyring, and retention.
    pub async fn settle(&self) -> Result<()> {
        let settled = self.read(Audit::settle).await;
        self.events.set_trouble(Part::Audit, settled.clone().err());
        settled
    }

    /// Whether a row was written, or has expired, since it was last settled.
    pub async fn needs_settling(&self) -> bool {
        timeout(Duration::ZERO, self.written.notified()).await.is_ok()
            || self.due_in().await.is_zero()
    }

    /// Settles at the start, a second after a row is written, and when a row expires. With nothing
    /// to do it wakes once an hour, because timers stand still during sleep.
    pub async fn keep_settled<F: Future<Output = ()>>(&self, after_writing: impl Fn() -> F) {
        let mut pause = self.settle_quietly().await;
        loop {
            pause = if timeout(pause, self.written.notified()).await.is_ok() {
                tokio::time::sleep(SETTLE_AFTER).await;
                let _ = self.settle().await;
                after_writing().await;
                self.pause().await
            } else if self.due_in().await.is_zero() {
                self.settle_quietly().await
            } else {
                self.pause().await
            };
        }
    }

    /// Returns how long to pause. A failure is not reported, as nobody has asked for anything.
    async fn settle_quietly(&self) -> Duration {
        if self.read(Audit::settle).await.is_ok() { self.pause().await } else { LONGEST_PAUSE }
    }

    async fn pause(&self) -> Duration {
        self.due_in().await.clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
    }

    async fn due_in(&self) -> Duration {
        self.read(Audit::due_in).await.unwrap_or(Duration::MAX)
    }
}

fn event(profile: &ProfileName, kind: &'static str, decision: &'static str, reason: &str) -> Entry {
    Entry {
        time: timestamp(),
        kind,
        profile: profile.clone(),
        decision,
        reason: reason.to_owned(),
        outcome: Some("done"),
        ..Entry::default()
    }
}
