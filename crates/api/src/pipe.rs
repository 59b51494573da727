//! The two halves of a stream of lines. Each step is safe to cancel, so one task can read and
//! write several streams, and a peer that stops reading holds up only its own.

use std::collections::VecDeque;
use std::io::{self, IoSlice};
use std::sync::{Arc, Weak};

use askfirst_wire::{Frame, Lines};
use bytes::{Buf, Bytes, BytesMut};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::turns::{Turn, Turns};

pub type Reader = Box<dyn AsyncRead + Send + Unpin>;
pub type Writer = Box<dyn AsyncWrite + Send + Unpin>;

/// A line this long is worth not copying, and its buffer is worth giving back.
const LARGE: usize = 16 << 10;
/// A line is read beyond this only in its turn.
const HUGE: usize = 4 << 20;

pub struct Inbox {
    reader: Reader,
    lines: Lines,
    ended: bool,
    turns: Option<&'static Turns>,
    /// That of the line being read.
    turn: Option<Arc<Turn>>,
    /// That of the last huge line. A stream does not wait for itself: a session has its own limits.
    earlier: Weak<Turn>,
    is_working: bool,
}

/// A huge line keeps its turn for as long as any part of it is in memory.
struct InTurn {
    line: Bytes,
    _turn: Arc<Turn>,
}

impl AsRef<[u8]> for InTurn {
    fn as_ref(&self) -> &[u8] {
        &self.line
    }
}

impl Inbox {
    pub fn new(reader: Reader, limit: usize) -> Self {
        Self {
            reader,
            lines: Lines::with_limit(limit),
            ended: false,
            turns: None,
            turn: None,
            earlier: Weak::new(),
            is_working: false,
        }
    }

    /// Its huge lines wait for those of all others that share these turns.
    pub fn taking(self, turns: &'static Turns) -> Self {
        Self { turns: Some(turns), ..self }
    }

    /// Whether all that the stream held has been read.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Like [`Self::next`], but a last line counts even without its newline.
    pub async fn next_or_rest(&mut self) -> Option<Frame> {
        let was_open = !self.ended;
        self.next().await.or_else(|| {
            was_open.then(|| self.lines.finish())?;
            self.lines.pop()
        })
    }

    /// `None` at the end of the stream, or if it breaks.
    pub async fn next(&mut self) -> Option<Frame> {
        if std::mem::take(&mut self.is_working)
            && let Some(turn) = self.earlier.upgrade()
        {
            turn.note_rest();
        }
        while !self.ended {
            if let Some(frame) = self.lines.pop() {
                if matches!(&frame, Frame::Line(line) if line.len() > LARGE) {
                    self.lines.shrink();
                }
                return Some(match (frame, self.turn.take()) {
                    (Frame::Line(line), Some(turn)) => {
                        turn.note_work();
                        (self.earlier, self.is_working) = (Arc::downgrade(&turn), true);
                        Frame::Line(Bytes::from_owner(InTurn { line, _turn: turn }))
                    }
                    (frame, _) => frame,
                });
            }
            match (&self.turn, self.turns) {
                _ if self.lines.unfinished() < HUGE => self.turn = None,
                (Some(turn), _) => turn.note_progress(),
                (None, Some(turns)) => {
                    self.turn = Some(match self.earlier.upgrade() {
                        Some(own) => own,
                        None => Arc::new(turns.take().await),
                    });
                    self.lines.make_room();
                }
                (None, None) => {}
            }
            self.ended = !matches!(self.reader.read_buf(self.lines.space()).await, Ok(1..));
        }
        self.turn = None;
        None
    }

    pub async fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        match self.next().await {
            // The parser's own message could quote a secret.
            Some(Frame::Line(line)) => serde_json::from_slice(&line).map_err(|_| {
                io::Error::new(io::ErrorKind::InvalidData, "the message was not understood")
            }),
            Some(Frame::TooLong(_)) => Err(io::Error::other("the message is too large")),
            None => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}

pub struct Outbox {
    writer: Writer,
    queue: VecDeque<Bytes>,
    /// Small pieces, gathered to be written together after the queue.
    tail: BytesMut,
    waiting: usize,
    unflushed: bool,
}

impl Outbox {
    pub fn new(writer: Writer) -> Self {
        Self { writer, queue: VecDeque::new(), tail: BytesMut::new(), waiting: 0, unflushed: false }
    }

