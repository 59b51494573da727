//! The shim's standard streams on Linux and macOS.

use std::os::fd::{AsFd, BorrowedFd};

use askfirst_api::pipe::{Reader, Writer};
use rustix::fs::{FileType, OFlags};
use tokio::net::UnixStream;
use tokio::net::unix::pipe;

/// Puts the streams' flags back, for a program that goes on using them after the shim.
pub struct Restore([Option<OFlags>; 2]);

impl Drop for Restore {
    fn drop(&mut self) {
        let (input, output) = (std::io::stdin(), std::io::stdout());
        for (stream, flags) in [input.as_fd(), output.as_fd()].into_iter().zip(self.0) {
            let _ = flags.map(|flags| rustix::fs::fcntl_setfl(stream, flags));
        }
    }
}

/// Hosts give pipes or sockets, which are polled directly. Tokio's own standard streams go through
/// another thread, which would double the cost of a call.
pub fn standard_streams() -> (Reader, Writer, Restore) {
    let (input, output) = (std::io::stdin(), std::io::stdout());
    let restore =
        Restore([input.as_fd(), output.as_fd()].map(|stream| rustix::fs::fcntl_getfl(stream).ok()));
    let own = |stream: BorrowedFd<'_>| stream.try_clone_to_owned().ok();
    let reader: Reader =
        match (own(input.as_fd()).map(pipe::Receiver::from_owned_fd), socket(input.as_fd())) {
            (Some(Ok(pipe)), _) => Box::new(pipe),
            (_, Some(socket)) => Box::new(socket),
            (_, None) => Box::new(tokio::io::stdin()),
        };
    let writer: Writer =
        match (own(output.as_fd()).map(pipe::Sender::from_owned_fd), socket(output.as_fd())) {
            (Some(Ok(pipe)), _) => Box::new(pipe),
            (_, Some(socket)) => Box::new(socket),
            (_, None) => Box::new(tokio::io::stdout()),
        };
    (reader, writer, restore)
}

fn socket(stream: BorrowedFd<'_>) -> Option<UnixStream> {
    if FileType::from_raw_mode(rustix::fs::fstat(stream).ok()?.st_mode) != FileType::Socket {
        return None;
    }
    let socket = std::os::unix::net::UnixStream::from(stream.try_clone_to_owned().ok()?);
    socket.set_nonblocking(true).ok()?;
    UnixStream::from_std(socket).ok()
}
