//! The tray app: the gate, with a tray menu, notifications and windows.

#![forbid(unsafe_code)]
#![windows_subsystem = "windows"]

mod action;
mod command_path;
mod controller;
#[cfg(target_os = "linux")]
mod dark_mode;
mod desktop;
#[cfg(test)]
mod fixtures;
mod login;
mod message;
mod notifications;
mod platform;
mod probe;
mod tour;
mod tray;
mod welcome;
mod windows;

use std::error::Error;
use std::fmt::Display;
use std::io::Write as _;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use askfirst_api::Client;
use askfirst_api::{Page, ShowWindow};
use askfirst_gate::{OpenError, RunAs, Service};
use askfirst_store::Home;
use clap::Parser;
use tauri::{Manager as _, RunEvent};
use tokio::runtime::Runtime;

use crate::action::{Action, Actions};
use crate::controller::Controller;
use crate::desktop::TauriDesktop;
use crate::notifications::Notifier;
use crate::probe::Probe;
use crate::tray::Tray;
use crate::windows::Windows;

/// Asks before an MCP tool runs. Starting it a second time opens its window.
#[derive(Parser)]
#[command(name = "askfirst-tray", version)]
struct Flags {
    /// Keep profiles, approvals and the socket in this directory [env: ASKFIRST_HOME]
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Started by `askfirst connect`: say nothing if a gate already runs
    #[arg(long)]
    by_shim: bool,
    /// Started by the desktop at login: open no window but the welcome
    #[arg(long)]
    at_login: bool,
    /// Offer the tour in a notification
    #[arg(long)]
    offer_tour: bool,
    /// For the uninstaller: undo what the app has set in Windows, and exit
    #[cfg(windows)]
    #[arg(long, hide = true)]
    forget: bool,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    #[cfg(windows)]
    if flags.forget {
        return forget(flags.home);
    }
    let by_shim = flags.by_shim;
    match start(flags) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report(&error);
            // A shim waits for the app to exit, and tells its host.
            if !by_shim || cfg!(target_os = "linux") {
                platform::last_words("Askfirst cannot start", &error.to_string());
            }
            ExitCode::FAILURE
        }
    }
}

#[cfg(windows)]
fn forget(home: Option<PathBuf>) -> ExitCode {
    notifications::forget_app();
    let left_login = Home::locate(home).is_ok_and(|home| login::set(&home, false).is_ok());
    ExitCode::from(u8::from(command_path::set(false).is_err() || !left_login))
}

/// Writes to the log, and to standard error, which may be a pipe that a shim has long closed.
fn report(problem: impl Display) {
    tracing::warn!("{problem}");
    let _ = writeln!(std::io::stderr(), "askfirst-tray: {problem}");
}

fn start(flags: Flags) -> Result<(), Box<dyn Error>> {
    // Before the gate opens: from then on the home counts as one that the tray app has used.
    platform::reach_desktop()?;
    let home = Home::locate(flags.home.clone())?;
    askfirst_log::start(home.path(), "tray");
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    tauri::async_runtime::set(runtime.handle().clone());

    match runtime.block_on(Service::open(home.clone(), RunAs::Tray { by_shim: flags.by_shim })) {
        Ok(gate) => run(&runtime, gate, &flags),
        Err(OpenError::AlreadyRunning) if flags.by_shim || flags.at_login => Ok(()),
        Err(OpenError::AlreadyRunning) => runtime.block_on(show_running_app(&home)),
        Err(OpenError::Failed(failure)) => Err(failure.into()),
    }
}

async fn show_running_app(home: &Home) -> Result<(), Box<dyn Error>> {
    let client = Client::running(home).await?.ok_or("the gate is stopping: try again")?;
    Ok(client.ask(ShowWindow {}).await?)
}

fn run(runtime: &Runtime, gate: Service, flags: &Flags) -> Result<(), Box<dyn Error>> {
    let (actions, inbox) = Actions::channel();
    let mut app = windows::commands(platform::builder()).build(tauri::generate_context!())?;
    platform::keep_out_of_dock(&mut app);
    #[cfg(target_os = "linux")]
    let _following = dark_mode::follow();

    let windows = Windows::new(app.handle().clone());
    app.manage(windows.clone());
    app.manage(gate.clone());
    app.manage(actions.clone());

    let notifier = Notifier::start(runtime.handle(), actions.clone());
    gate.attach_desktop(Probe { home: gate.home().clone(), notifier: notifier.clone() });
    if flags.offer_tour {
        notifier.tell(tour::offer());
    }
    if !flags.by_shim {
        runtime.spawn(welcome::offer(gate.clone(), actions.clone(), flags.at_login));
    }
    let tray = Tray::new(app.handle(), actions.clone())?;
    let desktop = TauriDesktop::new(tray, notifier.clone(), windows);
    let controller = Controller::new(gate.clone(), desktop, inbox);
    // On a thread of its own, as it waits on the desktop, which must never delay a call.
    let handle = runtime.handle().clone();
    let (stop, stopping) = tokio::sync::mpsc::channel(1);
    std::thread::Builder::new()
        .name("controller".to_owned())
        .spawn(move || handle.block_on(controller.run(stopping)))?;

    let handle = app.handle().clone();
    runtime.spawn(async move {
        let served = tokio::spawn(async move { gate.run().await }).await;
        let _ = stop.send(()).await;
        notifier.withdraw_all().await;
        let _ = tokio::time::timeout(Duration::from_secs(1), stop.closed()).await;
        handle.exit(i32::from(served.is_err()));
    });

    app.run(move |_, event| {
        if platform::is_second_start(&event) {
            actions.send(Action::Open(Page::Home));
        }
        // No code means that the last window has closed.
        if let RunEvent::ExitRequested { code: None, api, .. } = event {
            api.prevent_exit();
        }
    });
    Ok(())
}
