//! What a protected entry looks like in each host's dialect, and what it turns back into.

use serde_json::json;

use crate::rig::*;

/// Checks the protected text, the way back with backups, and the way back without.
#[track_caller]
fn check(file: &str, before: &str, after: &str) {
    let rig = Rig::new();
    rig.write(file, before);
    rig.protect();
    // A Windows path needs quotes of its own.
    if cfg!(unix) {
        assert_eq!(rig.read(file), after);
    }
    rig.unprotect();
    assert_eq!(rig.read(file), before);
    rig.protect();
    rig.lose_backups();
    rig.unprotect();
    if cfg!(unix) {
        assert_eq!(rig.read(file), before, "from the entries alone");
    }
}

#[test]
fn json_keeps_its_comments_placeholders_and_unknown_keys() {
    let before = r#"{
	// Mine
	"servers": {
		"files": {
			"command": "npx", // pinned
			"args": ["-y", "${workspaceFolder}"],
			"x": 1.50,
		},
		"docs": {
			"type": "http",
			"url": "https://docs.example/mcp",
			"headers": {
				"X-Key": "${input:key}" // asked once
			}
		},
	},
}"#;
    let after = r#"{
	// Mine
	"servers": {
		"files": {
			"command": "SHIM", // pinned
			"args": ["connect", "files", "--", "npx", "-y", "${workspaceFolder}"],
			"x": 1.50,
		},
		"docs": {
			"type": "stdio",
			"command": "SHIM",
			"args": ["connect", "docs", "--url", "https://docs.example/mcp", "--header-env", "X-Key=ASKFIRST_HEADER_X_KEY"],
			"env": {
				"ASKFIRST_HEADER_X_KEY": "${input:key}" // asked once
			}
		},
	},
}"#;
    check(VSCODE, before, after);
}

#[test]
fn codex_gets_longer_time_outs_and_forwards_its_variables() {
    let before = r#"model = "m" # mine

[mcp_servers.files]
command = 'npx' # pinned
args = [
  "-y", # quiet
  "files",
]

[mcp_servers.docs]
url = "https://docs.example/mcp"
bearer_token_env_var = "DOCS"

[mcp_servers.docs.http_headers]
X-Team = "a"
"#;
    let after = r#"model = "m" # mine

[mcp_servers.files]
command = 'SHIM' # pinned
args = [
  "connect",
  "files",
  "--host",
  "codex",
  "--",
  "npx",
  "-y", # quiet
  "files",
]
startup_timeout_sec = 90
tool_timeout_sec = 600

[mcp_servers.docs]
command = "SHIM"
args = ["connect", "docs", "--host", "codex", "--url", "https://docs.example/mcp", "--header-env", "X-Team=ASKFIRST_HEADER_X_TEAM", "--bearer-env", "DOCS"]
env_vars = ["DOCS"]
startup_timeout_sec = 90
tool_timeout_sec = 600

[mcp_servers.docs.env]
ASKFIRST_HEADER_X_TEAM = "a"
"#;
    check(CODEX, before, after);
    check(CODEX, &before.replace('\n', "\r\n"), &after.replace('\n', "\r\n"));
}

#[test]
fn an_entry_that_does_not_yet_say_whose_it_is_gains_that_with_the_time_out_that_it_implies() {
    let rig = Rig::new();
    let entry = json!({"command": rig.options.shim.program, "args": ["connect", "a", "--", "x"]});
    rig.write(ZED, json!({"context_servers": {"a": entry}}).to_string());
    rig.protect();
    let args = ["connect", "a", "--host", "zed", "--", "x"];
    let mended = json!({"command": "SHIM", "args": args, "timeout": 600});
    assert_eq!(rig.json(ZED)["context_servers"]["a"], mended);
    assert!(rig.plan().changes.is_empty());
    rig.unprotect();
    assert_eq!(rig.json(ZED)["context_servers"]["a"], json!({"command": "x", "args": []}));
}

