//! `askfirst-shim`: the small program that `askfirst connect` turns into. It must use nothing of
//! the gate or the commands, or the linker brings them in.

use std::io::Write as _;
use std::process::ExitCode;

use askfirst_api::Home;
use askfirst_shim::Handover;

fn main() -> ExitCode {
    let Some(handover) = Handover::received() else {
        return fail(2, &"Only `askfirst connect` of the same release runs this program.");
    };
    match Home::locate(Some(handover.home.clone().into())) {
        Ok(home) => {
            askfirst_log::start(home.path(), "shim");
            handover.run(home)
        }
        Err(error) => fail(1, &error),
    }
}

fn fail(code: u8, cause: &dyn std::fmt::Display) -> ExitCode {
    let _ = writeln!(std::io::stderr(), "askfirst-shim: {cause}");
    ExitCode::from(code)
}
