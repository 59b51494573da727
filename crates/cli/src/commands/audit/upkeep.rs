//! `audit verify` and `audit retention`.

use askfirst_api::{Client, GetRetention, Retention, SetRetention, SettleAudit, VerifyAudit};
use askfirst_store::Audit;
use clap::{Args, value_parser};

use crate::commands::{Context, Outcome, Stop};
use crate::output::say;

/// The anchor is in the keyring, which a gate alone opens if there is one.
pub async fn verify(gate: Option<Client>, audit: &Audit) -> Outcome {
    let broken = |fault| Stop::failure(format!("The audit log does not verify: {fault}."));
    say(match gate {
        Some(gate) => gate.ask(VerifyAudit {}).await?,
        None => audit.verify()?.map_err(broken)?.to_string(),
    });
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
