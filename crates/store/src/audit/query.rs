//! Reads the log as a stream, with each call's outcome joined on.

pub use askfirst_api::AuditRow as Row;
use askfirst_api::{AuditSearch, Calls, Only};
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, params_from_iter};
use serde_json::json;

use super::chain::HASH_COLUMN;
use super::reach::Reach;
use crate::database::has_targets;

const SEARCHED: [&str; 8] =
    ["server", "tool", "host", "profile", "kind", "decision", "reason", "arguments"];

/// Every field that is set must match. Tools may be given as globs.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub profile: Option<String>,
    pub server: Option<String>,
    pub tool: Option<String>,
    pub session: Option<String>,
    pub kind: Option<String>,
    pub decision: Option<String>,
    /// Found anywhere in a row's text, in any ASCII letter case.
    pub text: String,
    pub only: Only,
    /// See [`AuditSearch::target`].
    pub target: Option<String>,
    pub calls: Option<Calls>,
    /// Milliseconds since 1970, inclusive.
    pub since: Option<u64>,
    /// Milliseconds since 1970, exclusive.
    pub until: Option<u64>,
    /// Only rows with a higher number.
    pub after: u64,
    /// Only this many of the newest rows that match.
    pub last: Option<u64>,
}

impl From<AuditSearch> for Filter {
    fn from(AuditSearch { text, only, target, since, until, calls }: AuditSearch) -> Self {
        Self { text, only, target, since, until, calls, ..Self::default() }
    }
}

impl Filter {
    pub(super) fn condition(&self, db: &Connection) -> rusqlite::Result<(String, Vec<Value>)> {
        let text = |value: &Option<String>| value.clone().map(Value::Text);
        let number = |value: u64| Value::Integer(value.cast_signed());
        let of_calls = |part: fn(&Calls) -> String| self.calls.as_ref().map(part).map(Value::Text);
        let tests = [
            ("id > ?", Some(number(self.after))),
            ("profile = ?", text(&self.profile)),
            ("server = ?", text(&self.server)),
            ("tool GLOB ?", text(&self.tool)),
            ("session = ?", text(&self.session)),
            ("kind = ? COLLATE NOCASE", text(&self.kind)),
            ("decision = ? COLLATE NOCASE", text(&self.decision)),
            ("time >= ?", self.since.map(number)),
            ("time < ?", self.until.map(number)),
            ("kind = 'call' AND decision = ?", of_calls(|calls| calls.decision.clone())),
            ("profile = ?", of_calls(|calls| calls.profile.clone())),
            ("host = ?", of_calls(|calls| calls.host.clone())),
            ("server = ?", of_calls(|calls| calls.server.clone())),
            (
                "tool IN (SELECT value FROM json_each(?))",
                of_calls(|calls| json!(calls.tools).to_string()),
            ),
        ];
        let (mut tests, mut values): (Vec<String>, Vec<Value>) =
            tests.into_iter().filter_map(|(test, value)| Some((test.to_owned(), value?))).unzip();
        let (effects, targets) =
            if has_targets(db)? { ("effects", "targets") } else { ("''", "''") };
        match self.only {
            Only::All => {}
            Only::Refused => tests.push("kind = 'call' AND decision != 'allowed'".to_owned()),
            // A request for the host's model is `done` in its own row.
            Only::Changes => tests.push(format!(
                "kind = 'call' AND decision = 'allowed' AND outcome IS NOT 'done' AND {effects} IS NOT 'read'"
            )),
        }
        if let Some(target) = &self.target {
            // A quote within a stored value is escaped, so these match a value from its start.
            let whole = format!(r#""value":{}"#, json!(target));
            let start = whole.strip_suffix('"').unwrap_or(&whole);
            let spellings = [format!("{start}/"), format!(r"{start}\\"), whole.clone()];
            tests.push(format!(
                "({})",
                [(); 3].map(|()| format!("instr({targets}, ?)")).join(" OR ")
            ));
            values.extend(spellings.map(Value::Text));
        }
        let literal = self.text.trim().replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_");
        if !literal.is_empty() {
            let found = SEARCHED.map(|column| format!(r"{column} LIKE ? ESCAPE '\'")).join(" OR ");
            tests.push(format!("({found})"));
            values.extend(SEARCHED.map(|_| Value::Text(format!("%{literal}%"))));
        }
        Ok((format!("call IS NULL AND {}", tests.join(" AND ")), values))
    }
}

pub(super) fn run(
    db: &Connection,
    filter: &Filter,
    mut each: impl FnMut(Row) -> bool,
) -> rusqlite::Result<()> {
    let _snapshot = db.unchecked_transaction()?;
    let (condition, values) = filter.condition(db)?;
    let order = filter.last.map_or("LIMIT 1".into(), |n| format!("DESC LIMIT {}", n.min(1 << 62)));
    let start =
        format!("SELECT min(id) FROM (SELECT id FROM audit WHERE {condition} ORDER BY id {order})");
    let start = db.query_row(&start, params_from_iter(&values), |row| row.get::<_, Option<i64>>(0));
    let Some(start) = start.optional()?.flatten() else { return Ok(()) };

    // An index on `call` would cost every append a page. Two sorted streams are merged instead.
    let mut endings = db.prepare(
        "SELECT call, outcome, duration_us FROM audit WHERE id > ?1 AND call >= ?1 ORDER BY call",
    )?;
    let mut endings = endings
        .query_map([start], |row| Ok((number(row, 0), text(row, 1), milliseconds(row, 2))))?
        .peekable();
    let select = format!("SELECT * FROM audit WHERE id >= {start} AND {condition} ORDER BY id");
    let mut select = db.prepare(&select)?;
    let mut rows = select.query(params_from_iter(&values))?;
    while let Some(row) = rows.next()? {
        let mut row = read(row);
        let id = Some(row.row);
        while let Some(ending) = endings.next_if(|e| !matches!(e, Ok((call, ..)) if *call > id)) {
            let (call, outcome, duration_ms) = ending?;
            if call == id {
                (row.outcome, row.duration_ms) = (outcome, duration_ms);
            }
        }
        if !each(row) {
            break;
        }
    }
    Ok(())
}

pub(super) fn read(row: &rusqlite::Row<'_>) -> Row {
    let Reach { effects, targets, more_targets, approvals } = Reach::read(row, HASH_COLUMN + 1);
    Row {
        row: number(row, 0).unwrap_or_default(),
        time: number(row, 1).unwrap_or_default(),
        kind: text(row, 2).unwrap_or_default(),
        profile: text(row, 3).unwrap_or_default(),
        host: text(row, 4),
        app: None,
        session: text(row, 5),
        server: text(row, 6),
        tool: text(row, 7),
        arguments: text(row, 8),
        decision: text(row, 9).unwrap_or_default(),
        reason: text(row, 10).unwrap_or_default(),
        outcome: text(row, 11),
        duration_ms: None,
        effects,
        bounds: targets,
        targets: Vec::new(),
        more_targets,
        approvals,
    }
}

/// A log that was tampered with must still be readable, so a wrong type reads as absent.
pub(super) fn text(row: &rusqlite::Row<'_>, column: usize) -> Option<String> {
    Some(String::from_utf8_lossy(row.get_ref(column).ok()?.as_bytes().ok()?).into_owned())
}

pub(super) fn number(row: &rusqlite::Row<'_>, column: usize) -> Option<u64> {
    row.get::<_, i64>(column).ok()?.try_into().ok()
}

pub(super) fn milliseconds(row: &rusqlite::Row<'_>, column: usize) -> Option<f64> {
    number(row, column).map(|microseconds| microseconds as f64 / 1000.0)
}