    /// How many bytes wait to be written.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    pub fn is_empty(&self) -> bool {
        self.waiting == 0 && !self.unflushed
    }

    /// Queues `prefix`, the line and a newline.
    pub fn push(&mut self, prefix: &[u8], line: Bytes) {
        self.waiting += prefix.len() + line.len() + 1;
        self.tail.extend_from_slice(prefix);
        if line.len() > LARGE {
            self.queue.extend(
                [self.tail.split().freeze(), line].into_iter().filter(|part| !part.is_empty()),
            );
        } else {
            self.tail.extend_from_slice(&line);
        }
        self.tail.extend_from_slice(b"\n");
    }

    /// Writes some of what waits.
    pub async fn write(&mut self) -> io::Result<()> {
        if self.waiting > 0 {
            let mut written = if self.queue.is_empty() {
                self.writer.write(&self.tail).await?
            } else {
                let parts = self.queue.iter().map(|part| &part[..]).chain([&self.tail[..]]);
                let parts: Vec<IoSlice<'_>> = parts.take(16).map(IoSlice::new).collect();
                self.writer.write_vectored(&parts).await?
            };
            if written == 0 {
                return Err(io::ErrorKind::WriteZero.into());
            }
            self.waiting -= written;
            self.unflushed = true;
            while let Some(part) = self.queue.front_mut() {
                let taken = written.min(part.len());
                part.advance(taken);
                written -= taken;
                if !part.is_empty() {
                    break;
                }
                self.queue.pop_front();
            }
            self.tail.advance(written);
        }
        if self.waiting == 0 {
            self.writer.flush().await?;
            self.unflushed = false;
        }
        Ok(())
    }

    pub async fn flush(&mut self) -> io::Result<()> {
        while !self.is_empty() {
            self.write().await?;
        }
        Ok(())
    }

    pub async fn send<T: Serialize>(&mut self, message: &T) -> io::Result<()> {
        self.push(b"", serde_json::to_vec(message)?.into());
        self.flush().await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An inbox to which one huge line is on its way.
    fn huge_line(turns: &'static Turns) -> Inbox {
        let line = [vec![b'x'; 3 * HUGE], vec![b'\n']].concat();
        Inbox::new(Box::new(std::io::Cursor::new(line)), 4 * HUGE).taking(turns)
    }

    /// The clock is virtual: it moves only when every task waits.
    #[tokio::test(start_paused = true)]
    async fn a_huge_line_waits_until_the_last_has_left_memory_or_is_stuck() {
        static TURNS: Turns = Turns::new(std::time::Duration::from_secs(60));
        let start = tokio::time::Instant::now();
        let Some(Frame::Line(first)) = huge_line(&TURNS).next().await else { panic!() };
        let part = first.slice(..1);
        drop(first);
        let mut second = huge_line(&TURNS);
        let patience = std::time::Duration::from_secs(1);
        assert!(tokio::time::timeout(patience, second.next()).await.is_err());

        drop(part);
        let kept = second.next().await;
        assert!(kept.is_some() && start.elapsed() == patience);
        let mut third = huge_line(&TURNS);
        assert!(tokio::time::timeout(30 * patience, third.next()).await.is_err());

        assert!(second.next().await.is_none());
        assert!(third.next().await.is_some() && start.elapsed() == 36 * patience);
    }

    #[tokio::test]
    async fn large_and_small_lines_arrive_whole_and_in_order() {
        let (near, far) = tokio::io::duplex(1000);
        let lines = [1, LARGE * 3, 5, LARGE + 1, LARGE + 2, 7]
            .map(|length| Bytes::from(vec![b'x'; length]));
        let mut outbox = Outbox::new(Box::new(near));
        lines.iter().for_each(|line| outbox.push(b"M", line.clone()));
        tokio::spawn(async move { outbox.flush().await });

        let mut inbox = Inbox::new(Box::new(far), 1 << 20);
        for line in lines {
            let Some(Frame::Line(read)) = inbox.next().await else { panic!("a line is missing") };
            assert_eq!(read, [b"M", &line[..]].concat());
        }
        assert!(inbox.next().await.is_none());
    }
}
