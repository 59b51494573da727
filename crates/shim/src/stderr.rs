//! Standard error, written from a thread of its own: some hosts never read it.

use std::io::Write as _;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use bytes::Bytes;

/// Lines beyond these are dropped while the host does not read.
const MOST_WAITING: usize = 4096;

#[derive(Default)]
pub struct Stderr {
    /// Started with the first line. The receiver ends when the thread has written everything.
    thread: Option<(SyncSender<Bytes>, Receiver<()>)>,
}

impl Stderr {
    pub fn write(&mut self, line: Bytes) {
        let (lines, _) = self.thread.get_or_insert_with(|| {
            let (lines, waiting) = mpsc::sync_channel::<Bytes>(MOST_WAITING);
            let (running, finished) = mpsc::channel();
            let _ = std::thread::Builder::new().spawn(move || {
                let _running = running;
                for line in waiting {
                    while let Err(error) = std::io::stderr().write_all(&line)
                        && error.kind() == std::io::ErrorKind::WouldBlock
                    {
                        // It shares a pipe with standard output, which does not block.
                        std::thread::sleep(Duration::from_millis(20));
                    }
                }
            });
            (lines, finished)
        });
        // A copy, or a short line would keep the whole read buffer alive.
        let _ = lines.try_send([&line[..line.len().min(16 << 10)], b"\n"].concat().into());
    }

    pub fn finish(self) {
        if let Some((lines, finished)) = self.thread {
            drop(lines);
            let _ = finished.recv_timeout(Duration::from_secs(1));
        }
    }
}
