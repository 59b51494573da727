//! `connect`: the shim's command line.

use std::ffi::OsString;
use std::process::ExitCode;

use askfirst_core::names::ServerName;
use askfirst_gate::protocol::Target;
use clap::Args;

use super::Context;
use crate::shim;

#[derive(Args)]
#[command(after_help = "With neither a command nor --url, the profile defines the server.")]
pub struct Connect {
    /// The name that grants and rules know the server by
    name: ServerName,
    /// The address of a remote server
    #[arg(long, conflicts_with = "command")]
    url: Option<String>,
    /// A header to send. Other programs can see it: use --header-env for a secret
    #[arg(long, value_name = "K: V", requires = "url", conflicts_with = "command")]
    header: Vec<String>,
    /// A header whose value is in a variable
    #[arg(long, value_name = "K=VAR", requires = "url", conflicts_with = "command")]
    header_env: Vec<String>,
    /// The server's command and arguments
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Connect {
    pub fn run(self, context: Context) -> ExitCode {
        let target = match self.url {
            Some(url) => Target::Url { url, headers: self.header, header_env: self.header_env },
            None if self.command.is_empty() => Target::Defined,
            None => Target::Command(self.command),
        };
        shim::run(context.home, context.profile, self.name, target)
    }
}
