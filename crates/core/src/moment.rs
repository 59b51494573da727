//! The two kinds of time. The caller reads both from a clock.

use std::time::Duration;

/// Time since some fixed start. It never goes back, and it counts time spent asleep.
pub type Moment = Duration;

/// Milliseconds since 1970.
pub type Timestamp = u64;
