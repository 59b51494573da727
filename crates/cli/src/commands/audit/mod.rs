//! `audit`: reads the log straight from the database, so it works with no gate running.

mod rows;
mod upkeep;

use std::io::{self, IsTerminal};
use std::time::Duration;

use askfirst_api::Client;
use askfirst_api::SettleAudit;
use askfirst_store::audit::Filter;
use askfirst_store::{Audit, Vault};
use clap::{Args, Subcommand};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime, civil};

use self::rows::{Printer, Shape};
use super::{Context, Outcome};
use crate::output;

/// How many rows a terminal is shown when nothing says otherwise.
const SCREENFUL: u64 = 50;
/// How long `--follow` holds a call back, so as to print it with its outcome.
const OUTCOME_WAIT_MS: u64 = 2500;

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only this server
    #[arg(long)]
    server: Option<String>,
    /// Only this tool, or those that match a glob
    #[arg(long)]
    tool: Option<String>,
    /// Only this decision
    #[arg(long)]
    decision: Option<String>,
    /// Only this kind of row: call, acknowledgement, grant, revocation, block, rules, secret, pause
    #[arg(long)]
    kind: Option<String>,
    /// Only this session
    #[arg(long)]
    session: Option<String>,
    /// From this time on: 2h, 7d, 2026-12-01 or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = time)]
    since: Option<u64>,
    /// Before this time
    #[arg(long, value_name = "TIME", value_parser = time)]
    until: Option<u64>,
    /// Only the newest N rows [default: 50 as text in a terminal, else all]
    #[arg(short = 'n', long, alias = "limit", value_name = "N")]
    last: Option<u64>,
    /// Go on printing rows as they are written
    #[arg(short, long)]
    follow: bool,
    /// Print one JSON array; with --follow, JSON lines
    #[arg(long, group = "shape")]
    json: bool,
    /// Print one JSON object a line
    #[arg(long, group = "shape")]
    jsonl: bool,
    /// Print CSV that a spreadsheet cannot take for formulas
    #[arg(long, group = "shape")]
    csv: bool,
    /// The same choice, by name
    #[arg(long, group = "shape", ignore_case = true)]
    format: Option<Shape>,
}

#[derive(Subcommand)]
enum Action {
    /// Check the hash chain, and name the first edited or missing row
    Verify,
    /// Show or set how long rows are kept
    Retention(upkeep::Keep),
}

impl Options {
    pub async fn run(self, context: &Context) -> Outcome {
        let audit = Audit::new(&context.home, Vault::beside_gate(&context.home));
        let gate = match context.keyring_owner().await {
            Ok(None) if audit.due_in()?.is_zero() => {
                Some(Client::any(&context.home, crate::start::STAND_IN))
            }
            running => running.ok().flatten(),
        };
        // The log is most needed when something is broken, so it is read even if this fails.
        if let Some(gate) = &gate
            && let Err(failure) = gate.ask(SettleAudit {}).await
        {
            output::warn(format!("Warning: {failure}"));
        }
        match &self.action {
            Some(Action::Verify) => upkeep::verify(gate, &audit).await,
            Some(Action::Retention(keep)) => keep.run(context).await,
            None => self.print(context, &audit).await,
        }
    }

    fn shape(&self) -> Shape {
        let flags = [(self.json, Shape::Json), (self.jsonl, Shape::Jsonl), (self.csv, Shape::Csv)];
        match flags.into_iter().find_map(|(set, shape)| set.then_some(shape)).or(self.format) {
            Some(Shape::Json) if self.follow => Shape::Jsonl,
            shape => shape.unwrap_or(Shape::Text),
        }
    }

    async fn print(self, context: &Context, audit: &Audit) -> Outcome {
        let shape = self.shape();
        let is_glance = shape == Shape::Text && io::stdout().is_terminal() && self.since.is_none();
        let mut filter = Filter {
            profile: context.named_profile.as_ref().map(ToString::to_string),
            server: self.server,
            tool: self.tool,
            session: self.session,
            kind: self.kind,
            decision: self.decision,
            since: self.since,
            until: self.until,
            last: self.last.or(is_glance.then_some(SCREENFUL)),
            ..Filter::default()
        };
        let mut printer = Printer::new(shape);
        loop {
            let now = Timestamp::now().as_millisecond().unsigned_abs();
            let mut after = audit.last_row()?;
            let mut held = None;
            audit.query(&filter, |row| {
                let is_running = row.kind == "call" && row.outcome.is_none();
                if self.follow && is_running && now.abs_diff(row.time) < OUTCOME_WAIT_MS {
                    held = Some(row.row - 1);
                    return false;
                }
                printer.row(&row);
                after = after.max(row.row);
                output::is_open()
            })?;
            output::flush();
            if !(self.follow && output::is_open()) {
                break;
            }
            (filter.after, filter.last) = (held.unwrap_or(after), None);
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        if printer.end() == SCREENFUL && is_glance && self.last.is_none() {
            output::warn("These are the newest rows. For more, use --last or --since.");
        }
        Ok(())
    }
}

/// A time with no offset is local.
fn time(text: &str) -> Result<u64, &'static str> {
    let local = || text.parse::<civil::DateTime>()?.to_zoned_datetime(TimeZone::system());
    let ago = || ZonedDateTime::now().checked_sub(text.parse::<Span>()?.abs());
    let time =
        text.parse::<Timestamp>().or_else(|_| local().or_else(|_| ago()).map(|t| t.timestamp()));
    let time =
        time.map_err(|_| "write a time such as 2h, 7d, 2026-12-01 or 2026-12-01T09:30:00Z")?;
    Ok(time.as_millisecond().max(0).unsigned_abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_an_instant_a_date_or_an_age_and_never_a_guess() {
        assert_eq!(time("1970-01-01T01:00:01+01:00"), Ok(1000));
        assert!(time("2001-02-03").unwrap() < time("7d").unwrap());
        assert!(time("7d").unwrap() < time("90m").unwrap());
        assert!(time("01/02/2026").is_err() && time("5").is_err());
    }
}
