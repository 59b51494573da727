//! The list of commands. Each one's options and work are in its own module.

mod add;
mod audit;
mod catalog;
mod changes;
mod checkup;
mod classify;
mod connect;
mod context;
mod demo;
mod doctor;
mod gate;
mod grants;
mod hook;
mod hosts;
mod import;
mod interruption;
mod lock;
mod logs;
mod manual;
mod new_secrets;
mod picker;
mod profile;
mod profile_edit;
mod protect;
mod questions;
mod review;
mod secret;
mod servers;
mod sign_in;
mod status;
mod today;

use std::process::ExitCode;

use clap::{Args, Subcommand};

pub use self::context::{Context, Outcome, Stop};

#[derive(Subcommand)]
pub enum Command {
    /// Put Askfirst in front of hosts' servers, and install its hook
    Protect(protect::Protect),
    /// Take Askfirst out of hosts' configs again
    Unprotect(protect::Unprotect),
    /// List every server of every host, and whether it is protected
    Hosts(Format),
    /// Check the keyring, desktop, gate and hosts, and say how to mend each
    Doctor(doctor::Doctor),
    /// Print what Askfirst has logged of its own starts, stops and faults
    Logs(logs::Logs),
    /// Stand in for a server: a host launches this in its place
    Connect(connect::Connect),
    /// Judge one call for a host: it runs this before each, with an event on standard input
    Hook(hook::Hook),
    /// Run the gate in the foreground, without a desktop
    Serve(gate::Serve),
    /// Show the running gate and its servers; fail if none runs
    Status(Format),
    /// List the questions that wait for an answer
    Pending(questions::Pending),
    /// Answer a question
    Answer(questions::Reply),
    /// List what may run without asking
    Grants(grants::Grants),
    /// End grants, from the very next call
    Revoke(grants::Revoke),
    /// Let a blocked tool be listed and ask again
    Unblock(grants::Unblock),
    /// Show what servers have added, removed or changed
    Changes(changes::Changes),
    /// Acknowledge a server's tools as they are now
    Ack(changes::Ack),
    /// Export, import or check the acknowledged definitions
    Lock(lock::Lock),
    /// Say what was done today, or on another day
    Today(today::Today),
    /// Show, export or verify the log of calls and decisions
    Audit(audit::Options),
    /// Refuse every call until `resume`
    Pause,
    /// End a pause
    Resume,
    /// End every session's grants, as if each host had been restarted
    NewSession,
    /// Let running calls finish, then stop the gate and its servers
    Quit,
    /// Define a server in the profile, and pick its tools
    Add(add::Add),
    /// Remove a server, with its grants and acknowledgements
    Remove(servers::Remove),
    /// List the profile's servers
    List(Format),
    /// List a server's tools, with their effects and what a call would meet
    Tools(servers::Tools),
    /// Start a server, list its tools and stop it again
    Test(servers::Test),
    /// Sign in to a remote server
    Login(sign_in::Login),
    /// Sign out of a remote server: revoke its tokens and delete them
    Logout(sign_in::Logout),
    /// Print a server's trust card, or add an owner, notes or an example call to it
    Review(review::Review),
    /// Run three abuse tests under a server's rules, and record the result
    Check(review::Check),
    /// Fix an npx, uvx or docker launch line to the version in use
    Pin(review::Pin),
    /// List, show or add servers from their own makers
    Catalog(catalog::Catalog),
    /// Copy servers from Hermes Agent's config.yaml or an mcpServers JSON file
    Import(import::Import),
    /// Read the profile files again
    Reload,
    /// Create, list, show or delete profiles
    #[command(subcommand)]
    Profile(profile::Action),
    /// Keep values for ${NAME} in the keyring
    #[command(subcommand)]
    Secret(secret::Action),
    /// Say what tools can do, from their definitions on standard input
    Classify(classify::Classify),
    /// Take the tour, with a pretend mail server
    Demo(demo::Demo),
    #[command(hide = true)]
    DemoServer(demo::DemoServer),
    #[command(hide = true, name = askfirst_shim::START_GATE)]
    StartGate(connect::StartGate),
    /// Print completions for a shell
    Completions(manual::Completions),
    /// Print the manual page
    Man,
}

#[derive(Args, Clone, Copy)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Command {
    /// The home is located, and a runtime built, only for a command that needs them.
    pub fn run(self, context: impl FnOnce() -> Outcome<Context>) -> Outcome<ExitCode> {
        match self {
            Self::Connect(command) => return command.run(context()?),
            Self::Hook(command) => return Ok(command.run(context)),
            Self::Classify(command) => command.run(),
            Self::Demo(command) => block_on(command.run()),
            Self::DemoServer(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::StartGate(command) => block_on(command.run(&context()?)),
            Self::Man => manual::man(),
            Self::Protect(command) => block_on(command.run(&context()?)),
            Self::Unprotect(command) => block_on(command.run(&context()?)),
            Self::Hosts(format) => block_on(hosts::run(&context()?, format)),
            Self::Doctor(command) => block_on(command.run(&context()?)),
            Self::Logs(command) => command.run(&context()?),
            Self::Serve(command) => block_on(command.run(&context()?)),
            Self::Status(format) => block_on(status::run(&context()?, format)),
            Self::Pending(command) => block_on(command.run(&context()?)),
            Self::Answer(command) => block_on(command.run(&context()?)),
            Self::Grants(command) => block_on(command.run(&context()?)),
            Self::Revoke(command) => block_on(command.run(&context()?)),
            Self::Unblock(command) => block_on(command.run(&context()?)),
            Self::Changes(command) => block_on(command.run(&context()?)),
            Self::Ack(command) => block_on(command.run(&context()?)),
            Self::Lock(command) => block_on(command.run(&context()?)),
            Self::Today(command) => block_on(command.run(&context()?)),
            Self::Audit(command) => block_on(command.run(&context()?)),
            Self::Pause => block_on(gate::set_paused(&context()?, true)),
            Self::Resume => block_on(gate::set_paused(&context()?, false)),
            Self::NewSession => block_on(gate::new_session(&context()?)),
            Self::Quit => block_on(gate::quit(&context()?)),
            Self::Add(command) => block_on(command.run(&context()?)),
            Self::Remove(command) => block_on(command.run(&context()?)),
            Self::List(format) => block_on(servers::list(&context()?, format)),
            Self::Tools(command) => block_on(command.run(&context()?)),
            Self::Test(command) => block_on(command.run(&context()?)),
            Self::Login(command) => block_on(command.run(&context()?)),
            Self::Logout(command) => block_on(command.run(&context()?)),
            Self::Review(command) => block_on(command.run(&context()?)),
            Self::Check(command) => block_on(command.run(&context()?)),
            Self::Pin(command) => block_on(command.run(&context()?)),
            Self::Catalog(command) => block_on(command.run(&context()?)),
            Self::Import(command) => block_on(command.run(&context()?)),
            Self::Reload => block_on(profile::reload(&context()?)),
            Self::Profile(action) => block_on(action.run(&context()?)),
            Self::Secret(action) => block_on(action.run(&context()?)),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

fn block_on(command: impl Future<Output = Outcome>) -> Outcome {
    let runtime = tokio::runtime::Runtime::new()
        .map_err(|error| Stop::failure(format!("Threads cannot be started: {error}.")))?;
    runtime.block_on(command)
}
