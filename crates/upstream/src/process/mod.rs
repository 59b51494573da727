//! Starts a local server, and makes sure that its whole process tree ends.

mod environment;
pub(crate) mod lookup;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use askfirst_core::text;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

pub use environment::baseline_env;
pub use lookup::find as locate;
pub(crate) use os::Process;

/// How long a server has to leave by itself after the end of its input.
const GRACE: Duration = Duration::from_millis(1500);

/// What to run. It has no `Debug`, because arguments and variables may hold secrets.
#[derive(Clone)]
pub struct Program {
    pub command: OsString,
    pub args: Vec<OsString>,
    pub directory: PathBuf,
    /// The whole environment. Where a name repeats, the last value counts.
    pub env: Vec<(OsString, OsString)>,
}

/// Why a program did not start. It never shows arguments or the values of variables.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("the command is empty; name the program to start")]
    Empty,
    #[error(
        "the command \"{0}\" was not found on the server's PATH; install it, or give its full path"
    )]
    NotOnPath(String),
    #[error("the command \"{0}\" was not found; check its path")]
    NoSuchFile(String),
    #[error(
        "the command \"{0} …\" was not found; it contains a space, so check its path, and give \
         any arguments separately"
    )]
    HasArguments(String),
    #[error("the command \"{0}\" is not executable: permission denied; allow it to run (chmod +x)")]
    NotExecutable(String),
    #[error("the command \"{0}\" is a folder; name the program inside it")]
    Folder(String),
    #[error(
        "the interpreter that \"{0}\" needs was not found; check the file's first line, and that \
         it has no Windows line ending"
    )]
    NoInterpreter(String),
    #[error("the working directory \"{0}\" does not exist; start the host from one that does")]
    NoDirectory(String),
    #[error(
        "\"{0}\" cannot be given one of its arguments or variables; remove any NUL character, \
         and for a .cmd or .bat file any line break"
    )]
    BadArgument(String),
    #[error("\"{command}\" could not be started: {cause}")]
    System { command: String, cause: io::Error },
}

struct Pipes {
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    log: Option<ChildStderr>,
}

pub(crate) struct Started {
    pub input: ChildStdin,
    pub output: ChildStdout,
    pub log: ChildStderr,
    pub process: Process,
}

pub(crate) fn start(program: &Program) -> Result<Started, StartError> {
    let mut command = Command::new(lookup::find(program)?);
    command
        .args(&program.args)
        .current_dir(&program.directory)
        .env_clear()
        .envs(program.env.iter().map(|(name, value)| (name, value)));
    spawn(command, program)
}

/// `command` runs the program, directly or inside a sandbox.
pub(crate) fn spawn(mut command: Command, program: &Program) -> Result<Started, StartError> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (process, pipes) = Process::spawn(command).map_err(|cause| explain(program, cause))?;
    let Pipes { input: Some(input), output: Some(output), log: Some(log) } = pipes else {
        return Err(explain(program, io::Error::other("its pipes could not be opened")));
    };
    Ok(Started { input, output, log, process })
}

fn explain(program: &Program, cause: io::Error) -> StartError {
    let command = shown(&program.command);
    if cause.kind() == io::ErrorKind::NotFound {
        // The file itself was there a moment ago.
        StartError::NoInterpreter(command)
    } else if cause.kind() == io::ErrorKind::InvalidInput {
        StartError::BadArgument(command)
    } else {
        StartError::System { command, cause }
    }
}

pub(crate) fn shown(name: &impl AsRef<std::ffi::OsStr>) -> String {
    text::line(&name.as_ref().to_string_lossy(), 300)
}
