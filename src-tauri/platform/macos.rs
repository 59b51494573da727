//! Starting on macOS.

use tauri::menu::{Menu, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, Builder, Manager as _, WebviewWindow, Wry};

use super::{Unfit, safari};

const CLOSE: &str = "close-windows";

/// A login over SSH has no window server, which launchd shows by the kind of its session.
pub fn reach_desktop() -> Result<(), Unfit> {
    let session = std::process::Command::new("/bin/launchctl").arg("managername").output();
    if session.is_ok_and(|it| it.status.success() && it.stdout.trim_ascii() != b"Aqua") {
        return Err(Unfit::NoDisplay);
    }
    if tauri::webview_version().is_ok_and(|version| safari::is_too_old(&version)) {
        return Err(Unfit::OldSafari);
    }
    Ok(())
}

/// Notifications may not be allowed yet. With no window server there is a terminal.
pub fn last_words(title: &str, text: &str) {
    if !matches!(reach_desktop(), Err(Unfit::NoDisplay)) {
        super::dialog(title, text);
    }
}

/// A host may start the app while the person types.
pub fn builder() -> Builder<Wry> {
    let builder = Builder::default().activate_ignoring_other_apps(false).menu(shortcuts);
    builder.on_menu_event(|app, event| {
        if event.id() == CLOSE {
            for window in app.webview_windows().values() {
                let _ = window.close();
            }
        }
    })
}

/// The app has no menu bar, so only its shortcuts count. The usual Cmd-Q would end the gate in the
/// middle of its calls, when the person meant a window.
fn shortcuts(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let close = MenuItem::with_id(app, CLOSE, "Close All Windows", true, Some("Cmd+Q"))?;
    let own = SubmenuBuilder::new(app, "Askfirst").item(&close).close_window().build()?;
    let edit = SubmenuBuilder::new(app, "Edit").undo().redo().cut().copy().paste().select_all();
    Menu::with_items(app, &[&own, &edit.build()?])
}

pub fn keep_out_of_dock(app: &mut tauri::App) {
    app.set_activation_policy(tauri::ActivationPolicy::Accessory);
}

/// Opening a running app starts no process: macOS tells the one that runs.
pub fn is_second_start(event: &tauri::RunEvent) -> bool {
    matches!(event, tauri::RunEvent::Reopen { .. })
}

/// A full menu bar hides its icon.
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

/// Tauri loads the page again by itself.
pub fn on_crash(_: &WebviewWindow, _: impl Fn()) -> tauri::Result<()> {
    Ok(())
}
