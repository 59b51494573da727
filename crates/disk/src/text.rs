//! Reads UTF-8 and UTF-16, and remembers which it was.

use std::fs::File;
use std::io::{self, Read as _};
use std::path::Path;

const BOM: &str = "\u{feff}";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding {
    units: Units,
    has_bom: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Units {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// Without a BOM.
    pub const UTF8: Self = Self { units: Units::Utf8, has_bom: false };

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = [if self.has_bom { BOM } else { "" }, text].concat();
        match self.units {
            Units::Utf8 => text.into_bytes(),
            Units::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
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
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((most_mib << 20) + 1).read_to_end(&mut bytes))
        .map_err(Unreadable::Io)?;
    if bytes.len() as u64 > most_mib << 20 {
        return Err(Unreadable::TooLarge { most_mib });
    }
    decode(&bytes)
}

/// [`Encoding::encode`] gives the same bytes back.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), Unreadable> {
    let (units, text) = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => {
            (Units::Utf16Little, utf16(bytes, u16::from_le_bytes)?)
        }
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => {
            (Units::Utf16Big, utf16(bytes, u16::from_be_bytes)?)
        }
        _ => {
            let text =
                str::from_utf8(bytes).map_err(|error| not_text(bytes, error.valid_up_to()))?;
            (Units::Utf8, text.to_owned())
        }
    };
    Ok(match text.strip_prefix(BOM) {
        Some(rest) => (rest.to_owned(), Encoding { units, has_bom: true }),
        None => (text, Encoding { units, has_bom: false }),
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Unreadable> {
    let mut text = String::new();
    let (pairs, odd) = bytes.as_chunks();
    for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(c.map_err(|_| not_text(text.as_bytes(), text.len()))?);
    }
    if odd.is_empty() { Ok(text) } else { Err(not_text(text.as_bytes(), text.len())) }
}

fn not_text(text: &[u8], offset: usize) -> Unreadable {
    Unreadable::NotText { line: line_at(text, offset) }
}

/// Lines count from 1.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    text.iter().take(offset).filter(|byte| **byte == b'\n').count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_is_told_from_the_others() {
        for units in [Units::Utf8, Units::Utf16Little, Units::Utf16Big] {
            for has_bom in [false, true] {
                let (text, encoding) = ("# é😀\r\n".to_owned(), Encoding { units, has_bom });
                assert_eq!(decode(&encoding.encode(&text)).unwrap(), (text, encoding));
            }
        }
    }

    #[test]
    fn what_is_not_text_is_found_by_its_line() {
        for bytes in [&b"a\n\xe9"[..], b"a\0\n\0\x3d\xd8", b"\0a\0\n\0"] {
            assert!(matches!(decode(bytes), Err(Unreadable::NotText { line: 2 })), "{bytes:?}");
        }
    }
}
