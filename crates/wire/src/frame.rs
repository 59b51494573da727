//! Cuts a stream of bytes into lines, in bounded memory.

use bytes::{Bytes, BytesMut};

use crate::{MAX_MESSAGE, Salvage};

#[derive(Debug)]
pub enum Frame {
    /// Without its BOM and line end. Never blank.
    Line(Bytes),
    /// A line past the limit, which was thrown away.
    TooLong(Box<Salvage>),
}

#[derive(Debug)]
pub struct Lines {
    buffer: BytesMut,
    /// How much of the buffer is known to hold no newline.
    searched: usize,
    limit: usize,
    overflow: Option<Overflow>,
}

#[derive(Debug, Default)]
struct Overflow {
    salvage: Box<Salvage>,
    reported: bool,
}

impl Default for Lines {
    fn default() -> Self {
        Self::with_limit(MAX_MESSAGE)
    }
}

impl Lines {
    const BOM: &[u8] = "\u{feff}".as_bytes();
    const SMALL: usize = 8 << 10;

    pub fn with_limit(limit: usize) -> Self {
        Self { buffer: BytesMut::new(), searched: 0, limit, overflow: None }
    }

    /// The buffer to append to, with room for a read.
    pub fn space(&mut self) -> &mut BytesMut {
        if self.buffer.capacity() - self.buffer.len() < Self::SMALL / 4 {
            self.buffer.reserve(self.buffer.len().clamp(Self::SMALL, 4 << 20));
        }
        &mut self.buffer
    }

    /// Gives back the memory that a long line needed.
    pub fn shrink(&mut self) {
        if self.buffer.len() <= Self::SMALL {
            self.buffer = BytesMut::from(&self.buffer[..]);
        }
    }

    /// How much has been read of the line that [`Self::pop`] did not find the end of.
    pub fn unfinished(&self) -> usize {
        self.buffer.len()
    }

    /// Makes room for the longest line, so that it is not copied as it grows. The system gives no
    /// memory to the part that stays empty.
    pub fn make_room(&mut self) {
        self.buffer.reserve((self.limit + Self::SMALL).saturating_sub(self.buffer.len()));
    }

    /// At the end of input: makes a last line that has no newline count.
    pub fn finish(&mut self) {
        self.buffer.extend_from_slice(b"\n");
    }

    pub fn pop(&mut self) -> Option<Frame> {
        loop {
            let newline = memchr::memchr(b'\n', &self.buffer[self.searched..]);
            let end = newline.map_or(self.buffer.len(), |at| self.searched + at + 1);
            if self.overflow.is_none() && end <= self.limit + Self::BOM.len() + 2 {
                if newline.is_none() {
                    self.searched = end;
                    return None;
                }
                self.searched = 0;
                let whole = self.buffer.split_to(end).freeze();
                let line = whole.strip_prefix(Self::BOM).unwrap_or(&whole);
                let line =
                    &line[..line.iter().rposition(|b| !b"\r\n".contains(b)).map_or(0, |at| at + 1)];
                if line.len() > self.limit {
                    return Some(Frame::TooLong(Box::new(Salvage::of(line))));
                } else if !line.trim_ascii_start().is_empty() {
                    return Some(Frame::Line(whole.slice_ref(line)));
                }
            } else if let Some(frame) = self.discard(end, newline.is_some()) {
                return Some(frame);
            } else if newline.is_none() {
                return None;
            }
        }
    }

    /// Reports a line that is too long as soon as its id is known, or else at its end.
    fn discard(&mut self, end: usize, line_ends: bool) -> Option<Frame> {
        let overflow = self.overflow.get_or_insert_default();
        if !overflow.reported {
            overflow.salvage.feed(&self.buffer[..end]);
        }
        self.buffer = BytesMut::from(&self.buffer[end..]);
        self.searched = 0;
        let due = !overflow.reported && (line_ends || overflow.salvage.request().is_some());
        overflow.reported |= due;
        let frame = due.then(|| Frame::TooLong(overflow.salvage.clone()));
        if line_ends {
            self.overflow = None;
        } else {
            self.buffer.reserve(256 << 10);
        }
        frame
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(limit: usize, input: &[u8], piece: usize) -> Vec<String> {
        let mut lines = Lines::with_limit(limit);
        let mut frames = Vec::new();
        for piece in input.chunks(piece) {
            lines.space().extend_from_slice(piece);
            frames.extend(std::iter::from_fn(|| lines.pop()).map(|frame| match frame {
                Frame::Line(line) => String::from_utf8(line.to_vec()).unwrap(),
                Frame::TooLong(found) => format!("too long: {}", found.response().unwrap().raw()),
            }));
        }
        frames
    }

    #[test]
    fn a_bom_a_crlf_and_a_split_character_read_like_a_clean_line() {
        for piece in 1..20 {
            assert_eq!(
                frames(99, "\u{feff}\"😀\"\r\n\n \r\n2\n".as_bytes(), piece),
                ["\"😀\"", "2"]
            );
        }
    }

    #[test]
    fn a_line_past_the_limit_is_reported_once_and_the_next_is_read() {
        let long = r#"{"result":"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx","id":7}"#;
        let input = format!("{long}\nnext\n");
        for piece in 1..60 {
            assert_eq!(frames(16, input.as_bytes(), piece), ["too long: 7", "next"]);
            assert_eq!(frames(long.len() - 1, input.as_bytes(), piece), ["too long: 7", "next"]);
            assert_eq!(frames(long.len(), input.as_bytes(), piece), [long, "next"]);
        }
    }
}
