//! `connect`: the shim's command line.

#[cfg(unix)]
mod handover;

use std::ffi::OsString;
use std::process::ExitCode;

use askfirst_api::protocol::{self, Target};
use askfirst_api::{HostId, Origin};
use askfirst_core::names::ServerName;
use askfirst_hosts::Host;
use clap::Args;

use super::{Context, Outcome, Stop};
use crate::{output, start};

#[derive(Args)]
#[command(after_help = "With neither a command nor --url, the profile defines the server.")]
pub struct Connect {
    /// The name that grants and rules know the server by
    name: ServerName,
    /// The host whose entry this is. Codex and Zed must wait ten minutes, as `protect` has them
    #[arg(long, value_parser = super::protect::hosts())]
    host: Option<Host>,
    /// The address of a remote server
    #[arg(long, group = "remote", conflicts_with = "command")]
    url: Option<String>,
    /// The variable that holds the address, for one with a key in it
    #[arg(long, value_name = "VAR", group = "remote", conflicts_with = "command")]
    url_env: Option<String>,
    /// A header to send. Other programs can see it: use --header-env for a secret
    #[arg(long, value_name = "K: V", requires = "remote", conflicts_with = "command")]
    header: Vec<String>,
    /// A header whose value is in a variable
    #[arg(long, value_name = "K=VAR", requires = "remote", conflicts_with = "command")]
    header_env: Vec<String>,
    /// The same, but left out if the variable is empty or not set
    #[arg(long, value_name = "K=VAR", requires = "remote", conflicts_with = "command")]
    optional_header_env: Vec<String>,
    /// The variable that holds a token to send as "Authorization: Bearer"
    #[arg(long, value_name = "VAR", requires = "remote", conflicts_with = "command")]
    bearer_env: Option<String>,
    /// The server's command and arguments
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Connect {
    pub fn run(mut self, context: Context) -> Outcome<ExitCode> {
        if let Some(name) = &self.bearer_env {
            self.header.push(format!("Authorization: Bearer {}", variable(name)?));
        }
        let is_blank = |name: &str| std::env::var(name).unwrap_or_default().trim().is_empty();
        let is_left_out = |pair: &String| pair.split_once('=').is_some_and(|it| is_blank(it.1));
        self.header_env.extend(self.optional_header_env.into_iter().filter(|it| !is_left_out(it)));
        let target = match self.url_env.as_deref().map(variable).transpose()?.or(self.url) {
            Some(url) => Target::Url { url, headers: self.header, header_env: self.header_env },
            None if self.command.is_empty() => Target::Defined,
            None => Target::Command(self.command),
        };
        let (profile, server) = (context.profile, self.name);
        let host = self.host.map(|host| HostId::new(host.id()));
        let mut connect =
            protocol::Connect { profile, server, target, origin: Origin::default(), host };
        #[cfg(unix)]
        handover::exec_shim(&context.home, &connect);
        connect.origin = Origin::here();
        Ok(askfirst_shim::run(context.home, connect, &|home| {
            Box::pin(async move { start::gate(&home).await })
        }))
    }
}

#[derive(Args)]
pub struct StartGate {
    /// Another `askfirst` holds the lock, and reads the log if this fails
    #[arg(long)]
    apart: bool,
}

impl StartGate {
    /// For `askfirst-shim`, which tells its host what this prints.
    pub async fn run(self, Context { home, .. }: &Context) -> Outcome {
        let started =
            if self.apart { start::for_another(home).await } else { start::gate(home).await };
        started.map_err(|cause| {
            output::say(&cause);
            output::flush();
            Stop::failure(cause)
        })
    }
}

fn variable(name: &str) -> Outcome<String> {
    std::env::var(name).map_err(|_| Stop::failure(format!("The variable {name} is not set.")))
}
