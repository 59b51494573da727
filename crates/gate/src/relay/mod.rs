//! Drives one session: feeds it the lines of its shim and its server, and carries out its actions.

mod act;
mod server;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use askfirst_api::pipe::{Inbox, Outbox};
use askfirst_api::protocol::{Connect, tag};
use askfirst_api::turns::Turns;
use askfirst_core::session::{Attempt, LinkState, Moment};
use askfirst_upstream::Connection;
use askfirst_wire::{Fault, Frame, Id, Message, Packet};
use bytes::Bytes;
use server::{Event, Server};
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::error::{Error, LaunchError, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::sessions::Live;
use crate::tasks::Stop;
use crate::{keyring, servers};

/// With this much waiting for one side, the other is not read.
const BACKLOG: usize = 4 << 20;
/// The host is then read all the same, or its end would go unnoticed; up to this much.
const STALL: Duration = Duration::from_secs(2);
const STALLED_BACKLOG: usize = 96 << 20;
/// How long answers may take once the host has closed its input, and once the gate is stopping.
const AFTER_HOST: Duration = Duration::from_secs(3);
const AFTER_STOP: Duration = Duration::from_secs(10);

static FROM_HOSTS: Turns = Turns::new(Duration::from_secs(60));

type Starting = std::pin::Pin<Box<dyn Future<Output = Result<Connection>> + Send>>;

struct Relay {
    gate: Gate,
    live: Arc<Live>,
    from_shim: Inbox,
    to_shim: Outbox,
    server: Option<Server>,
    starting: Option<(Attempt, Starting)>,
    /// The end of the last server, which the next one waits for.
    stopping: Option<JoinHandle<()>>,
    /// The audit row of each running call.
    rows: HashMap<Id, u64>,
    wake_at: Option<Moment>,
    reads_server: bool,
    server_last_read: Instant,
    /// Set once the session is ending.
    ends_by: Option<Instant>,
}

/// Returns when the host has gone.
pub async fn run(gate: Gate, connect: Connect, from_shim: Inbox, to_shim: Outbox) {
    keyring::read_for_session(&gate, &Key::new(&connect.profile, &connect.server)).await;
    let live = gate.terms.open_session(connect);
    gate.secrets.mask_for(&live, Vec::new());
    tracing::info!(profile = %live.key.profile, server = %live.key.server, "a host connected");
    let mut relay = Relay {
        gate,
        live,
        from_shim: from_shim.taking(&FROM_HOSTS),
        to_shim,
        server: None,
        starting: None,
        stopping: None,
        rows: HashMap::new(),
        wake_at: None,
        reads_server: true,
        server_last_read: Instant::now(),
        ends_by: None,
    };
    relay.run().await;
    relay.end().await;
}

impl Relay {
    async fn run(&mut self) {
        let (gate, live) = (self.gate.clone(), self.live.clone());
        let mut stopped = std::pin::pin!(gate.tasks.stopped());
        let mut woken = std::pin::pin!(live.woken());
        let mut timer = std::pin::pin!(tokio::time::sleep(Duration::ZERO));
        let mut timer_set_for = None;
        let mut stopping = false;
        loop {
            while !self.act_some() {
                tokio::task::yield_now().await;
            }
            if self.wake_at != timer_set_for {
                timer_set_for = self.wake_at;
                if let Some(at) = self.wake_at {
                    timer.as_mut().reset(gate.clock.instant(at));
                }
            }
            let for_server = self.server.as_ref().map_or(0, |server| server.input.waiting());
            if self.ends_by.is_some() && for_server == 0 && live.session().is_quiet() {
                return;
            }
            if for_server > STALLED_BACKLOG {
                self.server_ended("stopped reading its input");
                continue;
            }
            let stalls_at = (for_server > BACKLOG)
                .then(|| self.server_last_read + STALL)
                .filter(|at| Instant::now() < *at);
            let reads_server = self.reads_server && self.to_shim.waiting() < BACKLOG;
            let reads_shim = stalls_at.is_none() && self.to_shim.waiting() < STALLED_BACKLOG;

            // Lines that are already buffered never wait, and other sessions share this thread.
            tokio::task::coop::consume_budget().await;
            tokio::select! {
                biased;
                wrote = self.to_shim.write(), if !self.to_shim.is_empty() => if wrote.is_err() { return },
                () = &mut woken => woken.set(live.woken()),
                () = &mut timer, if timer_set_for.is_some() => {
                    timer_set_for = None;
                    live.session().tick(gate.clock.now());
                }
                () = &mut stopped, if !stopping => {
                    stopping = true;
                    self.ends_by.get_or_insert(Instant::now() + AFTER_STOP);
                    live.session().close(gate.clock.now(), "Askfirst is stopping.");
                }
                () = sleep_until(self.ends_by) => return,
                (attempt, started) = finish_starting(&mut self.starting) => self.on_started(attempt, started),
                input = next_input((&mut self.from_shim, reads_shim), (&mut self.server, reads_server)) => match input {
                    Input::Shim(Some(frame)) => self.on_shim(frame).await,
                    Input::Shim(None) => return,
                    Input::Server(event) => self.on_server(event),
                },
                () = sleep_until(stalls_at) => {}
            }
        }
    }

    async fn on_shim(&mut self, frame: Frame) {
        let line = match frame {
            Frame::Line(line) => line,
            Frame::TooLong(found) => {
                return self
                    .live
                    .session()
                    .on_host_fault(self.gate.clock.now(), &Fault::too_long(found));
            }
        };
        let (kind, line) = (line[0], line.slice(1..));
        match kind {
            tag::MESSAGE => {
                servers::refresh_if_stale(&self.gate, &self.live.key).await;
                heavy(line.len(), || {
                    let packet = Packet::read(&line);
                    self.live.session().on_host_line(self.gate.clock.now(), &line, packet);
                    self.act_some();
                });
            }
            tag::SETUP => {
                if let Some(message) = Message::read(&line) {
                    self.live.session().restore(&message);
                }
            }
            tag::READY => {
                let mut session = self.live.session();
                if line.first() == Some(&tag::CALLED) {
                    session.follow_earlier_calls();
                }
                session.connect();
            }
            tag::END => {
                self.ends_by.get_or_insert(Instant::now() + AFTER_HOST);
                self.live.session().host_ended(self.gate.clock.now());
            }
            // A newer shim's.
            _ => {}
        }
    }

    fn on_started(&mut self, attempt: Attempt, started: Result<Connection>) {
        let now = self.gate.clock.now();
        match started {
            Ok(connection) => {
                tracing::info!(server = %self.live.key.server, "a server started");
                self.server = Some(Server::new(attempt, connection));
                self.live.session().started(now, attempt);
            }
            Err(error) => {
                let passing = matches!(error, Error::Launch(LaunchError::StartFailed { .. }));
                let why = if let Error::Launch(error) = &error {
                    error.kind()
                } else {
                    "its profile, its record or a store cannot be used"
                };
                tracing::warn!(server = %self.live.key.server, why, "a server was not started");
                let cause = self.live.mask().text(&error.to_string()).into_owned();
                self.log(&format!("Askfirst: {cause}"));
                self.live.session().ended(now, attempt, &cause, passing);
            }
        }
    }

    fn on_server(&mut self, event: Event) {
        let Some(attempt) = self.server.as_ref().map(|server| server.attempt) else { return };
        let now = self.gate.clock.now();
        match event {
            Event::Output(Frame::Line(line)) => heavy(line.len(), || {
                let line = match Packet::read(&line) {
                    Packet::One(Err(_)) => tidied(&line),
                    packet @ (Packet::One(Ok(_)) | Packet::Batch(_)) => {
                        return self.live.session().on_server_line(now, attempt, &line, packet);
                    }
                };
                let packet = Packet::read(&line);
                self.live.session().on_server_line(now, attempt, &line, packet);
            }),
            Event::Output(Frame::TooLong(found)) => {
                self.live.session().on_server_fault(now, attempt, &Fault::too_long(found));
            }
            Event::Log(Frame::Line(line)) => self.log(&String::from_utf8_lossy(&line)),
            Event::Log(Frame::TooLong(_)) => {
                self.log("Askfirst: a line of log over 1 MiB was left out.")
            }
            Event::Wrote => self.server_last_read = Instant::now(),
            Event::Ended(how) => self.server_ended(&how),
        }
    }

    fn server_ended(&mut self, how: &str) {
        let Some(server) = &mut self.server else { return };
        let mut cause = format!(
            "The server {} {}.",
            self.live.key.server,
            self.live.mask().text(how.trim_end_matches('.'))
        );
        tracing::warn!(server = %self.live.key.server, how, "a server ended by itself");
        if !server.last_lines.is_empty() {
            let said = server.last_lines.make_contiguous().join(" | ");
            cause += &format!(" Its log ends: \"{}\".", askfirst_core::text::line(&said, 600));
        }
        self.live.session().ended(self.gate.clock.now(), server.attempt, &cause, true);
    }

    async fn end(mut self) {
        let stop = self.gate.tasks.stopping();
        let cause = if stop.is_some() { "Askfirst has stopped." } else { "The host has gone." };
        self.live.with(|session| {
            session.host_ended(self.gate.clock.now());
            session.close(self.gate.clock.now(), cause);
        });
        self.act();
        if self.live.session().link_state() != LinkState::Down {
            self.live.session().stop(cause);
            self.act();
        }
        self.gate.sessions.close(&self.live);
        tracing::info!(server = %self.live.key.server, cause, "a session ended");
        if stop == Some(Stop::Quit) {
            self.to_shim.push(&[tag::QUIT], Bytes::new());
        }
        let _ = tokio::time::timeout(AFTER_HOST, self.to_shim.flush()).await;
    }
}

/// Hosts read a server's output leniently. This mends what they would let pass, so that every
/// reader then finds the same message: bytes that are not UTF-8, and carriage returns.
fn tidied(line: &Bytes) -> Bytes {
    match String::from_utf8_lossy(line) {
        Cow::Borrowed(text) if !text.contains('\r') => line.clone(),
        text @ (Cow::Borrowed(_) | Cow::Owned(_)) => text.replace('\r', " ").into(),
    }
}

/// Lets the runtime move other sessions off this thread while a very long line is read.
fn heavy<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    if bytes > 2 << 20 { blocking(work) } else { work() }
}

