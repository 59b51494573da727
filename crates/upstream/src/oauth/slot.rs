//! One stored sign-in, in memory.
//!
//! Version 1 kept one sign-in for all the servers at an address. Its refresh token may be good for
//! one use, so it cannot be copied to each. They go on using it together, each until it signs in
//! or out by itself.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;

use super::account::Standing;
use super::record::Record;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Whose {
    Own,
    Shared,
}

#[derive(Clone, Default)]
pub struct Slot {
    pub(super) held: Arc<tokio::sync::Mutex<Held>>,
    pub(super) standing: Arc<Mutex<Standing>>,
}

#[derive(Default)]
pub(super) struct Held {
    pub record: Record,
    pub loaded: bool,
    /// A refresh token is good for one use, so new tokens are kept even if saving them failed.
    pub unsaved: bool,
}

/// Holds an account's own slot and, while that is empty, the shared one. It stands for the one in
/// force.
pub(super) struct Guard {
    pub own: OwnedMutexGuard<Held>,
    pub shared: Option<OwnedMutexGuard<Held>>,
}

impl Guard {
    pub(super) fn whose(&self) -> Whose {
        if self.shared.is_some() { Whose::Shared } else { Whose::Own }
    }
}

impl Deref for Guard {
    type Target = Held;

    fn deref(&self) -> &Held {
        self.shared.as_ref().unwrap_or(&self.own)
    }
}

impl DerefMut for Guard {
    fn deref_mut(&mut self) -> &mut Held {
        self.shared.as_mut().unwrap_or(&mut self.own)
    }
}
