//! What only the main window may do, beside its requests to the gate.

use askfirst_api::{Failure, Page};
use askfirst_core::names::ProfileName;
use askfirst_gate::Service;
use tauri::{Manager as _, State, Window};

use super::Windows;
use super::commands::not_permitted;

use crate::login;

pub fn only_main(window: &Window) -> Result<(), Failure> {
    let page = window.state::<Windows>().with(window.label(), |stage| stage.page());
    (page == Some(Page::Home)).then_some(()).ok_or_else(not_permitted)
}

/// Says whether the app starts at login, after setting that if `on` is given.
#[tauri::command]
pub async fn start_at_login(
    window: Window,
    gate: State<'_, Service>,
    on: Option<bool>,
) -> Result<bool, Failure> {
    only_main(&window)?;
    let set = on.map_or(Ok(()), |on| login::set(gate.home(), on));
    set.and_then(|()| login::is_on(gate.home()))
        .map_err(|error| Failure::new(format!("Start at login cannot be set: {error}.")))
}

/// Opens a profile's file in the program that the system has for it.
#[tauri::command]
pub async fn open_rules(
    window: Window,
    gate: State<'_, Service>,
    profile: ProfileName,
) -> Result<(), Failure> {
    only_main(&window)?;
    let file = gate.home().profile_file(&profile);
    let failure =
        Failure::new(format!("No program opened it. Open {} in a text editor.", file.display()));
    // Some launchers return only when the editor closes.
    let opened = tauri::async_runtime::spawn_blocking(move || open::that(file)).await;
    opened.ok().and_then(Result::ok).ok_or(failure)
}
