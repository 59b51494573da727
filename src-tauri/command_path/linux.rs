//! The package puts it in `/usr/bin`, so there is nothing to offer.

use std::io;

pub fn is_on() -> io::Result<Option<bool>> {
    Ok(None)
}

pub fn set(_: bool) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
