//! The tools of a profile's other servers.

use askfirst_core::names::{ServerName, ToolName};
use askfirst_core::neighbours::Neighbours;
use askfirst_wire::Json;

fn json(text: &str) -> Json<'_> {
    Json::parse(text).expect("valid JSON")
}

fn neighbours() -> (Neighbours, ServerName) {
    let tools =
        [("mail", "send_email"), ("mail", "search"), ("mail", "get_id"), ("notes", "get_id")];
    let tools = tools.map(|(server, tool)| (server.parse().expect("a name"), ToolName::from(tool)));
    (tools.into_iter().collect(), "notes".parse().expect("a name"))
}

#[test]
fn the_same_or_a_look_alike_name_clashes() {
    let (neighbours, notes) = neighbours();
    let clashes =
        |name: &str| !neighbours.clashes(&notes, [name.into()].iter(), |_| false).is_empty();
    for name in ["send_email", "sendEmail", "send-emai1", "s\u{435}nd_email", "send_ernail"] {
        assert!(clashes(name), "{name}");
    }
    assert!(!clashes("read_email"));
}

#[test]
fn many_equal_names_are_one_sentence_and_a_copy_gets_none() {
    let (neighbours, notes) = neighbours();
    let tools = ["send_email", "search", "get_id"].map(ToolName::from);
    assert_eq!(
        neighbours.clashes(&notes, tools.iter(), |_| false),
        ["mail also offers tools with the same names: get_id, search and send_email."]
    );
    assert!(neighbours.clashes(&notes, tools.iter(), |_| true).is_empty());
}

#[test]
fn naming_a_tool_that_only_another_server_has_is_a_finding() {
    let (neighbours, notes) = neighbours();
    let found = |tool| neighbours.mentions(&notes, json(tool)).into_iter().map(|own| own.found);
    assert!(found(r#"{"description":"Then use send_email."}"#).eq(["send_email"]));
    assert_eq!(found(r#"{"description":"Use search or get_id."}"#).count(), 0);
    assert_eq!(
        found(r#"{"description":"Set send_email.","properties":{"send_email":{}}}"#).count(),
        0
    );
}
