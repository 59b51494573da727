//! Shows what a waiting call would make of a file on this machine.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use askfirst_api::{Caller, FileChange, FileState, GetFileChange, Hunk};
use askfirst_core::diff::{Span, SpanKind};
use askfirst_core::rewrite::Rewrite;
use askfirst_disk::Unreadable;
use askfirst_inspect::secrets::Mask;
use similar::{ChangeTag, TextDiff};

use super::Handler;
use super::access::{Access, Window};
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::guarded_paths::targets;
use crate::inbox::About;

const MOST_MIB: u64 = 1;
const MOST_LINES: usize = 2000;

impl Handler for GetFileChange {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Showing(self.id.clone()))
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<Option<FileChange>> {
        // An agent can run commands, and must not read through Askfirst what it cannot read itself.
        if caller != Caller::Person {
            return Err(Error::NotForThisWindow);
        }
        let About::Call { live, .. } = gate.inbox.find(&self.id)?.about else { return Ok(None) };
        let Some(rewrite) = live.session().rewrite(&self.id) else { return Ok(None) };
        let look = move || {
            let file = targets::local_file(&rewrite.path, &live.surroundings())?;
            let state = state(&file, &rewrite, &live.mask());
            Some(FileChange { path: file.display().to_string(), state })
        };
        tokio::task::spawn_blocking(look).await.map_err(Error::bug)
    }
}

fn state(file: &Path, rewrite: &Rewrite, mask: &Mask) -> FileState {
    // Opening a pipe or a device could wait for ever, or take what it holds.
    match file.metadata() {
        Ok(found) if found.is_file() => {}
        Ok(_) => return FileState::NotAFile,
        Err(error) if error.kind() == ErrorKind::NotFound => return FileState::New,
        Err(_) => return FileState::Unreadable,
    }
    let before = match askfirst_disk::read(file, MOST_MIB) {
        Ok((text, _)) if !text.contains('\0') => text,
        Ok(_) | Err(Unreadable::NotText { .. }) => return FileState::NotText,
        Err(Unreadable::TooLarge { .. }) => return FileState::TooLarge,
        Err(Unreadable::Io(_)) => return FileState::Unreadable,
    };
    match rewrite.apply(&before) {
        None => FileState::NoMatch,
        Some(after) if after.len() as u64 > 2 * (MOST_MIB << 20) => FileState::TooLarge,
        Some(after) => changed(&mask.text(&before), &mask.text(&after)),
    }
}

fn changed(before: &str, after: &str) -> FileState {
    let diff = TextDiff::configure().timeout(Duration::from_millis(300)).diff_lines(before, after);
    let span = |line: similar::Change<&str>| Span {
        kind: match line.tag() {
            ChangeTag::Equal => SpanKind::Same,
            ChangeTag::Insert => SpanKind::Added,
            ChangeTag::Delete => SpanKind::Removed,
        },
        text: line.value().trim_end_matches(['\r', '\n']).to_owned(),
    };
    let (mut hunks, mut room, mut left_out) = (Vec::new(), MOST_LINES, 0);
    for group in diff.grouped_ops(2) {
        let mut all = group.iter().flat_map(|change| diff.iter_changes(change));
        let lines: Vec<Span> = all.by_ref().take(room).map(span).collect();
        room -= lines.len();
        left_out += all.count() as u32;
        let line = group.first().map_or(0, |first| first.old_range().start) as u32 + 1;
        hunks.extend((!lines.is_empty()).then_some(Hunk { line, lines }));
    }
    FileState::Changed { hunks, left_out }
}

#[cfg(test)]
mod tests {
    use askfirst_wire::Json;

    use super::*;

    fn written_over(file: &Path) -> FileState {
        let arguments = Json::parse(r#"{"content":"one\nkey-of-the-door\nthree\n"}"#).unwrap();
        let rewrite = Rewrite::of("write_file", String::new(), arguments).unwrap();
        state(file, &rewrite, &Mask::new(["key-of-the-door"]))
    }

    #[test]
    fn a_file_is_compared_as_it_is_with_its_secrets_masked() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "one\nkey-of-the-door\ntwo\n").unwrap();
        let FileState::Changed { hunks, left_out: 0 } = written_over(file.path()) else { panic!() };
        let lines: Vec<_> =
            hunks[0].lines.iter().map(|own| format!("{:?} {}", own.kind, own.text)).collect();
        assert_eq!(lines, ["Same one", "Same [masked]", "Removed two", "Added three"]);
    }

    #[test]
    fn what_cannot_be_compared_is_named_and_never_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let with = |name: &str, bytes: &[u8]| {
            std::fs::write(folder.path().join(name), bytes).unwrap();
            written_over(&folder.path().join(name))
        };
        assert_eq!(with("picture", b"\x89PNG\0"), FileState::NotText);
        assert_eq!(with("large", &vec![b'a'; 10 << 20]), FileState::TooLarge);
        assert_eq!(written_over(&folder.path().join("none")), FileState::New);
        assert_eq!(written_over(folder.path()), FileState::NotAFile);
        #[cfg(unix)]
        {
            let pipe = folder.path().join("pipe");
            assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
            assert_eq!(written_over(&pipe), FileState::NotAFile);
            assert_eq!(written_over(Path::new("/dev/zero")), FileState::NotAFile);
        }
    }
}
