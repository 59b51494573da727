//! Starting on a Linux desktop.

/// Tauri panics without a display, so the display is tried first.
pub fn reach_desktop() -> Result<(), &'static str> {
    gtk::init().map_err(
        |_| "cannot reach a display. Start it from a desktop session, or use `askfirst serve`",
    )
}

pub fn keep_out_of_dock(_: &mut tauri::App) {}

/// A second start is a new process here, which asks the gate for the window.
pub fn is_second_start(_: &tauri::RunEvent) -> bool {
    false
}

/// Calls `crashed`, off the main thread, when the process that draws the window's page ends.
pub fn on_crash(
    window: &tauri::WebviewWindow,
    crashed: impl Fn() + Clone + Send + 'static,
) -> tauri::Result<()> {
    use gtk::prelude::ObjectExt as _;
    window.with_webview(|webview| {
        webview.inner().connect_local("web-process-terminated", false, move |_| {
            tauri::async_runtime::spawn_blocking(crashed.clone());
            None
        });
    })
}
