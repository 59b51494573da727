//! Waits for a keyring that is asking the person something, or that is not there yet.

use std::time::Duration;

use askfirst_api::Notice;
use askfirst_store::StoreError;
use tokio::time::{sleep, timeout};

use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::servers;
use crate::stores::Stores;

/// No keyring tells of the end of its dialog, or of its own start.
const DIALOG_BEAT: Duration = Duration::from_millis(250);
const ARRIVAL_BEAT: Duration = Duration::from_secs(10);
/// Most hosts give a server a minute to start, and one that was refused they do not try again.
const LONGEST_START: Duration = Duration::from_secs(50);

async fn is_asking(gate: &Gate) -> bool {
    let vault = gate.vault.clone();
    tokio::task::spawn_blocking(move || vault.is_asking()).await.unwrap_or(false)
}

/// Returns whether there was a dialog to wait for.
async fn dialog_closed(gate: &Gate) -> bool {
    let mut was_open = false;
    while is_asking(gate).await {
        was_open = true;
        sleep(DIALOG_BEAT).await;
    }
    was_open
}

/// Reads all that a new session needs, and waits for the person if the keyring asks them first.
pub async fn read_for_session(gate: &Gate, key: &Key) {
    let reading = async {
        servers::refresh_if_stale(gate, key).await;
        while !servers::is_current(gate, key) && dialog_closed(gate).await {
            servers::refresh_if_stale(gate, key).await;
        }
    };
    tokio::select! {
        _ = timeout(LONGEST_START, reading) => {}
        () = gate.tasks.stopped() => {}
    }
}

/// Reads everything again once the person has answered a dialog, however late.
pub async fn follow_dialogs(gate: Gate) {
    let mut changes = gate.events.changes();
    loop {
        if gate.vault.is_overdue() && dialog_closed(&gate).await {
            gate.with_stores(read_again).await;
            let _ = gate.audit.settle().await;
        } else if changes.changed().await.is_err() {
            return;
        }
    }
}

fn read_again(gate: &Gate, stores: &Stores) {
    servers::load_all(gate, stores);
    for live in gate.sessions.all() {
        servers::refresh(gate, stores, &live.key);
    }
}

/// Moves a home that had no keyring into one that starts later, as KeePassXC does at login.
pub async fn await_arrival(gate: Gate) {
    while gate.with_stores(|_, stores| stores.vault.awaits_keyring()).await {
        sleep(ARRIVAL_BEAT).await;
        match gate.with_stores(move_in).await {
            Ok(()) => {
                let title = "Askfirst now uses your password store".to_owned();
                let body =
                    "Your approvals and keys have moved there, out of a plain file.".to_owned();
                return gate.events.notify(Notice::Trouble { title, body });
            }
            Err(Error::NoKeyringYet | Error::Store(StoreError::KeyringAsking)) => {}
            // Another try would open the dialog that the person has just closed.
            Err(_) => return,
        }
    }
}

pub fn move_in(gate: &Gate, stores: &Stores) -> Result<()> {
    match stores.vault.move_to_keyring() {
        Err(StoreError::KeyringAbsent(_)) => return Err(Error::NoKeyringYet),
        moved => moved?,
    }
    tracing::info!("the home has moved into the keyring");
    read_again(gate, stores);
    gate.events.changed();
    Ok(())
}
