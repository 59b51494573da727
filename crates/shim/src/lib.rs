//! The shim: what a host launches in place of a server. It passes lines to the gate and back, and
//! decides nothing. It remembers only what it takes to outlive a gate: the open requests, how the
//! host set its connection up, and whether a call has reached a server.
//!
//! One runs for every server of every host, so it links little: not even the code that starts a gate.
#![forbid(unsafe_code)]

mod handover;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod stderr;

use std::collections::HashSet;
use std::process::ExitCode;
use std::time::Duration;

use askfirst_api::pipe::{Inbox, Outbox};
use askfirst_api::protocol::{self, Connect, Purpose, tag};
use askfirst_api::{Boxed, Home};
use askfirst_wire::{Fault, Frame, Id, MAX_MESSAGE, Message, Packet, Role, Setup, compose, mcp};
use bytes::Bytes;
pub use handover::{Handover, START_GATE};
use stderr::Stderr;

/// With this much waiting for one side, the other is not read.
const BACKLOG: usize = 256 << 10;
/// After a gate has gone, the shim looks for a new one this often, and then only for a request.
const LOOKS: u32 = 8;
const FIRST_LOOK: Duration = Duration::from_millis(100);

const QUIT: &str = "Askfirst has been quit, so nothing runs until it is started again.";
const STOPPED: &str = "Askfirst's gate stopped as soon as it had started. Try again.";
const LOST: &str = "Askfirst's gate stopped before the server answered. The request may have run, and was not sent again.";

/// Starts the home's gate, and returns once that answers. The error is whole sentences.
pub type StartGate<'a> = &'a dyn Fn(Home) -> Boxed<'static, Result<(), String>>;

/// Relays between the standard streams and the gate, until the host has gone.
pub fn run(home: Home, connect: Connect, start_gate: StartGate<'_>) -> ExitCode {
    let mut stderr = Stderr::default();
    let runtime = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => runtime,
        Err(error) => {
            stderr.write(format!("Askfirst cannot start: {error}.").into());
            stderr.finish();
            return ExitCode::FAILURE;
        }
    };
    let purpose = Purpose::Session(Box::new(connect));
    runtime.block_on(async {
        let (input, output, _restore) = os::standard_streams();
        let mut shim = Shim {
            home,
            purpose,
            start_gate,
            from_host: Inbox::new(input, MAX_MESSAGE),
            to_host: Outbox::new(output),
            stderr,
            gate: None,
            open: HashSet::new(),
            answered: Vec::new(),
            setup: Setup::default(),
            called: false,
            quit: false,
            said_end: false,
            looks: LOOKS,
        };
        shim.relay().await;
        shim.stderr.finish();
    });
    // A read of standard input may still be blocked on another thread.
    runtime.shutdown_background();
    ExitCode::SUCCESS
}

struct Shim<'a> {
    home: Home,
    purpose: Purpose,
    start_gate: StartGate<'a>,
    from_host: Inbox,
    to_host: Outbox,
    stderr: Stderr,
    gate: Option<(Inbox, Outbox)>,
    open: HashSet<Id>,
    /// What the gate's next message answers.
    answered: Vec<(Id, bool)>,
    setup: Setup,
    called: bool,
    quit: bool,
    said_end: bool,
    looks: u32,
}

enum Event {
    Host(Option<Frame>),
    HostGone,
    Gate(Option<Frame>),
    Wrote,
    Look,
}

