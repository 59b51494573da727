//! Checks that the windows' pages have been built, then lets Tauri prepare to embed them.

fn main() {
    println!("cargo::rerun-if-changed=ui/dist");
    println!("cargo::rerun-if-changed=icons");
    if std::path::Path::new("ui/dist/index.html").exists() {
        tauri_build::build();
    } else {
        println!("cargo::error=ui/dist is missing: run scripts/setup, or `npm run build` in ui/");
    }
}
