//! Starting on macOS.

/// A login over SSH has no window server, which launchd shows by the kind of its session.
pub fn reach_desktop() -> Result<(), &'static str> {
    match std::process::Command::new("/bin/launchctl").arg("managername").output() {
        Ok(session) if session.status.success() && session.stdout.trim_ascii() != b"Aqua" => {
            Err("cannot reach a display. Start it from a desktop session, or use `askfirst serve`")
        }
        Ok(_) | Err(_) => Ok(()),
    }
}

pub fn keep_out_of_dock(app: &mut tauri::App) {
    app.set_activation_policy(tauri::ActivationPolicy::Accessory);
}

/// Opening a running app starts no process: macOS tells the one that runs.
pub fn is_second_start(event: &tauri::RunEvent) -> bool {
    matches!(event, tauri::RunEvent::Reopen { .. })
}

/// Tauri loads the page again by itself.
pub fn on_crash(_: &tauri::WebviewWindow, _: impl Fn()) -> tauri::Result<()> {
    Ok(())
}
