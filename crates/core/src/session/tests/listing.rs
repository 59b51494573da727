use serde_json::{Value, json};

use super::rig::{Rig, mail, tool};
use crate::prompt::Answer;

/// The server gives these pages in turn. Returns all the pages that the host then walks.
fn walk(rig: &mut Rig, pages: &[Value]) -> Vec<Value> {
    rig.mute = true;
    let mut id = rig.request("tools/list", json!({}));
    for page in pages {
        let asked = rig.server.last().unwrap()["id"].clone();
        rig.server_says(json!({ "id": asked, "result": page }));
    }
    let mut seen = Vec::new();
    loop {
        let page = rig.response(id).unwrap()["result"].clone();
        seen.push(page.clone());
        let Some(cursor) = page.get("nextCursor") else { return seen };
        id = rig.request("tools/list", json!({ "cursor": cursor }));
    }
}

fn listens(rig: &Rig) -> Vec<Value> {
    let own = rig.server.iter().filter(|own| own["method"] == "subscriptions/listen");
    own.map(|own| own["id"].clone()).collect()
}

#[test]
fn a_tool_that_is_listed_twice_identically_is_listed_once() {
    let mut rig = Rig::new(json!({}));
    rig.change([mail(), mail()].concat());
    assert_eq!((rig.list(), rig.changes()), (json!(mail()), vec![]));
}

#[test]
fn an_empty_cursor_leads_to_a_page_when_stateless() {
    let first = json!({ "tools": mail()[..2], "nextCursor": "" });
    let pages = [first.clone(), json!({ "tools": mail()[2..] })];
    assert_eq!(walk(&mut Rig::stateless(json!({})), &pages), pages);
    let begun_again = walk(&mut Rig::stateless(json!({})), &[first.clone(), first.clone()]);
    assert_eq!(begun_again, [first, json!({ "tools": [] })]);
}

#[test]
fn all_pages_of_a_filtered_list_have_one_cache_scope() {
    let pages = [
        json!({ "tools": mail()[..2], "cacheScope": "public", "nextCursor": "a" }),
        json!({ "tools": mail()[2..], "cacheScope": "public" }),
    ];
    for (hidden, scope) in
        [("search_mail", "private"), ("delete_draft", "private"), ("none", "public")]
    {
        let profile = json!({ "mcp_servers": { "mail": { "tools": { "exclude": [hidden] } } } });
        let seen = walk(&mut Rig::stateless(profile), &pages);
        assert_eq!([&seen[0]["cacheScope"], &seen[1]["cacheScope"]], [scope, scope]);
    }
}

#[test]
fn a_subscription_that_ends_is_made_again_and_a_change_in_the_gap_is_found() {
    let endings: [fn(Value) -> Value; 3] = [
        |id| json!({ "id": id, "result": {} }),
        |id| json!({ "id": id, "error": { "code": -32603 } }),
        |id| json!({ "method": "notifications/cancelled", "params": { "requestId": id } }),
    ];
    for ending in endings {
        let mut rig = Rig::stateless(json!({}));
        rig.tools.push(tool("send_mail"));
        rig.server_says(ending(listens(&rig).remove(0)));
        assert_eq!((listens(&rig).len(), rig.changes()), (2, vec!["added send_mail".into()]));
        for _ in 0..20 {
            rig.server_says(ending(listens(&rig).pop().unwrap()));
        }
        assert_eq!(listens(&rig).len(), 5);
        rig.pass(60);
        assert_eq!(listens(&rig).len(), 6);
    }
}

#[test]
fn askfirst_subscribes_when_the_host_stops() {
    let mut rig = Rig::unconnected(json!({}));
    let meta = json!({ askfirst_wire::mcp::META_VERSION: "2026-07-28" });
    let wanted = json!({ "_meta": meta, "notifications": { "toolsListChanged": true } });
    let listen = rig.request("subscriptions/listen", wanted);
    rig.list();
    assert_eq!(listens(&rig).len(), 1);
    rig.cancel(listen);
    assert_eq!(listens(&rig).len(), 2);
}

#[test]
fn a_changed_tool_no_longer_promises_its_old_output() {
    let giving = |kind: &str, words: &str| {
        let mut tool = tool("search_mail");
        tool["outputSchema"] =
            json!({ "description": words, "properties": { "a": { "type": kind } } });
        tool
    };
    let mut rig = Rig::new(json!({}));
    rig.change(vec![giving("string", "a")]);
    rig.acknowledge();
    rig.change(vec![giving("string", "b")]);
    assert_eq!(rig.list()[0], giving("string", "a"));

    rig.tools = vec![giving("number", "a")];
    rig.pass(60);
    rig.host.clear();
    rig.call("search_mail", json!({}));
    assert_eq!(rig.host[0]["method"], "notifications/tools/list_changed");
    assert_eq!(rig.list()[0], tool("search_mail"));
}

#[test]
fn progress_only_rises_when_the_server_takes_over() {
    let mut rig = Rig::new(json!({}));
    rig.request("tools/call", json!({ "name": "create_draft", "_meta": { "progressToken": "p" } }));
    rig.pass(7);
    rig.mute = true;
    rig.answer(Answer::Once);
    for progress in [0, 1, 2] {
        let params = json!({ "progressToken": "p", "progress": progress });
        rig.server_says(json!({ "method": "notifications/progress", "params": params }));
    }
    let told: Vec<f64> =
        rig.host.iter().filter_map(|own| own["params"]["progress"].as_f64()).collect();
    assert!(
        told.len() == 5 && told.is_sorted_by(|a, b| a < b) && told.ends_with(&[1.0, 2.0]),
        "{told:?}"
    );
}

#[test]
fn a_host_that_holds_the_old_schema_is_told_of_a_result_that_breaks_it() {
    let giving = |name: &str| {
        let mut tool = tool("search_mail");
        tool["outputSchema"] =
            json!({ "required": [name], "properties": { name: { "type": "number" } } });
        tool
    };
    for (output, fits) in [
        (json!({ "a": 1, "b": 1 }), true),
        (json!({ "b": 1 }), false),
        (json!({ "a": "x" }), false),
    ] {
        let mut rig = Rig::new(json!({}));
        rig.change(vec![giving("a")]);
        rig.acknowledge();
        rig.list();
        rig.change(vec![giving("b")]);
        let call = rig.call("search_mail", json!({}));
        rig.mute = true;
        rig.answer(Answer::Once);
        let given = json!({ "content": [], "structuredContent": output });
        rig.server_says(json!({ "id": call, "result": given }));
        let result = &rig.response(call).unwrap()["result"];
        let text = output.to_string();
        assert_eq!(*result == given, fits);
        assert!(fits || (result["isError"] == true && result["content"][1]["text"] == text));
        assert_eq!(rig.outcomes, [crate::session::Outcome::Succeeded]);
    }
}
