use super::*;

fn now() -> u64 {
    jiff::Timestamp::now().as_millisecond().unsigned_abs()
}

fn call(tool: &str) -> Entry {
    Entry {
        time: now(),
        kind: "call",
        tool: Some(tool.into()),
        decision: "allowed",
        ..Entry::default()
    }
}

fn start(home: &Home) -> Audit {
    Audit::new(home, Vault::preferring_file(home).unwrap())
}

fn five_settled_rows() -> (tempfile::TempDir, Home, Audit) {
    let (dir, home) = crate::home::temporary();
    let audit = start(&home);
    for tool in ["a", "b", "c", "d", "e"] {
        audit.append(call(tool)).unwrap();
    }
    audit.settle().unwrap();
    assert_eq!(audit.verify().unwrap(), Ok(Verified { rows: 5, unanchored: 0 }));
    (dir, home, audit)
}

fn edit(home: &Home, sql: &str) {
    Database::new(home).with(|db| db.execute_batch(sql)).unwrap();
}

fn rows(audit: &Audit, filter: &Filter) -> Vec<Row> {
    let mut rows = Vec::new();
    let keep = |row| {
        rows.push(row);
        true
    };
    audit.query(filter, keep).unwrap();
    rows
}

#[test]
fn outcomes_join_their_calls_in_whatever_order_they_end() {
    let (_dir, _home, audit) = five_settled_rows();
    audit.finish(4, "error", 40, now());
    audit.finish(2, "ok", 20, now());
    audit.flush().unwrap();
    let ends = |filter| -> Vec<_> {
        rows(&audit, &filter).into_iter().map(|row| (row.row, row.duration_ms)).collect()
    };
    let all = [(1, None), (2, Some(0.02)), (3, None), (4, Some(0.04)), (5, None)];
    assert_eq!(ends(Filter::default()), all);
    assert_eq!(ends(Filter { last: Some(2), ..Filter::default() }), all[3..]);
    assert_eq!(ends(Filter { tool: Some("d".into()), ..Filter::default() }), all[3..4]);
    assert_eq!(ends(Filter { until: Some(1), ..Filter::default() }), []);
    assert_eq!(audit.verify().unwrap(), Ok(Verified { rows: 7, unanchored: 2 }));
}

#[test]
fn the_first_bad_row_is_named_however_the_gate_goes_on() {
    let cases = [
        ("UPDATE audit SET tool = 'x' WHERE id >= 2", 2, FaultKind::Edited),
        ("UPDATE audit SET host = '' WHERE id = 5", 5, FaultKind::Edited),
        ("UPDATE audit SET time = 0 WHERE id = 1", 1, FaultKind::Edited),
        ("DELETE FROM audit WHERE id = 3", 3, FaultKind::Missing),
        ("DELETE FROM audit WHERE id = 1", 1, FaultKind::Missing),
        ("DELETE FROM audit WHERE id > 3", 4, FaultKind::Missing),
        ("DELETE FROM audit", 1, FaultKind::Missing),
        (
            "INSERT INTO audit (id, time, kind, hash) VALUES (0, 0, 'call', '')",
            0,
            FaultKind::Inserted,
        ),
    ];
    for ((sql, row, kind), restart) in cases.into_iter().flat_map(|c| [(c, false), (c, true)]) {
        let (_dir, home, audit) = five_settled_rows();
        edit(&home, sql);
        assert_eq!(audit.verify().unwrap(), Err(Fault { row, kind }), "{sql}");
        let audit = if restart { start(&home) } else { audit };
        for _ in 0..2 {
            (0..6).for_each(|_| drop(audit.append(call("later"))));
            audit.settle().unwrap();
            assert_eq!(audit.verify().unwrap(), Err(Fault { row, kind }), "{sql} {restart}");
        }
    }
}

#[test]
fn a_wholly_rewritten_chain_does_not_match_the_anchor() {
    let (_dir, home, audit) = five_settled_rows();
    edit(&home, "DELETE FROM audit");
    let forger = start(&home);
    (0..6).for_each(|_| drop(forger.append(call("forged"))));
    let rewritten = Err(Fault { row: 5, kind: FaultKind::Rewritten });
    assert_eq!(audit.verify().unwrap(), rewritten);
    audit.append(call("later")).unwrap();
    audit.settle().unwrap();
    assert_eq!(audit.verify().unwrap(), rewritten);
}

#[test]
fn two_processes_can_take_turns_writing() {
    let (_dir, home, first) = five_settled_rows();
    let second = start(&home);
    for audit in [&second, &first, &second, &first] {
        audit.append(call("turn")).unwrap();
    }
    first.settle().unwrap();
    second.settle().unwrap();
    assert_eq!(first.verify().unwrap(), Ok(Verified { rows: 9, unanchored: 0 }));
}

#[test]
fn retention_by_age_and_size_keeps_the_chain_verifiable() {
    let (_dir, home) = crate::home::temporary();
    let audit = start(&home);
    audit.append(Entry { time: now() - 91 * 86_400_000, ..call("old") }).unwrap();
    for _ in 0..600 {
        audit.append(Entry { arguments: Some("x".repeat(3900)), ..call("big") }).unwrap();
    }
    audit.settle().unwrap();
    assert_eq!(audit.verify().unwrap(), Ok(Verified { rows: 600, unanchored: 0 }));

    Retention { days: 90, megabytes: 1 }.save(&audit.vault).unwrap();
    audit.settle().unwrap();
    let left = rows(&audit, &Filter::default());
    assert!((200..=256).contains(&left.len()), "{}", left.len());
    assert_eq!(audit.verify().unwrap(), Ok(Verified { rows: left.len() as u64, unanchored: 0 }));

    edit(&home, "DELETE FROM audit WHERE id = (SELECT min(id) FROM audit)");
    assert_eq!(audit.verify().unwrap().unwrap_err().row.unsigned_abs(), left[0].row);
}

#[cfg(unix)]
#[test]
fn rows_never_go_to_a_file_that_was_deleted() {
    let (_dir, home, audit) = five_settled_rows();
    std::fs::remove_file(home.path().join("askfirst.db")).unwrap();
    audit.append(call("after")).unwrap();
    assert_eq!(rows(&audit, &Filter::default())[0].tool.as_deref(), Some("after"));
    assert_eq!(audit.verify().unwrap(), Err(Fault { row: 1, kind: FaultKind::Missing }));
}
