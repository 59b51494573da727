//! Masks the keys that version 1 left in the log. Each step is one transaction and can be repeated,
//! so a crash only means that it starts again.

use std::borrow::Cow;

use askfirst_inspect::secrets::{Mask, given};
use askfirst_wire::Json;
use rusqlite::Connection;

use super::chain::{self, Link};
use super::query::text;
use super::seals::Seals;
use crate::database::VERSION;
use crate::database::upkeep::{Upkeep, erasing};

const ROWS_A_STEP: i64 = 256;

pub(super) fn is_old(db: &Connection) -> rusqlite::Result<bool> {
    db.pragma_query_value(None, "user_version", |row| Ok(row.get::<_, i64>(0)? < VERSION))
}

/// Returns the last row that is still to be masked. From here on, the older program refuses the file.
pub(super) fn begin(db: &Connection) -> rusqlite::Result<Option<i64>> {
    if is_old(db)? {
        erasing(db, || {
            Upkeep::Unmasked.set(db, Link::last(db)?.row)?;
            Upkeep::Rebuild.set(db, 1)?;
            db.pragma_update(None, "user_version", VERSION)
        })?;
    }
    Upkeep::Unmasked.get(db)
}

/// A row's new text, in each column that changes.
pub(super) struct Masked {
    row: i64,
    tool: Option<String>,
    arguments: Option<String>,
    reason: Option<String>,
}

/// Reads a few rows after `done`, which it moves on, and returns those that hold a key.
pub(super) fn find(
    db: &Connection,
    mask: &Mask,
    done: &mut i64,
    last: i64,
) -> rusqlite::Result<Vec<Masked>> {
    let words = |text: String| match mask.text(&text) {
        Cow::Owned(masked) if masked != text => Some(masked),
        Cow::Owned(_) | Cow::Borrowed(_) => None,
    };
    let launch_line = |text: String| {
        let lines = text.split('\n').map(|line| given::masked(line, given::in_setting("", line)));
        Some(mask.text(&lines.collect::<Vec<_>>().join("\n")).into_owned()).filter(|it| *it != text)
    };
    let json = |text: String| match Json::parse(&text) {
        Ok(json) => mask.json(&text, json).filter(|masked| *masked != text),
        Err(_) => words(text.clone()),
    };
    let mut select = db.prepare_cached(
        "SELECT id, tool, arguments, reason, kind FROM audit WHERE id > ? AND id <= ? ORDER BY id LIMIT ?",
    )?;
    let mut rows = select.query([*done, last, ROWS_A_STEP])?;
    let mut found = Vec::new();
    *done = last;
    while let Some(row) = rows.next()? {
        *done = row.get(0)?;
        let is_launch = text(row, 4).is_some_and(|kind| kind == "launch");
        let reason =
            text(row, 3).and_then(|own| if is_launch { launch_line(own) } else { words(own) });
        let tool = text(row, 1).and_then(words);
        let arguments = text(row, 2).and_then(json);
        if tool.is_some() || arguments.is_some() || reason.is_some() {
            found.push(Masked { row: *done, tool, arguments, reason });
        }
    }
    Ok(found)
}

/// A row that did not verify before gets no seal, so it does not verify afterwards either.
pub(super) fn rewrite(
    db: &Connection,
    (floor, seals): (Link, &Seals),
    rows: &[Masked],
) -> rusqlite::Result<()> {
    let mut select = db.prepare_cached("SELECT * FROM audit WHERE id = ?")?;
    let mut update = db.prepare_cached(
        "UPDATE audit SET tool = ifnull(?, tool), arguments = ifnull(?, arguments),
         reason = ifnull(?, reason) WHERE id = ?",
    )?;
    erasing(db, || {
        for Masked { row, tool, arguments, reason } in rows {
            let before = Link::before(db, *row, floor)?;
            let fault = select.query_row([row], |row| seals.check(db, before, row))?;
            update.execute((tool, arguments, reason, row))?;
            if fault.is_none() {
                select.query_row([row], |row| {
                    seals.seal(db, before, Link::stored(row)?, &chain::columns(row)?)
                })?;
            }
        }
        Ok(())
    })
}
