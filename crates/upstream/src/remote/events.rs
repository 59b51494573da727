//! Reads server-sent events, in bounded memory.

use std::time::Duration;

use askfirst_wire::MAX_MESSAGE;
use bytes::{Buf, Bytes};
use http::HeaderValue;
use reqwest::Response;
use tokio::sync::watch;

use crate::site::{Failure, origin};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Event {
    pub name: Vec<u8>,
    pub data: Vec<u8>,
}

impl Event {
    pub(super) fn is_message(&self) -> bool {
        matches!(&*self.name, b"" | b"message") && !self.data.trim_ascii().is_empty()
    }
}

/// Where a stream can be taken up again.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Position {
    pub id: Option<HeaderValue>,
    pub retry: Option<Duration>,
}

pub(super) struct Events {
    response: Response,
    unread: Bytes,
    parser: Parser,
    sign_outs: watch::Receiver<()>,
}

impl Events {
    pub(super) fn new(response: Response, from: Position, sign_outs: watch::Receiver<()>) -> Self {
        let parser = Parser { position: from, ..Parser::new(MAX_MESSAGE) };
        Self { response, unread: Bytes::new(), parser, sign_outs }
    }

    /// `None` at a clean end.
    pub(super) async fn next(&mut self) -> Result<Option<Event>, Failure> {
        loop {
            match self.parser.feed(&mut self.unread) {
                Ok(Some(event)) => return Ok(Some(event)),
                Ok(None) => {}
                Err(TooLong) => {
                    // Resuming would only fetch the same event again.
                    self.parser.position.id = None;
                    return Err(Failure::too_long(self.response.url(), MAX_MESSAGE));
                }
            }
            let chunk = tokio::select! {
                chunk = self.response.chunk() => chunk,
                Ok(()) = self.sign_outs.changed() => {
                    self.parser.position.id = None;
                    return Err(Failure::lost("you signed out while the server was answering"));
                }
            };
            let url = self.response.url();
            match chunk {
                Ok(Some(chunk)) => self.unread = chunk,
                Ok(None) | Err(_) if self.parser.is_mid_event() => {
                    let cause = "was cut in the middle of an event";
                    return Err(Failure::lost(format!("the stream from {} {cause}", origin(url))));
                }
                Ok(None) => return Ok(None),
                Err(cause) => return Err(Failure::network(url, &cause)),
            }
        }
    }

    pub(super) fn position(&self) -> &Position {
        &self.parser.position
    }
}

#[derive(Debug)]
struct TooLong;

#[derive(Default)]
struct Parser {
    limit: usize,
    line: Vec<u8>,
    event: Option<Event>,
    /// It counts only once its event is whole, or a resumed stream would skip that event.
    id: Option<Vec<u8>>,
    position: Position,
    started: bool,
    after_cr: bool,
}

impl Parser {
    fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    fn is_mid_event(&self) -> bool {
        self.event.is_some() || !self.line.is_empty()
    }

    fn feed(&mut self, bytes: &mut Bytes) -> Result<Option<Event>, TooLong> {
        while !bytes.is_empty() {
            if std::mem::take(&mut self.after_cr) && bytes[0] == b'\n' {
                bytes.advance(1);
                continue;
            }
            let end = memchr::memchr2(b'\r', b'\n', bytes);
            let piece = bytes.split_to(end.unwrap_or(bytes.len()));
            let held = self.event.as_ref().map_or(0, |event| event.data.len());
            // The allowance is for a field's name, and for the short fields around the data.
            if held + self.line.len() + piece.len() > self.limit + 1024 {
                return Err(TooLong);
            }
            self.line.extend_from_slice(&piece);
            if end.is_some() {
                self.after_cr = bytes.get_u8() == b'\r';
                match self.end_line() {
                    Some(event) if event.data.len() > self.limit => return Err(TooLong),
                    Some(event) => return Ok(Some(event)),
                    None => {}
                }
            }
        }
        Ok(None)
    }

