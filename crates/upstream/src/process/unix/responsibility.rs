//! Makes a server answer for itself to macOS's privacy settings.
//!
//! A child is otherwise judged as the app that started it. A mail or calendar server would be
//! denied in silence, as Askfirst has no such entitlement, and whatever the person allows Askfirst
//! would hold for every server. Only `posix_spawn` can disclaim that, with an attribute that no
//! header declares, so the forked child calls it in place of `exec`.

use std::ffi::{CString, OsStr, c_char, c_int, c_short, c_void};
use std::os::unix::ffi::OsStrExt as _;
use std::ptr::{null, null_mut};

use tokio::process::Command;

type Disclaim = unsafe extern "C" fn(*mut libc::posix_spawnattr_t, c_int) -> c_int;

/// Call it last, on a command whose environment was cleared. Where it cannot be done, the server
/// starts in the usual way.
pub(super) fn disclaim(command: &mut Command) {
    let Some(replacement) = Replacement::of(command.as_std()) else { return };
    let replace = move || {
        replacement.run();
        Ok(())
    };
    // SAFETY: `run` makes one system call. It neither allocates nor takes a lock.
    unsafe { command.pre_exec(replace) };
}

/// All that `posix_spawn` needs, made before the fork.
struct Replacement {
    attributes: libc::posix_spawnattr_t,
    arguments: Words,
    variables: Words,
}

// SAFETY: it owns all that its pointers lead to, and changes none of it once it is made.
unsafe impl Send for Replacement {}
// SAFETY: as above.
unsafe impl Sync for Replacement {}

impl Replacement {
    fn of(command: &std::process::Command) -> Option<Self> {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        let pair = |(name, value): (&OsStr, Option<&OsStr>)| {
            Some([name.as_bytes(), b"=", value?.as_bytes()].concat())
        };
        let arguments = Words::of(words.map(|word| word.as_bytes().to_vec()))?;
        let variables = Words::of(command.get_envs().filter_map(pair))?;
        let mut made = Self { attributes: null_mut(), arguments, variables };
        let (name, attributes) =
            (c"responsibility_spawnattrs_setdisclaim", &raw mut made.attributes);
        // SAFETY: the name ends in a NUL, and the function has had this signature since macOS 10.14.
        // The attributes are initialised before they are set.
        let is_ready = unsafe {
            let found = libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
            let disclaim = std::mem::transmute::<*mut c_void, Option<Disclaim>>(found)?;
            libc::posix_spawnattr_init(attributes) == 0
                && libc::posix_spawnattr_setflags(attributes, libc::POSIX_SPAWN_SETEXEC as c_short)
                    == 0
                && disclaim(attributes, 1) == 0
        };
        is_ready.then_some(made)
    }

    /// Returns only if it fails. The usual `exec` then follows, and reports why.
    fn run(&self) {
        let (arguments, variables) = (self.arguments.list.as_ptr(), self.variables.list.as_ptr());
        // SAFETY: both lists end in a null pointer, and the first starts with the program.
        unsafe {
            libc::posix_spawn(
                null_mut(),
                *arguments,
                null(),
                &raw const self.attributes,
                arguments,
                variables,
            )
        };
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if !self.attributes.is_null() {
            // SAFETY: they were initialised, and nothing uses them any more.
            unsafe { libc::posix_spawnattr_destroy(&raw mut self.attributes) };
        }
    }
}

/// A list of strings as C has it.
struct Words {
    list: Vec<*mut c_char>,
    _strings: Vec<CString>,
}

impl Words {
    fn of(words: impl Iterator<Item = Vec<u8>>) -> Option<Self> {
        let strings: Vec<CString> =
            words.map(|word| CString::new(word).ok()).collect::<Option<_>>()?;
        let list =
            strings.iter().map(|word| word.as_ptr().cast_mut()).chain([null_mut()]).collect();
        Some(Self { list, _strings: strings })
    }
}
