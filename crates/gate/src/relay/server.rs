//! One connection to a server, read and written a step at a time.

use std::collections::VecDeque;
use std::time::Duration;

use askfirst_api::pipe::{Inbox, Outbox};
use askfirst_api::turns::Turns;
use askfirst_core::session::Attempt;
use askfirst_upstream::{Connection, Life};
use askfirst_wire::{Frame, MAX_MESSAGE};
use tokio::time::Instant;

/// After the first sign of its end, how long its last output and exit status may take.
const LAST_WORDS: Duration = Duration::from_millis(300);
const LONGEST_LOG_LINE: usize = 1 << 20;

/// Short, as a server is not read again for as long as its host does not read.
static FROM_SERVERS: Turns = Turns::new(Duration::from_secs(5));

pub struct Server {
    pub attempt: Attempt,
    pub input: Outbox,
    output: Inbox,
    log: Inbox,
    pub life: Life,
    exit: Option<String>,
    input_closed: bool,
    /// Output comes before the log, but for one line in a few.
    output_streak: u8,
    ends_by: Option<Instant>,
    /// Its last lines of log, which often say why it ended.
    pub last_lines: VecDeque<String>,
}

pub enum Event {
    Output(Frame),
    Log(Frame),
    Wrote,
    /// With how it ended: "exited with status 3".
    Ended(String),
}

impl Server {
    pub fn new(attempt: Attempt, Connection { input, output, log, life }: Connection) -> Self {
        Self {
            attempt,
            input: Outbox::new(input),
            output: Inbox::new(output, MAX_MESSAGE).taking(&FROM_SERVERS),
            log: Inbox::new(log, LONGEST_LOG_LINE),
            life,
            exit: None,
            input_closed: false,
            output_streak: 0,
            ends_by: None,
            last_lines: VecDeque::new(),
        }
    }

    /// Safe to cancel. Without `read`, its output is left waiting.
    pub async fn next(&mut self, read: bool) -> Event {
        if self.output_streak >= 8 {
            self.output_streak = 0;
            tokio::select! {
                biased;
                Some(frame) = self.log.next_or_rest() => return Event::Log(frame),
                () = std::future::ready(()) => {}
            }
        }
        loop {
            let silent = self.output.has_ended() && self.log.has_ended();
            if let Some(exit) = self.exit.take_if(|_| silent) {
                return Event::Ended(exit);
            }
            if self.output.has_ended() || self.input_closed || self.exit.is_some() {
                self.ends_by.get_or_insert_with(|| Instant::now() + LAST_WORDS);
            }
            let ends_by = self.ends_by.filter(|_| read);
            tokio::select! {
                biased;
                wrote = self.input.write(), if !self.input.is_empty() && !self.input_closed => match wrote {
                    Ok(()) => return Event::Wrote,
                    Err(_) => self.input_closed = true,
                },
                frame = self.output.next_or_rest(), if read && !self.output.has_ended() => {
                    if let Some(frame) = frame {
                        self.output_streak += 1;
                        return Event::Output(frame);
                    }
                }
                () = super::sleep_until(ends_by) => {
                    return Event::Ended(self.exit.take().unwrap_or_else(|| "closed its connection".to_owned()));
                }
                exit = self.life.ended(), if self.exit.is_none() => self.exit = Some(exit),
                frame = self.log.next_or_rest(), if !self.log.has_ended() => {
                    if let Some(frame) = frame {
                        return Event::Log(frame);
                    }
                }
            }
        }
    }

    /// Its output is still read meanwhile, so that it can shut down in its own way.
    pub async fn stop(self) {
        let Self { input, mut output, mut log, life, .. } = self;
        drop(input);
        let drain = async {
            tokio::join!(async { while output.next().await.is_some() {} }, async {
                while log.next().await.is_some() {}
            });
            std::future::pending().await
        };
        tokio::select! {
            () = life.stop() => {}
            () = drain => {}
        }
    }
}
