//! The loopback address that the browser comes back to. It listens only during a sign-in.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use url::{Host, Url, form_urlencoded};

use super::error::{AccountError, Result};
use super::sign_in::Input;
use crate::site::Settings;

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
    sockets: Vec<TcpListener>,
    url: Url,
    /// An issuer compares it letter by letter.
    address: String,
}

impl Listener {
    /// On the port that the settings fix, or else on the `usual` one if that is free.
    pub(super) async fn bind(settings: &Settings, usual: Option<u16>) -> Result<Self> {
        let mut url = settings.redirect().map_err(|it| AccountError::Settings(it.to_string()))?;
        let ip: IpAddr = match url.host() {
            Some(Host::Ipv4(ip)) => ip.into(),
            Some(Host::Ipv6(ip)) => ip.into(),
            Some(Host::Domain(_)) | None => Ipv4Addr::LOCALHOST.into(),
        };
        let fixed = url.port().filter(|port| *port > 0);
        let socket = match TcpListener::bind((ip, fixed.or(usual).unwrap_or(0))).await {
            Err(_) if fixed.is_none() => TcpListener::bind((ip, 0)).await,
            bound => bound,
        };
        let bound = socket.and_then(|socket| Ok((socket.local_addr()?.port(), socket)));
        let (port, socket) = bound.map_err(|cause| match fixed {
            Some(port) => AccountError::PortTaken { port, cause: cause.to_string() },
            None => AccountError::NoPort(cause.to_string()),
        })?;
        let mut sockets = vec![socket];
        // A browser may take "localhost" for either.
        if url.domain().is_some() {
            sockets.extend(TcpListener::bind((Ipv6Addr::LOCALHOST, port)).await);
        }
        let _ = url.set_port(Some(port));
        let is_whole = |written: &String| Url::parse(written).is_ok_and(|own| own == url);
        let written = settings.redirect_uri.clone().filter(is_whole);
        Ok(Self { sockets, address: written.unwrap_or_else(|| url.to_string()), url })
    }

    pub(super) fn port(&self) -> u16 {
        self.url.port_or_known_default().unwrap_or_default()
    }

    pub(super) fn address(&self) -> String {
        self.address.clone()
    }

    /// Listens until what it returns is dropped. A visitor already in is still answered.
    pub(super) fn serve(self, inputs: mpsc::Sender<Input>) -> JoinSet<()> {
        let mut tasks = JoinSet::new();
        for socket in self.sockets {
            let (inputs, path) = (inputs.clone(), self.url.path().to_owned());
            tasks.spawn(async move {
                loop {
                    match socket.accept().await {
                        Ok((stream, _)) => {
                            tokio::spawn(visit(stream, path.clone(), inputs.clone()));
                        }
                        Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                    }
                }
            });
        }
        tasks
    }
}

async fn visit(mut stream: TcpStream, path: String, inputs: mpsc::Sender<Input>) -> Option<()> {
    let head = tokio::time::timeout(READ_TIMEOUT, read_head(&mut stream)).await.ok()??;
    let target = head.strip_prefix("GET ").and_then(|rest| rest.split(' ').next());
    let (status, words) = match target.and_then(|target| target.split_once('?')) {
        Some((own, query)) if own == path => {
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
