//! Turns a file that the person chose in the main window into text, exactly as a command would read
//! it. The page sends the bytes, so that it can name no path.

use askfirst_api::Failure;
use tauri::Window;
use tauri::ipc::{InvokeBody, Request};

use super::main_window::only_main;

#[tauri::command(async)]
pub fn decode_text(window: Window, request: Request<'_>) -> Result<String, Failure> {
    only_main(&window)?;
    let decoded = match request.body() {
        InvokeBody::Raw(bytes) => askfirst_disk::decode(bytes),
        // A webview that cannot send raw bytes sends a list of numbers.
        InvokeBody::Json(list) => {
            let bytes: Vec<u8> = serde::Deserialize::deserialize(list).map_err(Failure::new)?;
            askfirst_disk::decode(&bytes)
        }
    };
    let (text, _) =
        decoded.map_err(|error| Failure::new(format!("The file {}", error.problem())))?;
    Ok(text)
}
