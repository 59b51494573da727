//! The gate: the one service that runs every proxy, and answers the control API.

mod accounts;
mod clock;
mod connect;
mod control;
mod editing;
mod evidence;
mod export;
mod file_watch;
mod gate;
mod guarded_paths;
mod guards;
mod hosts;
mod journal;
mod launch;
mod ledger;
mod own_host;
mod profiles;
mod redaction;
mod relay;
mod secrets;
mod service;
mod sightings;
mod state;
pub mod tour;
mod tray_rule;

pub use clock::{local_time, rfc3339};
pub use editing::{Intake, NameTaken};
pub use export::ExportFormat;
pub use gate::{Face, Gate};
pub use hosts::shim::installed_shim;
pub use service::{DESKTOP_VARIABLES, OpenError, STAND_IN, ServeOptions, serve};
