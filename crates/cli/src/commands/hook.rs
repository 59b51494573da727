//! `hook`: the program that a host runs before each call, and after it.
//!
//! Most hosts let a call through when its hook fails. So every way out of here, other than a permit,
//! is exit code 2 with a reason.

use std::io::{BufRead as _, BufReader, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use askfirst_api::hook::{HookEvent, HookReply};
use askfirst_api::protocol::{self, Purpose};
use askfirst_core::definition::Definition;
use askfirst_core::hooked::unsaveable;
use askfirst_core::text;
use askfirst_hosts::hook_event::{Called, Event, Reached, Tool};
use askfirst_hosts::{Host, InForce, Machine, Own};
use askfirst_wire::{Json, MAX_MESSAGE};
use clap::Args;
use serde::Deserialize as _;
use serde_json::json;
use serde_json::value::RawValue;

use super::{Context, Outcome, Stop};

const STOPS: u8 = 2;
/// For the event to arrive, and then for the gate's first word. Every host waits longer than both.
const FOR_EVENT: Duration = Duration::from_secs(5);
const FOR_GATE: Duration = Duration::from_secs(15);
/// Beyond the time for which the gate has said that a call waits.
const GRACE: Duration = Duration::from_secs(3);

const NO_EVENT: &str = "Askfirst's hook was not given a whole event in time. Nothing ran.";
const NOT_JSON: &str = "Askfirst's hook was not given a whole event as JSON. Nothing ran.";
const TOO_LARGE: &str = "Askfirst's hook was given an event over the limit of 64 MiB. Nothing ran.";
const NO_GATE: &str = "Askfirst is not running, so it cannot ask the user. Nothing ran.";
const NO_REPLY: &str = "Askfirst stopped, or did not answer in time. Nothing ran.";
const CRASHED: &str = "Askfirst's hook failed. Nothing ran.";

#[derive(Args)]
#[command(
    after_help = "`askfirst protect` installs it. It exits 0 to let a call through, and 2 to stop it."
)]
pub struct Hook {
    /// The host that runs it
    host: Host,
}

/// Stops the call with these words, unless it is given others before this time has passed.
type Deadline = Sender<(Duration, &'static str)>;

impl Hook {
    pub fn run(self, context: impl FnOnce() -> Outcome<Context>) -> ExitCode {
        let host = self.host;
        let context = context();
        let logged = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            logged(panic);
            stop(host, CRASHED);
        }));
        match judge(host, context, &watch(host)) {
            Ok(Host::Cursor) => drop(writeln!(std::io::stdout(), r#"{{"permission":"allow"}}"#)),
            Ok(_) => {}
            Err(Stop { message, .. }) => stop(host, &message),
        }
        ExitCode::SUCCESS
    }
}

fn stop(host: Host, reason: &str) -> ! {
    let reason = text::visible(reason);
    let _ = writeln!(std::io::stderr(), "{reason}");
    let denial = if host == Host::Cursor {
        Some(json!({ "permission": "deny", "user_message": reason, "agent_message": reason }))
    } else {
        // Hermes 0.19 takes no notice of the exit code.
        (host == Host::Hermes).then(|| json!({ "decision": "block", "reason": reason }))
    };
    if let Some(denial) = denial {
        let _ = writeln!(std::io::stdout(), "{denial}");
    }
    std::process::exit(STOPS.into())
}

