use serde_json::json;

use super::rig::Rig;
use crate::prompt::Answer;

fn granted(profile: serde_json::Value) -> Rig {
    let mut rig = Rig::new(profile);
    rig.call("create_draft", json!({}));
    rig.answer(Answer::Tool);
    rig
}

#[test]
fn a_restarted_server_hears_the_handshake_again_but_no_call() {
    let mut rig = granted(json!({}));
    rig.mute = true;
    let lost = rig.call("create_draft", json!({}));
    rig.mute = false;
    rig.server.clear();
    rig.crash();
    assert!(
        rig.response(lost).unwrap()["error"]["message"].as_str().unwrap().contains("It exited.")
    );

    let told = rig.call("create_draft", json!({}));
    rig.pass(1);
    assert!(rig.was_refused(told));
    let next = rig.call("create_draft", json!({}));
    let methods: Vec<_> =
        rig.server.iter().map(|message| message["method"].as_str().unwrap()).collect();
    assert_eq!(methods, ["initialize", "notifications/initialized", "tools/list", "tools/call"]);
    assert_eq!(rig.ran(), [next]);
}

#[test]
fn the_wait_between_restarts_doubles() {
    let mut rig = Rig::new(json!({}));
    let mut waits = Vec::new();
    for _ in 0..5 {
        let (crashed, starts) = (rig.now, rig.starts.len());
        rig.crash();
        while rig.starts.len() == starts {
            rig.pass(1);
        }
        waits.push((rig.starts[starts] - crashed).as_millis());
    }
    assert_eq!(waits, [250, 500, 1000, 2000, 4000]);
}

#[test]
fn time_spent_waiting_for_the_person_does_not_count_towards_the_time_out() {
    let mut rig = Rig::new(json!({ "mcp_servers": { "mail": { "timeout": 10 } } }));
    let call = rig.call("create_draft", json!({}));
    rig.pass(40);
    rig.mute = true;
    rig.answer(Answer::Once);
    rig.pass(5);
    rig.server_says(json!({ "id": "form", "method": "elicitation/create" }));
    rig.pass(300);
    rig.host_says(json!({ "id": "form", "result": {} }));
    rig.pass(4);
    assert!(rig.response(call).is_none());
    rig.pass(1);
    assert!(rig.response(call).unwrap().to_string().contains("timed out"));
    assert_eq!(rig.server.last().unwrap()["method"], "notifications/cancelled");
}

#[test]
fn a_handshake_that_follows_a_fatal_probe_goes_to_a_new_process() {
    let mut rig = Rig::unconnected(json!({}));
    rig.mute = true;
    let probe = rig.request("server/discover", json!({}));
    let initialize = rig.request("initialize", json!({}));
    rig.mute = false;
    rig.crash();
    assert_eq!(rig.response(probe).unwrap()["error"]["code"], -32601);
    assert!(rig.response(initialize).unwrap()["result"].is_object());
}

#[test]
fn nothing_of_askfirsts_own_is_sent_before_the_handshake_ends() {
    let mut rig = Rig::unconnected(json!({}));
    rig.request("initialize", json!({}));
    rig.call("create_draft", json!({}));
    rig.pass(5);
    assert_eq!(rig.server.len(), 1);
    rig.host_says(json!({ "method": "notifications/initialized" }));
    assert_eq!(rig.prompts().len(), 1);
}
