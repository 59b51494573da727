//! Protects and unprotects real files in a throw-away user folder.
#![allow(clippy::unwrap_used)]

mod adding;
mod entries;
mod gaps;
mod hooks;
#[path = "../../../../tests/fuzz/mutants.rs"]
mod mutants;
mod places;
mod random;
mod rig;
mod safety;
