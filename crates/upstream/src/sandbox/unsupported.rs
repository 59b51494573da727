//! Windows has no sandbox, so a server that is given one does not start.

use std::io;
use std::path::PathBuf;

use tokio::process::Command;

use super::plan::{Cache, Plan};

pub const SYSTEM: &[&str] = &[];
pub const KEY_STORES: &[&str] = &[];

pub async fn check() -> Result<(), String> {
    Err("Askfirst has a sandbox only on Linux and macOS; remove the server's sandbox section to \
         run it unconfined"
        .to_owned())
}

pub async fn can_borrow() -> bool {
    false
}

pub fn seen_as((Cache::Own(folder) | Cache::Borrowed(folder)): &Cache) -> PathBuf {
    folder.clone()
}

pub fn command(_: &Plan) -> io::Result<Command> {
    Err(io::ErrorKind::Unsupported.into())
}
