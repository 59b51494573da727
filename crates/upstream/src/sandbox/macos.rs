//! The sandbox on macOS: Seatbelt, through `sandbox-exec`.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io;
use std::path::{Path, PathBuf};

use tokio::process::Command;

use super::plan::{Cache, Plan};

pub const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    "/usr",
    "/System/Library",
    "/System/Cryptexes",
    "/Library/Apple",
    "/Library/Developer/CommandLineTools",
    "/Library/Frameworks",
    "/opt/homebrew/Cellar",
    "/opt/homebrew/bin",
    "/opt/homebrew/lib",
    "/opt/homebrew/opt",
    "/opt/homebrew/etc/openssl@3",
    "/opt/homebrew/etc/ca-certificates",
    "/opt/local",
    "/nix/store",
    "/etc/hosts",
    "/etc/localtime",
    "/etc/resolv.conf",
    "/etc/services",
    "/etc/ssl",
    "/var/db/timezone",
    "/var/select",
];
/// Under the user's directory.
pub const KEY_STORES: &[&str] = &["Library/Keychains"];

const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";

/// The last rule that fits decides. No rule allows the keychain, the pasteboard or Apple events.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write* (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
"#;
/// Of Unix sockets, only the one that looks up names.
const NETWORK: &str = r#"(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.dnssd.service")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
"#;

/// The error follows "because".
pub async fn check() -> Result<(), String> {
    let trial = ["-p", "(version 1)(allow default)(deny network*)", "/usr/bin/true"];
    match Command::new(SANDBOX_EXEC).args(trial).env_clear().output().await {
        Ok(output) if output.status.success() => Ok(()),
        Ok(_) => Err("Seatbelt refused it; start Askfirst outside any other sandbox".to_owned()),
        Err(cause) => Err(format!("{SANDBOX_EXEC} could not be run: {cause}")),
    }
}

/// Seatbelt cannot throw writes away.
pub async fn can_borrow() -> bool {
    false
}

pub fn seen_as((Cache::Own(folder) | Cache::Borrowed(folder)): &Cache) -> PathBuf {
    folder.clone()
}

pub fn command(plan: &Plan) -> io::Result<Command> {
    let temporary = plan.store.join("tmp");
    std::fs::create_dir_all(&temporary)?;
    let mut command = Command::new(SANDBOX_EXEC);
    let mut profile = [BASE, if plan.network { NETWORK } else { "" }].concat();
    let mut count = 0;
    // Paths go in as parameters, so that none is ever read as part of the profile.
    let mut rule = |rule: &str, filter: &str, path: &Path| {
        count += 1;
        let mut parameter = OsString::from(format!("P{count}="));
        parameter.push(path);
        command.arg("-D").arg(parameter);
        let _ = writeln!(profile, r#"({rule} ({filter} (param "P{count}")))"#);
    };
    rule("allow file-read*", "literal", &plan.program.directory.canonicalize()?);
    plan.read.iter().for_each(|path| rule("allow file-read*", "subpath", path));
    plan.write.iter().for_each(|path| rule("allow file-read* file-write*", "subpath", path));
    for hidden in &plan.hidden {
        rule("deny file-read-data file-write*", "subpath", hidden);
        hidden.ancestors().for_each(|parent| rule("deny file-write-unlink", "literal", parent));
    }
    for own in plan.cache.iter().map(seen_as).chain([temporary.clone()]) {
        rule("allow file-read-data file-read* file-write*", "subpath", &own.canonicalize()?);
    }
    command.args(["-p", &profile]).arg(&plan.program.command).args(&plan.program.args);
    command.current_dir(&plan.program.directory).env_clear();
    command.envs(plan.program.env.iter().map(|(name, value)| (name, value)));
    command.env("TMPDIR", &temporary).env("XDG_CACHE_HOME", temporary.join(".cache"));
    Ok(command)
}
