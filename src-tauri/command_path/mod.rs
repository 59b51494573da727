//! Lets terminals find `askfirst`, where no installer sees to that.

#[cfg(any(windows, test))]
mod list;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{is_on, set};
