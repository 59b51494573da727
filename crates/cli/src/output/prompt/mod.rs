//! Prompts turn off echo, read single keys and hide the cursor. This puts the terminal back,
//! however a prompt ends.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

pub fn guarded<T>(prompt: impl FnOnce() -> T) -> T {
    let _guard = os::Guard::new();
    prompt()
}
