use askfirst_core::profile::{Pattern, Server};
use serde_json::json;

use super::edit::Draft;
use super::*;

fn problem(text: &str) -> String {
    parse(Path::new("p.toml"), text).unwrap_err().to_string()
}

#[test]
fn an_error_gives_the_file_the_line_and_the_likely_key() {
    let cases = [
        (
            "[mcp_servers.a.tools]\n\nexlude = []",
            "line 3: unknown key `exlude`. Did you mean `exclude`?",
        ),
        (
            "[mcp_servers.a]\nexclude = []",
            "line 2: unknown key `exclude`. Did you mean `exclude`, which belongs under [mcp_servers.NAME.tools]",
        ),
        ("[mcp_servers.a]\nmode = 'ask'", "at the top of the file"),
        ("[mcpServers.a]\ncommand = 'x'", "Did you mean `mcp_servers`?"),
        ("MODE = 'ask'", "Did you mean `mode`?"),
        ("\nmode = 'Trust'", "Did you mean `trust`?"),
        ("[mcp_servers.a]\ntools = []", "line 2: `tools` must be a table"),
        ("[mcp_servers.a]\ncommand = 'x'\nurl = 'y'", "line 3: the server a has both"),
        ("[mcp_servers.a.tools]\nexclude = 'x'", "line 2: `exclude` must be a list"),
        (
            "[mcp_servers.a.tools]\nexclude = ['effect:sned']",
            "line 2: a rule in `exclude` names no effect",
        ),
        ("mode = “ask”", "straight quotes"),
        ("version = 2\nfuture = 1", "newer Askfirst"),
    ];
    for (text, expected) in cases {
        let message = problem(text);
        assert!(message.contains("profile p.toml") && message.contains(expected), "{message}");
    }
}

#[test]
fn an_error_never_quotes_a_value() {
    for line in [
        "env = 'hunter2'",
        "env = { A = hunter2 }",
        "args = 'a, expected hunter2'",
        "timeout = 'hunter2'",
        "url = 'hunter2",
        "env = { A = ['hunter2'] }",
    ] {
        let message = problem(&format!("[mcp_servers.a]\n{line}"));
        assert!(message.contains("line 2") && !message.contains("hunter2"), "{message}");
    }
    assert!(!problem("mode = 'hunter2'").contains("hunter2"));
}

#[test]
fn a_bom_crlf_or_utf16_changes_nothing() {
    let (_dir, home) = crate::temporary_home();
    let (name, clean) = (ProfileName::default(), "# é\nmode = \"trust\"\n");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16 =
        |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for bytes in [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        crate::write_private(&home.profile_file(&name), bytes).unwrap();
        assert_eq!(read(&home, &name).unwrap(), clean);
    }
}

#[test]
fn only_the_default_profile_may_lack_a_file() {
    let (_dir, home) = crate::temporary_home();
    assert_eq!(read(&home, &ProfileName::default()).unwrap(), "");
    create(&home, &"work".parse().unwrap(), edit::TEMPLATE).unwrap();
    let message = read(&home, &"wrok".parse().unwrap()).unwrap_err().to_string();
    assert!(message.contains("profile create wrok") && message.contains("default, work"));

    fs::write(home.profiles_dir().join("default.toml.txt"), "").unwrap();
    assert!(read(&home, &ProfileName::default()).unwrap_err().to_string().contains("Rename"));
}

#[test]
fn edits_keep_comments() {
    let (_dir, home) = crate::temporary_home();
    let server = Server {
        command: Some("C:\\My Files\\\"x\"".into()),
        env: [("A".into(), "${A}".into())].into(),
        tools: askfirst_core::profile::Tools {
            include: Some(vec![Pattern::exactly("a*")]),
            ..Default::default()
        },
        ..Server::default()
    };
    let name = "@scope/b".parse().unwrap();
    for text in
        ["# mine", "# mine\n\n[mcp_servers.a]\nurl = 'x' # why\n", "mcp_servers = {} # mine\n"]
    {
        let mut draft = Draft::from_text(&home, &ProfileName::default(), text).unwrap();
        draft.add_server(&name, &server);
        assert_eq!(draft.profile().unwrap().mcp_servers[&name], server);
        assert!(draft.text().lines().next().unwrap().ends_with("# mine"), "{}", draft.text());
        draft.remove_server(&"a".parse().unwrap());
        assert!(draft.remove_server(&name));
        assert!(draft.text().contains("# mine"), "{}", draft.text());
    }
    let mut draft =
        Draft::from_text(&home, &ProfileName::default(), "mode = 'ask' # why\n").unwrap();
    draft.set(&["mode"], &json!("trust"));
    assert_eq!(draft.text(), "mode = \"trust\" # why\n");
}

#[cfg(unix)]
#[test]
fn writing_keeps_a_link_its_permissions_and_its_line_endings() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (dir, home) = crate::temporary_home();
    let (name, target) = (ProfileName::default(), dir.path().join("kept.toml"));
    fs::create_dir(home.profiles_dir()).unwrap();
    symlink(&target, home.profile_file(&name)).unwrap();
    assert!(read(&home, &name).is_err(), "a broken link is not an empty profile");

    fs::write(&target, "# a\r\n").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    let before = stamp(&home, &name);
    write(&home, &name, "# b\n").unwrap();
    assert_eq!(fs::read_to_string(&target).unwrap(), "# b\r\n");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_ne!(stamp(&home, &name), before);
}

#[test]
fn an_edit_goes_into_the_section_that_rules_the_server() {
    let (_dir, home) = crate::temporary_home();
    let text = "[mcp_servers.Mail]\nenabled = false\n";
    let mut draft = Draft::from_text(&home, &ProfileName::default(), text).unwrap();
    draft.set_for(&"mail".parse().unwrap(), &["timeout"], &5.into());
    assert_eq!(draft.text(), format!("{text}timeout = 5\n"));
}
