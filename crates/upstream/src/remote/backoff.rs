//! Growing pauses between tries.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(250);
const LONGEST: Duration = Duration::from_secs(30);
/// The most that a server's `retry` or `Retry-After` can ask for.
const LONGEST_ASKED: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(super) struct Backoff {
    pub tries: u32,
}

impl Backoff {
    /// The first pause is as long as the server asked. Later ones are at least that.
    pub(super) async fn pause(&mut self, asked: Option<Duration>) {
        let own = FIRST.saturating_mul(1 << self.tries.min(10)).min(LONGEST);
        // The jitter keeps the sessions that lost one server from returning together.
        let own = own.mul_f32(0.75 + fastrand::f32() / 4.0);
        let pause = match asked.map(|asked| asked.min(LONGEST_ASKED)) {
            Some(asked) if self.tries == 0 => asked.max(Duration::from_millis(20)),
            Some(asked) => asked.max(own),
            None => own,
        };
        self.tries += 1;
        tokio::time::sleep(pause).await;
    }

    /// A stream that lasted was healthy, so the next pause starts small again.
    pub(super) fn stream_lasted(&mut self, time: Duration) {
        if time > Duration::from_secs(5) {
            self.tries = 0;
        }
    }
}
