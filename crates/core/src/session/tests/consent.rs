use serde_json::json;

use super::rig::Rig;
use crate::grant::Revocation;
use crate::prompt::{Answer, Choice};

fn asking() -> Rig {
    Rig::new(json!({}))
}

fn strict(mode: &str) -> Rig {
    let tools = json!({ "consent_required": ["effect:destroy"] });
    Rig::new(json!({ "mode": mode, "strict": true, "mcp_servers": { "mail": { "tools": tools } } }))
}

#[test]
fn a_cancelled_call_never_runs() {
    let mut rig = asking();
    let call = rig.call("create_draft", json!({}));
    let question = rig.prompts().remove(0).id;
    rig.cancel(call);
    assert!(!rig.answer_to(&question, Answer::Tool, false));
    assert!(rig.ran().is_empty() && rig.response(call).is_none());
}

#[test]
fn once_releases_only_the_call_shown_and_the_rest_get_a_new_id() {
    let mut rig = asking();
    let calls = [1, 1, 2].map(|number| rig.call("create_draft", json!({ "n": number })));
    let first = rig.prompts().remove(0);
    assert_eq!((rig.prompts().len(), first.waiting), (1, 3));

    rig.answer(Answer::Once);
    assert!(!rig.answer_to(&first.id, Answer::Once, false));
    assert_eq!(rig.ran(), calls[..1]);
    rig.answer(Answer::Tool);
    assert_eq!(rig.ran(), calls);
}

#[test]
fn a_late_once_covers_one_identical_call_within_two_minutes() {
    for (delay, covered) in [(119, true), (120, false)] {
        let mut rig = asking();
        let call = rig.call("create_draft", json!({ "a": 1, "b": 2 }));
        rig.pass(49);
        assert!(rig.response(call).is_none());
        rig.pass(21);
        assert!(rig.was_refused(call));
        rig.answer(Answer::Once);
        rig.pass(delay);

        rig.call("create_draft", json!({ "a": 1 }));
        let retry = rig.call("create_draft", json!({ "b": 2, "a": 1 }));
        rig.call("create_draft", json!({ "b": 2, "a": 1 }));
        assert_eq!(rig.ran(), if covered { vec![retry] } else { vec![] });
    }
}

#[test]
fn a_timed_out_question_stays_open_for_ten_minutes() {
    let mut rig = asking();
    rig.call("create_draft", json!({}));
    rig.pass(50 + 599);
    assert_eq!(rig.prompts().len(), 1);
    rig.pass(1);
    assert_eq!(rig.prompts(), []);
}

#[test]
fn a_call_that_times_out_while_its_answer_is_being_stored_does_not_run() {
    let mut rig = asking();
    let call = rig.call("create_draft", json!({}));
    let plan =
        rig.session.plan(rig.now, &rig.prompts()[0].id, Choice::new(Answer::Tool, false)).unwrap();
    rig.pass(50);
    rig.session.settle(rig.now, &plan, Ok(()));
    rig.run();
    assert!(rig.was_refused(call) && rig.ran().is_empty());
}

#[test]
fn an_answer_that_cannot_be_stored_runs_and_grants_nothing() {
    let mut rig = asking();
    let call = rig.call("create_draft", json!({}));
    let plan =
        rig.session.plan(rig.now, &rig.prompts()[0].id, Choice::new(Answer::Tool, false)).unwrap();
    rig.session.settle(rig.now, &plan, Err("The keyring is locked."));
    rig.run();
    assert!(rig.response(call).unwrap().to_string().contains("keyring is locked"));
    assert!(rig.ran().is_empty() && rig.session.grants().is_empty());
}

#[test]
fn progress_is_sent_only_with_a_token_and_keeps_rising() {
    let mut rig = asking();
    rig.call("create_draft", json!({}));
    rig.request("tools/call", json!({ "name": "search_mail", "_meta": { "progressToken": "t" } }));
    rig.pass(12);
    let progress: Vec<_> =
        rig.host.iter().filter(|message| message["method"] == "notifications/progress").collect();
    assert_eq!(progress.len(), 3);
    assert!(progress.iter().all(|message| message["params"]["progressToken"] == "t"));
    assert!(
        progress.is_sorted_by(
            |a, b| a["params"]["progress"].as_f64() < b["params"]["progress"].as_f64()
        )
    );
}

#[test]
fn a_session_ends_after_eight_hours_without_a_call() {
    let mut rig = asking();
    rig.call("create_draft", json!({}));
    rig.answer(Answer::Tool);
    for _ in 0..2 {
        rig.pass(8 * 3600 - 1);
        rig.call("create_draft", json!({}));
    }
    assert_eq!(rig.ran().len(), 3);
    rig.pass(8 * 3600);
    rig.call("create_draft", json!({}));
    assert_eq!((rig.ran().len(), rig.prompts().len()), (3, 1));
}

#[test]
fn revoking_one_tool_takes_it_out_of_a_server_grant() {
    let mut rig = asking();
    let first = rig.call("create_draft", json!({}));
    rig.answer(Answer::Server);
    rig.revoke(&Revocation::Tool("create_draft".into()));
    rig.call("create_draft", json!({}));
    let other = rig.call("search_mail", json!({}));
    assert_eq!(rig.ran(), [first, other]);
}

#[test]
fn a_preview_is_good_for_five_minutes() {
    for (delay, runs) in [(299, true), (300, false)] {
        let mut rig = strict("unattended");
        rig.acknowledge();
        rig.call("delete_draft", json!({ "id": 1 }));
        rig.pass(delay);
        rig.call("delete_draft", json!({ "id": 1, "confirm": true }));
        assert_eq!(rig.ran().len(), usize::from(runs));
    }
}

#[test]
fn approving_a_first_use_does_not_skip_the_preview() {
    let mut rig = strict("ask");
    rig.call("delete_draft", json!({ "id": 1 }));
    assert_eq!(rig.prompts(), []);
    rig.call("delete_draft", json!({ "id": 1, "confirm": true }));
    rig.answer(Answer::Tool);
    assert_eq!(rig.server.last().unwrap()["params"]["arguments"], json!({ "id": 1 }));
}
