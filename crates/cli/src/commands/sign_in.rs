//! `login` and `logout`: the account at a remote server.

use askfirst_api::Client;
use askfirst_api::{AwaitSignIn, Origin, PasteRedirect, SignInView, SignOut, StartSignIn};
use askfirst_core::names::{QuestionId, ServerName};
use clap::Args;
use tokio::sync::mpsc;

use super::{Context, Outcome, Stop};
use crate::output::{self, say};
use crate::start;

#[derive(Args)]
pub struct Login {
    server: ServerName,
    /// Its address, if the profile does not define it and no host has used it
    #[arg(long)]
    url: Option<String>,
    /// Ask only for this scope; may be repeated
    #[arg(long, visible_alias = "scopes")]
    scope: Vec<String>,
    /// Only print the address, to open on another machine
    #[arg(long, alias = "paste")]
    no_browser: bool,
}

impl Login {
    pub async fn run(self, context: &Context) -> Outcome {
        let Self { server, url, scope, no_browser } = self;
        context.check_profile_exists()?;
        // The sign-in is the gate's, so that hosts can join it and this command may be ended.
        start::gate(&context.home).await.map_err(Stop::failure)?;
        let gate =
            context.running_gate().await?.ok_or_else(|| Stop::failure("The gate has stopped."))?;
        let scopes: Vec<String> = (scope.iter().flat_map(|given| given.split([' ', ','])))
            .filter(|scope| !scope.is_empty())
            .map(str::to_owned)
            .collect();
        let request = StartSignIn {
            profile: context.profile.clone(),
            server: server.clone(),
            url,
            scopes: Some(scopes).filter(|scopes| !scopes.is_empty()),
            open_browser: !no_browser,
            origin: Some(Origin::here()),
        };
        if let Some(SignInView { id, summary, link, .. }) = gate.ask(request).await? {
            let link = link.ok_or_else(|| {
                Stop::failure(
                    "You are not signed in yet. Go on in the Askfirst window, which has opened.",
                )
            })?;
            say(format!("If no browser opens, open this address in one:\n\n{link}\n"));
            say(summary);
            say("If your browser is on another machine, paste here the address that it ends on.");
            output::flush();
            tokio::select! {
                biased;
                ended = gate.ask(AwaitSignIn { id: id.clone() }) => ended?,
                () = take_pasted(&gate, &id) => {}
            }
        }
        say(format!("Signed in to {server}."));
        Ok(())
    }
}

/// Returns when a pasted address has finished the sign-in. The end of input ends nothing.
async fn take_pasted(gate: &Client, id: &QuestionId) {
    let (sender, mut lines) = mpsc::channel(1);
    // A read that never returns would hold up the runtime's shutdown, but not a thread's.
    std::thread::spawn(move || {
        std::io::stdin()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.blocking_send(line))
    });
    while let Some(address) = lines.recv().await {
        if !address.trim().is_empty() {
            match gate.ask(PasteRedirect { id: id.clone(), address }).await {
                Ok(()) => return,
                Err(failure) => output::warn(failure.message),
            }
        }
    }
    std::future::pending().await
}

#[derive(Args)]
pub struct Logout {
    server: ServerName,
}

impl Logout {
    pub async fn run(self, context: &Context) -> Outcome {
        let request = SignOut { profile: context.profile.clone(), server: self.server.clone() };
        let outcome = context.gate()?.ask(request).await?;
        outcome.warnings.iter().for_each(output::warn);
        say(if outcome.was_signed_in {
            format!("Signed out of {}. Its calls fail until you sign in again.", self.server)
        } else {
            format!("You were not signed in to {}.", self.server)
        });
        Ok(())
    }
}
