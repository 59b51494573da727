use super::*;

fn only(text: &str) -> Result<Imported, String> {
    parse(text).unwrap().servers.remove(0).server
}

fn settings(value: Value) -> profile::Server {
    serde_json::from_value(value).unwrap()
}

#[test]
fn a_hermes_server_keeps_its_filters_its_time_outs_and_its_spelling() {
    let imported = only(
        "model: x
base: &base {timeout: 3600, connect_timeout: 2.5}
mcp_servers:
  mail:
    <<: *base
    command: npx
    args: [-y, 1.10, 007, no, True]
    env: {PORT: 8080, TOKEN: '${env:TOKEN}'}
    enabled: no
    tools: {exclude: send_*, prompts: 'false'}
",
    );
    let expected = json!({
        "command": "npx", "args": ["-y", "1.10", "007", "no", "True"],
        "env": {"PORT": "8080", "TOKEN": "${TOKEN}"}, "timeout": 3600, "connect_timeout": 2.5,
        "enabled": false, "tools": {"exclude": ["send_*"], "prompts": false},
    });
    assert_eq!(imported.unwrap().settings, settings(expected));
}

#[test]
fn json_may_have_comments_and_other_hosts_keys() {
    let imported = only(
        r#"// mine
        {"mcpServers": {"web": {"serverUrl": "https://example.com", "timeout": 30000,
          "disabled": true, "excludeTools": ["a"], "autoApprove": ["b"],},}}"#,
    )
    .unwrap();
    let expected = json!({"url": "https://example.com", "timeout": 30, "enabled": false, "tools": {"exclude": ["a"]}});
    assert_eq!(imported.settings, settings(expected));
    assert_eq!(imported.notes.len(), 2);
}

#[test]
fn a_config_pasted_with_its_markdown_fence_is_read() {
    let clean = r#"{"mcpServers": {"a": {"command": "x"}}}"#;
    assert_eq!(only(&format!("```json\n{clean}\n```\n")).unwrap(), only(clean).unwrap());
}

#[test]
fn arguments_in_one_string_are_split() {
    for args in [r#""-y 'a b'""#, r#""['-y', 'a b']""#] {
        let imported = only(&format!("mcp_servers: {{a: {{command: x, args: {args}}}}}"));
        assert_eq!(imported.unwrap().settings.args, ["-y", "a b"]);
    }
}

#[test]
fn a_server_is_never_imported_without_a_filter_that_was_meant() {
    for rules in [
        "tools: {exlude: [a]}",
        "tool: {exclude: [a]}",
        "tools: {exclude: {a: 1}}",
        "enabled: maybe",
    ] {
        assert!(only(&format!("mcp_servers: {{a: {{command: x, {rules}}}}}")).is_err(), "{rules}");
    }
}

#[test]
fn a_syntax_error_gives_the_line_and_quotes_nothing() {
    for text in ["{\n\"token\": \"hunter2", "a: 1\ntoken: \"hunter2\" x"] {
        let problem = parse(text).err().unwrap();
        assert!(problem.contains("line 2") && !problem.contains("hunter2"), "{problem}");
    }
}
