//! The control API, and the way to the gate that answers it. The commands, the tray and the windows
//! all send these requests, and hold no rule of their own. Times are milliseconds since 1970.

mod accounts;
mod activity;
mod approvals;
mod client;
mod day;
mod decision;
mod desktop;
mod edits;
mod evidence;
mod failure;
mod file_change;
mod home;
pub mod hook;
mod hosts;
mod origin;
pub mod pipe;
pub mod programs;
pub mod protocol;
mod report;
mod requests;
pub mod socket;
mod stores;
pub mod turns;
mod views;

pub use accounts::*;
pub use activity::*;
pub use approvals::*;
pub use client::{Boxed, Client, StandIn};
pub use day::*;
pub use decision::Decision;
pub use desktop::*;
pub use edits::*;
pub use evidence::*;
pub use failure::*;
pub use file_change::*;
pub use home::{Home, HomeError, expand_tilde};
pub use hosts::*;
pub use origin::{Origin, Trial};
pub use requests::*;
pub use stores::{LostRecords, StoreKind};
pub use views::*;
