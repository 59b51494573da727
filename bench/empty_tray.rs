//! A Tauri app with a tray icon and nothing else, which the idle tray app is measured against.

use tauri::menu::{Menu, MenuItem};
use tauri::tray::TrayIconBuilder;

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default().build(tauri::generate_context!())?;
    let menu = Menu::with_items(&app, &[&MenuItem::new(&app, "Quit", true, None::<&str>)?])?;
    let icon = tauri::include_image!("icons/tray-idle.png");
    let _tray = TrayIconBuilder::new().icon(icon).menu(&menu).build(&app)?;
    app.run(|_, _| {});
    Ok(())
}
