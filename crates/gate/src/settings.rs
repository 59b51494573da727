//! Owns what one gate leaves for the next in the home's `state.json`.

use askfirst_store::HomeState;
use parking_lot::Mutex;

use crate::error::Result;
use crate::stores::Stores;

pub struct Settings(Mutex<HomeState>);

impl Settings {
    pub fn new(state: HomeState) -> Self {
        Self(Mutex::new(state))
    }

    pub fn read<T>(&self, read: impl FnOnce(&HomeState) -> T) -> T {
        read(&self.0.lock())
    }

    /// The change holds for this gate even if it cannot be stored.
    pub fn change(&self, stores: &Stores, change: impl FnOnce(&mut HomeState)) -> Result<()> {
        let mut state = self.0.lock();
        change(&mut state);
        let changed = state.clone();
        drop(state);
        Ok(changed.save(&stores.home)?)
    }
}
