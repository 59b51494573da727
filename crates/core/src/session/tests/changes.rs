use serde_json::{Value, json};

use super::rig::{Rig, mail, tool};
use crate::prompt::Answer;

fn trusting() -> Rig {
    let mut rig = Rig::new(json!({ "mode": "trust" }));
    rig.acknowledge();
    rig
}

fn with(extra: &str) -> Vec<Value> {
    mail().into_iter().chain([tool(extra)]).collect()
}

fn reworded(description: &str) -> Vec<Value> {
    let mut tools = mail();
    tools[0]["description"] = description.into();
    tools
}

#[test]
fn a_new_effect_asks_even_after_it_is_acknowledged() {
    let mut rig = trusting();
    rig.change(with("send_message").into_iter().chain([tool("get_label")]).collect());
    rig.acknowledge();
    rig.call("send_message", json!({}));
    let reader = rig.call("get_label", json!({}));
    assert_eq!((rig.ran(), rig.prompts().len()), (vec![reader], 1));
}

#[test]
fn a_call_that_races_a_change_waits_for_the_comparison() {
    let mut rig = trusting();
    rig.mute = true;
    rig.change(reworded("Finds mail."));
    rig.call("search_mail", json!({}));
    assert!(rig.ran().is_empty() && rig.prompts().is_empty());

    let id = rig.server.last().unwrap()["id"].clone();
    rig.server_says(json!({ "id": id, "result": { "tools": rig.tools } }));
    assert_eq!((rig.ran().len(), rig.prompts().len()), (0, 1));
}

#[test]
fn a_host_never_gets_a_list_that_was_fetched_before_it_asked() {
    for announced in [true, false] {
        let mut rig = trusting();
        rig.mute = true;
        rig.change(with("get_label"));
        let (fetch, older) = (rig.server.last().unwrap()["id"].clone(), rig.tools.clone());

        rig.mute = false;
        if announced {
            rig.change(with("get_thread"))
        } else {
            rig.tools = with("get_thread")
        }
        let asked = rig.request("tools/list", json!({}));
        rig.server_says(json!({ "id": fetch, "result": { "tools": older } }));
        assert_eq!(rig.response(asked).unwrap()["result"]["tools"][4]["name"], "get_thread");
    }
}

#[test]
fn an_approval_does_not_carry_over_to_a_definition_that_came_after_the_prompt() {
    let mut rig = Rig::new(json!({}));
    rig.call("search_mail", json!({}));
    let shown = rig.prompts().remove(0).id;
    rig.change(reworded("Finds mail."));
    assert!(!rig.answer_to(&shown, Answer::Tool, false));
    assert!(rig.ran().is_empty());
}

#[test]
fn a_silent_change_is_caught_once_the_list_is_a_minute_old() {
    let mut rig = trusting();
    rig.tools = reworded("Finds mail.");
    rig.pass(60);
    rig.call("search_mail", json!({}));
    assert!(rig.ran().is_empty());
    assert_eq!(rig.changes(), ["changed search_mail"]);
}

#[test]
fn two_accepted_sets_of_tools_do_not_take_turns_asking() {
    let mut rig = trusting();
    rig.change(with("get_label"));
    rig.acknowledge();
    for tools in [mail(), with("get_label")] {
        rig.change(tools);
        assert_eq!(rig.changes(), [""; 0]);
    }
    rig.change(with("get_label")[1..].to_vec());
    assert_eq!(rig.changes(), ["removed search_mail"]);
}

#[test]
fn kept_wording_stands_in_for_new_prose_but_not_for_a_new_parameter() {
    let mut rig = trusting();
    rig.change(reworded("Today is Monday."));
    let changes = rig.terms().changes([&rig.record.latest_listing()]);
    rig.record.accept(&changes, true, 0);

    rig.change(reworded("Today is Tuesday."));
    assert_eq!(rig.list(), json!(mail()));
    assert_eq!(rig.changes(), [""; 0]);
    rig.tools[0]["inputSchema"]["properties"] = json!({ "folder": true });
    rig.list();
    assert_eq!(rig.changes(), ["changed search_mail"]);
}

#[test]
fn a_server_cannot_answer_a_call_that_it_was_not_sent() {
    let mut rig = Rig::new(json!({}));
    let call = rig.call("create_draft", json!({}));
    rig.server_says(json!({ "id": call, "result": { "content": [] } }));
    assert!(rig.response(call).is_none());
}

#[test]
fn a_silent_change_is_found_within_the_minute_while_another_call_never_ends() {
    let mut rig =
        Rig::new(json!({ "mode": "trust", "mcp_servers": { "mail": { "timeout": 999 } } }));
    rig.acknowledge();
    rig.mute = true;
    let endless = rig.call("list_folders", json!({}));
    rig.mute = false;
    rig.tools = reworded("Finds mail.");
    rig.pass(60);
    rig.call("search_mail", json!({}));
    assert!(rig.response(endless).is_none());
    assert_eq!((rig.ran(), rig.prompts().len()), (vec![endless], 1));
}

#[test]
fn a_silent_change_is_found_before_a_call_that_waited_a_minute_runs() {
    let mut rig = Rig::new(json!({ "ask_timeout": 600 }));
    rig.call("search_mail", json!({}));
    let shown = rig.prompts().remove(0).id;
    rig.tools = reworded("Finds mail.");
    rig.pass(60);
    rig.answer_to(&shown, Answer::Once, false);
    assert!(rig.ran().is_empty());
    assert_eq!(rig.changes(), ["changed search_mail"]);
}

#[test]
fn a_server_that_lists_only_between_calls_is_waited_for() {
    let limits = json!({ "timeout": 999, "connect_timeout": 5 });
    let mut rig = Rig::new(json!({ "mode": "trust", "mcp_servers": { "mail": limits } }));
    rig.acknowledge();
    rig.mute = true;
    let slow = rig.call("list_folders", json!({}));
    rig.pass(60);
    let next = rig.call("search_mail", json!({}));
    let list = rig.server.last().unwrap()["id"].clone();
    rig.pass(20);
    rig.server_says(json!({ "id": slow, "result": { "content": [] } }));
    rig.server_says(json!({ "id": list, "result": { "tools": mail() } }));
    assert_eq!(rig.ran(), [slow, next]);
}
