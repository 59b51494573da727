//! Prints audit rows as text, JSON or CSV, one at a time.

use askfirst_core::text;
use askfirst_gate::ExportFormat;
use askfirst_store::audit::Row;
use clap::ValueEnum;

use crate::output;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Shape {
    Text,
    Json,
    Jsonl,
    Csv,
}

impl Shape {
    fn export(self) -> Option<ExportFormat> {
        match self {
            Self::Text => None,
            Self::Json => Some(ExportFormat::Json),
            Self::Jsonl => Some(ExportFormat::Jsonl),
            Self::Csv => Some(ExportFormat::Csv),
        }
    }
}

pub struct Printer {
    /// Absent for text.
    format: Option<ExportFormat>,
    rows: u64,
}

impl Printer {
    pub fn new(shape: Shape) -> Self {
        let format = shape.export();
        output::raw(format.map_or("", ExportFormat::opening));
        Self { format, rows: 0 }
    }

    pub fn row(&mut self, row: &Row) {
        output::raw(&self.format.map_or_else(|| line(row), |format| format.row(row, self.rows)));
        self.rows += 1;
    }

    /// Returns how many rows were printed.
    pub fn end(self) -> u64 {
        output::raw(match self.format {
            Some(format) => format.closing(self.rows),
            None if self.rows == 0 => "No row matches.\n",
            None => "",
        });
        self.rows
    }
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
        row.duration_ms.map(|duration| format!("{duration:.1} ms")),
        row.host.as_ref().map(|host| format!("from {host}")),
        row.arguments.clone(),
    ];
    let parts: Vec<String> = parts.iter().flatten().map(|part| text::line(part, 160)).collect();
    parts.join("  ") + "\n"
}
