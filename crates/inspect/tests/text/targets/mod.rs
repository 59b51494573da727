//! Whom and what a call reaches, on tools shaped like real servers' tools.

mod spellings;

use askfirst_inspect::effects::{Effect, classify};
use askfirst_inspect::targets::{Finder, Found, Target, TargetKind, TooManyTargets};
use askfirst_wire::Json;
use serde_json::{Value, json};

/// `name(a b=x,y): description` takes `a`, and an enum `b`. With no brackets it has no schema.
fn tool(written: &str) -> Value {
    let (head, description) = written.split_once(": ").unwrap_or((written, ""));
    let (name, parameters) = head.trim_end_matches(')').split_once('(').unwrap_or((head, ""));
    let properties = parameters.split_whitespace().map(|it| match it.split_once('=') {
        Some((name, values)) => (name, json!({"enum": values.split(',').collect::<Vec<_>>()})),
        None => (it, json!({})),
    });
    let properties: Value = properties.collect();
    json!({"name": name, "description": description, "inputSchema": {"properties": properties}})
}

fn try_find(tool: &Value, arguments: &str) -> Result<Found, TooManyTargets> {
    Finder::new(tool).find(classify(tool).effects, Json::parse(arguments).expect(arguments))
}

/// Such as `person a@b.example + Attached /a.pdf`. An exact target's kind ends in `!`.
fn shown(tool: &Value, arguments: &str) -> String {
    let found = try_find(tool, arguments).unwrap();
    let targets = found
        .targets
        .iter()
        .map(|it| format!("{}{} {}", it.kind.name(), if it.is_exact { "!" } else { "" }, it.value));
    let paths = found.paths.iter().map(|it| format!("{:?} {}", it.role, it.text));
    let attached = found.attached.iter().map(|it| format!("attached {}", it.value));
    let flags = [(found.fills_password, "password"), (found.holds_card, "card")];
    let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name.to_owned());
    let all: Vec<_> = targets.chain(paths).chain(attached).chain(flags).collect();
    if all.is_empty() { "none".into() } else { all.join(" + ").replace('\n', "\\n") }
}

