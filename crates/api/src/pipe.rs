//! The two halves of a stream of lines. Each step is safe to cancel, so one task can read and
//! write several streams, and a peer that stops reading holds up only its own.

use std::collections::VecDeque;
use std::io::{self, IoSlice};

use askfirst_wire::{Frame, Lines};
use bytes::{Buf, Bytes, BytesMut};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

pub type Reader = Box<dyn AsyncRead + Send + Unpin>;
pub type Writer = Box<dyn AsyncWrite + Send + Unpin>;

/// A line this long is worth not copying, and its buffer is worth giving back.
const LARGE: usize = 16 << 10;

pub struct Inbox {
    reader: Reader,
    lines: Lines,
    ended: bool,
}

impl Inbox {
    pub fn new(reader: Reader, limit: usize) -> Self {
        Self { reader, lines: Lines::with_limit(limit), ended: false }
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
        while !self.ended {
            if let Some(frame) = self.lines.pop() {
                if matches!(&frame, Frame::Line(line) if line.len() > LARGE) {
                    self.lines.shrink();
                }
                return Some(frame);
            }
            self.ended = !matches!(self.reader.read_buf(self.lines.space()).await, Ok(1..));
        }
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
