//! `audit verify` and `audit retention`.

use askfirst_core::text;
use askfirst_gate::api::GetOverview;
use askfirst_store::{Audit, Entry, Retention, Vault};
use clap::{Args, value_parser};

use crate::commands::{Context, Outcome, Stop};
use crate::output::say;

pub fn verify(audit: &Audit) -> Outcome {
    let verified = audit
        .verify()?
        .map_err(|fault| Stop::failure(format!("The audit log does not verify: {fault}.")))?;
    say(format!("The audit log is intact: {}.", text::count(verified.rows as usize, "row")));
    if verified.unanchored > 0 {
        say(format!("The newest {} are not anchored in the keyring yet.", verified.unanchored));
    }
    Ok(())
}

#[derive(Args)]
pub struct Keep {
    /// Drop rows older than this
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    days: Option<u32>,
    /// Drop the oldest rows while the database is larger than this
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    megabytes: Option<u32>,
}

impl Keep {
    pub async fn run(&self, context: &Context, vault: &Vault, audit: &Audit) -> Outcome {
        let old = Retention::load(vault)?;
        let (days, megabytes) =
            (self.days.unwrap_or(old.days), self.megabytes.unwrap_or(old.megabytes));
        let sentence = format!(
            "Rows are kept for {}, up to {megabytes} MB.",
            text::count(days as usize, "day")
        );
        if (days < old.days || megabytes < old.megabytes)
            && !context.gate().await?.ask(GetOverview {}).await?.terminal_approval
        {
            return Err(Stop::failure(
                "Keeping less would erase evidence. Allow approval from the terminal in \
                 Askfirst's window first.",
            ));
        }
        if old != (Retention { days, megabytes }) {
            audit.append(Entry {
                time: jiff::Timestamp::now().as_millisecond().unsigned_abs(),
                kind: "rules",
                decision: "retention",
                reason: sentence.clone(),
                ..Entry::default()
            })?;
            Retention { days, megabytes }.save(vault)?;
            audit.settle()?;
        }
        say(sentence);
        Ok(())
    }
}