impl Shim<'_> {
    async fn relay(&mut self) {
        if let Err(cause) = self.connect(true).await {
            tracing::warn!("no gate: {cause}");
            self.stderr.write(format!("Askfirst: {cause}").into());
        }
        while !(self.from_host.has_ended() && self.gate.is_none() && self.to_host.is_empty()) {
            match self.next_event().await {
                Event::Host(Some(Frame::Line(line))) => self.on_host_line(line).await,
                Event::Host(Some(Frame::TooLong(found))) => {
                    self.on_host_fault(&Fault::too_long(found))
                }
                Event::Host(None) => {}
                Event::HostGone => return,
                Event::Gate(Some(Frame::Line(line))) => self.on_gate_line(line[0], line.slice(1..)),
                Event::Gate(Some(Frame::TooLong(_)) | None) => self.on_gate_gone(),
                Event::Wrote => {}
                Event::Look => {
                    self.looks += 1;
                    let _ = self.connect(false).await;
                }
            }
            if self.from_host.has_ended() && !self.said_end {
                self.said_end = true;
                self.send(tag::END, Bytes::new());
            }
        }
    }

    async fn next_event(&mut self) -> Event {
        let Self { from_host, to_host, gate, looks, .. } = self;
        let reads_host = !from_host.has_ended() && to_host.waiting() < protocol::MAX_LINE;
        let Some((from_gate, to_gate)) = gate else {
            return tokio::select! {
                biased;
                wrote = to_host.write(), if !to_host.is_empty() => wrote.map_or(Event::HostGone, |()| Event::Wrote),
                frame = from_host.next_or_rest(), if reads_host => Event::Host(frame),
                () = tokio::time::sleep(FIRST_LOOK * (1 << *looks)), if *looks < LOOKS && reads_host => Event::Look,
            };
        };
        let (reads_gate, gate_has_room) =
            (to_host.waiting() < BACKLOG, to_gate.waiting() < BACKLOG);
        // In no fixed order, so that a flood one way cannot starve the other.
        tokio::select! {
            wrote = to_host.write(), if !to_host.is_empty() => wrote.map_or(Event::HostGone, |()| Event::Wrote),
            wrote = to_gate.write(), if !to_gate.is_empty() => {
                // What the gate said before it went is still to be read.
                if wrote.is_err() {
                    *to_gate = Outbox::new(Box::new(tokio::io::sink()));
                }
                Event::Wrote
            }
            frame = from_gate.next(), if reads_gate => Event::Gate(frame),
            frame = from_host.next_or_rest(), if reads_host && gate_has_room => Event::Host(frame),
        }
    }

    async fn connect(&mut self, may_start: bool) -> Result<(), String> {
        let gate = match protocol::call(&self.home, self.purpose.clone()).await? {
            Some(gate) => gate,
            None if may_start => {
                (self.start_gate)(self.home.clone()).await?;
                protocol::call(&self.home, self.purpose.clone()).await?.ok_or(STOPPED)?
            }
            None => return Err(QUIT.to_owned()),
        };
        (self.gate, self.quit) = (Some(gate), false);
        for line in self.setup.lines().cloned().collect::<Vec<_>>() {
            self.send(tag::SETUP, line);
        }
        let calls = if self.called { tag::CALLED } else { tag::UNCALLED };
        self.send(tag::READY, vec![calls].into());
        Ok(())
    }

    fn send(&mut self, tag: u8, line: Bytes) {
        if let Some((_, to_gate)) = &mut self.gate {
            to_gate.push(&[tag], line);
        }
    }

    async fn on_host_line(&mut self, line: Bytes) {
        let messages: Vec<Result<Message<'_>, Fault>> =
            Packet::read(&line).into_messages().collect();
        let needs_answer = |message: &Result<Message<'_>, Fault>| {
            message.as_ref().map_or(true, |message| matches!(message.role, Role::Request(..)))
        };
        let connected = match self.gate {
            None if messages.iter().any(needs_answer) => self.connect(!self.quit).await,
            None | Some(_) => Ok(()),
        };
        for message in &messages {
            match (message, &connected) {
                (Ok(message), Ok(())) => self.note(message),
                (Ok(message), Err(cause)) => self.refuse(message, cause),
                (Err(fault), Err(_)) => self.on_host_fault(fault),
                (Err(_), Ok(())) => {}
            }
        }
        self.send(tag::MESSAGE, line.clone());
    }

    fn note(&mut self, message: &Message<'_>) {
        self.setup.sent(message);
        if let Role::Request(id, _) = &message.role {
            self.open.insert(id.clone());
        } else if message.method() == Some(mcp::CANCELLED)
            && let Some(id) = message.field("requestId").and_then(Id::of)
        {
            self.open.remove(&id);
        }
    }

    /// For a request that no gate can take.
    fn refuse(&mut self, message: &Message<'_>, cause: &str) {
        let Role::Request(id, method) = &message.role else { return self.setup.sent(message) };
        let stateless = message.meta(mcp::META_VERSION).is_some();
        let reply = match &**method {
            "ping" => compose::result(id, "{}"),
            mcp::CALL_TOOL => {
                compose::tool_text(id, &format!("{cause} Nothing ran."), true, stateless)
            }
            _ => compose::error(Some(id), mcp::INTERNAL_ERROR, cause),
        };
        self.to_host.push(b"", reply.into());
    }

    fn on_host_fault(&mut self, fault: &Fault) {
        if let Some(id) = fault.found.response() {
            let text = format!("Askfirst refused the host's response because {}.", fault.reason);
            self.send(tag::MESSAGE, compose::error(Some(id), mcp::INTERNAL_ERROR, &text).into());
        }
        self.to_host.push(b"", fault.reply().into());
    }

    fn on_gate_line(&mut self, tag: u8, line: Bytes) {
        match tag {
            tag::MESSAGE => {
                for (id, succeeded) in self.answered.drain(..) {
                    self.setup.answered(&id, succeeded);
                    self.open.remove(&id);
                }
                self.to_host.push(b"", line);
            }
            tag::SUCCEEDED | tag::FAILED => {
                let id = std::str::from_utf8(&line).ok().and_then(Id::parse);
                self.answered.extend(id.map(|id| (id, tag == tag::SUCCEEDED)));
            }
            tag::CALLED => self.called = true,
            tag::LOG => self.stderr.write(line),
            tag::QUIT => self.quit = true,
            _ => {}
        }
    }

    /// A subscription stays open, and is made again with the next gate.
    fn on_gate_gone(&mut self) {
        tracing::debug!("the gate has gone");
        (self.gate, self.looks) = (None, 0);
        self.answered.clear();
        for id in self.open.extract_if(|id| !self.setup.listens(id)).collect::<Vec<_>>() {
            self.setup.answered(&id, false);
            self.to_host.push(b"", compose::error(Some(&id), mcp::INTERNAL_ERROR, LOST).into());
        }
    }
}
