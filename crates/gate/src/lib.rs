//! The gate: the one service that runs every proxy, and answers the control API.

// What any module may use.
mod clock;
mod error;
mod export;
mod file_watch;
mod guarded_paths;
mod host_files;
mod key;
mod random;
mod redaction;
mod row_text;
mod run_as;

// The owners of state, and the gate that joins them.
mod accounts;
mod additions;
mod allowing_rules;
mod audit;
mod desktop;
mod events;
mod gate;
mod inbox;
mod profiles;
mod records;
mod secrets;
mod sessions;
mod settings;
mod stores;
mod tasks;
mod terms;

// Work that needs several owners.
mod acknowledge;
mod credentials;
mod day;
mod editing;
mod evidence;
mod grants;
mod keyring;
mod last_revocation;
mod launch;
mod own_host;
mod protect;
mod relay;
mod servers;

// The ways in.
mod control;
mod hooks;
mod service;
pub mod tour;

pub use clock::{local_time, rfc3339};
pub use control::Admission;
pub use desktop::DesktopProbe;
pub use editing::Intake;
pub use error::NameTaken;
pub use export::ExportFormat;
pub use host_files::shim::installed_shim;
pub use run_as::RunAs;
pub use service::{DESKTOP_VARIABLES, OpenError, STAND_IN, ServeOptions, Service, serve};
