//! `today`: what was done in a day, in sentences.

use askfirst_api::GetDay;
use clap::Args;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan as _};

use super::{Context, Format, Outcome};
use crate::output::{self, say};

#[derive(Args)]
pub struct Today {
    /// Another day: yesterday, or a date such as 2026-12-01
    #[arg(value_parser = day, default_value = "today", hide_default_value = true)]
    day: Day,
    /// Answer as the window first does: with what is counted in a moment
    #[arg(long, hide = true)]
    at_once: bool,
    #[command(flatten)]
    format: Format,
}

/// A local day, with its start and the next day's.
#[derive(Clone, Copy)]
struct Day(Date, [u64; 2]);

impl Today {
    pub async fn run(self, context: &Context) -> Outcome {
        let Day(date, [since, until]) = self.day;
        let request = GetDay { since, until, at_once: self.at_once };
        let mut servers = context.gate()?.ask(request).await?.servers;
        let named = context.named_profile.as_ref();
        servers.retain(|own| named.is_none_or(|named| named.as_str() == own.profile));
        if self.format.json {
            output::json(&serde_json::json!({ "date": date.to_string(), "servers": servers }));
            return Ok(());
        }
        say(if servers.is_empty() {
            format!("Nothing was done on {date}.")
        } else {
            date.to_string()
        });
        let has_profiles = servers.iter().any(|own| own.profile != servers[0].profile);
        for same in servers.chunk_by(|one, other| one.host == other.host) {
            say(format!("\n{}", same[0].host));
            for own in same {
                let profile =
                    if has_profiles { format!("{}/", own.profile) } else { String::new() };
                let sentences: Vec<&str> = own.lines.iter().map(|line| &*line.text).collect();
                say(format!("  {profile}{}: {}", own.server, sentences.join(" ")));
            }
        }
        Ok(())
    }
}

fn day(text: &str) -> Result<Day, &'static str> {
    let zone = TimeZone::system();
    let today = Timestamp::now().to_zoned_datetime(zone.clone()).date();
    let start = |date: Date| {
        let time = date.at(0, 0, 0, 0).to_zoned_datetime(zone.clone()).ok()?.timestamp();
        Some(time.as_millisecond().max(0).unsigned_abs())
    };
    let date = match text {
        "today" => Some(today),
        "yesterday" => today.checked_sub(1.day()).ok(),
        _ => text.parse().ok(),
    };
    let day = |date: Date| Some(Day(date, [start(date)?, start(date.checked_add(1.day()).ok()?)?]));
    date.and_then(day).ok_or("write yesterday, or a date such as 2026-12-01")
}
