//! What differs between systems in how the app starts and shows its windows. Each file offers the
//! same functions.

#[cfg(any(target_os = "macos", test))]
mod safari;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::*;

/// Why the app cannot run on this desktop.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[cfg(unix)]
    #[error("cannot reach a display. Start it from a desktop session, or use `askfirst serve`")]
    NoDisplay,
    #[cfg(target_os = "macos")]
    #[error("Askfirst needs Safari 16 or later for its windows. Install it with Software Update.")]
    OldSafari,
    #[cfg(windows)]
    #[error(
        "Askfirst needs Microsoft's WebView2 runtime for its windows. Install it from \
         https://developer.microsoft.com/microsoft-edge/webview2"
    )]
    NoWebView,
}

#[cfg(not(target_os = "linux"))]
fn dialog(title: &str, text: &str) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title(title).set_description(text).show();
}
