//! Applies edits of profiles as they are saved. Without it they still hold from the next call.

use std::sync::Arc;

use askfirst_store::Home;
use notify::Watcher as _;

/// Runs `refresh` after each edit, until the home is gone.
pub async fn watch<F: Future<Output = ()>>(home: &Home, refresh: impl Fn() -> F) {
    let edited = Arc::new(tokio::sync::Notify::new());
    let signal = edited.clone();
    let mut watcher = match crate::file_watch::watcher(move |_| signal.notify_one()) {
        Ok(watcher) => watcher,
        Err(cause) => return tracing::warn!(%cause, "the profiles cannot be watched"),
    };
    loop {
        // Made and watched each time round, because the folder itself may have been replaced.
        let _ = home.create_profiles_dir();
        let _ = watcher.watch(&home.profiles_dir(), notify::RecursiveMode::NonRecursive);
        edited.notified().await;
        if !home.path().exists() {
            return;
        }
        refresh().await;
    }
}
