//! The loopback address that the browser comes back to. It listens only during a sign-in.

use std::net::Ipv4Addr;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use url::form_urlencoded;

use super::error::{AccountError, Result};
use super::sign_in::Input;

const PATH: &str = "/callback";
const LONGEST_HEAD: usize = 64 << 10;
const READ_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) type Reply = oneshot::Sender<Result<()>>;

/// What the issuer sent the browser back with.
pub(super) struct Redirect {
    fields: Vec<(String, String)>,
    pub reply: Reply,
}

impl Redirect {
    fn new(query: &str, reply: Reply) -> Self {
        Self { fields: form_urlencoded::parse(query.as_bytes()).into_owned().collect(), reply }
    }

    pub(super) fn pasted(address: &str, reply: Reply) -> Result<Self> {
        let address = address.trim().trim_matches(['"', '\'', '<', '>', '\u{feff}']);
        let query = address.split_once('?').map_or(address, |(_, query)| query);
        let redirect = Self::new(query.split('#').next().unwrap_or(query), reply);
        if redirect.field("code").or(redirect.field("error")).is_none() {
            return Err(AccountError::NotARedirect);
        }
        Ok(redirect)
    }

    pub(super) fn field(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

pub(super) struct Listener {
    socket: TcpListener,
    port: u16,
}

impl Listener {
    /// On the `fixed` port, or else on the `usual` one if that is free.
    pub(super) async fn bind(fixed: Option<u16>, usual: Option<u16>) -> Result<Self> {
        let on = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let socket = match on(fixed.or(usual).unwrap_or(0)).await {
            Err(_) if fixed.is_none() => on(0).await,
            bound => bound,
        };
        let listener =
            socket.and_then(|socket| Ok(Self { port: socket.local_addr()?.port(), socket }));
        listener.map_err(|cause| match fixed {
            Some(port) => AccountError::PortTaken { port, cause: cause.to_string() },
            None => AccountError::NoPort(cause.to_string()),
        })
    }

    pub(super) fn port(&self) -> u16 {
        self.port
    }

    pub(super) fn address(&self) -> String {
        format!("http://127.0.0.1:{}{PATH}", self.port)
    }

    /// Listens until what it returns is dropped. A visitor already in is still answered.
    pub(super) fn serve(self, inputs: mpsc::Sender<Input>) -> JoinSet<()> {
        let mut task = JoinSet::new();
        task.spawn(async move {
            loop {
                match self.socket.accept().await {
                    Ok((stream, _)) => drop(tokio::spawn(visit(stream, inputs.clone()))),
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        });
        task
    }
}

async fn visit(mut stream: TcpStream, inputs: mpsc::Sender<Input>) -> Option<()> {
    let head = tokio::time::timeout(READ_TIMEOUT, read_head(&mut stream)).await.ok()??;
    let target = head.strip_prefix("GET ").and_then(|rest| rest.split(' ').next());
    let (status, words) = match target.and_then(|target| target.split_once('?')) {
        Some((PATH, query)) => {
            let (reply, outcome) = oneshot::channel();
            let _ = inputs.send(Input::Redirect(Redirect::new(query, reply))).await;
            match outcome.await.unwrap_or(Err(AccountError::Ended)) {
                Ok(()) => ("200 OK", "You are signed in. You can close this tab.".to_owned()),
                Err(cause) => ("400 Bad Request", format!("You are not signed in: {cause}.")),
            }
        }
        Some(_) | None => ("404 Not Found", "There is nothing here.".to_owned()),
    };
    // Plain text, so that nothing from the issuer can become markup.
    let body = format!("Askfirst\n\n{words}\n");
    let page = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
         X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\nConnection: close\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(page.as_bytes()).await.ok()?;
    stream.shutdown().await.ok()
}

async fn read_head(stream: &mut TcpStream) -> Option<String> {
    let mut head = Vec::with_capacity(4096);
    while memchr::memmem::find(&head, b"\r\n\r\n").is_none() {
        if head.len() > LONGEST_HEAD || stream.read_buf(&mut head).await.ok()? == 0 {
            return None;
        }
    }
    Some(String::from_utf8_lossy(&head).into_owned())
}
