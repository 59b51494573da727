//! What a person can weigh before trusting a server: where its code comes from, its trust card,
//! the abuse tests, and the catalog. Nothing here does I/O.
#![forbid(unsafe_code)]

pub mod abuse;
pub mod card;
pub mod catalog;
pub mod dossier;
mod findings;
mod markdown;
pub mod notes;
mod rehearsal;
mod rollback;
pub mod source;

pub use askfirst_core::record::{Evidence, check};
