//! The sandbox on Linux: bubblewrap, with new namespaces and a root that holds only the plan.
#![allow(unsafe_code)]

mod filter;
mod mounts;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek as _, Write as _};
use std::os::fd::AsRawFd as _;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use askfirst_core::text;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::{FdFlags, fcntl_setfd};
use tokio::process::Command;
use tokio::sync::OnceCell;

use super::plan::{Cache, Plan};

/// What every program may read. Most of `/etc` is left out, since it can hold credentials.
pub const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr",
    "/nix/store",
    "/sys/devices/system/cpu",
    "/home/linuxbrew/.linuxbrew",
    "/etc/alternatives",
    "/etc/ca-certificates",
    "/etc/fonts",
    "/etc/crypto-policies",
    "/etc/gai.conf",
    "/etc/group",
    "/etc/host.conf",
    "/etc/hosts",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/etc/npmrc",
    "/etc/nsswitch.conf",
    "/etc/os-release",
    "/etc/passwd",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/pki/tls/cert.pem",
    "/etc/protocols",
    "/etc/resolv.conf",
    "/etc/services",
    "/etc/ssl/cert.pem",
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
    "/etc/timezone",
    "/etc/uv",
];
/// Under the user's directory.
pub const KEY_STORES: &[&str] = &[".local/share/keyrings", ".local/share/kwalletd"];

/// Never from a `PATH`, which a host or a server's settings could choose.
const PLACES: &[&str] = &["/usr/bin", "/bin", "/usr/local/bin", "/run/current-system/sw/bin"];
const ISOLATION: &[&str] = &["--unshare-all", "--unshare-user", "--cap-drop", "ALL"];
const CACHE: &str = "/run/askfirst-cache";

fn bubblewrap() -> Option<PathBuf> {
    PLACES.iter().map(|place| Path::new(place).join("bwrap")).find(|file| file.is_file())
}

/// The error follows "because".
pub async fn check() -> Result<(), String> {
    static WORKS: OnceCell<()> = OnceCell::const_new();
    if filter::program().is_none() {
        return Err("it has no filter for this kind of processor".to_owned());
    }
    WORKS.get_or_try_init(|| attempt(&[])).await.copied()
}

/// Overlays came with bubblewrap 0.11.
pub async fn can_borrow() -> bool {
    attempt(&["--overlay-src", "/usr/share", "--tmp-overlay", "/tmp"]).await.is_ok()
}

async fn attempt(more: &[&str]) -> Result<(), String> {
    let file = bubblewrap().ok_or("bubblewrap is not installed; install the package bubblewrap")?;
    let mut command = Command::new(file);
    command.args(ISOLATION).args(["--ro-bind", "/", "/", "--proc", "/proc"]).args(more);
    command.args(["/bin/sh", "-c", ""]).env_clear().current_dir("/").stdin(Stdio::null());
    match command.output().await {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(format!(
            "bubblewrap does not work ({}); allow it to make user namespaces",
            text::line(String::from_utf8_lossy(&output.stderr).trim(), 300)
        )),
        Err(cause) => Err(format!("bubblewrap could not be run: {cause}")),
    }
}

pub fn seen_as(_: &Cache) -> PathBuf {
    CACHE.into()
}

/// The options travel in a file. Variables then reach no command line, and none such as
/// `LD_PRELOAD` acts on bubblewrap itself, outside the sandbox.
pub fn command(plan: &Plan) -> io::Result<Command> {
    let filter = memory_file(&filter::program().ok_or(io::ErrorKind::Unsupported)?)?;
    let mut options: Vec<OsString> = ISOLATION.iter().map(Into::into).collect();
    options.extend(plan.network.then(|| "--share-net".into()));
    options.extend(["--seccomp".into(), filter.as_raw_fd().to_string().into()]);
    for (name, value) in &plan.program.env {
        options.extend(["--setenv".into(), name.clone(), value.clone()]);
    }
    options.extend(mounts::options(plan));

    let mut bytes = Vec::new();
    for option in options.iter().map(|option| option.as_encoded_bytes()) {
        // It would end this option and start one of its own choosing.
        if option.contains(&0) {
            return Err(io::Error::other("a variable holds a NUL character; remove it"));
        }
        bytes.extend(option.iter().chain(&[0]));
    }
    let options = memory_file(&bytes)?;
    let mut command = Command::new(bubblewrap().ok_or(io::ErrorKind::NotFound)?);
    command.args(["--args", &options.as_raw_fd().to_string(), "--"]);
    command.arg(&plan.program.command).args(&plan.program.args).env_clear().current_dir("/");
    let inherit = move || {
        fcntl_setfd(&filter, FdFlags::empty())?;
        Ok(fcntl_setfd(&options, FdFlags::empty())?)
    };
    // SAFETY: `inherit` makes plain system calls. It neither allocates nor takes a lock.
    unsafe { command.pre_exec(inherit) };
    Ok(command)
}

fn memory_file(bytes: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create("askfirst-sandbox", MemfdFlags::CLOEXEC)?);
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}
