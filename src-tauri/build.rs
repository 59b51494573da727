//! Checks that the windows' pages have been built, then lets Tauri prepare to embed them.

fn main() {
    println!("cargo::rerun-if-changed=ui/dist");
    println!("cargo::rerun-if-changed=icons");
    if !std::path::Path::new("ui/dist/index.html").exists() {
        println!("cargo::error=ui/dist is missing: run scripts/setup, or `npm run build` in ui/");
        return;
    }
    // There are no capabilities. By default Tauri watches a folder for them, and a watched folder
    // that is missing makes cargo build the app again every time.
    let attributes = tauri_build::Attributes::new().capabilities_path_pattern("capabilities/*");
    if let Err(error) = tauri_build::try_build(attributes) {
        println!("cargo::error={}", format!("{error:#}").replace('\n', " "));
    }
}