fn watch(host: Host) -> Deadline {
    let (deadline, changes) = mpsc::channel();
    std::thread::spawn(move || {
        let (mut time, mut reason) = (FOR_EVENT, NO_EVENT);
        loop {
            match changes.recv_timeout(time) {
                Ok(next) => (time, reason) = next,
                Err(RecvTimeoutError::Timeout) => stop(host, reason),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    });
    deadline
}

/// Returns the host that is to be told that the call may run.
fn judge(named: Host, context: Outcome<Context>, deadline: &Deadline) -> Outcome<Host> {
    let given = read_event()?;
    let _ = deadline.send((FOR_GATE, NO_REPLY));
    let unreadable = |why: &dyn std::fmt::Display| {
        Stop::failure(format!("Askfirst's hook cannot read its event, because {why}. Nothing ran."))
    };
    let json = Json::parse(given.get()).map_err(|why| unreadable(&why))?;
    let under_cursor = std::env::var_os("CURSOR_PROJECT_DIR").is_some();
    let event = Event::read(json, named, under_cursor).map_err(|why| unreadable(&why))?;
    let judged = match &event.tool {
        Tool::BuiltIn(name) => check_built_in(name, &event),
        Tool::OfServer(called) => {
            context.and_then(|context| ask(&context, named, &event, called, deadline))
        }
    };
    match judged {
        // The call has run, and stopping it now would only lose its result.
        Err(cause) if event.result.is_some() => {
            tracing::warn!("a result was not scanned: {}", cause.message)
        }
        judged => judged?,
    }
    Ok(event.host)
}

/// Reads until it has one JSON value, as some hosts never close the input.
fn read_event() -> Outcome<Box<RawValue>> {
    let (mut input, mut given) = (BufReader::with_capacity(1 << 20, std::io::stdin()), Vec::new());
    loop {
        let read = input.fill_buf().map(|part| {
            given.extend_from_slice(part);
            part.len()
        });
        let length = read.unwrap_or_default();
        input.consume(length);
        if given.len() > MAX_MESSAGE {
            return Err(Stop::failure(TOO_LARGE));
        }
        if length > 0 && !given.trim_ascii_end().ends_with(b"}") {
            continue;
        }
        let text = given.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&given);
        match Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_slice(text)) {
            Ok(event) => return Ok(event),
            Err(error) if error.is_eof() && length > 0 => {}
            Err(_) => return Err(Stop::failure(NOT_JSON)),
        }
    }
}

/// A host's own tool passes, unless it would save what stands for a secret, or a mark.
fn check_built_in(name: &str, event: &Event<'_>) -> Outcome {
    if event.result.is_some() || unsaveable(&event.arguments).is_none() {
        return Ok(());
    }
    let arguments = Json::parse(&event.arguments).map_err(Stop::failure)?;
    if Definition::of_hooked_call(&name.into(), arguments).is_ok_and(|it| it.effects().is_reader())
    {
        return Ok(());
    }
    // The text that an edit replaces is not saved.
    let mut cause = None;
    arguments.strings(|path, string, _| {
        if cause.is_none() && !askfirst_inspect::words::nearest_key(path).starts_with("old") {
            cause = unsaveable(&format!("[{}]", string.raw()));
        }
    });
    let refusal =
        |cause| format!("Askfirst did not run {}. {cause} Nothing ran.", text::line(name, 128));
    cause.map_or(Ok(()), |cause| Err(Stop::failure(refusal(cause))))
}

fn ask(
    context: &Context,
    named: Host,
    event: &Event<'_>,
    called: &Called,
    deadline: &Deadline,
) -> Outcome {
    let directory = event.directory.clone().or_else(|| std::env::current_dir().ok());
    let project = std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
    let folders: Vec<PathBuf> = directory.iter().cloned().chain(project).collect();
    let program = std::env::current_exe().map_err(Stop::failure)?;
    let machine = Machine::current()
        .ok_or_else(|| Stop::failure("Askfirst cannot find the user's folder."))?;
    let own = Own { program: &program, home: context.home.path() };
    if event.host != named && own.is_hooked_into(&machine, event.host, &folders) {
        return Ok(());
    }
    let InForce::Bare { server, tool } = own.in_force(&machine, event.host, called, &folders)
    else {
        return Ok(());
    };
    let purpose = Purpose::Hook(Box::new(HookEvent {
        profile: context.profile.clone(),
        server: server
            .trim()
            .parse()
            .map_err(|why| Stop::failure(format!("{why}. Nothing ran.")))?,
        tool: tool.into(),
        client_name: event.host.client_name().to_owned(),
        conversation: event.conversation.clone(),
        directory: directory.filter(|_| called.reached != Reached::Remotely),
        has_run: event.result.is_some(),
    }));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(Stop::failure)?.block_on(async {
        let called = protocol::call(&context.home, purpose).await.map_err(Stop::failure)?;
        let (mut inbox, mut outbox) = called.ok_or_else(|| Stop::failure(NO_GATE))?;
        // JSON holds a line break only between its tokens.
        for json in [&*event.arguments].into_iter().chain(event.result) {
            outbox.push(b"", json.replace(['\n', '\r'], " ").into());
        }
        outbox.flush().await.map_err(|_| Stop::failure(NO_REPLY))?;
        loop {
            match inbox.receive().await.map_err(|_| Stop::failure(NO_REPLY))? {
                HookReply::Waits(seconds) => {
                    let _ = deadline.send((Duration::from_secs(seconds) + GRACE, NO_REPLY));
                }
                HookReply::Passes => return Ok(()),
                HookReply::Stopped(reason) => return Err(Stop::failure(reason)),
            }
        }
    })
}
