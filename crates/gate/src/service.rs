//! The gate's life: becoming the one gate of a home, taking callers, and stopping cleanly.

use std::fs::File;
use std::time::Duration;

use askfirst_store::{Home, HomeState};
use tokio::time::{Instant, sleep, timeout};

use crate::gate::{Face, Gate, Stop};
use askfirst_api::pipe::{Inbox, Outbox, Reader, Writer};
use askfirst_api::protocol::{self, Hello, MAX_LINE, Purpose, VERSION, Welcome};
use askfirst_api::socket::{self, Listener};
use askfirst_api::{Boxed, Caller, Failure, Request};

/// The lock may be held by a gate that is letting calls finish, or by a command that is testing a
/// server.
const LOCK_WAIT: Duration = Duration::from_secs(75);
/// A gate that a shim started stops after this long with no host.
const IDLE: Duration = Duration::from_secs(10);
/// Every other limit is one session's, so this one bounds their sum.
pub(crate) const MAX_SESSIONS: usize = 1000;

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

/// What makes this process the home's one gate.
pub struct Tenure {
    listener: Option<Listener>,
    lock: Option<File>,
}

/// Runs the gate without a desktop, until it is told to stop.
pub fn serve(
    home: Home,
    ServeOptions { strict, by_shim }: ServeOptions,
) -> Boxed<'static, Result<(), Failure>> {
    Box::pin(async move {
        match Gate::open(home, Face::Serve { strict, by_shim }).await {
            Ok(gate) => gate.run().await,
            Err(OpenError::AlreadyRunning) if by_shim => {}
            Err(error) => return Err(Failure::new(error)),
        }
        Ok(())
    })
}

/// Makes this process the gate for the length of one request.
pub const STAND_IN: askfirst_api::StandIn = stand_in;

fn stand_in(
    home: Home,
    request: Request,
) -> Boxed<'static, Option<Result<serde_json::Value, Failure>>> {
    Box::pin(async move {
        match Gate::open(home, Face::Command).await {
            Ok(gate) => {
                let reply = gate.handle(Caller::Terminal, request).await;
                gate.close().await;
                Some(reply)
            }
            Err(OpenError::AlreadyRunning) => None,
            Err(OpenError::Failed(failure)) => Some(Err(failure)),
        }
    })
}

impl Gate {
    /// Becomes the home's gate. One that the person starts replaces a `serve` that a shim started.
    pub async fn open(home: Home, face: Face) -> Result<Self, OpenError> {
        let unusable = |error| {
            Failure::new(format!("The home {} cannot be used: {error}.", home.path().display()))
        };
        let by_shim =
            matches!(face, Face::Tray { by_shim: true } | Face::Serve { by_shim: true, .. });
        let gives_up = Instant::now() + LOCK_WAIT;
        let lock = loop {
            if let Some(lock) = socket::try_lock(&home, "gate.lock").map_err(unusable)? {
                break lock;
            }
            let replaces = !by_shim && face != Face::Command;
            match protocol::call(&home, if replaces { Purpose::Yield } else { Purpose::Control })
                .await
            {
                Ok(Some(_)) if !replaces => return Err(OpenError::AlreadyRunning),
                Ok(_) if Instant::now() < gives_up => sleep(Duration::from_millis(20)).await,
                Ok(_) | Err(_) => return Err(OpenError::AlreadyRunning),
            }
        };
        if by_shim {
            socket::leave_terminal();
        }

        let mut state = HomeState::load(&home).map_err(Failure::new)?;
        let before = state.clone();
        match face {
            Face::Serve { strict, by_shim } => state.strict = strict || (by_shim && state.strict),
            Face::Tray { by_shim } => {
                let variable = |name: &&str| Some(((*name).to_owned(), std::env::var(name).ok()?));
                state.desktop = DESKTOP_VARIABLES.iter().filter_map(variable).collect();
                (state.tray_used, state.strict) = (true, by_shim && state.strict);
            }
            Face::Command => {}
        }
        if state != before {
            state.save(&home).map_err(Failure::new)?;
        }
        let listener =
            (face != Face::Command).then(|| Listener::bind(&home)).transpose().map_err(unusable)?;
        Ok(Self::new(home, face, state, Tenure { listener, lock: Some(lock) }))
    }

