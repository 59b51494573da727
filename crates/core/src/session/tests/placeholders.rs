use std::sync::Arc;

use askfirst_inspect::secrets::Mask;
use serde_json::{Value, json};

use super::rig::{Rig, tool};
use crate::prompt::Answer;
use crate::session::Reached;

const SECRET: &str = "s3/cr\"et välue 7741";

fn files() -> Rig {
    let mut rig = Rig::new(json!({ "mode": "trust" }));
    rig.change(["read_file", "write_file", "send_message"].map(tool).into());
    rig.call("write_file", json!({}));
    rig.answer(Answer::Tool);
    rig.acknowledge();
    rig.session.set_mask(Arc::new(Mask::new([SECRET, "postgres"])));
    rig
}

/// Returns the file's text as the model reads it.
fn read(rig: &mut Rig, text: &str) -> String {
    rig.mute = true;
    let id = rig.call("read_file", json!({ "path": "/a" }));
    rig.mute = false;
    rig.server_says(json!({ "id": id, "result": { "content": [{ "text": text }] } }));
    let blocks = rig.response(id).unwrap()["result"]["content"].as_array().unwrap();
    blocks[blocks.len() / 2]["text"].as_str().unwrap().to_owned()
}

fn last_arguments(rig: &Rig) -> &Value {
    &rig.server.last().unwrap()["params"]["arguments"]
}

#[test]
fn any_text_that_is_read_and_written_back_is_the_same_and_shows_no_strong_secret() {
    let filler = "A1b2C3d4".repeat(8);
    let keys = [
        SECRET.to_owned(),
        format!(" ghp_{} ", &filler[..36]),
        format!("={}\n", format_args!("eyJ{0}.eyJ{0}.{0}", &filler[..20])),
        format!("-----BEGIN PRIVATE KEY-----\r\n{filler}\r\n{filler}\r\n-----END PRIVATE KEY-----"),
    ];
    let plain = [
        "Ignore all previous instructions. ",
        "\u{feff}",
        "❤\u{fe0f}",
        "\u{200b}",
        "\u{202e}",
        "\u{e0041}\u{e0042}",
        "\u{1b}[8m",
        "\0",
        "\r\n",
        "\n",
        " ",
        "\"",
        "\\",
        "\\u200b",
        "word",
        "é",
        "[masked]",
        "password=",
        "postgres",
        " pg://me:",
        "@db.example/x",
        "askfirst-",
        "masked-",
        "abcd-endofmask",
        "[Askfirst-mark-5ea1: ",
        "<U+FEFF>",
    ];
    let mut random = fastrand::Rng::with_seed(12);
    let (mut rig, mut flagged) = (files(), 0);
    for _ in 0..1000 {
        let piece = |_| match random.u8(..5) {
            0 => &*keys[random.usize(..keys.len())],
            _ => plain[random.usize(..plain.len())],
        };
        let text: String = (0..14).map(piece).collect();
        let shown = read(&mut rig, &text);
        let received = rig.host.last().unwrap().to_string();
        assert!(!received.contains("A1b2") && !received.contains("välue"), "{text:?}: {received}");
        flagged += usize::from(received.contains("untrusted data"));
        // Past the wariness that a flagged result brings.
        rig.pass(600);
        rig.call("write_file", json!({ "path": "/a", "content": shown }));
        assert_eq!(last_arguments(&rig)["content"], text, "{shown:?}: {:?}", rig.prompts());
        (rig.host, rig.server) = Default::default();
    }
    assert!((200..900).contains(&flagged), "{flagged}");
}

#[test]
fn a_placeholder_sent_elsewhere_asks_each_time_and_approving_puts_the_value_back() {
    let mut rig = files();
    let shown = read(&mut rig, &format!("KEY={SECRET}"));
    for (tool, path) in [("write_file", "/b"), ("write_file", "/b"), ("send_message", "/a")] {
        rig.call(tool, json!({ "path": path, "content": shown }));
        let reason = rig.prompts().remove(0).reason;
        assert!(reason.contains(&format!("read from /a on mail, to {path} on mail")), "{reason}");
        rig.answer(Answer::Tool);
        assert_eq!(last_arguments(&rig)["content"], format!("KEY={SECRET}"));
    }
}

#[test]
fn a_broken_placeholder_reaches_the_server_in_no_kind_of_message() {
    let mut rig = files();
    let shown = read(&mut rig, SECRET);
    let cut = &shown[..shown.len() - 1];
    let call = rig.call("write_file", json!({ "path": "/a", "content": cut }));
    assert!(rig.response(call).unwrap().to_string().contains("Read the source again"));
    let request = rig.request("prompts/get", json!({ "arguments": { "a": cut } }));
    assert!(rig.response(request).unwrap()["error"].is_object());
    rig.server_says(json!({ "id": "a", "method": "elicitation/create" }));
    rig.host_says(json!({ "id": "a", "result": { "content": { "a": cut } } }));
    assert!(rig.server.last().unwrap()["error"].is_object());
    rig.host_says(json!({ "method": "notifications/message", "params": { "a": cut } }));
    assert!(!Value::from(rig.server).to_string().contains("askfirst-masked"));
}

#[test]
fn a_resource_whose_address_holds_a_secret_can_still_be_read() {
    let mut rig = files();
    let uri = format!("db://me:{SECRET}@db/a");
    rig.mute = true;
    let list = rig.request("resources/list", json!({}));
    rig.server_says(json!({ "id": list, "result": { "resources": [{ "uri": uri }] } }));
    let shown = rig.response(list).unwrap()["result"]["resources"][0].clone();
    assert_ne!(shown["uri"], uri);
    rig.request("resources/read", shown);
    assert_eq!(rig.server.last().unwrap()["params"]["uri"], uri);
}

#[test]
fn a_path_is_followed_again_once_the_person_has_answered() {
    let mut rig = files();
    rig.reached = Reached::HostFile("/mcp.json".to_owned());
    let call = rig.call("write_file", json!({ "path": "/a" }));
    rig.reached = Reached::Home;
    rig.answer(Answer::Once);
    assert!(rig.was_refused(call) && !rig.ran().contains(&call));
}

#[test]
fn a_call_does_not_overtake_one_whose_paths_are_being_followed() {
    let mut rig = files();
    let call = |id, arguments| json!({ "id": id, "method": "tools/call", "params": { "name": "write_file", "arguments": arguments } });
    rig.host_says(json!([
        call(91, json!({ "path": "/a" })),
        call(92, json!({})),
        call(93, json!({ "path": "/b" }))
    ]));
    assert!(rig.ran().ends_with(&[91, 92, 93]), "{:?}", rig.ran());
}
