//! Passes `shim.ld` to the linker, in a release build for Linux.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=shim.ld");
    let is = |name: &str, value: &str| var(name).is_ok_and(|own| own == value);
    // GNU ld and LLD can read it. A linker that the user chose, such as mold, may not.
    let flags = var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let usual_linker = var("RUSTC_LINKER").is_err() && !flags.contains("link");
    if is("PROFILE", "release")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && usual_linker
        && let Ok(folder) = var("CARGO_MANIFEST_DIR")
    {
        println!("cargo::rustc-link-arg-bins=-T");
        println!("cargo::rustc-link-arg-bins={folder}/shim.ld");
    }
}