    /// Takes callers until "Quit" or a signal, then stops every session and server.
    pub fn run(&self) -> Boxed<'_, ()> {
        Box::pin(self.take_callers())
    }

    async fn take_callers(&self) {
        let Some(mut listener) = self.tenure.lock().listener.take() else { return };
        let gate = self.clone();
        let mut chores = tokio::task::JoinSet::new();
        if let Ok(signal) = socket::stop_signal() {
            let gate = gate.clone();
            chores.spawn(async move {
                signal.await;
                gate.begin_stop(Stop::Other);
            });
        }
        if matches!(self.face, Face::Serve { by_shim: true, .. }) {
            chores.spawn(gate.clone().stop_when_idle());
        }
        if self.face.is_tray() {
            chores.spawn(gate.clone().watch_hosts());
        }
        chores.spawn(gate.clone().watch_profiles());
        chores.spawn(gate.clone().keep_audit_settled());
        chores.spawn(async move { gate.at_desk(Self::load_all).await });

        let mut stop = self.stop.subscribe();
        loop {
            let accepted = tokio::select! {
                _ = stop.wait_for(Option::is_some) => break,
                accepted = listener.accept() => accepted,
            };
            match accepted {
                Ok((reader, writer)) => drop(tokio::spawn(self.clone().welcome(reader, writer))),
                // Another user's call, or no file descriptors left.
                Err(_) => sleep(Duration::from_millis(20)).await,
            }
        }
        drop(listener);
        chores.abort_all();
        self.close().await;
    }

    pub(crate) fn begin_stop(&self, why: Stop) {
        self.stop
            .send_modify(|stop| *stop = Some(stop.filter(|old| *old == Stop::Quit).unwrap_or(why)));
    }

    /// Waits for every session and server to end, stores what is left, and frees the home.
    pub(crate) async fn close(&self) {
        self.begin_stop(Stop::Other);
        self.tasks.closed().await;
        self.close_accounts().await;
        self.at_desk(Self::save_unsaved).await;
        if self.face != Face::Command
            || timeout(Duration::ZERO, self.audited.notified()).await.is_ok()
            || self.audit_due_in().await.is_zero()
        {
            let _ = self.settle_audit().await;
        }
        self.tenure.lock().lock = None;
    }

    async fn stop_when_idle(self) {
        let mut changes = self.changes();
        loop {
            let quiet = timeout(IDLE, changes.changed()).await.is_err();
            let state = self.state.lock();
            if quiet
                && state.sessions.is_empty()
                && state.launch_questions.is_empty()
                && self.tasks.receiver_count() == 0
            {
                return self.begin_stop(Stop::Other);
            }
        }
    }

    async fn welcome(self, reader: Reader, writer: Writer) {
        let (mut inbox, mut outbox) = (Inbox::new(reader, MAX_LINE), Outbox::new(writer));
        let Ok(hello) = inbox.receive::<Hello<serde_json::Value>>().await else { return };
        let purpose = serde_json::from_value::<Purpose>(hello.purpose);
        let seat = matches!(purpose, Ok(Purpose::Session(_))).then(|| self.seats.try_acquire());
        let purpose = match purpose {
            _ if self.stop.borrow().is_some() => return,
            _ if hello.version != VERSION => {
                Err(protocol::mismatch(VERSION, hello.version).unwrap_or_default())
            }
            Ok(Purpose::Yield) if !matches!(self.face, Face::Serve { by_shim: true, .. }) => {
                Err(OpenError::AlreadyRunning.to_string())
            }
            Ok(_) if matches!(seat, Some(Err(_))) => Err(format!(
                "Askfirst has {MAX_SESSIONS} sessions open, which is its limit. Close a host that \
                 you no longer use, and try again."
            )),
            Ok(purpose) => Ok(purpose),
            Err(_) => Err("The gate did not understand what it was called for.".to_owned()),
        };
        let _running = self.tasks.subscribe();
        if outbox
            .send(&Welcome { version: VERSION, refusal: purpose.as_ref().err().cloned() })
            .await
            .is_err()
        {
            return;
        }
        match purpose {
            Ok(Purpose::Session(connect)) => self.clone().relay(*connect, inbox, outbox).await,
            Ok(Purpose::Control) => {
                let reply = match timeout(IDLE, inbox.receive::<Request>()).await {
                    Ok(Ok(request)) => self.handle(Caller::Terminal, request).await,
                    Ok(Err(_)) | Err(_) => Err(Failure::new(
                        "The running gate does not know this command. Quit Askfirst and start it again.",
                    )),
                };
                let _ = timeout(IDLE, outbox.send(&reply)).await;
            }
            Ok(Purpose::Yield) => self.begin_stop(Stop::Other),
            Err(_) => {}
        }
    }

    pub(crate) fn change_home_state(
        &self,
        change: impl FnOnce(&mut HomeState),
    ) -> Result<(), String> {
        let mut state = self.state.lock();
        change(&mut state.home);
        let changed = state.home.clone();
        drop(state);
        changed.save(&self.home).map_err(|error| error.to_string())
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
        gate: &Gate,
        purpose: Purpose,
    ) -> (Option<String>, impl Sized + use<>, JoinHandle<()>) {
        let (near, far) = tokio::io::duplex(4096);
        let (reader, writer) = tokio::io::split(far);
        let task = tokio::spawn(gate.clone().welcome(Box::new(reader), Box::new(writer)));
        let (reader, writer) = tokio::io::split(near);
        let (mut inbox, mut outbox) =
            (Inbox::new(Box::new(reader), MAX_LINE), Outbox::new(Box::new(writer)));
        outbox.send(&Hello { version: VERSION, purpose }).await.unwrap();
        (inbox.receive::<Welcome>().await.unwrap().refusal, (inbox, outbox), task)
    }

    #[tokio::test]
    async fn a_session_past_the_limit_is_refused_until_another_ends() {
        let (_folder, gate) = crate::gate::temporary().await;
        let session = Purpose::Session(Box::new(Connect {
            profile: Default::default(),
            server: "mail".parse().unwrap(),
            target: Target::Defined,
            origin: Origin::default(),
        }));
        let mut open = Vec::new();
        for _ in 0..1000 {
            let (refusal, connection, task) = call(&gate, session.clone()).await;
            assert_eq!(refusal, None);
            open.push((connection, task));
        }
        let refusal = call(&gate, session.clone()).await.0.unwrap();
        assert!(refusal.contains("1000 sessions") && refusal.contains("Close a host"));
        assert_eq!(call(&gate, Purpose::Control).await.0, None);

        let (connection, task) = open.pop().unwrap();
        drop(connection);
        task.await.unwrap();
        assert_eq!(call(&gate, session).await.0, None);
    }
}
