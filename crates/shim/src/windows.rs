//! The shim's standard streams on Windows.

use askfirst_api::pipe::{Reader, Writer};

pub struct Restore;

/// An anonymous pipe cannot be polled, so these go through threads.
pub fn standard_streams() -> (Reader, Writer, Restore) {
    (Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout()), Restore)
}
