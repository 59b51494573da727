//! The sessions' time, which their caller reads from a clock.

use std::time::Duration;

/// Time since some fixed start. It never goes back, and it counts time spent asleep.
pub type Moment = Duration;