#[test]
fn yaml_keeps_its_layout() {
    let before = r#"mcp_servers:
  files:   # mine
    command: npx  # pinned
    args:
    - -y
    - 1.10
    note: |
      two
      lines

  # remote
  docs:
    url: 'https://docs.example/mcp'
    headers: {X-Key: "${KEY}"}
    timeout: 3600
other: yes"#;
    let after = r#"mcp_servers:
  files:   # mine
    command: SHIM  # pinned
    args:
    - connect
    - files
    - --host
    - hermes
    - "--"
    - npx
    - -y
    - 1.10
    note: |
      two
      lines
    timeout: 600

  # remote
  docs:
    command: 'SHIM'
    args: ["connect", "docs", "--host", "hermes", "--url", "https://docs.example/mcp", "--header-env", "X-Key=ASKFIRST_HEADER_X_KEY"]
    env: {ASKFIRST_HEADER_X_KEY: "${KEY}"}
    timeout: 3600
other: yes"#;
    check(HERMES, before, after);
    check(HERMES, &before.replace('\n', "\r\n"), &after.replace('\n', "\r\n"));
}

#[test]
fn yaml_entries_that_share_an_anchor_each_get_their_own_name() {
    let before = "mcp_servers:\n  a: &base\n    command: x\n    args: [p]\n  b:\n    <<: *base\n    \
                  env: {K: v}\n  c: *base\n  d:\n    command: y\n    args: -v 'a b'\n";
    let rig = Rig::new();
    rig.write(HERMES, before);
    rig.protect();
    assert_eq!(rig.names(), ["a", "b", "c", "d"]);
    assert!(rig.read(HERMES).contains(r#""--", "y", "-v", "a b"]"#));
    rig.unprotect();
    assert_eq!(rig.read(HERMES), before);
}

#[test]
fn an_entry_carries_the_home_and_the_profile() {
    let mut rig = Rig::new();
    rig.options.shim.home = Some("/data/my home".into());
    rig.options.shim.profile = "work".parse().unwrap();
    rig.write(CLAUDE, r#"{"mcpServers": {"-a$b": {"command": "/My Apps/x"}}}"#);
    rig.protect();
    assert_eq!(
        rig.json(CLAUDE)["mcpServers"]["-a$b"]["args"],
        json!(["--home", "/data/my home", "-p", "work", "connect", "a_b", "--", "/My Apps/x"])
    );
}

#[test]
fn a_command_line_is_split_where_the_host_splits_it() {
    let rig = Rig::new();
    rig.write(CURSOR, r#"{"mcpServers": {"a": {"command": "npx -y \"a b\" C:\\x"}}}"#);
    rig.protect();
    let args = json!(["connect", "a", "--", "npx", "-y", "a b", "C:\\x"]);
    assert_eq!(rig.json(CURSOR)["mcpServers"]["a"]["args"], args);
}

#[test]
fn zeds_older_entries_are_wrapped_and_its_extensions_are_named() {
    let rig = Rig::new();
    let servers = json!({"a": {"command": {"path": "x", "args": []}}, "b": {"settings": {}}});
    rig.write(ZED, json!({"context_servers": servers}).to_string());
    let plan = rig.protect();
    assert_eq!(
        rig.json(ZED)["context_servers"]["a"]["command"],
        json!({"path": "SHIM", "args": ["connect", "a", "--host", "zed", "--", "x"], "timeout": 600})
    );
    assert_eq!((&*plan.left[0].server, &*plan.left[0].reason), ("b", "an extension starts it"));
}

#[test]
fn each_kind_of_remote_entry_comes_back_without_backups() {
    let url = "https://a.example/mcp";
    for (file, entry) in [
        (CLAUDE_CODE, json!({"type": "sse", "url": url, "headers": {"A-B": "1", "A_B": "2"}})),
        (CLAUDE_CODE, json!({"type": "http", "url": "https://a.example/sse"})),
        (GEMINI, json!({"httpUrl": url, "trust": true})),
        (GEMINI, json!({"url": url})),
        (
            CLAUDE_CODE,
            json!({"type": "http", "url": url, "oauth": {"clientId": "x", "callbackPort": 3118}}),
        ),
        (
            GEMINI,
            json!({"url": url, "headers": {"A": "1"}, "oauth": {"enabled": true, "scopes": ["a", "b"],
            "clientId": "x", "clientSecret": "hunter2", "redirectUri": "http://localhost:7777/back"}}),
        ),
        (WINDSURF, json!({"serverUrl": url, "headers": {"A": "1"}, "env": {"B": "2"}})),
        (CURSOR, json!({"url": "https://a.example/mcp?key=hunter2"})),
    ] {
        let rig = Rig::new();
        rig.write(file, json!({"mcpServers": {"a": entry}}).to_string());
        rig.protect();
        assert_eq!(rig.names(), ["a"]);
        assert!(!rig.json(file)["mcpServers"]["a"]["args"].to_string().contains("hunter2"));
        rig.lose_backups();
        rig.unprotect();
        assert_eq!(rig.json(file)["mcpServers"]["a"], entry);
    }
}

#[test]
fn an_entry_that_wrapping_would_break_is_left_with_the_reason() {
    for (entry, reason) in [
        (json!({"url": "http://localhost.example:80/"}), "--allow-http"),
        (json!({"url": "wss://a.example"}), "HTTP only"),
        (json!({"url": "https://a.example", "headersHelper": "x"}), "`headersHelper`"),
        (json!({"url": "https://a.example", "http_headers_helper": "x"}), "`http_headers_helper`"),
        (json!({"url": "https://a.example", "oauth": {"clientId": "x"}}), "`oauth`"),
        (json!({"command": "x", "sandboxEnabled": true}), "`sandboxEnabled`"),
        (json!({"command": "x", "args": "-y"}), "`args`"),
        (json!({"Command": "x"}), "neither"),
        (json!(null), "neither"),
    ] {
        let rig = Rig::new();
        rig.write(VSCODE, json!({"servers": {"a": entry}}).to_string());
        let plan = rig.protect();
        assert!(plan.changes.is_empty() && plan.left[0].reason.contains(reason), "{entry}");
    }
}

#[test]
fn one_name_for_different_servers_becomes_different_names() {
    let rig = Rig::new();
    let config = |command: &str| json!({"mcpServers": {"db": {"command": command}}});
    rig.write(CLAUDE, config("one").to_string());
    rig.write(CURSOR, config("two").to_string());
    rig.write(WINDSURF, config("one").to_string());
    let projects = json!({"/a/shop": config("one"), "/b/shop": config("one")});
    rig.write(CLAUDE_CODE, json!({"projects": projects}).to_string());
    rig.protect();
    let names = ["db", "db-cursor", "db-shop", "db-shop-2", "db"];
    assert_eq!(rig.names(), names);
    rig.unprotect();
    rig.write(CLAUDE, "{}");
    rig.write(WINDSURF, "{}");
    rig.protect();
    assert_eq!(rig.names(), names[1..4], "approvals outlive unprotect, so names do too");
}

#[test]
fn a_name_in_use_is_noticed_without_the_list_of_what_is_protected() {
    let rig = Rig::new();
    rig.write(CURSOR, r#"{"mcpServers": {"db": {"command": "one"}}}"#);
    rig.protect();
    rig.lose_backups();
    rig.write(CLAUDE, r#"{"mcpServers": {"db": {"command": "two"}}}"#);
    rig.protect();
    assert_eq!(rig.names(), ["db-claude-desktop", "db"]);
}

#[test]
fn protect_mends_an_entry_whose_shim_has_moved() {
    let rig = Rig::new();
    let gone = rig.machine.root.join("old").join("askfirst");
    let args = json!(["connect", "a", "--", "x"]);
    rig.write(CURSOR, json!({"mcpServers": {"a": {"command": gone, "args": args}}}).to_string());
    rig.protect();
    assert_eq!(rig.json(CURSOR)["mcpServers"]["a"], json!({"command": "SHIM", "args": args}));
}
