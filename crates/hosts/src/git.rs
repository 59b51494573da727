//! Tells whether a project's file is shared through git.

use std::path::Path;
use std::process::{Command, Stdio};

/// Inside a repository, a file counts as tracked unless git says that it is not.
pub(crate) fn is_tracked(path: &Path) -> bool {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (Some(directory), Some(name)) = (path.parent(), path.file_name()) else { return false };
    if !directory.ancestors().any(|folder| folder.join(".git").exists()) {
        return false;
    }
    let mut git = Command::new("git");
    // A repository's own settings could name a program to run as its file monitor.
    git.args(["-c", "core.fsmonitor=false", "--literal-pathspecs", "-C"]).arg(directory);
    git.args(["ls-files", "--error-unmatch", "--"]).arg(name);
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut git, CREATE_NO_WINDOW);
    }
    let status = git.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    !status.is_ok_and(|status| status.code() == Some(1))
}
