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
    let (dir, home) = crate::temporary_home();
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
        ("UPDATE audit SET targets = '[]' WHERE id = 4", 4, FaultKind::Edited),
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
    let (_dir, home) = crate::temporary_home();
    let audit = start(&home);
    audit.append(Entry { time: now() - 91 * 86_400_000, ..call("old") }).unwrap();
    for _ in 0..600 {
        audit.append(Entry { arguments: Some("x".repeat(3900)), ..call("big") }).unwrap();
    }
    audit.settle().unwrap();
    assert_eq!(audit.verify().unwrap(), Ok(Verified { rows: 600, unanchored: 0 }));

    audit.vault.set_retention(Retention { days: 90, megabytes: 1 }).unwrap();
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

fn refused(bytes: usize) -> Entry {
    Entry { decision: "refused", arguments: Some("x".repeat(bytes)), ..call("refused") }
}

fn on_disk(home: &Home, text: &str) -> bool {
    let files = std::fs::read_dir(home.path()).unwrap().flatten();
    let mut contents = files.map(|file| std::fs::read(file.path()).unwrap());
    contents.any(|bytes| bytes.windows(text.len()).any(|window| window == text.as_bytes()))
}

/// Returns the rows of the calls that ran, which lie between runs of refused ones.
fn flooded(audit: &Audit, bytes: usize) -> Vec<u64> {
    audit.vault.set_retention(Retention { days: 90, megabytes: 1 }).unwrap();
    let round = |_| {
        (0..300_000 / (bytes + 100)).for_each(|_| drop(audit.append(refused(bytes))));
        let row = audit.append(call("ran")).unwrap();
        audit.settle().unwrap();
        row
    };
    (0..8).map(round).collect()
}

#[test]
fn refused_calls_of_any_size_push_out_only_each_other() {
    for bytes in [60_000, 2_100, 200] {
        let (_dir, home, audit) = five_settled_rows();
        flooded(&audit, bytes);
        let count = |decision: &str| {
            rows(&audit, &Filter { decision: Some(decision.into()), ..Filter::default() }).len()
        };
        assert_eq!(count("allowed"), 13, "{bytes}");
        assert!(count("refused") > 0 && audit.verify().unwrap().is_ok());
        assert!(std::fs::metadata(home.path().join("askfirst.db")).unwrap().len() < 1_500_000);
    }
}

#[test]
fn tampering_beside_a_sealed_gap_is_named_and_is_never_swept_away() {
    let (edited, missing) = (FaultKind::Edited, FaultKind::Missing);
    let forged = "DELETE FROM audit WHERE id = ROW; DELETE FROM seals WHERE after = ROW;
        UPDATE seals SET row = NEXT WHERE row = ROW";
    let cases = [
        ("UPDATE audit SET tool = 'x' WHERE id = ROW", 1, edited),
        ("UPDATE audit SET decision = 'refused' WHERE id = ROW", 1, edited),
        ("DELETE FROM audit WHERE id = ROW", 1, missing),
        (forged, 2, edited),
    ];
    for (sql, named, kind) in cases {
        let (_dir, home, audit) = five_settled_rows();
        let ran = flooded(&audit, 60_000);
        edit(&home, &sql.replace("ROW", &ran[1].to_string()).replace("NEXT", &ran[2].to_string()));
        let audit = start(&home);
        flooded(&audit, 60_000);
        assert_eq!(audit.verify().unwrap(), Err(Fault { row: ran[named] as i64, kind }), "{sql}");
    }
}

#[test]
fn expired_rows_leave_every_file_even_the_newest_of_them() {
    let (_dir, home) = crate::temporary_home();
    let audit = start(&home);
    let time = now() - 2 * 86_400_000;
    for bytes in [1, 300, 3000].repeat(9) {
        audit
            .append(Entry { time, arguments: Some("expired!".repeat(bytes)), ..call("a") })
            .unwrap();
    }
    std::fs::write(home.path().join("askfirst.db.damaged-20200101T000000.000000-wal"), "expired!")
        .unwrap();
    audit.settle().unwrap();
    assert!(on_disk(&home, "expired!") && audit.due_in().unwrap().as_secs() / 86_400 == 87);

    audit.vault.set_retention(Retention { days: 1, megabytes: 1 }).unwrap();
    audit.settle().unwrap();
    assert!(!on_disk(&home, "expired!") && rows(&audit, &Filter::default()).is_empty());
    assert!(audit.verify().unwrap().is_ok());
}

