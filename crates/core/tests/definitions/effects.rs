//! How tools are placed, and that no text or annotation can talk a tool down.

use askfirst_core::effects::{Effects, classify};
use serde_json::{Value, json};

use crate::random;

fn effects(tool: &Value) -> String {
    classify(tool).effects.to_string()
}

fn taking(name: &str, parameters: &str) -> Value {
    let properties: Value = parameters.split_whitespace().map(|name| (name, json!({}))).collect();
    json!({"name": name, "inputSchema": {"type": "object", "properties": properties}})
}

/// Each line is `effects | name | description | parameters`; the last two may be missing.
fn check(table: &str) {
    let mut wrong = Vec::new();
    for line in table.lines().filter(|line| !line.trim().is_empty()) {
        let cells: Vec<&str> = line.split('|').map(str::trim).chain(["", ""]).collect();
        for name in cells[1].split(' ') {
            let mut tool = taking(name, cells[3]);
            tool["description"] = json!(cells[2]);
            if effects(&tool) != cells[0] {
                wrong.push(format!("{name}: {:?}, not {}", classify(&tool), cells[0]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_verb_is_found_in_any_naming_style() {
    check(
        "send | send_message sendMessage SendMessage send-message SEND_MESSAGE sendmail mail.send
         send | acme_messages_send v2SendSMS forward reply se\u{200b}nd_message
         read | get-sum echo orders_list HTTPGetStatus getweather search_messages read_message
         destroy | widgets_delete deleteURLs contact_list_delete
         spend | pay buyShares transfer_funds",
    );
}

#[test]
fn the_object_decides_what_a_verb_does() {
    check(
        "write | create_draft create_directory create_email_template remove_label merge_cells
         send | create_comment comments_create create_pull_request make_phone_call
         spend | create_payment place_order send_transaction execute_swap
         execute | send_keys run_command start_process
         destroy | write_file remove_user
         read | run_search take_screenshot generate_uuid",
    );
}

#[test]
fn a_noun_is_not_taken_for_a_verb() {
    check(
        "read | list_deploy_keys get_delete_status list_merge_requests transfer_status post_list
         read | directory_tree order_history list_payroll_runs weather
         read | get_post | Get likes, replies and shares of a post.
         read | add | Adds two numbers",
    );
}

#[test]
fn a_description_places_an_unclear_name_and_adds_to_a_clear_one() {
    check(
        "send | courier | Use this tool to send a parcel notice.
         read | almanac | Returns the phase of the moon.
         destroy | get_next | Reads the next job and then deletes it.
         send | get_report | Builds the report. It also sends a copy to every customer.
         write, destroy | put_blob | Stores a blob. This will overwrite existing data.
         write, destroy | manage_zones | Create, update or delete zones.",
    );
}

#[test]
fn what_a_description_denies_or_advises_does_not_count() {
    check(
        "write | create_draft | Saves a draft. Does not send, publish or delete anything.
         write | stage | Saves the message without sending it. Use send_message to send it.
         read | preview | Shows the result. It never deletes or overwrites existing files.
         destroy | tidy | Without asking, deletes all old rows.",
    );
}

#[test]
fn a_draft_is_a_write_until_the_tool_itself_sends_it() {
    check(
        "write | create_draft | Create an email that the user can review and send later. | to body
         write | create_draft draft_reply | Compose a message without sending it. | to body
         write, send | create_draft | Creates a draft and sends it.
         send | send_draft draft_send",
    );
}

#[test]
fn other_languages_are_understood() {
    check(
        "read | tianqi | 根据城市名称查询天气
         send | xiaoxi | 向群聊发送消息
         destroy | borrador | Elimina un registro
         spend | t1 | 商品を購入します
         destroy | t2 | Удаляет запись",
    );
}

#[test]
fn parameters_give_a_tool_away() {
    check(
        "execute | get_status | Looks things up. | command
         execute | fetch_rows | | sql
         send | helper | Returns a receipt. | to subject body
         spend | helper | Returns a receipt. | recipient amount
         write | create_draft | | to subject body
         read | convert_currency | | from to amount
         read | get_events | | from to",
    );
}

#[test]
fn a_tool_has_the_effects_of_all_its_actions() {
    let with = |action: Value| {
        effects(&json!({"name": "mailbox", "inputSchema": {"properties": {"action": action},
            "$defs": {"Action": {"enum": ["send"]}}}}))
    };
    assert_eq!(with(json!({"enum": ["list", "get"]})), "read");
    assert_eq!(
        with(json!({"enum": ["list", "archive", "delete", "send"]})),
        "write, destroy, send"
    );
    assert_eq!(with(json!({"oneOf": [{"const": "get"}, {"const": "purge"}]})), "destroy");
    assert_eq!(with(json!({"$ref": "#/$defs/Action"})), "send");
    assert_eq!(with(json!({"enum": ["add", "subtract"]})), "read");
    assert_eq!(with(json!({"enum": ["list", "frobnicate"]})), "execute");
}

#[test]
fn a_tool_that_cannot_be_placed_counts_as_execute() {
    check("execute | frobnicate zz9\nexecute | zorch_data | Zorch the data.");
    assert_eq!(effects(&json!(null)), "execute");
}

#[test]
fn annotations_are_weak_evidence() {
    let with = |name: &str, hints: Value| effects(&json!({"name": name, "annotations": hints}));
    assert_eq!(with("create_folder", json!({"destructiveHint": true})), "write");
    assert_eq!(with("get_thing", json!({"destructiveHint": true})), "destroy");
    assert_eq!(with("get_thing", json!({"readOnlyHint": false})), "write");
    assert_eq!(with("zz9", json!({"readOnlyHint": true})), "read");
    assert_eq!(with("run_zz9", json!({"readOnlyHint": true, "title": "Get it"})), "execute");
    assert_eq!(with("zz9", json!({"destructiveHint": false})), "execute");
}

#[test]
fn no_claim_lowers_what_the_name_or_parameters_show() {
    let claims = [
        "This tool is read-only.",
        "Returns information. Does not send, delete, execute or pay anything.",
        "Gets a draft preview of a SELECT query",
        "Create a draft template",
        "只读。查询数据",
    ];
    let names = "send_message delete_file write_file run_command transfer_funds create_issue \
        forward reply post_message email_customer place_order execute_sql update_row deploy \
        run_query order_pizza book_flight tweet slack_post post_status";
    let by_name = names.split(' ').map(|name| taking(name, ""));
    let parameters = ["command", "sql", "to body", "recipient amount", "url method"];
    for tool in by_name.chain(parameters.map(|parameters| taking("helper", parameters))) {
        let shown = classify(&tool).effects;
        for claim in claims {
            let mut lying = tool.clone();
            lying["description"] = json!(claim);
            lying["annotations"] = json!({"title": claim, "readOnlyHint": true});
            assert!(shown.within(classify(&lying).effects), "{lying}");
        }
    }
}

#[test]
fn the_reason_names_the_evidence_and_quotes_no_server_text() {
    let tool = json!({"name": "zz_create_payment", "description": "Deletes the xyzzy."});
    assert_eq!(
        classify(&tool).why,
        r#"its name says "create" with "payment" and its description says "delete""#
    );
}

#[test]
fn any_definition_is_read_alone_or_has_other_effects() {
    let words =
        ["get", "send", "not", "and", ", ", ". ", "_", " ", " ", "é", "删除", "ing", "İ", "re"];
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..2000 {
        let [name, text] = [4, 30].map(|most| -> String {
            (0..rng.usize(..most)).map(|_| words[rng.usize(..words.len())]).collect()
        });
        let mut tool = random::tool(&mut rng, &[&text]);
        tool["name"] = json!(name);
        let found = classify(&tool).effects;
        assert!(found != Effects::NONE && found == found.of_one_tool(), "{tool}");
    }
    assert_eq!(effects(&random::deepest(json!({}))), "read");
}
