//! The gate's way to the desktop, which only the tray app has.

use std::sync::OnceLock;

use askfirst_api::{Boxed, DesktopState, Tried};

pub trait DesktopProbe: Send + Sync {
    fn state(&self) -> Boxed<'_, DesktopState>;
    /// Shows a notification that approves nothing, and waits a while for the person.
    fn try_notification(&self) -> Boxed<'_, Tried>;
}

pub type Desktop = OnceLock<Box<dyn DesktopProbe>>;
