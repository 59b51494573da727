//! The one shape in which the gate sees every server.

use std::sync::Arc;
use std::time::Duration;

use askfirst_wire::Id;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::oauth::Account;
use crate::process::{self, Process, Program, StartError, Started};
use crate::remote::{self, Opened, Tether};
use crate::site::Site;

/// A running server. Messages cross as lines of JSON-RPC.
pub struct Connection {
    /// To the server.
    pub input: Box<dyn AsyncWrite + Send + Unpin>,
    /// From the server.
    pub output: Box<dyn AsyncRead + Send + Unpin>,
    /// Its stderr; for a remote server, our remarks. It must be drained.
    pub log: Box<dyn AsyncRead + Send + Unpin>,
    pub life: Life,
}

/// Starts a program. Call it inside a tokio runtime.
pub fn start(program: &Program) -> Result<Connection, StartError> {
    process::start(program).map(Connection::local)
}

/// Makes a connection, which reaches out when it gets its first message. A request waits at most
/// `patience` for a sign-in, which then goes on without it.
pub fn connect(site: Site, account: Arc<Account>, patience: Duration) -> Connection {
    let Opened { input, output, log, tether } = remote::open(site, account, patience);
    let life = Life(Kind::Remote(tether));
    Connection { input: Box::new(input), output: Box::new(output), log: Box::new(log), life }
}

impl Connection {
    pub(crate) fn local(Started { input, output, log, process }: Started) -> Self {
        let life = Life(Kind::Local(Box::new(process)));
        Self { input: Box::new(input), output: Box::new(output), log: Box::new(log), life }
    }
}

/// Keeps a server alive. Dropping it ends the server at once, with all that it started.
pub struct Life(Kind);

enum Kind {
    Local(Box<Process>),
    Remote(Tether),
}

impl Life {
    /// Resolves when the server has ended, with the cause in words: "exited with status 3".
    /// It is cancel-safe, and may be called again.
    pub async fn ended(&mut self) -> String {
        match &mut self.0 {
            Kind::Local(process) => process.ended().await,
            Kind::Remote(tether) => tether.ended().await,
        }
    }

    /// Says that the call with this id, which is about to be sent, only reads. A remote server's
    /// session can be renewed under a call, and only a reader may then go on in the new one.
    pub fn expect_reader(&self, id: &Id) {
        match &self.0 {
            Kind::Local(_) => {}
            Kind::Remote(tether) => tether.expect_reader(id),
        }
    }

    /// Ends it for good, giving it time to tidy up. Drop `input` first.
    pub async fn stop(self) {
        match self.0 {
            Kind::Local(process) => process.stop().await,
            Kind::Remote(tether) => tether.stop().await,
        }
    }
}
