//! All that a page can call. No window has any Tauri capability, so it can reach nothing else.

use std::time::Instant;

use askfirst_api::{Caller, Failure, Page, Request};
use askfirst_gate::{Admission, Service};
use serde_json::Value;
use tauri::{Builder, State, Window, Wry};

use super::{Scene, Stage, Windows, chosen_file, chosen_folder, downloads, main_window};
use crate::action::{Action, Actions};

pub fn commands(builder: Builder<Wry>) -> Builder<Wry> {
    builder.invoke_handler(tauri::generate_handler![
        next_scene,
        shown,
        ask,
        open,
        tour,
        go_on,
        close,
        chosen_file::decode_text,
        chosen_folder::choose_folder,
        main_window::allow_notifications,
        main_window::command_in_terminals,
        main_window::hosts_to_quit,
        main_window::open_rules,
        main_window::start_at_login,
        downloads::save_audit,
        downloads::save_card,
        downloads::save_lock,
        downloads::save_report
    ])
}

fn closed() -> Failure {
    Failure::new("This window has closed.")
}

pub(super) fn not_permitted() -> Failure {
    Failure::new("This window may not do that.")
}

/// Waits until the window's scene differs from the one that the page has seen.
#[tauri::command]
async fn next_scene(
    window: Window,
    windows: State<'_, Windows>,
    seen: Option<u32>,
) -> Result<Scene, Failure> {
    let scenes = windows.with(window.label(), |stage| stage.scene.subscribe());
    let mut scenes = scenes.ok_or_else(closed)?;
    let scene = scenes.wait_for(|scene| Some(scene.revision) != seen).await;
    scene.map(|scene| scene.clone()).map_err(|_| closed())
}

/// The page has drawn the things with these ids, which starts the input guard's delay.
#[tauri::command]
fn shown(window: Window, windows: State<'_, Windows>, ids: Vec<String>) {
    windows.with(window.label(), |stage| stage.guard.show(ids, Instant::now()));
}

#[tauri::command]
async fn ask(
    window: Window,
    windows: State<'_, Windows>,
    gate: State<'_, Service>,
    request: Request,
) -> Result<Value, Failure> {
    windows.with(window.label(), |stage| admit(&gate, stage, &request)).ok_or_else(closed)??;
    gate.handle(Caller::Person, request).await
}

fn admit(gate: &Service, stage: &Stage, request: &Request) -> Result<(), Failure> {
    match gate.admit_window(&stage.page(), request)? {
        Admission::Free => Ok(()),
        Admission::Guarded(ids) if stage.guard.admits(&ids, Instant::now()) => Ok(()),
        Admission::Guarded(_) => {
            Err(Failure::new("The window had only just changed, so nothing was done. Try again."))
        }
    }
}

fn may_open(from: &Page, to: &Page) -> bool {
    matches!(
        (from, to),
        (Page::Home, _) | (Page::Question { .. } | Page::Tour, Page::Question { .. })
    )
}

#[tauri::command]
fn open(
    window: Window,
    windows: State<'_, Windows>,
    actions: State<'_, Actions>,
    page: Page,
) -> Result<(), Failure> {
    let from = windows.with(window.label(), |stage| stage.page()).ok_or_else(closed)?;
    may_open(&from, &page).then(|| actions.send(Action::Open(page))).ok_or_else(not_permitted)
}

#[tauri::command]
fn tour(
    window: Window,
    windows: State<'_, Windows>,
    actions: State<'_, Actions>,
) -> Result<(), Failure> {
    let from = windows.with(window.label(), |stage| stage.page()).ok_or_else(closed)?;
    (from == Page::Home).then(|| actions.send(Action::Tour)).ok_or_else(not_permitted)
}

/// Does nothing outside the tour's window.
#[tauri::command]
fn go_on(window: Window, windows: State<'_, Windows>) {
    windows.with(window.label(), |stage| stage.go_on.take().map(|go_on| go_on.send(())));
}

#[tauri::command]
fn close(window: Window, windows: State<'_, Windows>) {
    windows.close(window.label());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_decides_something_else_opens_no_question() {
        let changes =
            Page::Changes { profile: Default::default(), server: "mail".parse().unwrap() };
        let edit = Page::RuleEdit { profile: Default::default() };
        for page in [Page::Home, changes, edit, Page::Command { id: "q1".into() }] {
            assert_eq!(may_open(&page, &Page::Question { id: "q1".into() }), page == Page::Home);
        }
    }
}
