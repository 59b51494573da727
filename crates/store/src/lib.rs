//! Everything that Askfirst keeps: the home, the keyring, the database and profile files.
//!
//! All of it is synchronous and opens on first use. A failure is never remembered, so a keyring
//! that comes up late or a database that is mended works again without a restart.
#![forbid(unsafe_code)]

pub mod audit;
mod database;
mod error;
mod files;
mod home;
mod os;
pub mod profiles;
mod records;
mod state;
mod vault;

pub use audit::{Audit, Entry, Retention};
pub use error::{Result, StoreError};
pub use files::{Stamp, read_text, write_private};
pub use home::{Home, expand_tilde};
pub use records::{Records, Stored};
pub use state::HomeState;
pub use vault::Vault;
