//! `serve`, `pause`, `resume`, `new-session` and `quit`: the gate as a whole.

use std::time::{Duration, Instant};

use askfirst_api::{NewSession, Quit, SetPaused};
use askfirst_gate::ServeOptions;
use clap::Args;

use super::{Context, Outcome};
use crate::output::say;

#[derive(Args)]
pub struct Serve {
    /// Make every profile strict: a consent_required tool previews before it runs
    #[arg(long)]
    strict: bool,
    /// Started by a shim: exit when idle
    #[arg(long, hide = true)]
    by_shim: bool,
}

impl Serve {
    pub async fn run(self, context: &Context) -> Outcome {
        let options = ServeOptions { strict: self.strict, by_shim: self.by_shim };
        Ok(askfirst_gate::serve(context.home.clone(), options).await?)
    }
}

pub async fn set_paused(context: &Context, paused: bool) -> Outcome {
    context.gate()?.ask(SetPaused { paused }).await?;
    say(if paused { "Paused: every call is refused until `askfirst resume`." } else { "Resumed." });
    Ok(())
}

pub async fn new_session(context: &Context) -> Outcome {
    if let Some(gate) = context.running_gate().await? {
        gate.ask(NewSession {}).await?;
    }
    say("Every session's grants have ended. Remembered grants stay.");
    Ok(())
}

pub async fn quit(context: &Context) -> Outcome {
    let Some(gate) = context.running_gate().await? else {
        say("No gate is running.");
        return Ok(());
    };
    gate.ask(Quit {}).await?;
    drop(gate);
    // A script's next line may start another gate.
    let deadline = Instant::now() + Duration::from_secs(30);
    while Instant::now() < deadline && matches!(context.running_gate().await, Ok(Some(_))) {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    say("The gate has quit.");
    Ok(())
}
