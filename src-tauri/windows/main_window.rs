//! What only the main window may do, beside its requests to the gate.

use askfirst_api::{Failure, HostId, Page};
use askfirst_core::names::ProfileName;
use askfirst_gate::Service;
use tauri::{Manager as _, State, Window};

use super::Windows;
use super::commands::not_permitted;

use crate::{command_path, login, notifications, probe};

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

/// The same for whether terminals find `askfirst`. `None` where the package sees to that.
#[tauri::command]
pub async fn command_in_terminals(
    window: Window,
    on: Option<bool>,
) -> Result<Option<bool>, Failure> {
    only_main(&window)?;
    let set = move || on.map_or(Ok(()), command_path::set).and_then(|()| command_path::is_on());
    let set = tauri::async_runtime::spawn_blocking(set).await.map_err(Failure::new)?;
    set.map_err(|error| Failure::new(format!("The command cannot be set up: {error}.")))
}

/// Has the system ask the person, or opens its settings.
#[tauri::command]
pub async fn allow_notifications(window: Window) -> Result<(), Failure> {
    only_main(&window)?;
    notifications::ask_permission().await;
    Ok(())
}

#[tauri::command]
pub async fn hosts_to_quit(window: Window) -> Result<Vec<HostId>, Failure> {
    only_main(&window)?;
    tauri::async_runtime::spawn_blocking(probe::hosts_to_quit).await.map_err(Failure::new)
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
