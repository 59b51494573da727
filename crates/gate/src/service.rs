//! The gate's life: becoming the one gate of a home, taking callers, and stopping cleanly.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use askfirst_api::pipe::{Inbox, Outbox, Reader, Writer};
use askfirst_api::protocol::{self, Hello, MAX_LINE, Purpose, VERSION, Welcome};
use askfirst_api::socket::{self, Listener};
use askfirst_api::{Ask, Boxed, Caller, Failure, Notice, Page, Request};
use askfirst_store::audit::Filter;
use askfirst_store::{Home, HomeState};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{Semaphore, broadcast, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use crate::control::{self, Admission};
use crate::desktop::DesktopProbe;
use crate::export::ExportFormat;
use crate::gate::Gate;
use crate::hooks::Hooks;
use crate::run_as::RunAs;
use crate::tasks::Stop;
use crate::{inbox, keyring, profiles, protect, relay, servers};

/// The lock may be held by a gate that is letting calls finish, or by a command that is testing a
/// server.
const LOCK_WAIT: Duration = Duration::from_secs(75);
/// A gate that a shim started stops after this long with no host.
const IDLE: Duration = Duration::from_secs(10);
/// Every other limit is one session's, so this one bounds their sum.
const MAX_SESSIONS: usize = 1000;

/// What a shim needs to start the tray app again from a bare environment.
pub const DESKTOP_VARIABLES: [&str; 7] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "XDG_SESSION_TYPE",
];

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("A gate is already running for this home. `askfirst quit` stops it.")]
    AlreadyRunning,
    #[error(transparent)]
    Failed(#[from] Failure),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ServeOptions {
    pub strict: bool,
    /// It keeps the last gate's `--strict`, and stops when idle.
    pub by_shim: bool,
}

/// Why a caller is turned away.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("{}", protocol::mismatch(VERSION, *.0).unwrap_or_default())]
    OtherVersion(u32),
    #[error("{}", OpenError::AlreadyRunning)]
    WillNotYield,
    #[error(
        "Askfirst has {MAX_SESSIONS} sessions open, which is its limit. Close a host that you no \
         longer use, and try again."
    )]
    TooManySessions,
    #[error("The gate did not understand what it was called for.")]
    UnknownPurpose,
}

/// A home's gate, as the program that runs it sees it.
#[derive(Clone)]
pub struct Service {
    gate: Gate,
    claim: Arc<Mutex<Claim>>,
    /// Each session of a shim holds one.
    free_sessions: Arc<Semaphore>,
    hooks: Arc<Hooks>,
}

/// What makes this process the home's one gate.
#[derive(Default)]
struct Claim {
    listener: Option<Listener>,
    lock: Option<File>,
}

/// Runs the gate without a desktop, until it is told to stop.
pub fn serve(
    home: Home,
    ServeOptions { strict, by_shim }: ServeOptions,
) -> Boxed<'static, Result<(), Failure>> {
    Box::pin(async move {
        match Service::open(home, RunAs::Serve { strict, by_shim }).await {
            Ok(service) => service.run().await,
            Err(OpenError::AlreadyRunning) if by_shim => {}
            Err(error) => return Err(Failure::new(error)),
        }
        Ok(())
    })
}

/// Makes this process the gate for the length of one request.
pub const STAND_IN: askfirst_api::StandIn = stand_in;

fn stand_in(home: Home, request: Request) -> Boxed<'static, Option<Result<Value, Failure>>> {
    Box::pin(async move {
        match Service::open(home, RunAs::Command).await {
            Ok(service) => {
                let reply = service.handle(Caller::Terminal, request).await;
                service.close().await;
                Some(reply)
            }
            Err(OpenError::AlreadyRunning) => None,
            Err(OpenError::Failed(failure)) => Some(Err(failure)),
        }
    })
}

impl Service {
    /// Becomes the home's gate. One that the person starts replaces a `serve` that a shim started.
    pub async fn open(home: Home, run_as: RunAs) -> Result<Self, OpenError> {
        let unusable = |error| {
            Failure::new(format!("The home {} cannot be used: {error}.", home.path().display()))
        };
        let replaces = !run_as.is_by_shim() && run_as != RunAs::Command;
        let gives_up = Instant::now() + LOCK_WAIT;
        let lock = loop {
            if let Some(lock) = socket::try_lock(&home, "gate.lock").map_err(unusable)? {
                break lock;
            }
            let purpose = if replaces { Purpose::Yield } else { Purpose::Control };
            match protocol::call(&home, purpose).await {
                Ok(Some(_)) if !replaces => return Err(OpenError::AlreadyRunning),
                Ok(_) if Instant::now() < gives_up => sleep(Duration::from_millis(20)).await,
                Ok(_) | Err(_) => return Err(OpenError::AlreadyRunning),
            }
        };
        if run_as.is_by_shim() {
            socket::leave_terminal();
        }

        let mut state = HomeState::load(&home).map_err(Failure::new)?;
        let before = state.clone();
        match run_as {
            RunAs::Serve { strict, by_shim } => state.strict = strict || (by_shim && state.strict),
            RunAs::Tray { by_shim } => {
                let variable = |name: &&str| Some(((*name).to_owned(), std::env::var(name).ok()?));
                state.desktop = DESKTOP_VARIABLES.iter().filter_map(variable).collect();
                (state.tray_used, state.strict) = (true, by_shim && state.strict);
            }
            RunAs::Command => {}
        }
        if state != before {
            state.save(&home).map_err(Failure::new)?;
        }
        let listener = (run_as != RunAs::Command).then(|| Listener::bind(&home));
        let claim = Claim { listener: listener.transpose().map_err(unusable)?, lock: Some(lock) };
        Ok(Self::new(Gate::new(home, run_as, state), claim))
    }

