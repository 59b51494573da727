//! Putting the hook into hosts' files, taking it out, and telling whether a host would run it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use askfirst_hosts::*;
use serde_json::{Value, json};

use crate::rig::*;

const SETTINGS: &str = ".claude/settings.json";
const CURSOR_HOOKS: &str = ".cursor/hooks.json";
const CODEX_HOOKS: &str = ".codex/hooks.json";

impl Rig {
    fn hook_file(&self, host: Host) -> PathBuf {
        self.machine.hook_place(host).unwrap().path
    }

    /// Protects the host's entries too.
    fn install(&self, host: Host) -> Plan {
        let (editor, place) = (self.editor(), self.machine.hook_place(host).unwrap());
        let mut plan =
            editor.protect(&editor.places_of(Some(host)).unwrap(), &self.options).unwrap();
        editor.install_hooks(&mut plan, &[place], &self.options.shim);
        self.apply(plan)
    }

    fn uninstall(&self, host: Host) {
        let plan = self
            .editor()
            .unprotect(&[self.machine.hook_place(host).unwrap()], Extent::Everything)
            .unwrap();
        assert_eq!(self.apply(plan).errors, []);
    }

    fn hook(&self, host: Host) -> Hook {
        self.machine.hooks().into_iter().find(|hook| hook.place.host == host).unwrap()
    }
}

fn with_hooks() -> impl Iterator<Item = Host> {
    Host::ALL.into_iter().filter(|host| ![Host::ClaudeDesktop, Host::Zed].contains(host))
}

/// One host for each way of listing hooks: in groups, with a version, and in YAML.
const LAYOUTS: [Host; 3] = [Host::ClaudeCode, Host::Cursor, Host::Hermes];

/// Files that each host could have, most with someone else's hook for the same event.
fn samples(host: Host) -> Vec<String> {
    if host == Host::Hermes {
        let samples = [
            "",
            "# theirs\n",
            "model: a # theirs",
            "hooks: {}\nmodel: a\n",
            "hooks:\nmodel: a\n",
            "hooks:\n  pre_tool_call: []\n",
            "hooks:\n  pre_tool_call:\n  - command: theirs # kept\n  # below\nmodel: a\n",
            "hooks:\n    pre_tool_call:\n        -   command: theirs\n            timeout: 5\n",
            "hooks: {pre_tool_call: [{command: theirs}]}\n",
            "base: &base\n  pre_tool_call: [{command: theirs}]\nhooks: *base\n",
            "mcp_servers:\n  a:\n    command: x # theirs\n",
        ];
        return samples.map(str::to_owned).into();
    }
    let rig = Rig::new();
    rig.install(host);
    let written: Value = serde_json::from_slice(&fs::read(rig.hook_file(host)).unwrap()).unwrap();
    let (event, list) = written["hooks"].as_object().unwrap().iter().next().unwrap();
    let hook = json!({ "command": "theirs" });
    let item = if list[0]["hooks"].is_array() { json!({ "hooks": [hook] }) } else { hook };
    let whole = json!({ "version": 1, "hooks": { event: [item] }, "z": 1 });
    vec![
        String::new(),
        "{}".to_owned(),
        "// theirs\n".to_owned(),
        json!({ "version": 1, "hooks": {} }).to_string(),
        json!({ "hooks": { event: [] } }).to_string(),
        whole.to_string(),
        format!("\u{feff}{whole:#}\n"),
        format!(
            "{{\n\t\"hooks\": {{\n\t\t\"{event}\": [\n\t\t\t{item}, // kept\n\t\t],\n\t}},\n}}\n"
        ),
    ]
}

#[test]
fn the_hook_goes_in_once_beside_others_and_the_file_comes_back_byte_for_byte() {
    for host in LAYOUTS {
        let rig = Rig::new();
        let path = rig.hook_file(host);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let both_ends = |it: String| BTreeSet::from([it.replace('\n', "\r\n"), it]);
        for sample in samples(host).into_iter().flat_map(both_ends) {
            fs::write(&path, &sample).unwrap();
            let plan = rig.install(host);
            let text = fs::read_to_string(&path).unwrap();
            assert_eq!((plan.changes.len(), plan.errors), (1, vec![]), "{sample}");
            assert!(
                matches!(rig.hook(host).state, HookState::On | HookState::Untrusted(_)),
                "{text}"
            );
            for word in ["theirs", "kept", "below"] {
                assert_eq!(text.contains(word), sample.contains(word), "{text}");
            }
            assert!(rig.install(host).changes.is_empty(), "{text}");
            rig.uninstall(host);
            assert_eq!(fs::read_to_string(&path).unwrap(), sample);
        }
    }
}

