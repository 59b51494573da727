//! The programs' folder in the user's own `Path`.

use std::io;
use std::os::windows::process::CommandExt as _;
use std::process::Command;

use askfirst_api::programs;
use winreg::enums::{HKEY_CURRENT_USER, REG_EXPAND_SZ};
use winreg::types::ToRegValue as _;
use winreg::{RegKey, RegValue};

use super::list;

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub fn is_on() -> io::Result<Option<bool>> {
    Ok(Some(list::has(&path(&variables()?)?, &folder()?)))
}

pub fn set(on: bool) -> io::Result<()> {
    let (variables, folder) = (variables()?, folder()?);
    let before = path(&variables)?;
    let after = if on { list::with(&before, &folder) } else { list::without(&before, &folder) };
    if after == before {
        return Ok(());
    }
    // As plain text, no `%NAME%` in it would be expanded any more.
    variables.set_raw_value("Path", &RegValue { vtype: REG_EXPAND_SZ, ..after.to_reg_value() })?;
    // `setx` has Explorer read the variables again. It is not given `Path`, which it would cut short.
    let told =
        Command::new("setx").args(["ASKFIRST_PATH", "1"]).creation_flags(CREATE_NO_WINDOW).output();
    if told.is_ok() {
        let _ = variables.delete_value("ASKFIRST_PATH");
    }
    Ok(())
}

fn variables() -> io::Result<RegKey> {
    Ok(RegKey::predef(HKEY_CURRENT_USER).create_subkey("Environment")?.0)
}

fn path(variables: &RegKey) -> io::Result<String> {
    match variables.get_value("Path") {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        path => path,
    }
}

fn folder() -> io::Result<String> {
    let program = programs::command()?;
    let folder = program.parent().and_then(|folder| folder.to_str()).filter(|it| !it.contains(';'));
    folder.map(str::to_owned).ok_or_else(|| io::Error::other("its folder's name cannot be listed"))
}