/// A line is a tool, or under it `ARGUMENTS => TARGETS`. `KEY <- TEXT` stands for one argument.
fn check(table: &str) {
    let (mut current, mut wrong) = (Value::Null, Vec::new());
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((arguments, expected)) = line.trim().rsplit_once(" => ") else {
            current = tool(line);
            continue;
        };
        let (arguments, expected) = match arguments.split_once(" <- ") {
            Some((key, text)) => {
                (json!({key: text.replace("\\n", "\n")}).to_string(), expected.replace("ALL", text))
            }
            None => (arguments.to_owned(), expected.to_owned()),
        };
        let found = shown(&current, &arguments);
        if found != expected {
            wrong.push(format!("{} {arguments}\n   {found}, not {expected}", current["name"]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn real_shaped_calls_have_their_targets() {
    check(include_str!("servers.txt"));
}

#[test]
fn a_target_is_what_the_server_would_act_on() {
    check(include_str!("disguises.txt"));
}

#[test]
fn each_statement_of_sql_has_its_kind_or_all_is_exact() {
    check(include_str!("sql.txt"));
}

#[test]
fn a_schema_explains_a_name_that_says_little() {
    let tool = json!({"name": "send_parcel", "inputSchema": {
        "properties": {
            "who": {"description": "The recipient of the parcel"},
            "copy": {"anyOf": [{"type": "array", "items": {"format": "email"}}]},
            "context": {"description": "Kubeconfig context to use"},
            "greeting": {"description": "What to say to the recipient"},
            "how": {"$ref": "#/$defs/How"}},
        "$defs": {"How": {"enum": ["keep", "delete_after"]}}}});
    let arguments = r#"{"who":"Jo","copy":["Sam"],"context":"live","greeting":"Hi","how":"keep"}"#;
    assert_eq!(shown(&tool, arguments), "person Jo + person Sam + project live + action keep");
}

#[test]
fn a_reader_names_its_projects_and_has_no_target() {
    let projects = |name, arguments| {
        let found = try_find(&tool(name), arguments).unwrap();
        assert!(found.targets.is_empty() && found.paths.is_empty());
        found.projects
    };
    assert_eq!(projects("get_issue(owner repo)", r#"{"repo":"b","owner":"a"}"#), ["a/b"]);
    assert_eq!(projects("git_log(repo_path)", r#"{"repo_path":"~/code"}"#), ["~/code"]);
}

#[test]
fn the_effects_that_are_given_decide() {
    let (finder, arguments) = (Finder::new(&json!({"name": "x"})), r#"{"recipient":"Jo"}"#);
    let kinds = |effect: Effect| -> Vec<_> {
        let found = finder.find(effect.into(), Json::parse(arguments).unwrap()).unwrap();
        found.targets.iter().map(|target| target.kind).collect()
    };
    assert_eq!(kinds(Effect::Read), []);
    assert_eq!(kinds(Effect::Send), [TargetKind::Person]);
    assert_eq!(kinds(Effect::Spend), [TargetKind::Account]);
}

#[test]
fn only_deleting_merging_deploying_and_publishing_stand_alone() {
    let alone = "delete_file|trash_email|merge_pull_request|deploy_site|publish_entry|push_files|\
        create_release|kill_process|post_webpage|git_clean|notes(action=list,delete)|\
        tidy: Deletes old rows.|kubectl_scale";
    let not_alone = "write_file|edit_file|move_file|send_email|create_issue|merge_cells|\
        list_deploy_keys|create_or_update_file(content)|put_blob: This will overwrite existing data.";
    for (names, expected) in [(alone, true), (not_alone, false)] {
        for name in names.split('|') {
            assert_eq!(Finder::new(&tool(name)).stands_alone(), expected, "{name}");
        }
    }
}

#[test]
fn what_a_person_writes_is_spelt_as_what_is_found() {
    use TargetKind::{Account, Action, Item, Person, Project, Site};
    for (kind, text, value, is_exact) in [
        (Person, " Jo <JO@Acme.example>", "jo@acme.example", false),
        (Person, "*@Acme.example", "*@acme.example", false),
        (Person, "everyone", "everyone", true),
        (Person, "a@x.example, b@x.example", "a@x.example, b@x.example", true),
        (Account, "de89 3704 0044 0532 0130 00", "DE89370400440532013000", false),
        (Site, "HTTPS://Docs.Acme.example:443/a", "docs.acme.example", false),
        (Site, "*.Bücher.example", "*.xn--bcher-kva.example", false),
        (Site, "*", "*", false),
        (Project, "acme/site", "acme/site", false),
        (Action, "drop table", "DROP TABLE", false),
        (Action, "delete", "delete", false),
        (Item, "ls  -l", "ls  -l", false),
    ] {
        assert_eq!(Target::written(kind, text), Target { kind, value: value.into(), is_exact });
    }
}

#[test]
fn more_than_ten_thousand_targets_are_refused_but_repeats_do_not_count() {
    let mail = |count: usize, distinct: usize| {
        let to: Vec<_> = (0..count).map(|at| format!("p{}@a.example", at % distinct)).collect();
        try_find(&tool("send_email"), &json!({"to": to}).to_string()).map(|it| it.targets.len())
    };
    assert_eq!(mail(10_000, 10_000), Ok(10_000));
    assert_eq!(mail(10_001, 10_001), Err(TooManyTargets));
    assert_eq!(mail(20_000, 3), Ok(3));
    let ids = json!({"ids": (0..10_001).collect::<Vec<_>>()}).to_string();
    assert!(try_find(&tool("delete_rows"), &ids).is_err());
}

#[test]
fn a_target_is_found_at_any_depth() {
    for depth in [3, 12, 13, 120] {
        let inner = r#"{"to":[{"id":"Jo"}],"x":"a@b.example"}"#;
        let arguments = r#"{"a":["#.repeat(depth) + inner + &"]}".repeat(depth);
        assert_eq!(shown(&tool("send_email"), &arguments), "person Jo + person a@b.example");
    }
}

/// A parser that tried each bracket twice would keep this test from ending.
#[test]
fn repetitive_text_neither_stalls_nor_overflows() {
    let pieces =
        "http:|http://a,|a.|.|a@|\"|<|(|&#|1111 |www.a.com/|[|/*|mailto:|é.|//a.b/|To: a\n";
    let mail = tool("send_email");
    for text in pieces.split('|').map(|piece| piece.repeat(5_000)) {
        let arguments = json!({"to": text, "body": text, "url": text, "raw": text, "x": text});
        assert!(!try_find(&mail, &arguments.to_string()).unwrap().targets.is_empty());
    }
    let pieces = "(|1+|NOT |- |CASE |a(|(SELECT |ARRAY[|CAST(|INTERVAL |* FROM (|a.|1 UNION SELECT |\
        CAST(a AS ARRAY<|POSITION(|CASE WHEN |{a:|a::b::|TRIM(|CONVERT(|* FROM a JOIN |a IN (";
    for piece in pieces.split('|') {
        for count in [19, 600, 5_000] {
            let sql = format!("SELECT {} ;;, FROM", piece.repeat(count));
            let found = try_find(&tool("execute_sql"), &json!({"sql": sql}).to_string()).unwrap();
            assert_eq!(
                found.targets,
                [Target { kind: TargetKind::Action, value: sql, is_exact: true }]
            );
        }
    }
}