#[test]
fn without_backups_the_hook_is_still_taken_out_and_nothing_else() {
    for host in LAYOUTS {
        let rig = Rig::new();
        let path = rig.hook_file(host);
        for sample in samples(host).into_iter().filter(|it| it.contains("theirs")) {
            rig.write(path.to_str().unwrap(), &sample);
            rig.install(host);
            rig.lose_backups();
            rig.uninstall(host);
            let text = fs::read_to_string(&path).unwrap();
            assert!(!text.contains("askfirst") && text.contains("theirs"), "{text}");
            assert_eq!(text.contains("kept"), sample.contains("kept"), "{text}");
        }
    }
}

#[test]
fn a_file_and_the_folders_that_were_made_for_the_hook_go_with_it() {
    for host in with_hooks() {
        let rig = Rig::new();
        fs::create_dir(&rig.machine.user).unwrap();
        rig.install(host);
        rig.uninstall(host);
        assert_eq!(rig.machine.user.read_dir().unwrap().count(), 0, "{host}");
    }
}

#[test]
fn what_was_added_since_stays_even_within_askfirsts_own_group() {
    let rig = Rig::new();
    rig.install(Host::ClaudeCode);
    rig.edit(SETTINGS, "\"hooks\": [", "\"hooks\": [{ \"command\": \"theirs\" },");
    assert_eq!(rig.hook(Host::ClaudeCode).state, HookState::On);
    rig.uninstall(Host::ClaudeCode);
    let hooks = &rig.json(SETTINGS)["hooks"];
    assert_eq!(hooks["PreToolUse"][0]["hooks"], json!([{ "command": "theirs" }]));
    assert_eq!(hooks.get("PostToolUse"), None);

    rig.install(Host::Cursor);
    rig.edit(CURSOR_HOOKS, "\"hooks\": {", "\"hooks\": { \"stop\": [{ \"command\": \"a\" }],");
    rig.uninstall(Host::Cursor);
    assert_eq!(
        rig.json(CURSOR_HOOKS),
        json!({ "version": 1, "hooks": { "stop": [{ "command": "a" }] } })
    );
}

#[cfg(unix)]
#[test]
fn each_host_gets_the_hook_in_its_own_terms() {
    let rig = Rig::new();
    for host in with_hooks() {
        rig.install(host);
    }
    let command = "SHIM hook cursor";
    assert_eq!(
        rig.json(CURSOR_HOOKS)["hooks"]["beforeMCPExecution"],
        json!([{ "command": command, "timeout": 300, "failClosed": true }])
    );
    assert_eq!(
        rig.json(GEMINI)["hooks"]["AfterTool"][0]["hooks"],
        json!([{ "type": "command", "name": "askfirst", "command": "SHIM hook gemini", "timeout": 600_000 }])
    );
    let start = "hooks:\n  pre_tool_call:\n    - matcher: \"mcp_.*\"\n      command: SHIM hook hermes\n      timeout: 300\n      fail_closed: true\n";
    assert!(rig.read(HERMES).starts_with(start), "{}", rig.read(HERMES));
}

#[test]
fn on_windows_claude_code_needs_no_shell() {
    let mut rig = Rig::new();
    rig.machine.system = System::Windows;
    rig.install(Host::ClaudeCode);
    assert_eq!(
        rig.json(SETTINGS)["hooks"]["PreToolUse"][0]["hooks"][0],
        json!({ "type": "command", "command": "SHIM", "args": ["hook", "claude-code"], "timeout": 600 })
    );
}

#[test]
fn a_hook_that_was_weakened_or_points_nowhere_is_mended_and_keeps_its_profile() {
    let mut rig = Rig::new();
    rig.options.shim.profile = "work".parse().unwrap();
    rig.install(Host::Cursor);
    rig.options.shim.profile = Default::default();
    let whole = rig.json(CURSOR_HOOKS);
    let damage =
        [("true", "false"), ("300", "1"), ("beforeMCP", "x"), ("askfirst", "gone/askfirst")];
    for (from, to) in damage {
        rig.edit(CURSOR_HOOKS, from, to);
        assert!(matches!(rig.hook(Host::Cursor).state, HookState::Damaged(_)), "{to}");
        rig.install(Host::Cursor);
        assert_eq!(rig.json(CURSOR_HOOKS), whole);
    }
}

