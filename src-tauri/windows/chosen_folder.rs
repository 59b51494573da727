//! Lets the person choose a folder, in the system's own dialog.

use std::path::PathBuf;

use askfirst_api::Failure;
use tauri::Window;

use super::main_window::only_main;

const TITLE: &str = "Choose a folder";

/// `None` if they cancel.
#[tauri::command]
pub async fn choose_folder(window: Window) -> Result<Option<String>, Failure> {
    only_main(&window)?;
    let chosen = ask(window).await.map_err(Failure::new)?;
    let text = chosen.map(|folder| folder.into_os_string().into_string()).transpose();
    text.map_err(|_| Failure::new("That folder's name cannot be written down. Rename it first."))
}

#[cfg(target_os = "linux")]
async fn ask(window: Window) -> tauri::Result<Option<PathBuf>> {
    use gtk::prelude::*;
    use gtk::{FileChooserAction, FileChooserNative, ResponseType};

    let (answer, answered) = tokio::sync::oneshot::channel();
    window.clone().run_on_main_thread(move || {
        let (parent, action) = (window.gtk_window().ok(), FileChooserAction::SelectFolder);
        let dialog = FileChooserNative::new(Some(TITLE), parent.as_ref(), action, None, None);
        dialog.set_modal(true);
        if let Some(user) = std::env::home_dir() {
            dialog.set_current_folder(user);
        }
        // GTK does not keep a native dialog alive, so its own handler does until it is answered.
        let open = std::cell::Cell::new(Some((dialog.clone(), answer)));
        dialog.connect_response(move |_, response| {
            if let Some((dialog, answer)) = open.take() {
                let _ = answer.send(dialog.filename().filter(|_| response == ResponseType::Accept));
            }
        });
        dialog.show();
    })?;
    Ok(answered.await.ok().flatten())
}

#[cfg(not(target_os = "linux"))]
async fn ask(window: Window) -> tauri::Result<Option<PathBuf>> {
    let dialog = rfd::AsyncFileDialog::new().set_title(TITLE).set_parent(&window);
    Ok(dialog.pick_folder().await.map(|folder| folder.path().to_owned()))
}
