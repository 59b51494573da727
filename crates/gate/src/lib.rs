//! The gate: the one service that runs every proxy, and the control API that its views share.

mod accounts;
pub mod api;
mod client;
mod clock;
mod connect;
mod control;
mod editing;
mod evidence;
mod export;
mod file_watch;
mod gate;
mod guards;
mod hosts;
mod journal;
mod launch;
mod ledger;
mod own_host;
pub mod pipe;
mod profiles;
pub mod protocol;
mod redaction;
mod relay;
mod secrets;
mod service;
mod sightings;
pub mod socket;
mod state;
pub mod tour;
mod tray_rule;

pub use client::Client;
pub use clock::{local_time, rfc3339};
pub use editing::{Intake, NameTaken};
pub use export::ExportFormat;
pub use gate::{Face, Gate};
pub use hosts::shim::installed_shim;
pub use service::{DESKTOP_VARIABLES, OpenError, ServeOptions, serve};
