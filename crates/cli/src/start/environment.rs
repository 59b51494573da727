//! The variables that a gate takes from the shim that starts it. It serves every host, so it keeps
//! nothing that this one meant for its own server: no credential, proxy, certificate or library.

use std::ffi::OsString;

use askfirst_gate::DESKTOP_VARIABLES;
use askfirst_hosts::Machine;
use askfirst_upstream::baseline_env;

const OWN: &[&str] = &["ASKFIRST_HOME", "ASKFIRST_LOG", "ASKFIRST_STORE", "BROWSER"];

/// What the system's toolkit needs to draw, speak and take input as it does in other programs.
#[cfg(not(any(windows, target_os = "macos")))]
const SYSTEM: &[&str] = &[
    "APPDIR",
    "APPIMAGE",
    "AT_SPI_BUS_ADDRESS",
    "DESKTOP_SESSION",
    "GDK_BACKEND",
    "GDK_DPI_SCALE",
    "GDK_SCALE",
    "GTK_IM_MODULE",
    "GTK_THEME",
    "KDE_FULL_SESSION",
    "KDE_SESSION_VERSION",
    "LIBGL_ALWAYS_SOFTWARE",
    "NO_AT_BRIDGE",
    "WEBKIT_DISABLE_COMPOSITING_MODE",
    "WEBKIT_DISABLE_DMABUF_RENDERER",
    "XCURSOR_SIZE",
    "XCURSOR_THEME",
    "XDG_CONFIG_DIRS",
    "XDG_DATA_DIRS",
    "XDG_SESSION_DESKTOP",
    "XMODIFIERS",
];
#[cfg(target_os = "macos")]
const SYSTEM: &[&str] = &["SECURITYSESSIONID"];
#[cfg(windows)]
const SYSTEM: &[&str] = &[
    "COMMONPROGRAMFILES",
    "COMMONPROGRAMFILES(X86)",
    "COMPUTERNAME",
    "PUBLIC",
    "SESSIONNAME",
    "USERDOMAIN",
    "WINDIR",
];

pub fn inherited(env: Vec<(OsString, OsString)>) -> Vec<(OsString, OsString)> {
    let mut kept = baseline_env(&env);
    let of_hosts: Vec<&str> = Machine::variable_names().collect();
    let listed = [OWN, SYSTEM, &DESKTOP_VARIABLES, &of_hosts].concat();
    kept.extend(env.into_iter().filter(|(name, _)| {
        listed.iter().any(|own| name == own || (cfg!(windows) && name.eq_ignore_ascii_case(own)))
    }));
    kept
}
