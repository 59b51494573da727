//! Snapshots of the menu. A clickable item is in brackets.

use askfirst_api::{HeldCommand, Overview, ServerState, ServerView};

use super::literal;
use super::menu::{self, Item, Mood};
use crate::action::Action;
use crate::fixtures::{asking, grant, server};

fn draw(items: &[Item], indent: &str) -> String {
    let line = |item: &Item| match item {
        Item::Separator => format!("\n{indent}--"),
        Item::Text(label) => format!("\n{indent}{label}"),
        Item::Click(label, _) => format!("\n{indent}[{label}]"),
        Item::Switch(label, on, _) => format!("\n{indent}[{label}] {on}"),
        Item::Submenu(label, items) => format!("\n{indent}{label}{}", draw(items, "    ")),
    };
    items.iter().map(line).collect()
}

/// The menu above the items that are always there.
fn snapshot(overview: &Overview) -> String {
    let drawn = draw(&menu::items(overview), "");
    drawn.split_once("\n--\n[Revoke all]").unwrap().0.to_owned()
}

#[test]
fn a_fresh_home_offers_the_tour() {
    let expected = "
Nothing waits for you
--
No server has connected yet
--
[Revoke all]
[New session: end temporary approvals]
[Pause: refuse everything] false
--
[Open Askfirst]
[Try it]
[Quit]";
    assert_eq!(draw(&menu::items(&Overview::default()), ""), expected);
}

#[test]
fn grants_and_blocks_stand_under_their_profile_and_server() {
    let files = ServerView {
        hosts: vec!["Cursor".to_owned()],
        blocked: vec!["move_file".into()],
        ..server("default", "files", ServerState::Running)
    };
    let overview = Overview {
        servers: vec![server("work", "files", ServerState::Idle), files],
        grants: vec![
            grant("a", "default", "files", "create_directory, always"),
            grant("b", "work", "mail", "reading, always"),
        ],
        ..Overview::default()
    };
    let expected = "
Nothing waits for you
--
Set-up: default
files: running
    14 tools, used by Cursor
    --
    [Revoke create_directory, always]
    [Unblock move_file]
Set-up: work
files: not running
    14 tools
    --
    No approvals
mail: not running
    [Revoke reading, always]";
    assert_eq!(snapshot(&overview), expected);
}

#[test]
fn troubles_come_first_and_a_changed_server_is_marked() {
    let mail = ServerView { unreviewed: 2, ..server("default", "mail", ServerState::Running) };
    let title = "A command wants to unblock forward on mail.".to_owned();
    let overview = Overview {
        troubles: vec!["The keyring is locked. Unlock it.".to_owned()],
        servers: vec![mail],
        commands: vec![HeldCommand { id: "c".into(), title, details: Vec::new() }],
        ..asking(0..1)
    };
    let expected = "
Askfirst needs attention
[⚠ The keyring is locked. Unlock it.]
[Cursor wants to make changes with files (create_directory)]
[Review 2 changes to mail]
[A command wants to unblock forward on mail.]
--
● mail: running, changed
    14 tools
    --
    No approvals";
    assert_eq!(snapshot(&overview), expected);
}

#[test]
fn a_flood_of_questions_leaves_the_menu_short() {
    let drawn = snapshot(&asking(0..50));
    assert_eq!(drawn.matches("Cursor wants").count(), 5);
    assert!(drawn.contains("50 things wait for you") && drawn.contains("[45 more…]"));
}

#[test]
fn the_pause_switch_undoes_itself() {
    let items = menu::items(&Overview { paused: true, ..Overview::default() });
    let label = "Pause: refuse everything".to_owned();
    assert!(items.contains(&Item::Switch(label, true, Action::SetPaused(false))));
}

#[test]
fn the_icon_shows_the_most_pressing_state() {
    let failed = vec![server("default", "files", ServerState::Failed)];
    let troubles = vec!["The database cannot be written.".to_owned()];
    assert_eq!(Mood::of(&asking(0..0)), Mood::Idle);
    assert_eq!(Mood::of(&Overview { servers: failed.clone(), ..asking(0..0) }), Mood::Trouble);
    assert_eq!(Mood::of(&Overview { servers: failed, ..asking(0..1) }), Mood::Waiting);
    assert_eq!(Mood::of(&Overview { paused: true, ..asking(0..1) }), Mood::Paused);
    assert_eq!(Mood::of(&Overview { troubles, ..asking(0..1) }), Mood::Trouble);
}

#[test]
fn a_name_in_a_label_stays_text() {
    assert_eq!(literal("R&D\nQuit\u{202e}"), "R&&D<U+000A>Quit<U+202E>");
}
