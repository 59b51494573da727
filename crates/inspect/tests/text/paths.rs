//! Which of a call's arguments are paths, and which of those go with all that lies below them.
#![allow(clippy::unwrap_used)]

use askfirst_inspect::paths::{Abilities, Use, in_call};
use askfirst_wire::Json;
use serde_json::{Value, json};

fn used(tool: &str, arguments: &Value, wanted: &[Use]) -> Vec<String> {
    let can =
        Abilities { changes: true, destroys: tool.contains("delete"), runs_code: tool == "run" };
    let found = in_call(tool, Json::parse(&arguments.to_string()).unwrap(), can).unwrap();
    found.into_iter().filter(|own| wanted.contains(&own.used)).map(|own| own.text).collect()
}

fn carried(tool: &str, arguments: Value) -> Vec<String> {
    used(tool, &arguments, &[Use::Copied, Use::Removed])
}

#[test]
fn a_command_carries_off_what_its_program_is_given() {
    for (code, path) in [
        ("ls /a; sudo /bin/rm -r /b", "/b"),
        ("A=1 tar cf x.tar ~", "~"),
        ("bash -c 'mv /b /c'", "/b"),
        ("cd /a && cd b && rm *", "/a/b/*"),
        ("find /b -delete", "/b"),
        ("shutil.rmtree(os.path.expanduser('~/.local'))", "~/.local"),
    ] {
        assert!(carried("run", json!({ "code": code })).contains(&path.to_owned()), "{code}");
    }
}

#[test]
fn signs_in_a_program_and_paths_that_are_no_files_carry_nothing_off() {
    for code in [
        "DELETE FROM a WHERE id IN (SELECT * FROM b)",
        "half = copy(a) / 2",
        "node.remove(name.split('/')) // done",
        "echo remove /",
    ] {
        assert_eq!(carried("run", json!({ "code": code })), [""; 0], "{code}");
    }
    assert_eq!(carried("delete_cookie", json!({ "path": "/" })), [""; 0]);
    assert_eq!(carried("move_file", json!({ "source": "/a", "destination": "/" })), ["/a"]);
}

#[test]
fn a_relative_path_is_carried_off_only_from_the_folder_that_the_call_names() {
    assert_eq!(carried("delete", json!({ "repo_path": "/a", "files": ["."] })), ["/a/."]);
    let carried = carried("run", json!({ "cwd": "/a", "command": "rm *" }));
    assert!(carried.iter().all(|path| path.starts_with("/a/")), "{carried:?}");
}

#[test]
fn a_query_names_its_files_and_content_names_none() {
    let arguments = json!({ "query": "ATTACH '/a b/c.db' AS c", "content": "/d" });
    let named = used("write", &arguments, &[Use::Changed]);
    assert!(named.contains(&"/a b/c.db".to_owned()) && !named.contains(&"/d".to_owned()));
}
