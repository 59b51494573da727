//! Saves files among the person's downloads for the main window, which chooses neither their
//! paths nor their text.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use askfirst_api::{AuditSearch, Caller, ExportLock, Failure, GetCards, GetOverview};
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_gate::{ExportFormat, Service, local_time};
use askfirst_store::audit::Filter;
use tauri::ipc::Channel;
use tauri::{Manager as _, State, Window};
use tempfile::NamedTempFile;

use super::main_window::only_main;

const ROWS_BETWEEN_REPORTS: u64 = 5000;
const MOST_NAMESAKES: u32 = 1000;

#[tauri::command]
pub async fn save_lock(
    window: Window,
    gate: State<'_, Service>,
    profile: ProfileName,
) -> Result<PathBuf, Failure> {
    only_main(&window)?;
    let text = gate.ask(Caller::Person, ExportLock { profile }).await?;
    save_text(&window, "askfirst", "lock", text).await
}

#[tauri::command]
pub async fn save_card(
    window: Window,
    gate: State<'_, Service>,
    profile: ProfileName,
    server: ServerName,
) -> Result<PathBuf, Failure> {
    only_main(&window)?;
    let request = GetCards { profile, server: Some(server), origin: None };
    let cards = gate.ask(Caller::Person, request).await?;
    let text = cards.iter().map(|card| card.markdown(local_time)).collect::<String>();
    save_text(&window, "askfirst-trust-card", "md", askfirst_core::text::visible(&text)).await
}

#[tauri::command]
pub async fn save_report(window: Window, gate: State<'_, Service>) -> Result<PathBuf, Failure> {
    only_main(&window)?;
    let overview = gate.ask(Caller::Person, GetOverview {}).await;
    let state = overview.map_or_else(|why| vec![why.to_string()], |it| it.for_report());
    let home = gate.home().path().to_owned();
    let write = move |out: &mut dyn Write| {
        out.write_all(askfirst_log::report(&home, &[("Gate", state)]).as_bytes())
    };
    save(&window, "askfirst-report", "txt", write).await.map(|(path, ())| path)
}

/// Saves the rows that a search finds, and returns the file and their number.
#[tauri::command]
pub async fn save_audit(
    window: Window,
    gate: State<'_, Service>,
    format: ExportFormat,
    search: AuditSearch,
    progress: Channel<u64>,
) -> Result<(PathBuf, u64), Failure> {
    only_main(&window)?;
    let (gate, filter) = (gate.inner().clone(), Filter::from(search));
    let report = move |rows: u64| {
        // A window that has closed needs no progress, and still gets its file.
        let _ = rows.is_multiple_of(ROWS_BETWEEN_REPORTS).then(|| progress.send(rows));
    };
    save(&window, "askfirst-activity", format.extension(), move |mut out| {
        gate.export_audit(&filter, format, &mut out, report)
    })
    .await
}

async fn save_text(
    window: &Window,
    stem: &'static str,
    extension: &'static str,
    text: String,
) -> Result<PathBuf, Failure> {
    let saved = save(window, stem, extension, move |out| out.write_all(text.as_bytes())).await;
    saved.map(|(path, ())| path)
}

async fn save<T: Send + 'static>(
    window: &Window,
    stem: &'static str,
    extension: &'static str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T> + Send + 'static,
) -> Result<(PathBuf, T), Failure> {
    let downloads = window.path().download_dir().ok().filter(|folder| folder.is_dir());
    let folder = downloads.map_or_else(|| window.path().home_dir(), Ok).map_err(Failure::new)?;
    let work = move || {
        write_new(&folder, stem, extension, write).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.trim_end_matches('.');
            Failure::new(format!("Nothing was saved in {}: {cause}.", folder.display()))
        })
    };
    tokio::task::spawn_blocking(work).await.map_err(Failure::new)?
}

/// The file is its owner's alone, gets its name only once it is whole, and replaces nothing.
fn write_new<T>(
    folder: &Path,
    stem: &str,
    extension: &str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<(PathBuf, T)> {
    let mut out = BufWriter::new(NamedTempFile::new_in(folder)?);
    let outcome = write(&mut out)?;
    let mut file = out.into_inner()?;
    for number in 1..=MOST_NAMESAKES {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let path = folder.join(format!("{stem}{suffix}.{extension}"));
        match file.persist_noclobber(&path) {
            Ok(_) => return Ok((path, outcome)),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.file,
            Err(failed) => return Err(failed.error),
        }
    }
    Err(io::Error::other(format!("it holds {MOST_NAMESAKES} such files. Move some away")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_replaces_none_and_a_failure_leaves_none() {
        let folder = tempfile::tempdir().unwrap();
        let save = |text: &str| {
            write_new(folder.path(), "a", "csv", |out| out.write_all(text.as_bytes())).unwrap().0
        };
        let (first, second) = (save("one"), save("two"));
        assert!(first.ends_with("a.csv") && second.ends_with("a-2.csv"));
        assert_eq!(std::fs::read_to_string(first).unwrap(), "one");

        let full = |_: &mut dyn Write| Err::<(), _>(io::ErrorKind::StorageFull.into());
        assert!(write_new(folder.path(), "a", "csv", full).is_err());
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