    fn end_line(&mut self) -> Option<Event> {
        let whole = std::mem::take(&mut self.line);
        let first = !std::mem::replace(&mut self.started, true);
        let line = whole.strip_prefix("\u{feff}".as_bytes()).filter(|_| first).unwrap_or(&whole);
        if line.is_empty() {
            if let Some(id) = self.id.take() {
                self.position.id = HeaderValue::from_bytes(&id).ok().filter(|id| !id.is_empty());
            }
            let mut event = self.event.take()?;
            event.data.pop();
            return Some(event);
        }
        let (field, value) = line.split_at(memchr::memchr(b':', line).unwrap_or(line.len()));
        let value = value.get(1..).unwrap_or_default();
        let value = value.strip_prefix(b" ").unwrap_or(value);
        match field {
            b"data" => {
                let data = &mut self.event.get_or_insert_default().data;
                data.reserve(value.len() + 1);
                data.extend_from_slice(value);
                data.push(b'\n');
            }
            b"event" => self.event.get_or_insert_default().name = value.to_vec(),
            b"id" => self.id = Some(value.to_vec()),
            b"retry" => {
                let time = str::from_utf8(value).ok().and_then(|time| time.parse().ok());
                self.position.retry = time.map(Duration::from_millis).or(self.position.retry);
            }
            _ => {}
        }
        None
    }
}

#[cfg(test)]
#[path = "../../../../tests/fuzz/mutants.rs"]
mod mutants;

#[cfg(test)]
mod tests {
    use super::*;

    fn read(parser: &mut Parser, stream: &[u8], piece: usize) -> Result<Vec<String>, TooLong> {
        let mut events = Vec::new();
        for piece in stream.chunks(piece) {
            let mut piece = Bytes::copy_from_slice(piece);
            while let Some(event) = parser.feed(&mut piece)? {
                events.push(String::from_utf8_lossy(&[event.name, event.data].join(&b'=')).into());
            }
        }
        Ok(events)
    }

    #[test]
    fn a_stream_reads_the_same_with_any_line_end_and_in_any_pieces() {
        let stream = "\u{feff}data: a\ndata:🙂\n\n: hello\n\nevent: endpoint\ndata:  /x\n\n";
        for end in ["\n", "\r\n", "\r"] {
            for piece in 1..20 {
                let events =
                    read(&mut Parser::new(99), stream.replace('\n', end).as_bytes(), piece);
                assert_eq!(events.unwrap(), ["=a\n🙂", "endpoint= /x"]);
            }
        }
    }

    #[test]
    fn a_damaged_stream_reads_the_same_in_any_pieces_and_with_any_line_end() {
        let seed =
            "\u{feff}id: 1\nretry: 5\ndata: {\"a\":\ndata:1}\n\n: x\r\nevent: e\r\ndata: é\r\n\r\n";
        for (round, stream) in mutants::of(&[seed], 5000).enumerate() {
            let outcome = |stream: &[u8], piece| {
                let mut parser = Parser::new(10 + round % 20);
                (read(&mut parser, stream, piece).ok(), parser.is_mid_event(), parser.position)
            };
            let whole = outcome(&stream, usize::MAX);
            assert_eq!(outcome(&stream, 1 + round % 7), whole, "{}", stream.escape_ascii());
            if let Ok(text) = str::from_utf8(&stream) {
                let plain = text.replace("\r\n", "\n").replace('\r', "\n");
                assert_eq!(outcome(plain.as_bytes(), usize::MAX), whole, "{text:?}");
            }
        }
    }

    #[test]
    fn the_id_of_a_cut_event_is_not_where_the_stream_resumes() {
        let mut parser = Parser::new(99);
        read(&mut parser, b"id: 1\nretry: 7\ndata: a\n\nid: 2\ndata: {\"cut", 5).unwrap();
        assert!(parser.is_mid_event());
        assert_eq!(parser.position.id.unwrap(), "1");
        assert_eq!(parser.position.retry, Some(Duration::from_millis(7)));
    }

    #[test]
    fn an_event_past_the_limit_is_refused_however_it_is_spread() {
        assert!(read(&mut Parser::new(4), b"data: 1234\n\n", 3).is_ok());
        assert!(read(&mut Parser::new(4), b"data: 12345\n\n", 3).is_err());
        assert!(read(&mut Parser::new(4), &b"data: 1\n".repeat(999), 3).is_err());
        assert!(read(&mut Parser::new(4), &[b'x'; 2000], 3).is_err());
    }
}
