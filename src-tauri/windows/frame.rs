//! The native window around a page.

use askfirst_api::Page;
use tauri::{AppHandle, Url, WebviewUrl, WebviewWindowBuilder, Wry};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entrance {
    /// The person asked for it. It appears once its page has loaded, and so never as a blank.
    Front,
    /// It leaves the keyboard where it is. It appears at once, as on Windows and macOS showing a
    /// hidden window takes the keyboard.
    Aside,
}

pub fn builder<'a>(
    app: &'a AppHandle,
    label: &str,
    page: &Page,
    entrance: Entrance,
) -> WebviewWindowBuilder<'a, Wry, AppHandle> {
    let (title, width, height) = match page {
        Page::Question { .. } => ("Askfirst: approval", 600.0, 740.0),
        Page::Changes { .. } => ("Askfirst: review changes", 720.0, 700.0),
        Page::RuleEdit { .. } => ("Askfirst: edited rules", 620.0, 580.0),
        Page::SignIn { .. } => ("Askfirst: sign in", 560.0, 520.0),
        Page::Command { .. } => ("Askfirst: command", 580.0, 360.0),
        Page::Tour => ("Askfirst: tour", 330.0, 330.0),
        Page::Home => ("Askfirst", 980.0, 700.0),
    };
    // While a call waits, no other program may cover the question or lay other text over its buttons.
    let is_question = matches!(page, Page::Question { .. });
    let builder = WebviewWindowBuilder::new(app, label, WebviewUrl::default())
        .title(title)
        .inner_size(width, height)
        .min_inner_size(
            if *page == Page::Home { 780.0 } else { f64::min(width, 440.0) },
            // Any lower, and "Deny" would be out of sight below the approving buttons.
            if is_question { 640.0 } else { f64::min(height, 360.0) },
        )
        .prevent_overflow()
        .visible(entrance == Entrance::Aside)
        .focused(entrance == Entrance::Front)
        .always_on_top(is_question)
        .visible_on_all_workspaces(is_question && entrance == Entrance::Aside)
        .minimizable(!is_question)
        .disable_drag_drop_handler()
        .on_navigation(is_embedded);
    // The tour stands aside, so that the question that it speaks of does not cover it.
    if *page == Page::Tour { builder.position(12.0, 160.0) } else { builder.center() }
}

fn is_embedded(url: &Url) -> bool {
    matches!(
        (url.scheme(), url.host_str(), url.port()),
        ("tauri", Some("localhost"), None) | ("http", Some("tauri.localhost"), None)
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_window_never_leaves_the_embedded_pages() {
        let allowed = |url: &str| super::is_embedded(&url.parse().unwrap());
        assert!(allowed("tauri://localhost/") && allowed("http://tauri.localhost/"));
        for url in ["https://example.com/", "file:///tmp/a", "http://tauri.localhost:8080/"] {
            assert!(!allowed(url), "{url}");
        }
    }
}
