//! Everything that a command prints. Text from servers and hosts passes through here, so hidden
//! characters are spelt out once, for all commands.

pub mod diff;
pub mod prompt;

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::LazyLock;

use askfirst_core::effects::{Effect, Effects};
use askfirst_core::text;
pub use askfirst_gate::{local_time, rfc3339};
use parking_lot::Mutex;
use serde::Serialize;

/// Standard output, until a write fails.
static OUT: LazyLock<Mutex<io::Result<BufWriter<Stdout>>>> =
    LazyLock::new(|| Mutex::new(Ok(BufWriter::with_capacity(64 << 10, io::stdout()))));

fn with_out(write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
    let mut out = OUT.lock();
    if let Ok(Err(error)) = out.as_mut().map(write) {
        *out = Err(error);
    }
}

/// Writes text that is already safe.
pub fn raw(text: &str) {
    with_out(|out| out.write_all(text.as_bytes()));
}

pub fn flush() {
    with_out(Write::flush);
}

/// False once the reader has gone, as `head` does.
pub fn is_open() -> bool {
    OUT.lock().is_ok()
}

/// A reader that has gone is no failure. A full disk is.
pub fn finish() -> io::Result<()> {
    flush();
    match &*OUT.lock() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(io::Error::new(error.kind(), format!("The output cannot be written: {error}.")))
        }
        _ => Ok(()),
    }
}

pub fn say(line: impl AsRef<str>) {
    raw(&(text::visible(line.as_ref()) + "\n"));
}

/// Writes a line to standard error.
pub fn warn(line: impl AsRef<str>) {
    flush();
    let _ = writeln!(io::stderr(), "{}", text::visible(line.as_ref()));
}

pub fn json(value: &impl Serialize) {
    raw(&(text::visible_json(&serde_json::to_string_pretty(value).unwrap_or_default()) + "\n"));
}

/// JSON on one line, without the line's end.
pub fn compact_json(value: &impl Serialize) -> String {
    text::visible_json(&serde_json::to_string(value).unwrap_or_default())
}

/// Aligned columns under a heading, or the sentence `empty` where there is no row.
pub fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    empty: &str,
) {
    let rows = rows.into_iter().map(|row| row.map(|cell| text::line(&cell, 200)));
    let rows: Vec<[String; N]> = [heading.map(str::to_uppercase)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return say(empty);
    }
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0).min(48));
    for row in &rows {
        let cells: Vec<String> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        say(cells.join("  ").trim_end());
    }
}

/// A name from a server, on one line.
pub fn name(name: &impl ToString) -> String {
    text::line(&name.to_string(), 128)
}

/// Whether a question can be shown and answered.
pub fn can_ask() -> bool {
    use std::io::IsTerminal as _;
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// "destroy, send".
pub fn effects(effects: Effects) -> String {
    effects.iter().map(Effect::name).collect::<Vec<_>>().join(", ")
}

/// The word that an enum has in JSON.
pub fn word(value: &impl Serialize) -> String {
    compact_json(value).trim_matches('"').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_hidden_characters_as_escapes() {
        let hostile = "a\u{202e}\u{9b}\u{e0041}é";
        assert_eq!(compact_json(&hostile), r#""a\u202e\u009b\udb40\udc41é""#);
        assert_eq!(serde_json::from_str::<String>(&compact_json(&hostile)).unwrap(), hostile);
    }
}
