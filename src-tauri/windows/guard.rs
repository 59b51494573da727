//! The input guard: a window decides only what it has been showing, undisturbed, for 500 ms.
//! The page ignores input for as long; this holds even if the page does not.

use std::time::{Duration, Instant};

pub const DELAY: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub struct Guard {
    /// The ids of what the page has drawn, and since when it has been still.
    shown: Option<(Vec<String>, Instant)>,
}

impl Guard {
    pub fn show(&mut self, ids: Vec<String>, now: Instant) {
        self.shown = Some((ids, now));
    }

    /// The window appeared, moved or changed size.
    pub fn disturb(&mut self, now: Instant) {
        if let Some((_, since)) = &mut self.shown {
            *since = now;
        }
    }

    #[must_use]
    pub fn admits(&self, ids: &[String], now: Instant) -> bool {
        self.shown.as_ref().is_some_and(|(shown, since)| {
            now.duration_since(*since) >= DELAY && ids.iter().all(|id| shown.contains(id))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOMENT: Duration = Duration::from_millis(1);

    fn showing(id: &str) -> (Guard, Vec<String>, Instant) {
        let (mut guard, ids, now) = (Guard::default(), vec![id.to_owned()], Instant::now());
        guard.show(ids.clone(), now);
        (guard, ids, now)
    }

    #[test]
    fn a_page_that_has_drawn_nothing_decides_nothing() {
        let (mut guard, now) = (Guard::default(), Instant::now());
        guard.disturb(now);
        assert!(!guard.admits(&[], now + 10 * DELAY));
    }

    #[test]
    fn nothing_is_decided_in_the_first_half_second() {
        let (guard, ids, now) = showing("q1");
        assert!(!guard.admits(&ids, now + Duration::from_millis(499)));
        assert!(guard.admits(&ids, now + Duration::from_millis(500)));
    }

    #[test]
    fn a_move_starts_the_delay_again() {
        let (mut guard, ids, now) = showing("q1");
        guard.disturb(now + DELAY);
        assert!(!guard.admits(&ids, now + 2 * DELAY - MOMENT));
        assert!(guard.admits(&ids, now + 2 * DELAY));
    }

    #[test]
    fn what_was_not_shown_is_never_decided() {
        let (guard, _, now) = showing("q1");
        assert!(!guard.admits(&["q1".to_owned(), "q2".to_owned()], now + DELAY));
    }
}
