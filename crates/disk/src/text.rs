//! The one place where bytes become text: UTF-8, or what a byte order mark (BOM) says.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use encoding_rs::{Decoder, DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

/// How a file was written, so that an edit of it is written the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding {
    bom: Option<&'static encoding_rs::Encoding>,
}

impl Encoding {
    /// Without a BOM.
    pub const UTF8: Self = Self { bom: None };

    /// `encoding_rs` writes no UTF-16, as the web does not.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.bom else { return text.into() };
        let text = format!("\u{feff}{text}");
        if encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}

#[derive(Debug)]
pub enum Unreadable {
    Io(io::Error),
    TooLarge { most_mib: u64 },
    NotText { line: usize },
}

impl Unreadable {
    /// Sentences, of which the first follows the file's name.
    pub fn problem(&self) -> String {
        match self {
            Self::Io(error) => format!("cannot be read: {error}. Check its name and permissions."),
            Self::TooLarge { most_mib } => {
                format!("is larger than {most_mib} MiB. Is it the right file?")
            }
            Self::NotText { line } => {
                format!("is not UTF-8 text, on line {line}. Save it as UTF-8.")
            }
        }
    }
}

/// The text of a file of at most `most_mib` MiB, without its BOM.
pub fn read(path: &Path, most_mib: u64) -> Result<(String, Encoding), Unreadable> {
    read_from(File::open(path).map_err(Unreadable::Io)?, most_mib)
}

/// The same for a stream, such as standard input.
pub fn read_from(source: impl Read, most_mib: u64) -> Result<(String, Encoding), Unreadable> {
    let mut bytes = Vec::new();
    source.take((most_mib << 20) + 1).read_to_end(&mut bytes).map_err(Unreadable::Io)?;
    if bytes.len() as u64 > most_mib << 20 {
        return Err(Unreadable::TooLarge { most_mib });
    }
    decode(&bytes)
}

/// [`Encoding::encode`] gives the same bytes back.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), Unreadable> {
    let bom = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let mut decoder = bom.unwrap_or(UTF_8).new_decoder_with_bom_removal();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    // No text holds a NUL, but UTF-16 without its BOM would pass for UTF-8 that does.
    let malformed = (result != DecoderResult::InputEmpty).then_some(text.len());
    match text.find('\0').or(malformed) {
        Some(offset) => Err(Unreadable::NotText { line: line_at(text.as_bytes(), offset) }),
        None => Ok((text, Encoding { bom })),
    }
}

/// Decodes a stream as [`decode`] does, but yields each line as soon as it has come, with its
/// ending. A line that is not text spoils no other. Any other error is the last item.
pub struct Lines<R> {
    source: R,
    most_mib: u64,
    /// `None` once the stream has ended.
    decoder: Option<Decoder>,
    whole: VecDeque<String>,
    begun: String,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// `most_mib` limits each line.
    pub fn new(source: R, most_mib: u64) -> Self {
        let decoder = Some(UTF_8.new_decoder());
        Self { source, most_mib, decoder, whole: VecDeque::new(), begun: String::new(), number: 0 }
    }

    /// Whether the next line can be had without waiting for the stream.
    pub fn has_one_ready(&self) -> bool {
        !self.whole.is_empty()
    }

    fn decode_more(&mut self, mut decoder: Decoder) -> Result<(), Unreadable> {
        let mut bytes = self.source.fill_buf().map_err(Unreadable::Io)?;
        let (length, mut text) = (bytes.len(), String::new());
        loop {
            let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
            text.reserve(room.unwrap_or_default());
            let (result, read) =
                decoder.decode_to_string_without_replacement(bytes, &mut text, length == 0);
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => break,
                // No text holds a NUL, so one marks the line.
                DecoderResult::Malformed(..) => text.push('\0'),
                DecoderResult::OutputFull => {}
            }
        }
        self.source.consume(length);
        for piece in text.split_inclusive('\n') {
            self.begun += piece;
            if self.begun.len() as u64 > self.most_mib << 20 {
                return Err(Unreadable::TooLarge { most_mib: self.most_mib });
            } else if piece.ends_with('\n') {
                self.whole.push_back(std::mem::take(&mut self.begun));
            }
        }
        if length > 0 {
            self.decoder = Some(decoder);
        } else if !self.begun.is_empty() {
            self.whole.push_back(std::mem::take(&mut self.begun));
        }
        Ok(())
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<String, Unreadable>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.whole.is_empty() {
            let decoder = self.decoder.take()?;
            if let Err(error) = self.decode_more(decoder) {
                self.whole.clear();
                return Some(Err(error));
            }
        }
        self.number += 1;
        let line = self.whole.pop_front()?;
        Some(if line.contains('\0') {
            Err(Unreadable::NotText { line: self.number })
        } else {
            Ok(line)
        })
    }
}

/// Lines count from 1.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    text.iter().take(offset).filter(|byte| **byte == b'\n').count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_written_back_as_it_was_read() {
        for bom in [None, Some(UTF_8), Some(UTF_16LE), Some(UTF_16BE)] {
            for text in ["", "# é😀\r\n", "a\u{feff}\u{fffd}"] {
                let (text, encoding) = (text.to_owned(), Encoding { bom });
                assert_eq!(decode(&encoding.encode(&text)).unwrap(), (text, encoding));
            }
        }
    }

    #[test]
    fn what_is_not_text_is_found_by_its_line() {
        let cases = [&b"a\n\xe9"[..], b"a\n\0", b"\xff\xfea\0\n\0\x3d\xd8", b"\xfe\xff\0a\0\n\0"];
        for bytes in cases {
            assert!(matches!(decode(bytes), Err(Unreadable::NotText { line: 2 })), "{bytes:?}");
        }
    }

    #[test]
    fn lines_are_the_same_in_every_encoding_however_the_bytes_arrive() {
        let lines = ["é😀\u{a0a}\r\n", "\n", "last"];
        for bom in [None, Some(UTF_8), Some(UTF_16LE), Some(UTF_16BE)] {
            let bytes = Encoding { bom }.encode(&lines.concat());
            for at_once in 1..=bytes.len() {
                let read = Lines::new(io::BufReader::with_capacity(at_once, &bytes[..]), 1);
                assert_eq!(read.map(Result::unwrap).collect::<Vec<_>>(), lines);
            }
        }
    }

    #[test]
    fn a_line_that_is_not_text_spoils_no_other_and_an_endless_one_is_the_last() {
        let source = io::BufReader::new((&b"a\n\xe9\nb\n"[..]).chain(io::repeat(b'c')));
        let lines: Vec<_> = Lines::new(source, 1).collect();
        let [Ok(a), Err(Unreadable::NotText { line: 2 }), Ok(b), Err(Unreadable::TooLarge { .. })] =
            &lines[..]
        else {
            panic!("{lines:?}")
        };
        assert_eq!([a, b], ["a\n", "b\n"]);
    }

    #[test]
    fn utf16_without_its_bom_is_not_guessed() {
        for bytes in [b"a\0b\0", b"\0a\0b"] {
            assert!(matches!(decode(bytes), Err(Unreadable::NotText { line: 1 })), "{bytes:?}");
        }
    }
}
