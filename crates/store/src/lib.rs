//! Everything that Askfirst keeps: the keyring, the database and profile files.
//!
//! All of it is synchronous and opens on first use. A failure is never remembered, so a keyring
//! that comes up late or a database that is mended works again without a restart.
#![forbid(unsafe_code)]

pub mod audit;
pub mod checkup;
mod database;
mod error;
mod files;
mod os;
pub mod profiles;
mod records;
mod state;
mod vault;

pub use askfirst_api::{Home, expand_tilde};
pub use audit::{Audit, Entry, Retention};
pub use error::{Result, StoreError};
pub use files::{Stamp, read_text, write_private};
pub use records::{Records, Stored};
pub use state::HomeState;
pub use vault::Vault;

#[cfg(test)]
fn temporary_home() -> (tempfile::TempDir, Home) {
    let dir = tempfile::tempdir().unwrap();
    let home = Home::locate(Some(dir.path().join("home"))).unwrap();
    (dir, home)
}
