//! Lets something happen in a burst, and after that only now and then.

use std::time::Duration;

use crate::moment::Moment;

/// `BURST` times at once, then once every `SECONDS`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pace<const BURST: u32, const SECONDS: u64> {
    /// When the whole burst is allowed again.
    rested: Moment,
}

impl<const BURST: u32, const SECONDS: u64> Pace<BURST, SECONDS> {
    const STEP: Duration = Duration::from_secs(SECONDS);

    /// The first moment at which it may happen again.
    pub fn next(self) -> Moment {
        self.rested.saturating_sub(Self::STEP * (BURST - 1))
    }

    /// Notes that it has happened, even if too early.
    pub fn note(&mut self, now: Moment) {
        self.rested = (self.rested.max(now) + Self::STEP).min(now + Self::STEP * BURST);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_burst_the_wait_is_one_step_however_long_the_burst_was() {
        let (mut pace, now) = (Pace::<3, 10>::default(), Moment::from_secs(100));
        for count in 1..50 {
            pace.note(now);
            assert_eq!(pace.next() <= now, count < 3);
        }
        assert_eq!(pace.next(), Moment::from_secs(110));
    }
}