    fn new(gate: Gate, claim: Claim) -> Self {
        let free_sessions = Arc::new(Semaphore::new(MAX_SESSIONS));
        Self { gate, claim: Arc::new(Mutex::new(claim)), free_sessions, hooks: Arc::default() }
    }

    pub(crate) fn gate(&self) -> &Gate {
        &self.gate
    }

    pub fn home(&self) -> &Home {
        &self.gate.home
    }

    /// Only the first counts.
    pub fn attach_desktop(&self, probe: impl DesktopProbe + 'static) {
        let _ = self.gate.desktop.set(Box::new(probe));
    }

    /// Fires when the overview has changed, other than in its counters.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.gate.events.changes()
    }

    pub fn notices(&self) -> broadcast::Receiver<Notice> {
        self.gate.events.notices()
    }

    pub async fn ask<A: Ask>(&self, caller: Caller, request: A) -> Result<A::Reply, Failure> {
        serde_json::from_value(self.handle(caller, request.into()).await?).map_err(Failure::new)
    }

    pub async fn handle(&self, caller: Caller, request: Request) -> Result<Value, Failure> {
        Ok(control::handle(&self.gate, caller, request).await?)
    }

    /// Fails if a window that shows this page may not send the request.
    pub fn admit_window(&self, page: &Page, request: &Request) -> Result<Admission, Failure> {
        Ok(control::admit_window(&self.gate, page, request)?)
    }

    /// Writes the matching rows and returns their number, which `progress` hears as it grows.
    /// It blocks for as long as that takes.
    pub fn export_audit(
        &self,
        filter: &Filter,
        format: ExportFormat,
        out: &mut impl Write,
        progress: impl FnMut(u64),
    ) -> io::Result<u64> {
        self.gate.audit.export(filter, format, out, progress)
    }

    /// Takes callers until "Quit" or a signal, then stops every session and server.
    pub fn run(&self) -> Boxed<'_, ()> {
        Box::pin(self.take_callers())
    }

    async fn take_callers(&self) {
        let Some(mut listener) = self.claim.lock().listener.take() else { return };
        tracing::info!(run_as = ?self.gate.run_as, "the gate has started");
        let chores = start_chores(&self.gate);
        let mut stopped = std::pin::pin!(self.gate.tasks.stopped());
        loop {
            let accepted = tokio::select! {
                () = &mut stopped => break,
                accepted = listener.accept() => accepted,
            };
            match accepted {
                Ok((reader, writer)) => drop(tokio::spawn(self.clone().welcome(reader, writer))),
                // Another user's call, or no file descriptors left.
                Err(cause) => {
                    tracing::warn!(%cause, "a connection was not accepted");
                    sleep(Duration::from_millis(20)).await;
                }
            }
        }
        tracing::info!(why = ?self.gate.tasks.stopping(), "the gate is stopping");
        drop((listener, chores));
        self.close().await;
        tracing::info!("the gate has stopped");
    }

    /// Waits for every session and server to end, stores what is left, and frees the home.
    async fn close(&self) {
        let gate = &self.gate;
        gate.tasks.stop(Stop::Done);
        gate.tasks.finished().await;
        gate.accounts.close().await;
        gate.with_stores(|gate, stores| gate.records.save_unsaved(stores)).await;
        if gate.run_as != RunAs::Command || gate.audit.needs_settling().await {
            let _ = gate.audit.settle().await;
        }
        self.claim.lock().lock = None;
    }

    async fn welcome(self, reader: Reader, writer: Writer) {
        let (mut inbox, mut outbox) = (Inbox::new(reader, MAX_LINE), Outbox::new(writer));
        let Ok(hello) = inbox.receive::<Hello<Value>>().await else { return };
        let purpose = serde_json::from_value::<Purpose>(hello.purpose);
        let is_session = matches!(purpose, Ok(Purpose::Session(_) | Purpose::Hook(_)));
        let room = is_session.then(|| self.free_sessions.try_acquire());
        let purpose = match purpose {
            _ if self.gate.tasks.stopping().is_some() => return,
            _ if hello.version != VERSION => Err(Refusal::OtherVersion(hello.version)),
            Ok(Purpose::Yield) if !self.gate.run_as.is_temporary() => Err(Refusal::WillNotYield),
            Ok(_) if matches!(room, Some(Err(_))) => Err(Refusal::TooManySessions),
            Ok(purpose) => Ok(purpose),
            Err(_) => Err(Refusal::UnknownPurpose),
        };
        let _running = self.gate.tasks.hold();
        let refusal = purpose.as_ref().err().map(ToString::to_string);
        if outbox.send(&Welcome { version: VERSION, refusal }).await.is_err() {
            return;
        }
        match purpose {
            Ok(Purpose::Session(connect)) => {
                relay::run(self.gate.clone(), *connect, inbox, outbox).await
            }
            Ok(Purpose::Hook(event)) => self.hooks.serve(&self.gate, *event, inbox, outbox).await,
            Ok(Purpose::Control) => {
                let reply = match timeout(IDLE, inbox.receive::<Request>()).await {
                    Ok(Ok(request)) => self.handle(Caller::Terminal, request).await,
                    Ok(Err(_)) | Err(_) => Err(Failure::new(UNKNOWN_REQUEST)),
                };
                let _ = timeout(IDLE, outbox.send(&reply)).await;
            }
            Ok(Purpose::Yield) => self.gate.tasks.stop(Stop::Replaced),
            Err(refusal) => tracing::warn!(?refusal, "a caller was turned away"),
        }
    }
}

