//! Reads and replaces a host's file, keeping its encoding, permissions, owner and links.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::format::lines;
use crate::{HostsError, Result};

/// Claude Code keeps its history in its config, which makes that one large.
const MOST_MIB: u64 = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || [0xfeff].into_iter().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => format!("\u{feff}{text}").into(),
            Self::Utf16Little => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

pub(crate) fn read(path: &Path) -> Result<(String, Encoding)> {
    let unreadable = |error: io::Error| HostsError::new(path, format!("cannot be read: {error}."));
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(HostsError::new(path, "is not a file."));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    if bytes.len() as u64 > MOST_MIB << 20 {
        return Err(HostsError::new(path, format!("is larger than {MOST_MIB} MiB.")));
    }
    decode(&bytes).map_err(|line| {
        HostsError::new(path, format!("is not UTF-8 text, on line {line}. Save it as UTF-8."))
    })
}

/// The text without its BOM, or the line of the first byte that is not text.
fn decode(bytes: &[u8]) -> Result<(String, Encoding), usize> {
    let utf8 = |bytes: &[u8]| match str::from_utf8(bytes) {
        Ok(text) => {
            text.find('\0').map_or(Ok(text.to_owned()), |at| Err(lines::number_at(bytes, at)))
        }
        Err(error) => Err(lines::number_at(bytes, error.valid_up_to())),
    };
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().filter(|_| odd.is_empty()).ok_or(1_usize)
    };
    Ok(match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => (utf8(rest)?, Encoding::Utf8WithBom),
        [0xff, 0xfe, rest @ ..] => (utf16(rest, u16::from_le_bytes)?, Encoding::Utf16Little),
        [0xfe, 0xff, rest @ ..] => (utf16(rest, u16::from_be_bytes)?, Encoding::Utf16Big),
        _ => (utf8(bytes)?, Encoding::Utf8),
    })
}

/// Fails if the file no longer holds `old`. A crash leaves the old content or the new.
pub(crate) fn replace(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    let swap = || -> io::Result<Option<&str>> {
        let target = path.canonicalize()?;
        let metadata = target.metadata()?;
        if metadata.permissions().readonly() {
            return Ok(Some("is read-only. Make it writable and try again."));
        }
        let file = staged(&target, new)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root would otherwise take it over.
            let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        file.as_file().set_permissions(metadata.permissions())?;
        if fs::read(&target)? != old {
            return Ok(Some("was changed by another program in the meantime. Try again."));
        }
        file.persist(&target)?;
        Ok(None)
    };
    match swap() {
        Ok(None) => Ok(()),
        Ok(Some(problem)) => Err(HostsError::new(path, problem)),
        Err(error) => Err(unwritable(path, &error)),
    }
}

pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Writes one of Askfirst's own files, for its owner alone.
pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        path.parent().map_or(Ok(()), create_private_dir)?;
        staged(path, bytes)?.persist(path)?;
        Ok(())
    };
    write().map_err(|error| unwritable(path, &error))
}

fn staged(target: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let directory = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let mut file = tempfile::Builder::new().prefix(".askfirst-").tempfile_in(directory)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> HostsError {
    HostsError::new(path, format!("cannot be written: {error}."))
}
