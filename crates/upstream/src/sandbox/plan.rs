//! What a confined program may reach, in terms that each system can enforce.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use askfirst_core::profile::Sandbox;

use super::{Confinement, SandboxError, os};
use crate::process::{Program, lookup, shown};

/// They lead to services that the sandbox closes off.
const WITHHELD: &[&str] = &[
    "ASKFIRST_HOME",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "SSH_AUTH_SOCK",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
];
const MOST_LINKS: usize = 40;

/// Every path in it is absolute and passes through no link.
#[derive(Clone)]
pub struct Plan {
    /// Its command is the file that runs.
    pub program: Program,
    pub user: PathBuf,
    pub read: BTreeSet<PathBuf>,
    pub write: BTreeSet<PathBuf>,
    /// The links on the way to those, each with its target as written.
    pub links: BTreeMap<PathBuf, PathBuf>,
    pub hidden: Vec<PathBuf>,
    pub network: bool,
    #[cfg_attr(not(target_os = "macos"), expect(dead_code, reason = "only Seatbelt needs it"))]
    pub store: PathBuf,
    pub cache: Option<Cache>,
}

/// Where a package runner keeps what it has fetched.
#[derive(Clone)]
pub enum Cache {
    /// This server's own. It is writable, though it lies in a hidden folder.
    Own(PathBuf),
    /// The person's. Unconfined programs run code from it, so changes to it must be thrown away.
    Borrowed(PathBuf),
}

impl Plan {
    /// With nothing to read or write.
    pub fn empty(program: &Program, confinement: &Confinement) -> Result<Self, SandboxError> {
        let user = std::env::home_dir().unwrap_or_else(|| "/nonexistent".into());
        let keys = os::KEY_STORES.iter().map(|folder| user.join(folder));
        let hidden = confinement.hidden.iter().cloned().chain(keys);
        let mut plan = Self {
            program: Program { command: lookup::find(program)?.into(), ..program.clone() },
            read: BTreeSet::new(),
            write: BTreeSet::new(),
            links: BTreeMap::new(),
            hidden: hidden.filter_map(|path| path.canonicalize().ok()).collect(),
            network: false,
            store: confinement.store.clone(),
            cache: None,
            user,
        };
        plan.program.env.retain(|(name, _)| WITHHELD.iter().all(|withheld| name != withheld));
        Ok(plan)
    }

    pub fn grant(&mut self, sandbox: &Sandbox) -> Result<(), SandboxError> {
        let real = |plan: &Self, listed: &String| {
            let refuse = |why| SandboxError::Path(shown(listed), why);
            let path = plan.expand(listed);
            if !path.is_absolute() {
                return Err(refuse("which is not a full path; start it with / or ~/"));
            }
            let real = path
                .canonicalize()
                .map_err(|_| refuse("which does not exist; create it, or take it off the list"))?;
            Ok((path, real))
        };
        for listed in &sandbox.write {
            self.write.insert(real(self, listed)?.1);
        }
        for listed in sandbox.write.iter().chain(&sandbox.read) {
            if !self.show(&real(self, listed)?.0) {
                let why = "a link in a folder that the server can write; list its target instead";
                return Err(SandboxError::Path(shown(listed), why));
            }
        }
        self.write.retain(|path| !self.hidden.iter().any(|hidden| path.starts_with(hidden)));
        self.network = sandbox.network;
        Ok(())
    }

    /// Makes a path readable, unless it is hidden. False if it is missing, or if a link that the
    /// server could have made leads to it.
    pub fn show(&mut self, path: &Path) -> bool {
        let mut links = Vec::new();
        let Some(real) = resolve(path, &mut links) else { return false };
        let is_writable = |path: &Path| self.write.iter().any(|own| path.starts_with(own));
        if links.iter().any(|(link, _)| is_writable(link)) && !self.is_inside_writable(&real) {
            return false;
        }
        if !self.hidden.iter().any(|hidden| real.starts_with(hidden)) {
            self.links.extend(links);
            self.read.insert(real);
        }
        true
    }

    fn is_inside_writable(&self, real: &Path) -> bool {
        let within = |own: &PathBuf| real.starts_with(own) && real != own;
        self.write.iter().any(within)
    }

    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        let mut env = self.program.env.iter().rev();
        env.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| &**value)
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.program.env.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
        self.program.env.push((name.into(), value.into()));
    }

    /// The home that the program is told of, where its runtime looks for settings.
    pub fn home(&self) -> PathBuf {
        self.variable("HOME").map_or_else(|| self.user.clone(), PathBuf::from)
    }

    pub fn expand(&self, listed: &str) -> PathBuf {
        Path::new(listed).strip_prefix("~").map_or(listed.into(), |rest| self.user.join(rest))
    }
}

/// Like `canonicalize`, but notes each link on the way.
fn resolve(path: &Path, links: &mut Vec<(PathBuf, PathBuf)>) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        if real.symlink_metadata().ok()?.is_symlink() {
            let target = real.read_link().ok().filter(|_| links.len() < MOST_LINKS)?;
            links.push((real.clone(), target.clone()));
            real = resolve(&real.parent()?.join(target), links)?;
        }
    }
    real.is_absolute().then_some(real)
}
