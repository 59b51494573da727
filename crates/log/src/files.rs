//! The log's files. Many processes append to one, so each line is written by itself, straight to the
//! file: it keeps its order, and outlives a crash of its writer.

use std::fs::{self, File};
use std::io::{self, Seek as _, SeekFrom, Write};
use std::path::{Path, PathBuf};

use askfirst_disk::{create_private_dir, open_private};
use askfirst_inspect::secrets::Mask;
use askfirst_inspect::text;

const LARGEST_FILE: u64 = 1 << 20;
const OLDER_FILES: usize = 4;
const LONGEST_LINE: usize = 2000;

#[derive(Clone)]
pub struct LogFiles {
    folder: PathBuf,
}

/// One event, which is written when it is dropped.
pub(crate) struct Line {
    files: LogFiles,
    program: &'static str,
    text: Vec<u8>,
    /// Written after the event.
    remark: &'static str,
}

impl LogFiles {
    pub fn of(home: &Path) -> Self {
        Self { folder: home.join("logs") }
    }

    /// Oldest line first.
    pub fn read(&self) -> io::Result<String> {
        let mut log = String::new();
        for age in (0..=OLDER_FILES).rev() {
            match fs::read(self.file(age)) {
                Ok(bytes) => log += &text::visible(&String::from_utf8_lossy(&bytes)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        Ok(log)
    }

    /// Each program reads it when it starts.
    pub fn set_level(&self, level: &str) -> io::Result<()> {
        create_private_dir(&self.folder)?;
        let mut file = open_private(&self.folder.join("level"))?;
        file.set_len(0)?;
        writeln!(file, "{level}")
    }

    pub(crate) fn level(&self) -> Option<String> {
        fs::read_to_string(self.folder.join("level")).ok()
    }

    pub(crate) fn line(&self, program: &'static str, remark: &'static str) -> Line {
        Line { files: self.clone(), program, text: Vec::new(), remark }
    }

    fn file(&self, age: usize) -> PathBuf {
        self.folder.join(if age == 0 {
            "askfirst.log".to_owned()
        } else {
            format!("askfirst.{age}.log")
        })
    }

    fn append(&self, line: &str) -> io::Result<()> {
        // A home that has been deleted is not brought back by its last words.
        if !self.folder.parent().is_some_and(Path::is_dir) {
            return Ok(());
        }
        create_private_dir(&self.folder)?;
        let _lock = self.lock()?;
        if fs::metadata(self.file(0)).is_ok_and(|file| file.len() >= LARGEST_FILE) {
            for age in (0..OLDER_FILES).rev() {
                let _ = fs::rename(self.file(age), self.file(age + 1));
            }
        }
        let mut file = open_private(&self.file(0))?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(line.as_bytes())
    }

    /// A writer that is stopped while it holds the lock must not stop the gate, so after a few tries
    /// the line is written without it.
    fn lock(&self) -> io::Result<File> {
        let lock = open_private(&self.folder.join("lock"))?;
        for _ in 0..20 {
            if lock.try_lock().is_ok() {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        Ok(lock)
    }
}

impl Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Line {
    /// A log that cannot be written stops nothing.
    fn drop(&mut self) {
        let event = String::from_utf8_lossy(&self.text);
        let event = text::line(&Mask::default().text(event.trim_end()), LONGEST_LINE);
        let (time, rest) = event.split_once(' ').unwrap_or((&event, ""));
        let (program, process) = (self.program, std::process::id());
        let (rest, remark) = (rest.trim_start(), self.remark);
        let _ = self.files.append(&format!("{time} {program}[{process}] {rest}{remark}\n"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_lines_go_and_the_rest_keep_their_order() {
        let home = tempfile::tempdir().unwrap();
        let files = LogFiles::of(home.path());
        for number in 0..7 {
            files.append(&format!("{number}{}\n", " ".repeat(LARGEST_FILE as usize))).unwrap();
        }
        let log = files.read().unwrap();
        assert_eq!(log.split_whitespace().collect::<String>(), "23456");
    }
}
