//! Starts a local server with only the files and the network that its profile gives it.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "unsupported.rs")]
mod os;
mod packages;
mod plan;
mod runner;
mod runtime;

use std::path::PathBuf;

use askfirst_core::profile::Sandbox;

use crate::Connection;
use crate::process::{self, Program, StartError};
use plan::Plan;
use runner::Runner;

/// Whether Askfirst has a sandbox for this system. A computer may still lack what that needs.
pub const CAN_CONFINE: bool = cfg!(any(target_os = "linux", target_os = "macos"));

/// A sandbox, and what it must know about this installation.
#[derive(Debug, Clone)]
pub struct Confinement {
    pub sandbox: Sandbox,
    /// Out of reach whatever the sandbox lists: Askfirst's home.
    pub hidden: Vec<PathBuf>,
    /// A folder for this server alone, where the packages that `npx` or `uvx` fetch are kept.
    pub store: PathBuf,
}

/// Why a confined server did not start. It never starts unconfined instead.
#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("its sandbox cannot be enforced here, because {0}")]
    Unenforceable(String),
    #[error("its sandbox lists \"{0}\", {1}")]
    Path(String, &'static str),
    #[error("its package could not be fetched for its sandbox: {0}")]
    Fetch(String),
    #[error("its sandbox could not be set up: {0}")]
    System(#[from] std::io::Error),
    #[error(transparent)]
    Start(#[from] StartError),
}

/// Starts a program in its sandbox. The first start of an `npx` or `uvx` line fetches its package.
pub async fn start_confined(
    program: &Program,
    confinement: &Confinement,
) -> Result<Connection, SandboxError> {
    os::check().await.map_err(SandboxError::Unenforceable)?;
    let mut plan = runtime::bare_plan(program, confinement)?;
    let mut granted = plan.clone();
    granted.grant(&confinement.sandbox)?;
    if let Some(runner) = Runner::of(&plan) {
        runner.prepare(&mut plan, &mut granted, &confinement.store).await?;
    }
    launch(&granted)
}

fn launch(plan: &Plan) -> Result<Connection, SandboxError> {
    Ok(Connection::local(process::spawn(os::command(plan)?, &plan.program)?))
}
