//! What the gate writes to the audit log.

use std::time::Duration;

use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ToolName};
use askfirst_core::session::{Alert, CallNote};
use askfirst_inspect::secrets::Mask;
use askfirst_store::Entry;
use askfirst_wire::Json;

use crate::clock::timestamp;
use crate::gate::Gate;
use crate::state::{Key, Live};

/// Larger arguments are stored as their size, digest and start.
const MOST_ARGUMENTS: usize = 64 << 10;
const SETTLE_AFTER: Duration = Duration::from_secs(1);
const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

impl Gate {
    /// Returns the row's number. With no outcome, one follows when the call ends.
    pub(crate) fn journal_call(
        &self,
        live: &Live,
        call: &CallNote,
        decision: &'static str,
        reason: String,
        outcome: Option<&'static str>,
    ) -> Result<u64, String> {
        let mask = live.mask();
        let name = mask.text(call.tool.as_str());
        self.append(Entry {
            time: timestamp(),
            kind: "call",
            profile: live.key.profile.clone(),
            host: Some(call.host.clone()),
            session: Some(call.session.clone()),
            server: Some(live.key.server.clone()),
            tool: Some(name[..name.floor_char_boundary(1024)].into()),
            arguments: Some(stored_arguments(&mask, &call.arguments)),
            decision,
            reason,
            outcome,
        })
    }

    /// Notes something other than a call.
    pub(crate) fn journal(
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

    pub(crate) fn journal_alert(&self, profile: &ProfileName, alert: &Alert) {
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

    pub(crate) fn journal_profile(
        &self,
        profile: &ProfileName,
        kind: &'static str,
        decision: &'static str,
        reason: &str,
    ) {
        let _ = self.append(event(profile, kind, decision, reason));
    }

    fn append(&self, entry: Entry) -> Result<u64, String> {
        self.audited.notify_one();
        let appended = self.audit.append(entry).map_err(|error| error.to_string());
        appended.inspect_err(|cause| self.set_trouble("audit", Some(cause.clone())))
    }

    /// Does the slow part of logging at the start, a second after a row is written, and when a row
    /// expires. With nothing to do it wakes once an hour, because timers stand still during sleep.
    pub(crate) async fn keep_audit_settled(self) {
        let mut pause = self.settle_unasked(true).await;
        loop {
            if tokio::time::timeout(pause, self.audited.notified()).await.is_ok() {
                tokio::time::sleep(SETTLE_AFTER).await;
                let _ = self.settle_audit().await;
                self.at_desk(Self::save_unsaved).await;
                pause = self.audit_due_in().await.clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            } else {
                pause = self.settle_unasked(self.audit_due_in().await.is_zero()).await;
            }
        }
    }

    /// Returns how long to pause. A failure is no trouble yet, as nobody has asked for anything.
    async fn settle_unasked(&self, is_due: bool) -> Duration {
        let gate = self.clone();
        let settle = move || !is_due || gate.audit.settle().is_ok();
        if !tokio::task::spawn_blocking(settle).await.unwrap_or(false) {
            return LONGEST_PAUSE;
        }
        self.audit_due_in().await.clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
    }

    pub(crate) async fn audit_due_in(&self) -> Duration {
        let gate = self.clone();
        let due = tokio::task::spawn_blocking(move || gate.audit.due_in().ok()).await;
        due.ok().flatten().unwrap_or(Duration::MAX)
    }

    pub(crate) async fn settle_audit(&self) -> Result<(), String> {
        let gate = self.clone();
        let settled = tokio::task::spawn_blocking(move || gate.audit.settle()).await;
        let settled =
            settled.map_err(|error| error.to_string())?.map_err(|error| error.to_string());
        self.set_trouble("audit", settled.clone().err());
        settled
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

/// Masked before it is cut, because half a secret would not be recognised.
fn stored_arguments(mask: &Mask, arguments: &[u8]) -> String {
    let text = String::from_utf8_lossy(arguments);
    let masked = Json::parse(&text).ok().and_then(|json| mask.json(&text, json));
    let text = masked.map_or(text, Into::into);
    if text.len() <= MOST_ARGUMENTS {
        return text.into_owned();
    }
    let start = &text[..text.floor_char_boundary(4096)];
    serde_json::json!({ "bytes": arguments.len(), "sha256": Digest::of(&*text), "start": start })
        .to_string()
}
