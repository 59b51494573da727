//! Prints audit rows as text, JSON or CSV, one at a time.

use askfirst_core::text;
use askfirst_store::audit::Row;
use askfirst_wire::Json;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::Value;

use crate::output;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Shape {
    Text,
    Json,
    Jsonl,
    Csv,
}

const CSV_HEADING: &str = "row,time,kind,profile,host,session,server,tool,arguments,decision,reason,outcome,duration_ms\r\n";

pub struct Printer {
    shape: Shape,
    rows: u64,
}

impl Printer {
    pub fn new(shape: Shape) -> Self {
        if shape == Shape::Csv {
            output::raw(CSV_HEADING);
        }
        Self { shape, rows: 0 }
    }

    pub fn row(&mut self, row: &Row) {
        let opening = if self.rows == 0 { "[\n" } else { ",\n" };
        output::raw(&match self.shape {
            Shape::Text => line(row),
            Shape::Json => opening.to_owned() + &json(row),
            Shape::Jsonl => json(row) + "\n",
            Shape::Csv => csv(row),
        });
        self.rows += 1;
    }

    /// Returns how many rows were printed.
    pub fn end(self) -> u64 {
        output::raw(match (self.shape, self.rows) {
            (Shape::Json, 0) => "[]\n",
            (Shape::Json, _) => "\n]\n",
            (Shape::Text, 0) => "No row matches.\n",
            _ => "",
        });
        self.rows
    }
}

fn duration_ms(row: &Row) -> Option<f64> {
    row.duration_us.map(|microseconds| microseconds as f64 / 1000.0)
}

fn line(row: &Row) -> String {
    let names = [Some(row.profile.as_str()), row.server.as_deref(), row.tool.as_deref()];
    let parts = [
        Some(output::local_time(row.time)),
        Some(row.kind.clone()),
        Some(names.into_iter().flatten().collect::<Vec<_>>().join("/")),
        Some(row.decision.clone()),
        Some(format!("({})", row.reason)).filter(|_| !row.reason.is_empty()),
        row.outcome.clone(),
        duration_ms(row).map(|duration| format!("{duration:.1} ms")),
        row.host.as_ref().map(|host| format!("from {host}")),
        row.arguments.clone(),
    ];
    let parts: Vec<String> = parts.iter().flatten().map(|part| text::line(part, 160)).collect();
    parts.join("  ") + "\n"
}

fn json(row: &Row) -> String {
    #[derive(Serialize)]
    struct Exported<'a> {
        row: u64,
        time: String,
        kind: &'a str,
        profile: &'a str,
        host: Option<&'a str>,
        session: Option<&'a str>,
        server: Option<&'a str>,
        tool: Option<&'a str>,
        arguments: Option<Value>,
        decision: &'a str,
        reason: &'a str,
        outcome: Option<&'a str>,
        duration_ms: Option<f64>,
    }
    // Arguments that were cut short are no longer JSON, and are exported as a string.
    let arguments =
        |text| Json::parse(text).map_or_else(|_| text.into(), |json| json.to_value(100));
    output::compact_json(&Exported {
        row: row.row,
        time: output::rfc3339(row.time),
        kind: &row.kind,
        profile: &row.profile,
        host: row.host.as_deref(),
        session: row.session.as_deref(),
        server: row.server.as_deref(),
        tool: row.tool.as_deref(),
        arguments: row.arguments.as_deref().map(arguments),
        decision: &row.decision,
        reason: &row.reason,
        outcome: row.outcome.as_deref(),
        duration_ms: duration_ms(row),
    })
}

fn csv(row: &Row) -> String {
    let optional = |text: &Option<String>| cell(text.as_deref().unwrap_or_default());
    let cells = [
        row.row.to_string(),
        output::rfc3339(row.time),
        cell(&row.kind),
        cell(&row.profile),
        optional(&row.host),
        optional(&row.session),
        optional(&row.server),
        optional(&row.tool),
        optional(&row.arguments),
        cell(&row.decision),
        cell(&row.reason),
        optional(&row.outcome),
        duration_ms(row).map(|duration| duration.to_string()).unwrap_or_default(),
    ];
    cells.join(",") + "\r\n"
}

/// An apostrophe goes before whatever could start a formula. That includes the text after a
/// semicolon, where a spreadsheet with that separator begins a new cell in spite of the quotes.
fn cell(text: &str) -> String {
    let defused = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{}", if is_formula { "'" } else { "" }, part.replace('"', "\"\""))
    };
    let parts: Vec<String> = text::line(text, usize::MAX).split(';').map(defused).collect();
    format!("\"{}\"", parts.join(";"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_can_start_a_formula_or_a_row() {
        assert_eq!(cell("=1+1"), r#""'=1+1""#);
        assert_eq!(cell(" @a;-2"), r#""' @a;'-2""#);
        assert_eq!(cell("a\",\n=b"), r#""a"",<U+000A>=b""#);
    }
}
