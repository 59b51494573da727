//! Starting on a Linux desktop.

use std::time::Duration;

use gtk::prelude::*;
use parking_lot::Mutex;
use tauri::{Builder, WebviewWindow, Wry};

use super::Unfit;
use crate::notifications::{self, Toast};

/// Longer than the gap between two words.
const PAUSE_IN_TYPING: Duration = Duration::from_secs(3);

/// The desktop's leave to raise one window, which came with a click on a notification.
static ACTIVATION_TOKEN: Mutex<Option<String>> = Mutex::new(None);

/// Tauri panics without a display, so the display is tried first.
pub fn reach_desktop() -> Result<(), Unfit> {
    gtk::init().map_err(|_| Unfit::NoDisplay)
}

/// From a launcher, the app has no terminal.
pub fn last_words(title: &str, text: &str) {
    if let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() {
        runtime.block_on(notifications::last_words(&Toast::news(title, text)));
    }
}

pub fn builder() -> Builder<Wry> {
    Builder::default()
}

/// On Wayland a new window cannot decline the keyboard, and GNOME gives it to every one. So there
/// it waits until the person's hands are still.
pub async fn typing_paused() {
    let is_wayland = std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty());
    let Some(bus) = (if is_wayland { zbus::Connection::session().await.ok() } else { None }) else {
        return;
    };
    while let Some(idle) = idle_time(&bus).await.filter(|idle| *idle < PAUSE_IN_TYPING) {
        tokio::time::sleep(PAUSE_IN_TYPING - idle).await;
    }
}

async fn idle_time(bus: &zbus::Connection) -> Option<Duration> {
    let (name, path) = (Some("org.gnome.Mutter.IdleMonitor"), "/org/gnome/Mutter/IdleMonitor/Core");
    let reply = bus.call_method(name, path, name, "GetIdletime", &()).await.ok()?;
    reply.body().deserialize().ok().map(Duration::from_millis)
}

pub fn keep_activation_token(token: String) {
    *ACTIVATION_TOKEN.lock() = Some(token).filter(|token| !token.contains('\0'));
}

/// Wayland raises a window that is already open only with a token.
pub fn focus(window: &WebviewWindow) -> tauri::Result<()> {
    if let Some(token) = ACTIVATION_TOKEN.lock().take() {
        let own = window.clone();
        window.run_on_main_thread(move || {
            if let Ok(native) = own.gtk_window() {
                native.set_startup_id(&token);
            }
        })?;
    }
    window.set_focus()
}

pub fn keep_out_of_dock(_: &mut tauri::App) {}

/// A second start is a new process here, which asks the gate for the window.
pub fn is_second_start(_: &tauri::RunEvent) -> bool {
    false
}

/// Calls `crashed`, off the main thread, when the process that draws the window's page ends.
pub fn on_crash(
    window: &WebviewWindow,
    crashed: impl Fn() + Clone + Send + 'static,
) -> tauri::Result<()> {
    window.with_webview(|webview| {
        webview.inner().connect_local("web-process-terminated", false, move |_| {
            tauri::async_runtime::spawn_blocking(crashed.clone());
            None
        });
    })
}
