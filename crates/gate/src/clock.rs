//! The two times that the gate needs, and how a time is written.

use std::time::{Duration, Instant, SystemTime};

use askfirst_core::record::Timestamp;
use askfirst_core::session::Moment;
use jiff::tz::TimeZone;
use parking_lot::Mutex;

/// A monotonic clock stops while the machine sleeps, and the wall clock can be set back. This one
/// moves on by whichever has moved more, so an approval never outlives its time.
pub struct Clock(Mutex<(Instant, SystemTime, Moment)>);

impl Default for Clock {
    fn default() -> Self {
        Self(Mutex::new((Instant::now(), SystemTime::now(), Moment::ZERO)))
    }
}

impl Clock {
    pub fn now(&self) -> Moment {
        let mut last = self.0.lock();
        let (instant, wall) = (Instant::now(), SystemTime::now());
        let now = last.2 + step(instant - last.0, wall.duration_since(last.1).unwrap_or_default());
        *last = (instant, wall, now);
        now
    }

    pub fn instant(&self, moment: Moment) -> tokio::time::Instant {
        let wait = moment.saturating_sub(self.now());
        tokio::time::Instant::now() + wait
    }
}

/// The two clocks are never read at quite the same time, and that noise must not add up.
fn step(monotonic: Duration, wall: Duration) -> Duration {
    if wall > monotonic + Duration::from_secs(1) { wall } else { monotonic }
}

pub fn timestamp() -> Timestamp {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as Timestamp
}

fn instant(time: Timestamp) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(time.cast_signed()).unwrap_or_default()
}

pub fn rfc3339(time: Timestamp) -> String {
    format!("{:.3}", instant(time))
}

pub fn local_time(time: Timestamp) -> String {
    instant(time).to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// "18:30" for a time today, and "3 Mar, 18:30" for any other.
pub fn local_minute(time: Timestamp) -> String {
    let [then, now] =
        [time, timestamp()].map(|own| instant(own).to_zoned_datetime(TimeZone::system()));
    let format = if then.date() == now.date() { "%H:%M" } else { "%-d %b, %H:%M" };
    then.strftime(format).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sleep_counts_and_setting_the_clock_back_does_not() {
        let seconds = Duration::from_secs;
        assert_eq!(step(seconds(2), seconds(3600)), seconds(3600));
        assert_eq!(step(seconds(2), Duration::ZERO), seconds(2));
    }
}
