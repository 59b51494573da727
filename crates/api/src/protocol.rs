//! What is said on the gate's socket.
//!
//! A caller sends one [`Hello`] line and reads one [`Welcome`] line. A command then sends one
//! request and reads one reply. A shim goes on in lines that each start with a [`tag`].

use std::cmp::Ordering;
use std::ffi::OsString;
use std::io;

use crate::home::Home;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_wire::MAX_MESSAGE;
use serde::{Deserialize, Serialize};

use crate::hook::HookEvent;
use crate::hosts::HostId;
use crate::origin::Origin;
use crate::pipe::{Inbox, Outbox};
use crate::socket;

/// Both ends must speak the same one.
pub const VERSION: u32 = 2;

/// A rule can make a message longer than it arrived.
pub const MAX_LINE: usize = 2 * MAX_MESSAGE;

pub mod tag {
    /// Either way: a line of MCP.
    pub const MESSAGE: u8 = b'M';
    /// To the gate: a message that the host set its connection up with, under an earlier gate.
    pub const SETUP: u8 = b'S';
    /// To the gate: that was all of the setup, so the server may start. The line is [`CALLED`] if
    /// an earlier gate said so, else [`UNCALLED`].
    pub const READY: u8 = b'R';
    /// To the shim: a call of this host's is about to reach a server for the first time.
    pub const CALLED: u8 = b'C';
    pub const UNCALLED: u8 = b'U';
    /// To the gate: the host has closed its input.
    pub const END: u8 = b'Z';
    /// To the shim: the next message answers the request with this id, with a result or an error.
    pub const SUCCEEDED: u8 = b'+';
    pub const FAILED: u8 = b'-';
    /// To the shim: a line for its standard error.
    pub const LOG: u8 = b'E';
    /// To the shim: the person has quit, so start no gate.
    pub const QUIT: u8 = b'Q';
}

#[derive(Serialize, Deserialize)]
pub struct Hello<P = Purpose> {
    pub version: u32,
    pub purpose: P,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Session(Box<Connect>),
    Hook(Box<HookEvent>),
    Control,
    /// Asks a gate that a shim started to make way for one that the person started.
    Yield,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Connect {
    pub profile: ProfileName,
    pub server: ServerName,
    pub target: Target,
    pub origin: Origin,
    /// The host that the entry says it is for.
    #[serde(default)]
    pub host: Option<HostId>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Command(Vec<OsString>),
    /// `headers` are written `K: V`, and `header_env` `K=VAR`.
    Url {
        url: String,
        headers: Vec<String>,
        header_env: Vec<String>,
    },
    Defined,
}

/// Its form never changes, so that any two versions can at least say why they cannot work.
#[derive(Serialize, Deserialize)]
pub struct Welcome {
    pub version: u32,
    pub refusal: Option<String>,
}

impl Connect {
    /// To a server that its profile defines.
    pub fn defined(profile: &ProfileName, server: &ServerName, origin: Origin) -> Self {
        let (profile, server) = (profile.clone(), server.clone());
        Self { profile, server, target: Target::Defined, origin, host: None }
    }
}

/// What to do about a gate and a caller that speak different versions.
pub fn mismatch(gate: u32, caller: u32) -> Option<String> {
    let fix = match caller.cmp(&gate) {
        Ordering::Equal => return None,
        Ordering::Less => "Askfirst has been upgraded, so restart the host.",
        Ordering::Greater => {
            "Quit Askfirst, or end its `askfirst serve`, and start it again, so that both are the \
             same release. Then restart the host."
        }
    };
    Some(format!(
        "The running gate speaks version {gate} of its protocol, and this program version {caller}. {fix}"
    ))
}

/// Connects to the home's gate. `None` if none runs. The error is whole sentences.
pub async fn call(home: &Home, purpose: Purpose) -> Result<Option<(Inbox, Outbox)>, String> {
    let greet = async {
        let (reader, writer) = socket::connect(home).await?;
        let (mut inbox, mut outbox) = (Inbox::new(reader, MAX_LINE), Outbox::new(writer));
        outbox.send(&Hello { version: VERSION, purpose }).await?;
        let welcome: Welcome = inbox.receive().await?;
        let refusal = mismatch(welcome.version, VERSION).or(welcome.refusal);
        io::Result::Ok(refusal.map_or(Ok((inbox, outbox)), Err))
    };
    let Ok(greeted) = tokio::time::timeout(std::time::Duration::from_secs(20), greet).await else {
        return Err("The gate does not answer. End its process, and try again.".to_owned());
    };
    use io::ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset, NotFound, UnexpectedEof};
    match greeted {
        Ok(welcomed) => welcomed.map(Some),
        Err(error)
            if [NotFound, ConnectionRefused, ConnectionReset, BrokenPipe, UnexpectedEof]
                .contains(&error.kind()) =>
        {
            Ok(None)
        }
        Err(error) => Err(format!("The gate cannot be reached: {error}.")),
    }
}
