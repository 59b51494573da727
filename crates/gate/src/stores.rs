//! The keyring, the records' database and the profile files, lent to one job at a time.

use std::sync::Arc;

use askfirst_store::{Home, Records, Vault};
use parking_lot::Mutex;

/// Only a job of the [`StoreQueue`] is given this. A function that takes it may therefore block,
/// and knows that nothing else changes the stores meanwhile.
pub struct Stores {
    pub home: Home,
    pub vault: Vault,
    pub records: Records,
    _made_only_here: (),
}

#[derive(Clone)]
pub struct StoreQueue(Arc<Mutex<Stores>>);

impl StoreQueue {
    pub fn new(home: &Home, vault: Vault) -> Self {
        let records = Records::new(home, vault.clone());
        let stores = Stores { home: home.clone(), vault, records, _made_only_here: () };
        Self(Arc::new(Mutex::new(stores)))
    }

    /// The job runs to its end even if the caller stops waiting, so that memory and the stores
    /// never differ.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Stores) -> T + Send + 'static,
    ) -> T {
        let queue = self.clone();
        let task = tokio::task::spawn_blocking(move || queue.run_here(job));
        match task.await.map_err(tokio::task::JoinError::try_into_panic) {
            Ok(result) => result,
            Err(Ok(panic)) => std::panic::resume_unwind(panic),
            // The runtime is shutting down.
            Err(Err(_)) => std::future::pending().await,
        }
    }

    /// For a caller that is on a blocking thread already, and not inside a job.
    pub fn run_here<T>(&self, job: impl FnOnce(&Stores) -> T) -> T {
        job(&self.0.lock())
    }
}