/// Lets the runtime move other sessions off this thread meanwhile.
pub fn blocking<T>(work: impl FnOnce() -> T) -> T {
    let flavor = tokio::runtime::Handle::current().runtime_flavor();
    let is_shared = flavor == tokio::runtime::RuntimeFlavor::MultiThread;
    if is_shared { tokio::task::block_in_place(work) } else { work() }
}

async fn sleep_until(at: Option<Instant>) {
    match at {
        Some(at) => tokio::time::sleep_until(at).await,
        None => std::future::pending().await,
    }
}

async fn finish_starting(
    starting: &mut Option<(Attempt, Starting)>,
) -> (Attempt, Result<Connection>) {
    let Some((attempt, future)) = starting else { return std::future::pending().await };
    let finished = (*attempt, future.await);
    *starting = None;
    finished
}

enum Input {
    Shim(Option<Frame>),
    Server(Event),
}

/// Each side comes with whether to read it. They are tried in no fixed order, so that a flood from
/// one cannot starve the other.
async fn next_input(
    (shim, reads_shim): (&mut Inbox, bool),
    (server, reads_server): (&mut Option<Server>, bool),
) -> Input {
    tokio::select! {
        frame = shim.next(), if reads_shim => Input::Shim(frame),
        event = next_event(server, reads_server) => Input::Server(event),
    }
}

async fn next_event(server: &mut Option<Server>, read: bool) -> Event {
    match server {
        Some(server) => server.next(read).await,
        None => std::future::pending().await,
    }
}
