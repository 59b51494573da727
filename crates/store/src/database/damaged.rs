//! The databases that were set aside as damaged. SQLite may not be able to read them, so they are
//! masked as bytes and expire whole.

use std::fs;
use std::io::Read as _;
use std::path::PathBuf;

use askfirst_inspect::secrets::Mask;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::{Home, Result, StoreError, files};

const PREFIX: &str = "askfirst.db.damaged-";
const TIME: &str = "%Y%m%dT%H%M%S%.6f";
/// Where a SQLite file has its `user_version`.
const VERSION_AT: std::ops::Range<usize> = 60..64;

pub(crate) struct Damaged {
    path: PathBuf,
    /// Of the database, if this is one of its side files.
    main: PathBuf,
    /// Milliseconds since 1970. No row in it is newer.
    pub set_aside: i64,
}

pub(crate) fn new_name() -> String {
    format!("{PREFIX}{}", jiff::Timestamp::now().strftime(TIME))
}

/// A file that someone has renamed is theirs, and is left out.
pub(crate) fn list(home: &Home) -> Vec<Damaged> {
    let read = |path: PathBuf| {
        let name = path.file_name()?.to_str()?;
        let main = name.trim_end_matches("-wal").trim_end_matches("-shm");
        let time = DateTime::strptime(TIME, main.strip_prefix(PREFIX)?).ok()?;
        let set_aside = TimeZone::UTC.to_timestamp(time).ok()?.as_millisecond();
        path.is_file().then(|| Damaged {
            main: path.with_file_name(main),
            path: path.clone(),
            set_aside,
        })
    };
    let entries = fs::read_dir(home.path()).into_iter().flatten().flatten();
    entries.filter_map(|entry| read(entry.path())).collect()
}

impl Damaged {
    pub(crate) fn delete(&self) -> Result<()> {
        fs::remove_file(&self.path).map_err(|error| StoreError::unwritable(&self.path, &error))
    }

    /// Overwrites the keys that version 1 stored, and moves no other byte.
    pub(crate) fn mask(&self, mask: &Mask) -> Result<()> {
        let mut header = [0; VERSION_AT.end];
        let read = fs::File::open(&self.main).and_then(|mut file| file.read_exact(&mut header));
        if read.is_ok() && header[VERSION_AT] == (crate::database::VERSION as u32).to_be_bytes() {
            return Ok(());
        }
        let mut bytes =
            fs::read(&self.path).map_err(|error| StoreError::unreadable(&self.path, &error))?;
        let mut changed = false;
        for run in bytes.split_mut(|byte| !(byte.is_ascii_graphic() || byte.is_ascii_whitespace()))
        {
            let masked = mask.text(str::from_utf8(run).unwrap_or_default()).into_owned();
            if masked.as_bytes() != run {
                let same = |(old, new): &(&u8, u8)| *old == new;
                let start = run.iter().zip(masked.bytes()).take_while(same).count();
                let rest = &mut run[start..];
                let end = rest.iter().rev().zip(masked.bytes().rev()).take_while(same).count();
                let length = rest.len() - end;
                rest[..length].fill(b'*');
                changed = true;
            }
        }
        if changed { files::write_private(&self.path, bytes) } else { Ok(()) }
    }
}
