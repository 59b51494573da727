//! Starting on Windows.

/// Without WebView2 no question could be shown in full.
pub fn reach_desktop() -> Result<(), &'static str> {
    tauri::webview_version()
        .map(drop)
        .map_err(|_| "cannot open windows. Install Microsoft's WebView2 runtime")
}

pub fn keep_out_of_dock(_: &mut tauri::App) {}

/// A second start is a new process here, which asks the gate for the window.
pub fn is_second_start(_: &tauri::RunEvent) -> bool {
    false
}

/// WebView2 shows its own page in place of one that crashed, with a button to load it again.
pub fn on_crash(_: &tauri::WebviewWindow, _: impl Fn()) -> tauri::Result<()> {
    Ok(())
}