const UNKNOWN_REQUEST: &str =
    "The running gate does not know this command. Quit Askfirst and start it again.";

/// What a running gate does unasked. Dropping the set ends it.
fn start_chores(gate: &Gate) -> JoinSet<()> {
    let mut chores = JoinSet::new();
    if let Ok(signal) = socket::stop_signal() {
        let tasks = gate.tasks.clone();
        chores.spawn(async move {
            signal.await;
            tasks.stop(Stop::Signal);
        });
    }
    chores.spawn(inbox::log_questions(gate.inbox.clone()));
    if gate.run_as.is_temporary() {
        chores.spawn(stop_when_idle(gate.clone()));
    }
    if gate.run_as.is_tray() {
        chores.spawn(protect::watch(gate.clone()));
        chores.spawn(keyring::await_arrival(gate.clone()));
    }
    chores.spawn(keyring::follow_dialogs(gate.clone()));
    chores.spawn(crate::grants::expire(gate.clone()));
    let gate = gate.clone();
    chores.spawn(async move {
        let refresh = || gate.with_stores(|gate, stores| gate.profiles.refresh_all(stores));
        let save = || gate.with_stores(|gate, stores| gate.records.save_unsaved(stores));
        tokio::join!(
            profiles::watch(&gate.home, refresh),
            gate.audit.keep_settled(save),
            gate.with_stores(servers::load_all),
        );
    });
    chores
}

async fn stop_when_idle(gate: Gate) {
    let mut changes = gate.events.changes();
    loop {
        if timeout(IDLE, changes.changed()).await.is_err()
            && gate.sessions.all().is_empty()
            && !gate.inbox.asks_about_launch(|_| true)
            && gate.tasks.are_idle()
        {
            return gate.tasks.stop(Stop::Idle);
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::task::JoinHandle;

    use super::*;
    use askfirst_api::Origin;
    use askfirst_api::protocol::{Connect, Target};

    /// The gate's refusal, the caller's end of the connection, and the gate's task.
    async fn call(
        service: &Service,
        purpose: Purpose,
    ) -> (Option<String>, impl Sized + use<>, JoinHandle<()>) {
        let (near, far) = tokio::io::duplex(4096);
        let (reader, writer) = tokio::io::split(far);
        let task = tokio::spawn(service.clone().welcome(Box::new(reader), Box::new(writer)));
        let (reader, writer) = tokio::io::split(near);
        let (mut inbox, mut outbox) =
            (Inbox::new(Box::new(reader), MAX_LINE), Outbox::new(Box::new(writer)));
        outbox.send(&Hello { version: VERSION, purpose }).await.unwrap();
        (inbox.receive::<Welcome>().await.unwrap().refusal, (inbox, outbox), task)
    }

    #[tokio::test]
    async fn a_session_past_the_limit_is_refused_until_another_ends() {
        let (_folder, gate) = crate::gate::temporary(RunAs::Command);
        let service = Service::new(gate, Claim::default());
        let session = Purpose::Session(Box::new(Connect {
            profile: Default::default(),
            server: "mail".parse().unwrap(),
            target: Target::Defined,
            origin: Origin::default(),
            host: None,
        }));
        let mut open = Vec::new();
        for _ in 0..1000 {
            let (refusal, connection, task) = call(&service, session.clone()).await;
            assert_eq!(refusal, None);
            open.push((connection, task));
        }
        let refusal = call(&service, session.clone()).await.0.unwrap();
        assert!(refusal.contains("1000 sessions") && refusal.contains("Close a host"));
        assert_eq!(call(&service, Purpose::Control).await.0, None);

        let (connection, task) = open.pop().unwrap();
        drop(connection);
        task.await.unwrap();
        assert_eq!(call(&service, session).await.0, None);
    }
}
