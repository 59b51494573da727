//! A Unix socket in the home.

use std::fs;
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::PathBuf;

use crate::home::Home;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};

use crate::pipe::{Reader, Writer};

/// macOS allows 104 bytes, and Linux 108.
const LONGEST_PATH: usize = 100;
/// Enough for every session with its server's pipes, and the most that macOS grants.
const OPEN_FILES: u64 = 10_240;

pub struct Listener {
    socket: UnixListener,
    path: PathBuf,
}

impl Listener {
    /// The caller holds the gate's lock, so a socket that is there is a dead gate's.
    pub fn bind(home: &Home) -> io::Result<Self> {
        allow_open_files();
        let path = path(home)?;
        let _ = fs::remove_file(&path);
        let socket = UnixListener::bind(&path)?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600))?;
        Ok(Self { socket, path })
    }

    pub async fn accept(&mut self) -> io::Result<(Reader, Writer)> {
        halves(self.socket.accept().await?.0)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// A desktop starts its programs with 1,024 or, on macOS, 256.
fn allow_open_files() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.map_or(OPEN_FILES, |maximum| maximum.min(OPEN_FILES));
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

pub async fn connect(home: &Home) -> io::Result<(Reader, Writer)> {
    halves(UnixStream::connect(path(home)?).await?)
}

fn halves(stream: UnixStream) -> io::Result<(Reader, Writer)> {
    if stream.peer_cred()?.uid() != user() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it belongs to another user"));
    }
    let (reader, writer) = stream.into_split();
    Ok((Box::new(reader), Box::new(writer)))
}

fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Where the home's path is too long, it is in `/tmp`: a host may withhold `TMPDIR`.
fn path(home: &Home) -> io::Result<PathBuf> {
    let usual = home.path().join("gate.sock");
    if usual.as_os_str().len() <= LONGEST_PATH {
        return Ok(usual);
    }
    let folder = PathBuf::from(format!("/tmp/askfirst-{}", user()));
    let _ = fs::DirBuilder::new().mode(0o700).create(&folder);
    let found = fs::symlink_metadata(&folder)?;
    if !found.is_dir() || found.uid() != user() || found.mode() & 0o077 != 0 {
        return Err(io::Error::other(format!(
            "{} is not this user's private folder",
            folder.display()
        )));
    }
    Ok(folder.join(home.id()))
}

/// Listens from now on, and resolves when the process is asked to stop.
pub fn stop_signal() -> io::Result<impl Future<Output = ()> + use<>> {
    // Once it has a handler, a write past a limit on file size fails instead of ending the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// A gate that a shim started must outlive that host's terminal.
pub fn leave_terminal() {
    let _ = rustix::process::setsid();
}
