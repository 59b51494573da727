//! `audit verify` and `audit retention`.

use askfirst_api::{GetRetention, Retention, SetRetention, SettleAudit};
use askfirst_core::text;
use askfirst_store::Audit;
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
    /// Drop rows while the log is larger than this: refused calls first, then the oldest
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    megabytes: Option<u32>,
}

impl Keep {
    pub async fn run(&self, context: &Context) -> Outcome {
        let gate = context.gate()?;
        let old = gate.ask(GetRetention {}).await?;
        let (days, megabytes) =
            (self.days.unwrap_or(old.days), self.megabytes.unwrap_or(old.megabytes));
        if (days, megabytes) != (old.days, old.megabytes) {
            gate.ask(SetRetention { days, megabytes }).await?;
            gate.ask(SettleAudit {}).await?;
        }
        say(Retention { days, megabytes }.to_string());
        Ok(())
    }
}
