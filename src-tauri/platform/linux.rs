//! Starting on a Linux desktop.

use std::time::Duration;

use gtk::prelude::*;
use tauri::{Builder, WebviewWindow, Wry};

use super::Unfit;
use crate::notifications::{self, Toast};

/// How long a compositor takes to act on a token.
const RAISING: Duration = Duration::from_millis(300);

/// Tauri panics without a display, so the display is tried first.
pub fn reach_desktop() -> Result<(), Unfit> {
    gtk::init().map_err(|_| Unfit::NoDisplay)
}

/// From a launcher, the app has no terminal. With no display it has one, or a shim that goes on.
pub fn last_words(title: &str, text: &str) {
    if gtk::is_initialized()
        && let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build()
    {
        runtime.block_on(notifications::last_words(&Toast::news(title, text)));
    }
}

pub fn builder() -> Builder<Wry> {
    Builder::default()
}

/// GNOME has no tray unless an extension adds one.
pub async fn start_would_go_unseen() -> bool {
    let has_tray = async {
        let bus = zbus::Connection::session().await?;
        let (name, watcher) = (Some("org.freedesktop.DBus"), "org.kde.StatusNotifierWatcher");
        let reply = bus.call_method(name, "/org/freedesktop/DBus", name, "NameHasOwner", &watcher);
        reply.await?.body().deserialize::<bool>()
    };
    std::env::var("XDG_CURRENT_DESKTOP").is_ok_and(|names| names.contains("GNOME"))
        && !has_tray.await.unwrap_or(false)
}

fn is_wayland() -> bool {
    std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty())
}

/// On Wayland a new window cannot decline the keyboard, and GNOME gives it to every one. So there
/// it waits until the person's hands have been still for this long.
pub async fn typing_paused(pause: Duration) {
    if is_wayland()
        && let Ok(bus) = zbus::Connection::session().await
    {
        while let Some(idle) = idle_time(&bus).await.filter(|idle| *idle < pause) {
            tokio::time::sleep(pause - idle).await;
        }
    }
}

async fn idle_time(bus: &zbus::Connection) -> Option<Duration> {
    let (name, path) = (Some("org.gnome.Mutter.IdleMonitor"), "/org/gnome/Mutter/IdleMonitor/Core");
    let reply = bus.call_method(name, path, name, "GetIdletime", &()).await.ok()?;
    reply.body().deserialize().ok().map(Duration::from_millis)
}

/// Tauri queues what it is told of a window, and "always on top" must hold before the window
/// appears, or a question keeps the front. So this waits for that queue.
pub fn focus(window: &WebviewWindow) -> tauri::Result<()> {
    let (token, own) = (notifications::take_activation_token(), window.clone());
    window.run_on_main_thread(move || {
        gtk::glib::idle_add_local_once(move || {
            if let Ok(native) = own.gtk_window() {
                present(native, token.as_deref());
            }
        });
    })
}

/// Wayland raises a window that is already open only with a token. Where the click came without
/// one, as on GNOME 43, or the token did not serve, the window is put up afresh.
fn present(window: gtk::ApplicationWindow, token: Option<&str>) {
    let is_behind = is_wayland() && window.is_visible() && !window.is_active();
    if is_behind && token.is_none() {
        window.hide();
    }
    window.show_all();
    if let Some(token) = token {
        window.set_startup_id(token);
    }
    window.present();
    if is_behind && token.is_some() {
        gtk::glib::timeout_add_local_once(RAISING, move || {
            if window.is_visible() && !window.is_active() {
                window.hide();
                window.show_all();
            }
        });
    }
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
