//! Starting on Windows.

use tauri::{Builder, WebviewWindow, Wry};

use super::Unfit;

/// Without WebView2 no question could be shown in full.
pub fn reach_desktop() -> Result<(), Unfit> {
    tauri::webview_version().map(drop).map_err(|_| Unfit::NoWebView)
}

/// The app has no console.
pub fn last_words(title: &str, text: &str) {
    super::dialog(title, text);
}

pub fn builder() -> Builder<Wry> {
    Builder::default()
}

pub fn keep_out_of_dock(_: &mut tauri::App) {}

/// A second start is a new process here, which asks the gate for the window.
pub fn is_second_start(_: &tauri::RunEvent) -> bool {
    false
}

/// Windows hides a new icon behind an arrow.
pub async fn start_would_go_unseen() -> bool {
    true
}

/// A window can open here without the keyboard.
pub async fn typing_paused(_: std::time::Duration) {}

pub fn focus(window: &WebviewWindow) -> tauri::Result<()> {
    window.show()?;
    window.unminimize()?;
    window.set_focus()
}

/// WebView2 shows its own page in place of one that crashed, with a button to load it again.
pub fn on_crash(_: &WebviewWindow, _: impl Fn()) -> tauri::Result<()> {
    Ok(())
}