#[test]
fn a_file_whose_hooks_cannot_be_understood_is_left_alone() {
    let cases = [
        ("{\n\"hooks\": [1]}", "line 2"),
        ("{\"hooks\": {\"PreToolUse\": {\"a\": 1}}}", "a list for each event"),
        ("{\"hooks\": {\"a\": [], \"a\": []}}", "appears twice"),
        ("{\"hooks\": ", "cannot be read as JSON"),
    ];
    for (text, cause) in cases {
        let rig = Rig::new();
        rig.write(CODEX_HOOKS, text);
        assert!(rig.install(Host::Codex).errors[0].problem.contains(cause), "{text}");
        assert_eq!(rig.read(CODEX_HOOKS), text);
    }
}

#[test]
fn a_key_that_moves_later_is_in_no_backup_of_a_file_that_also_has_the_hook() {
    let mut rig = Rig::new();
    let original = "{\n  \"mcpServers\": {\n    \"a\": { \"command\": \"x\", \"env\": { \"K\": \"hunter2\" } }\n  }\n}\n";
    rig.write(GEMINI, original);
    rig.install(Host::Gemini);
    rig.options.move_keys = true;
    rig.protect();
    let folder = rig.editor().directory.join("backups").read_dir().unwrap().next().unwrap();
    for backup in folder.unwrap().path().read_dir().unwrap() {
        assert!(!fs::read_to_string(backup.unwrap().path()).unwrap().contains("hunter2"));
    }
    rig.unprotect();
    assert_eq!(rig.read(GEMINI), original);
}

#[test]
fn a_setting_that_turns_hooks_off_is_named() {
    let managed = "../etc/claude-code/managed-settings.json";
    let cases = [
        (Host::ClaudeCode, SETTINGS, r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        (Host::ClaudeCode, managed, r#"{"allowManagedHooksOnly": true}"#, "administrator"),
        (Host::Gemini, GEMINI, r#"{"hooksConfig": {"enabled": false}}"#, "hooksConfig.enabled"),
        (Host::Gemini, GEMINI, r#"{"hooksConfig": {"disabled": ["askfirst"]}}"#, ".disabled"),
        (Host::Codex, CODEX, "[features]\nhooks = false\n", "features.hooks"),
        (Host::Codex, "../etc/codex/requirements.toml", "allow_managed_hooks_only = true", "admin"),
        (
            Host::Vscode,
            ".config/Code/User/settings.json",
            r#"{"chat.useHooks": false}"#,
            "useHooks",
        ),
    ];
    for (host, file, text, cause) in cases {
        let rig = Rig::new();
        rig.write(file, text);
        rig.install(host);
        assert!(matches!(rig.hook(host).state, HookState::Off(it) if it.contains(cause)), "{text}");
    }
}

#[test]
fn a_project_turns_the_hook_off_for_itself_alone() {
    let mut rig = Rig::new();
    let shop = rig.machine.user.join("shop");
    rig.write("shop/.claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    rig.machine.directory = Some(shop.clone());
    rig.install(Host::ClaudeCode);
    let (hook, config) = (rig.hook(Host::ClaudeCode), shop.join(".mcp.json"));
    assert!(hook.sees(&config, None) && !hook.sees(&config, Some(&shop)));
    assert!(hook.problems()[0].contains("settings.local.json"));
}

/// The digest is made as Codex 0.177 makes it.
#[cfg(unix)]
#[test]
fn codex_trusts_only_this_hook_in_this_position() {
    let mut rig = Rig::new();
    rig.options.shim.program = "askfirst".into();
    rig.install(Host::Codex);
    let digest = "c96422ef744a51542c4aa60a6112622d8e4a8e60be2aeed3ef7e75bc0f36c6cc";
    let is_on = |position: &str, digest: &str, more: &str| {
        let key = format!("{}:pre_tool_use:{position}", rig.hook_file(Host::Codex).display());
        rig.write(
            CODEX,
            format!("[hooks.state.'{key}']\ntrusted_hash = 'sha256:{digest}'\n{more}"),
        );
        rig.hook(Host::Codex).state == HookState::On
    };
    assert!(is_on("0:0", digest, ""));
    assert!(!is_on("1:0", digest, "") && !is_on("0:0", "00", ""));
    assert!(!is_on("0:0", digest, "enabled = false"));
}

#[test]
fn hermes_runs_the_hook_once_the_person_has_agreed() {
    let mut rig = Rig::new();
    rig.options.shim.program = "askfirst".into();
    rig.install(Host::Hermes);
    assert!(matches!(rig.hook(Host::Hermes).state, HookState::Untrusted(_)));
    let approval = json!({ "event": "pre_tool_call", "command": "askfirst hook hermes" });
    rig.write(".hermes/shell-hooks-allowlist.json", json!({ "approvals": [approval] }).to_string());
    assert_eq!(rig.hook(Host::Hermes).state, HookState::On);
}
