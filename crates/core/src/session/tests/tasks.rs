use serde_json::{Value, json};

use super::rig::Rig;
use crate::prompt::Answer;
use crate::sampling::SAMPLING;
use crate::session::Outcome;

fn with_task(stateless: bool) -> Rig {
    let profile = json!({ "mode": "trust" });
    let mut rig = if stateless { Rig::stateless(profile) } else { Rig::new(profile) };
    rig.acknowledge();
    let task = json!({ "taskId": "t", "status": "working", "resultType": "task" });
    let result = if stateless { task } else { json!({ "task": task }) };
    rig.exchange(
        "tools/call",
        json!({ "name": "search_mail", "task": {} }),
        json!({ "result": result }),
    );
    assert_eq!((rig.ran().len(), &rig.outcomes[..]), (1, &[][..]));
    rig
}

fn ask(rig: &mut Rig, method: &str, answer: Value) -> Value {
    rig.exchange(method, json!({ "taskId": "t" }), answer)
}

fn wanting_the_model() -> Value {
    let inputs = json!({ "a": { "method": SAMPLING, "params": { "messages": [] } } });
    json!({ "taskId": "t", "status": "input_required", "inputRequests": inputs })
}

#[test]
fn a_call_that_became_a_task_ends_once_and_as_its_task_does() {
    let status = |status| json!({ "result": { "taskId": "t", "status": status } });
    let erring = json!({ "taskId": "t", "status": "completed", "result": { "isError": true } });
    for (stateless, method, answer, outcome) in [
        (false, "tasks/get", status("failed"), Outcome::Failed),
        (false, "tasks/result", json!({ "result": { "content": [] } }), Outcome::Succeeded),
        (false, "tasks/result", json!({ "result": { "isError": true } }), Outcome::Failed),
        (false, "tasks/result", json!({ "error": { "code": 1 } }), Outcome::Failed),
        (false, "tasks/list", json!({ "result": { "tasks": [erring] } }), Outcome::Failed),
        (true, "tasks/get", status("completed"), Outcome::Succeeded),
        (true, "tasks/get", json!({ "result": erring }), Outcome::Failed),
        (true, "tasks/get", json!({ "error": { "code": -32602 } }), Outcome::Lost),
        (true, "tasks/cancel", json!({ "result": {} }), Outcome::Cancelled),
    ] {
        let mut rig = with_task(stateless);
        ask(&mut rig, "tasks/get", status("working"));
        ask(&mut rig, method, answer.clone());
        ask(&mut rig, method, answer);
        rig.crash();
        assert_eq!(rig.outcomes, [outcome], "{method}");
    }
    let mut rig = with_task(true);
    rig.server_says(json!({ "method": "notifications/tasks", "params": erring }));
    assert_eq!(rig.outcomes, [Outcome::Failed]);
    let mut rig = with_task(false);
    rig.crash();
    assert_eq!(rig.outcomes, [Outcome::Lost]);
}

#[test]
fn a_denied_call_that_wanted_a_task_gets_an_error_with_the_reason() {
    let mut rig = Rig::new(json!({}));
    let call = rig.request("tools/call", json!({ "name": "create_draft", "task": {} }));
    rig.answer(Answer::Deny);
    assert!(rig.response(call).unwrap()["error"]["message"].as_str().unwrap().contains("denied"));
}

#[test]
fn a_pause_stops_an_update_but_not_a_poll_or_a_cancellation() {
    let mut rig = with_task(true);
    rig.session.set_paused(rig.now, true);
    for (method, passes) in [("tasks/update", false), ("tasks/get", true), ("tasks/cancel", true)] {
        let id = rig.request(method, json!({ "taskId": "t" }));
        assert_eq!(rig.server.last().unwrap()["method"] == method, passes);
        assert_eq!(rig.response(id).unwrap()["error"].is_null(), passes);
    }
}

#[test]
fn sampling_in_a_task_asks_once_however_often_it_is_polled() {
    let mut rig = with_task(true);
    let poll = |rig: &mut Rig| ask(rig, "tasks/get", json!({ "result": wanting_the_model() }));
    assert!(poll(&mut rig).is_null());
    rig.answer(Answer::Once);
    assert_eq!(poll(&mut rig)["result"], wanting_the_model());
    let mut retried = wanting_the_model();
    retried["resultType"] = "input_required".into();
    assert!(ask(&mut rig, "prompts/get", json!({ "result": retried })).is_null());
    rig.answer(Answer::Deny);
    ask(&mut rig, "tasks/update", json!({ "result": {} }));
    assert!(poll(&mut rig).is_null() && rig.prompts().len() == 1);
}

#[test]
fn sampling_asks_wherever_it_is_nested_but_not_where_it_is_data() {
    let request = json!({ "method": SAMPLING });
    for (message, asks) in [
        (json!({ "method": "notifications/tasks", "params": wanting_the_model() }), true),
        (json!({ "method": "notifications/future", "params": { "a": [[request]] } }), true),
        (json!({ "id": 1, "method": "future/request", "params": request }), true),
        (json!({ "method": "notifications/message", "params": { "data": request } }), false),
        (
            json!({ "method": "notifications/tasks", "params": { "result": { "structuredContent": request } } }),
            false,
        ),
    ] {
        for answer in [Answer::Once, Answer::Deny] {
            let mut rig = with_task(true);
            rig.server_says(message.clone());
            assert_eq!(rig.host.contains(&message), !asks, "{message}");
            if asks {
                rig.answer(answer);
                assert_eq!(rig.host.contains(&message), answer == Answer::Once);
            }
        }
    }
}

#[test]
fn a_request_for_the_model_is_withdrawn_when_its_task_ends() {
    let mut rig = with_task(true);
    rig.server_says(json!({ "method": "notifications/tasks", "params": wanting_the_model() }));
    let ended = json!({ "taskId": "t", "status": "cancelled" });
    rig.server_says(json!({ "method": "notifications/tasks", "params": ended }));
    assert_eq!(rig.prompts(), []);
}

#[test]
fn what_a_task_returned_is_remembered_as_read() {
    let text = "The quarterly figures for the northern warehouse show a shortfall of nine hundred \
                pallets, which the auditors have asked us to keep quiet until the board has met.";
    let result = json!({ "content": [{ "type": "text", "text": text }] });
    let done = json!({ "taskId": "t", "status": "completed", "result": result });
    for (method, answer) in [("tasks/result", &result), ("tasks/get", &done), ("", &done)] {
        let mut rig = with_task(method != "tasks/result");
        match method {
            "" => rig.server_says(json!({ "method": "notifications/tasks", "params": answer })),
            _ => drop(ask(&mut rig, method, json!({ "result": answer }))),
        }
        let mut other = rig.session.reader();
        other.server = "chat".to_owned();
        let arguments = json!({ "text": text }).to_string();
        let carried = rig.session.memory.carried(
            &other,
            &[],
            askfirst_wire::Json::parse(&arguments).unwrap(),
        );
        assert_eq!(carried.len(), 1, "{method}");
    }
}
