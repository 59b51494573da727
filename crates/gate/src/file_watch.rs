//! Watches folders for edits.

use notify::{Config, Event, EventKindMask, RecommendedWatcher, Watcher as _};

/// Reading is left out at the source: every program that starts opens files in `/etc`, and each
/// would wake the gate.
pub fn watcher(
    on_edit: impl FnMut(notify::Result<Event>) + Send + 'static,
) -> notify::Result<RecommendedWatcher> {
    RecommendedWatcher::new(on_edit, Config::default().with_event_kinds(EventKindMask::CORE))
}
