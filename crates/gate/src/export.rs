//! Writes audit rows as JSON or CSV, one at a time, for `audit` and for the window.

use std::collections::BTreeSet;
use std::io::{self, Write};

use askfirst_core::bounds::TargetKind;
use askfirst_core::text;
use askfirst_store::Audit;
use askfirst_store::audit::{Filter, Row};
use askfirst_wire::Json;
use csv::{QuoteStyle, Terminator, WriterBuilder};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::clock::rfc3339;

const CSV_HEADING: &str = "row,time,kind,profile,host,session,server,tool,arguments,decision,reason,outcome,duration_ms,targets\r\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Json,
    Jsonl,
    Csv,
}

impl ExportFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Jsonl => "jsonl",
            Self::Csv => "csv",
        }
    }

    pub fn opening(self) -> &'static str {
        match self {
            Self::Json | Self::Jsonl => "",
            Self::Csv => CSV_HEADING,
        }
    }

    /// The text of a row that follows this many others.
    pub fn row(self, row: &Row, earlier: u64) -> String {
        match self {
            Self::Json => if earlier == 0 { "[\n" } else { ",\n" }.to_owned() + &json(row),
            Self::Jsonl => json(row) + "\n",
            Self::Csv => csv(row),
        }
    }

    pub fn closing(self, rows: u64) -> &'static str {
        match self {
            Self::Json if rows == 0 => "[]\n",
            Self::Json => "\n]\n",
            Self::Jsonl | Self::Csv => "",
        }
    }

    /// Writes the matching rows and returns their number, which `progress` hears as it grows.
    /// It blocks for as long as that takes.
    pub(crate) fn write(
        self,
        audit: &Audit,
        filter: &Filter,
        out: &mut impl Write,
        mut progress: impl FnMut(u64),
    ) -> io::Result<u64> {
        // The log is most needed when something is broken, so it is read even if this fails.
        let _ = audit.flush();
        out.write_all(self.opening().as_bytes())?;
        let (mut rows, mut written) = (0, Ok(()));
        let read = audit.query(filter, |row| {
            written = out.write_all(self.row(&row, rows).as_bytes());
            rows += 1;
            progress(rows);
            written.is_ok()
        });
        written.and(read.map_err(io::Error::other))?;
        out.write_all(self.closing(rows).as_bytes()).map(|()| rows)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Target<'a> {
    kind: TargetKind,
    value: &'a str,
}

/// An attachment or a source is stored once for each recipient, and exported once.
fn targets(row: &Row) -> Vec<Target<'_>> {
    let mut seen = BTreeSet::new();
    let all = row.bounds.iter().map(|bound| Target { kind: bound.kind, value: &bound.value });
    all.filter(|target| seen.insert(*target)).collect()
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
        targets: Vec<Target<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        more_targets: Option<u32>,
    }
    // Arguments that were cut short are no longer JSON, and are exported as a string.
    let arguments =
        |text| Json::parse(text).map_or_else(|_| text.into(), |json| json.to_value(100));
    let exported = Exported {
        row: row.row,
        time: rfc3339(row.time),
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
        duration_ms: row.duration_ms,
        targets: targets(row),
        more_targets: Some(row.more_targets).filter(|more| *more > 0),
    };
    text::visible_json(&serde_json::to_string(&exported).unwrap_or_default())
}

fn csv(row: &Row) -> String {
    let optional = |text: &Option<String>| cell(text.as_deref().unwrap_or_default());
    let cells = [
        row.row.to_string(),
        rfc3339(row.time),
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
        row.duration_ms.map(|duration| duration.to_string()).unwrap_or_default(),
        cell(&serde_json::to_string(&targets(row)).unwrap_or_default()),
    ];
    let mut builder = WriterBuilder::new();
    let mut line = builder
        .quote_style(QuoteStyle::NonNumeric)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    // It writes to memory, which cannot fail.
    let _ = line.write_record(cells);
    String::from_utf8(line.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// An apostrophe goes before whatever could start a formula. That includes the text after a
/// semicolon, where a spreadsheet with that separator begins a new cell in spite of the quotes.
fn cell(text: &str) -> String {
    let defused = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    let parts: Vec<String> = text::line(text, usize::MAX).split(';').map(defused).collect();
    parts.join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_can_start_a_formula_or_a_row() {
        assert_eq!(cell("=1+1"), "'=1+1");
        assert_eq!(cell(" @a;-2"), "' @a;'-2");
        assert_eq!(cell("a\",\n=b"), "a\",<U+000A>=b");
    }
}
