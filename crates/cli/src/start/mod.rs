//! Starts a gate when none runs: the tray app where that is right, else `serve`.

mod environment;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read as _};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use askfirst_api::protocol::{self, Purpose};
use askfirst_api::{StandIn, programs, socket};
use askfirst_core::text;
use askfirst_store::{Home, HomeState};
use tokio::time::{Instant, sleep};

/// Less than any host waits for a server to start.
const PATIENCE: Duration = Duration::from_secs(25);
const PAUSE: Duration = Duration::from_millis(5);

/// Returns once a gate answers. The error is whole sentences.
pub async fn gate(home: &Home) -> Result<(), String> {
    let starter = Starter::new(home);
    let unusable = |error| format!("The home {} cannot be used: {error}.", home.path().display());
    // Of ten shims that start together, one starts the gate and nine wait for it.
    let _only_starter = loop {
        let lock = socket::try_lock(home, "start.lock").map_err(unusable)?;
        match (starter.is_running().await?, lock) {
            (true, _) => return Ok(()),
            (false, Some(lock)) => break lock,
            (false, None) => sleep(PAUSE).await,
        }
    };

    #[cfg(windows)]
    return start_apart(home).await;
    #[cfg(unix)]
    starter.start_either().await
}

#[cfg(windows)]
async fn start_apart(home: &Home) -> Result<(), String> {
    let (program, directory) = (programs::command().map_err(lost)?, home.path().to_owned());
    let words = format!("{} --apart --home .", askfirst_shim::START_GATE);
    let run = tokio::task::spawn_blocking(move || os::run_apart(&program, &words, &directory));
    match run.await.map_err(io::Error::other).flatten() {
        Ok(true) => Ok(()),
        Ok(false) => Err(last_line(&log_of(home))),
        Err(error) => Err(format!("Askfirst could not start its gate: {error}.")),
    }
}

/// For an `askfirst` that holds the lock, and that can learn of a failure only from the log.
pub async fn for_another(home: &Home) -> Result<(), String> {
    let started = Starter::new(home).start_either().await;
    started.inspect_err(|cause| drop(askfirst_store::write_private(&log_of(home), cause)))
}

/// Whether only the app may open the keyring. To the keychain this program is a stranger, and the
/// person would be asked for their password.
pub fn app_owns_keyring(home: &Home) -> bool {
    cfg!(target_os = "macos")
        && os::has_desktop()
        && HomeState::load(home).is_ok_and(|state| state.tray_used)
}

/// Answers a request where no gate runs: in this process, or else by starting the app.
pub const STAND_IN: StandIn = |home, request| {
    Box::pin(async move {
        if app_owns_keyring(&home) && gate(&home).await.is_ok() {
            return None;
        }
        askfirst_gate::STAND_IN(home, request).await
    })
};

fn lost(error: io::Error) -> String {
    format!("Askfirst cannot find its own program: {error}.")
}

fn log_of(home: &Home) -> PathBuf {
    home.path().join("gate.log")
}

fn last_line(log: &Path) -> String {
    let said = std::fs::read_to_string(log).unwrap_or_default();
    text::line(said.lines().last().unwrap_or("it exited at once."), 600)
}

struct Starter<'a> {
    home: &'a Home,
    gives_up: Instant,
}

impl<'a> Starter<'a> {
    fn new(home: &'a Home) -> Self {
        Self { home, gives_up: Instant::now() + PATIENCE }
    }

    async fn start_either(&self) -> Result<(), String> {
        let state = HomeState::load(self.home).map_err(|error| error.to_string())?;
        let tray = programs::app().map_err(lost)?;
        if tray.exists() && (state.tray_used || os::has_desktop()) {
            match self.start(&tray, &[], &state).await {
                Err(cause) if state.tray_used => {
                    return Err(format!(
                        "The Askfirst app is not running. {cause} Start it yourself."
                    ));
                }
                Err(_) => {}
                started => return started,
            }
        } else if state.tray_used {
            return Err("The Askfirst app is not running, and is not installed beside this program. Start it yourself.".to_owned());
        }
        let own = without_deleted_mark(std::env::current_exe().map_err(lost)?);
        self.start(&own, &["serve"], &state).await
    }

    async fn is_running(&self) -> Result<bool, String> {
        match protocol::call(self.home, Purpose::Control).await? {
            None if Instant::now() > self.gives_up => {
                Err("The gate did not start in time.".to_owned())
            }
            found => Ok(found.is_some()),
        }
    }

    async fn start(&self, program: &Path, words: &[&str], state: &HomeState) -> Result<(), String> {
        let failed = |why: &dyn std::fmt::Display| {
            format!("{} could not be started: {why}", program.display())
        };
        let log = log_of(self.home);
        askfirst_store::write_private(&log, "").map_err(|error| failed(&error))?;
        let mut command = os::detached(program, &log);
        command.args(words).arg("--by-shim").arg("--home").arg(self.home.path());
        command.env_clear().envs(environment(state)).current_dir(self.home.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped());
        command.stderr(File::options().append(true).open(&log).map_err(|error| failed(&error))?);
        let mut child = command.spawn().map_err(|error| failed(&error))?;

        // Its standard output closes when it exits, whoever its parent is by then.
        let watcher = std::thread::spawn(move || {
            let output = child.stdout.take();
            let _ = child.wait();
            if let Some(mut output) = output {
                let _ = output.read_to_end(&mut Vec::new());
            }
        });
        loop {
            let exited = watcher.is_finished();
            if self.is_running().await? {
                return Ok(());
            } else if exited {
                return Err(failed(&last_line(&log)));
            }
            sleep(PAUSE).await;
        }
    }
}

fn environment(state: &HomeState) -> Vec<(OsString, OsString)> {
    let mut env = environment::inherited(std::env::vars_os().collect());
    let withheld = state.desktop.iter().filter(|(name, _)| std::env::var_os(name).is_none());
    env.extend(withheld.map(|(name, value)| (name.into(), value.into())));
    env
}

/// Linux marks the path of a program that an upgrade has replaced.
fn without_deleted_mark(path: PathBuf) -> PathBuf {
    path.to_str()
        .and_then(|text| text.strip_suffix(" (deleted)"))
        .map(PathBuf::from)
        .unwrap_or(path)
}