/// As version 1 left it, with a key in rows 6, 8 and 9, in a deleted record and in a damaged file.
fn old_log() -> (tempfile::TempDir, Home) {
    let (dir, home, audit) = five_settled_rows();
    let holding = Entry { arguments: Some(r#"{"password":"hush-old-key"}"#.into()), ..call("a") };
    let reason = "server --api-key=hush-old-key".to_owned();
    for entry in
        [holding.clone(), call("b"), Entry { reason: reason.clone(), ..call("c") }, holding]
    {
        audit.append(entry).unwrap();
    }
    audit.settle().unwrap();
    drop(audit);
    edit(
        &home,
        "PRAGMA secure_delete = OFF; INSERT INTO records VALUES ('a', 'b', 'c', 'hush-old-key');
         DELETE FROM records; DROP TABLE seals; DROP TABLE upkeep; PRAGMA user_version = 1",
    );
    std::fs::write(home.path().join(crate::database::damaged::new_name()), format!("\0{reason}\0"))
        .unwrap();
    (dir, home)
}

#[test]
fn an_upgrade_masks_old_rows_wherever_a_crash_left_it() {
    for steps in 0..3 {
        let (_dir, home) = old_log();
        let audit = start(&home);
        let before = rows(&audit, &Filter::default());
        assert!(audit.due_in().unwrap().is_zero());
        let seals = Seals::load_or_create(&audit.vault).unwrap();
        let half = |db: &rusqlite::Connection| {
            (steps > 0).then(|| upgrade::begin(db)).transpose()?;
            let found =
                upgrade::find(db, &Default::default(), &mut 0, if steps > 1 { 7 } else { 0 })?;
            upgrade::rewrite(db, (Default::default(), &seals), &found)
        };
        Database::new(&home).with(half).unwrap();
        assert!(audit.verify().unwrap().is_ok());

        audit.settle().unwrap();
        assert!(!on_disk(&home, "hush-old-key") && !audit.due_in().unwrap().is_zero());
        assert_eq!(audit.verify().unwrap(), Ok(Verified { rows: 9, unanchored: 0 }));
        let after = rows(&audit, &Filter::default());
        let changed = before.iter().zip(&after).filter(|(old, new)| old != new);
        assert_eq!(changed.map(|(old, _)| old.row).collect::<Vec<_>>(), [6, 8, 9]);
    }
}

#[test]
fn an_upgrade_hides_no_edit_made_before_it_or_after() {
    for is_before in [true, false] {
        let (_dir, home) = old_log();
        let audit = start(&home);
        if !is_before {
            audit.settle().unwrap();
        }
        edit(&home, "UPDATE audit SET tool = 'x' WHERE id = 8");
        audit.settle().unwrap();
        assert!(!on_disk(&home, "hush-old-key"));
        assert_eq!(audit.verify().unwrap(), Err(Fault { row: 8, kind: FaultKind::Edited }));
    }
}

fn granted(approvals: &[&str], time: u64) -> Entry {
    use askfirst_core::bounds::{Bound, Form, TargetKind};
    let reach = Reach {
        effects: askfirst_core::effects::Effects::WRITE,
        targets: vec![Bound::new(TargetKind::Folder, "/notes", Form::Usual)],
        more_targets: 2,
        approvals: approvals.iter().map(|id| (*id).to_owned()).collect(),
    };
    Entry { time, reach, ..call("write") }
}

#[test]
fn what_a_call_reached_is_under_the_chain() {
    let all = "effects = NULL, targets = NULL, more_targets = NULL, approvals = NULL";
    for change in ["effects = 'read'", "targets = NULL", "more_targets = 1", "approvals = 'b'", all]
    {
        let (_dir, home, audit) = five_settled_rows();
        audit.append(granted(&["a"], now())).unwrap();
        assert!(audit.verify().unwrap().is_ok());
        edit(&home, &format!("UPDATE audit SET {change} WHERE id = 6"));
        assert_eq!(audit.verify().unwrap(), Err(Fault { row: 6, kind: FaultKind::Edited }));
    }
}

#[test]
fn a_use_counts_at_once_only_once_and_after_its_row_has_expired() {
    let (_dir, home) = crate::temporary_home();
    let audit = start(&home);
    audit.append(granted(&["a", "b"], 5)).unwrap();
    let used = |calls, last| Use { calls, with_targets: calls, last };
    assert_eq!(audit.uses().unwrap()["a"], used(1, 5));
    audit.settle().unwrap();
    audit.append(granted(&["a"], 7)).unwrap();
    assert_eq!(audit.uses().unwrap()["a"], used(2, 7));
    audit.settle().unwrap();
    assert_eq!(rows(&audit, &Filter { until: Some(6), ..Filter::default() }), []);
    assert_eq!(
        start(&home).uses().unwrap().into_values().collect::<Vec<_>>(),
        [used(2, 7), used(1, 5)]
    );
}

#[test]
fn reading_adds_no_column_that_an_older_gate_would_stumble_over() {
    let (_dir, home) = crate::temporary_home();
    edit(&home, "PRAGMA user_version = 1");
    let audit = start(&home);
    assert_eq!(rows(&audit, &Filter { target: Some("a".into()), ..Filter::default() }), []);
    assert!(audit.verify().unwrap().is_ok() && audit.due_in().is_ok() && audit.flush().is_ok());
    assert_eq!(Database::new(&home).with(crate::database::has_targets), Ok(false));
}

#[test]
fn a_target_finds_its_own_calls_and_those_in_the_folders_below_it() {
    let (_dir, _home, audit) = five_settled_rows();
    audit.append(granted(&["a"], now())).unwrap();
    let found = |target: &str| {
        rows(&audit, &Filter { target: Some(target.into()), ..Filter::default() }).len()
    };
    assert_eq!(["/notes", "", "/note", "notes", "/notes/May"].map(found), [1, 1, 0, 0, 0]);
}
