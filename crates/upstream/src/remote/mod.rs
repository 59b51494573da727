//! A remote server as a stream of lines. Lines from the gate become HTTP requests, and whatever
//! the server sends becomes lines. Every request gets an answer: the server's, or an error that
//! names the cause.

mod backoff;
mod catalogue;
mod dispatch;
mod endpoint;
mod events;
mod exchange;
mod forgotten;
mod incoming;
mod link;
mod listening;
mod mirror;
mod newer_host;
mod older_host;
mod opening;
mod request;
mod session;

use std::sync::Arc;
use std::time::Duration;

use askfirst_wire::Id;
use bytes::Bytes;
use tokio::io::{AsyncWriteExt, DuplexStream, duplex};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::oauth::Account;
use crate::site::Site;
use endpoint::Endpoint;
use link::Link;

const PIPE: usize = 256 << 10;
const FAREWELL: Duration = Duration::from_millis(1500);

pub(crate) struct Opened {
    pub input: DuplexStream,
    pub output: DuplexStream,
    pub log: DuplexStream,
    pub tether: Tether,
}

pub(crate) fn open(site: Site, account: Arc<Account>, patience: Duration) -> Opened {
    let (input, from_gate) = duplex(PIPE);
    let (output, lines) = pipe(8);
    let (log, remarks) = pipe(64);
    let link = Link::new(Endpoint::new(site, account, remarks), lines, patience);
    let (busy, idle) = mpsc::channel(1);
    link.spawn(link.clone().dispatch(from_gate, busy));
    Opened { input, output, log, tether: Tether { link, idle } }
}

/// One task writes each pipe, so that a request cancelled in mid-write cannot tear a line.
fn pipe(queue: usize) -> (DuplexStream, mpsc::Sender<Bytes>) {
    let (reader, mut writer) = duplex(PIPE);
    let (sender, mut lines) = mpsc::channel::<Bytes>(queue);
    tokio::spawn(async move {
        while let Some(line) = lines.recv().await {
            writer.write_all(&line).await?;
            writer.write_all(b"\n").await?;
        }
        std::io::Result::Ok(())
    });
    (reader, sender)
}

/// Keeps a link's tasks running.
pub(crate) struct Tether {
    link: Arc<Link>,
    /// Closes when the input has ended and every message from it has been dealt with.
    idle: mpsc::Receiver<()>,
}

impl Tether {
    pub(crate) async fn ended(&mut self) -> String {
        tokio::select! {
            _ = self.idle.recv() => "was disconnected".to_owned(),
            () = self.link.outgrown.raised() => "now speaks another revision of MCP".to_owned(),
        }
    }

    pub(crate) fn expect_reader(&self, id: &Id) {
        self.link.state.lock().readers.insert(id.clone());
    }

    pub(crate) async fn stop(mut self) {
        let _ = timeout(FAREWELL, self.idle.recv()).await;
        self.link.close();
        let _ = timeout(FAREWELL, self.link.end_session()).await;
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        self.link.close();
    }
}
