//! Keeps a flood of one kind of event from slowing calls, and from pushing all else out of the log.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_secs(60);
const MOST_IN_A_PERIOD: u64 = 100;

pub(crate) struct Pace<Kind> {
    /// When each kind's period began, and how many events have come since.
    periods: Mutex<HashMap<Kind, (Instant, u64)>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Write,
    /// Write it, and say that more like it are left out.
    WriteLast,
    Skip,
}

impl<Kind: Eq + Hash> Pace<Kind> {
    pub(crate) fn new() -> Self {
        Self { periods: Mutex::default() }
    }

    pub(crate) fn turn(&self, kind: Kind, now: Instant) -> Turn {
        let mut periods = self.periods.lock().unwrap_or_else(PoisonError::into_inner);
        let (began, count) = periods.entry(kind).or_insert((now, 0));
        if now.duration_since(*began) >= PERIOD {
            (*began, *count) = (now, 0);
        }
        *count += 1;
        match *count {
            ..MOST_IN_A_PERIOD => Turn::Write,
            MOST_IN_A_PERIOD => Turn::WriteLast,
            _ => Turn::Skip,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_silences_only_its_own_kind_and_only_for_its_period() {
        let (pace, now) = (Pace::new(), Instant::now());
        for _ in 1..MOST_IN_A_PERIOD {
            assert_eq!(pace.turn("flood", now), Turn::Write);
        }
        assert_eq!(pace.turn("flood", now), Turn::WriteLast);
        assert_eq!(pace.turn("flood", now + PERIOD / 2), Turn::Skip);
        assert_eq!(pace.turn("other", now), Turn::Write);
        assert_eq!(pace.turn("flood", now + PERIOD), Turn::Write);
    }
}
