//! The one place where bytes become text: UTF-8, or what a byte order mark (BOM) says.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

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
    fn utf16_without_its_bom_is_not_guessed() {
        for bytes in [b"a\0b\0", b"\0a\0b"] {
            assert!(matches!(decode(bytes), Err(Unreadable::NotText { line: 1 })), "{bytes:?}");
        }
    }
}
