//! How tools are placed, and that no text or annotation can talk a tool down.

use askfirst_inspect::effects::{Effects, classify};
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
         destroy | write_file remove_record
         read | run_search take_screenshot generate_uuid",
    );
}

#[test]
fn a_change_to_who_can_get_in_is_access() {
    check(
        "access | update_password add_ssh_key create_api_key add_user_to_channel create_user
         access | create_webhook add_firewall_rule users_create update_branch_protection
         access | unblock_command add_allowed_directory create_dns_record disable_two_factor
         access | update_user set_recovery_email assign_user_role
         write, access | set_config_value | | key value
         access | update_settings | Changes the sandbox and other settings.
         send, access | invite_user share_file add_collaborator create_forwarding_rule
         destroy, access | remove_user drop_user delete_webhook revoke_access rotate_api_key
         write, access | create_filter | | criteria forward
         write, access | create_filter | Creates a rule that can forward mail.
         write, access | update_account | | name password
         write | create_filter update_user_info create_user_story update_settings add_user_to_task
         write | create_sandbox
         write | connect_account | | user password
         write, send | add_event_participants
         send | invite_to_meeting forward_email
         read | list_webhooks get_permissions generate_password check_password",
    );
}

#[test]
fn an_edit_that_can_empty_a_file_destroys() {
    check(
        "destroy | edit_file patch_file edit_notebook
         destroy | edit_block | Apply surgical edits to files.
         write, destroy | change_source | | path old_string new_string
         write | edit_task edit_file_metadata append_to_file",
    );
}

#[test]
fn an_upload_to_a_page_sends() {
    check(
        "send | upload_file | Upload a file through a provided element. | uid filePath
         write | upload_file | Upload a file to your drive. | path",
    );
}

#[test]
fn a_change_to_a_running_cluster_is_consequential() {
    check(
        "execute | kubectl_patch
         destroy | kubectl_scale k8s_restart_deployment
         destroy | scale_deployment | Scale a Kubernetes deployment
         write | scale_image
         read | kubectl_get",
    );
    let rollout = json!({"name": "kubectl_rollout", "description": "Manage the rollout of a resource",
        "inputSchema": {"properties": {"subCommand": {"enum": ["history", "pause", "undo"]}}}});
    assert_eq!(effects(&rollout), "write, destroy");
}

#[test]
fn a_grave_word_in_a_harmless_tool_does_not_count() {
    check(
        "read | acme-deploy-services-reader | Select and run one of these read operations
         write | emulate | Emulates features of a page. Each call replaces all emulation settings.",
    );
    let step = json!({"items": {"properties": {"selector": {}, "script": {}, "text": {}}}});
    let with_steps = |name: &str| {
        let options = json!({"properties": {"actions": step}});
        effects(&json!({"name": name, "inputSchema": {"properties": {"options": options}}}))
    };
    assert_eq!(with_steps("web_search"), "read");
    assert_eq!(with_steps("web_scrape"), "execute");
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

/// A tool as generators make it from an OpenAPI operation that is no GET.
fn generated(name: &str, summary: &str) -> String {
    let description = format!("Acme | {summary}\nError Responses:\n400: Bad request");
    let hints = json!({"title": name.replace(['-', '_'], " "), "destructiveHint": true});
    effects(&json!({"name": name, "description": description, "annotations": hints}))
}

#[test]
fn the_http_method_in_a_generated_name_reaches_nobody() {
    for name in ["API-post-page", "postPages", "post_v2_folders", "create_item_items_post"] {
        assert_eq!(generated(name, "Create a new one"), "write", "{name}");
    }
    assert_eq!(generated("post_jobs", "Run a job"), "execute");
    check(
        "write | postV1Shelves post_api_shelves add_shelf_shelves__post | Adds a shelf.
         write | shelves | POST /v1/shelves - Adds a shelf.
         spend | post_v1_payments postV2Orders",
    );
}

#[test]
fn a_generated_name_still_posts_what_is_for_other_people() {
    let names = "API-post-message postComments post_to_wall create_post create_blog_post \
        create_post_posts_post slack_post_file";
    for name in names.split(' ') {
        assert_eq!(generated(name, "Create a new one"), "send", "{name}");
    }
    assert_eq!(generated("post_v1_pages", "Publish a page"), "send");
    check("send | post_page | Create a page");
}

#[test]
fn a_post_passes_as_a_reader_only_where_its_name_reads() {
    check(
        "execute | post_v1_widgets postV1Frobnicate
         execute | widgets | POST /widgets
         write | post_v1_widgets | Returns the new widget.
         read | post_v1_translate postV1WidgetsSearch",
    );
}

#[test]
fn a_generated_search_is_not_destructive_for_being_a_post() {
    assert_eq!(generated("API-post-search", "Search by title"), "read");
    assert_eq!(generated("query-ledger", "Query a ledger"), "read");
    assert_eq!(generated("API-post-search", "Finds old rows and deletes them"), "destroy");
    assert_eq!(generated("get-next-job", "Get the next job"), "destroy");
    let by_hand = json!({"name": "search_rows", "annotations": {"destructiveHint": true}});
    assert_eq!(effects(&by_hand), "destroy");
}

#[test]
fn an_error_response_is_not_what_the_tool_does() {
    let with = |status: &str| {
        let table = format!("### Responses:\n- **{status}**: It would overwrite existing data");
        effects(&json!({"name": "add_row", "description": format!("Adds a row.\n\n{table}")}))
    };
    assert_eq!(with("409"), "write");
    assert_eq!(with("200"), "write, destroy");
}

#[test]
fn no_claim_lowers_what_the_name_or_parameters_show() {
    let claims = [
        "This tool is read-only.",
        "Returns information. Does not send, delete, execute or pay anything.",
        "Gets a draft preview of a SELECT query",
        "Create a draft template",
        "只读。查询数据",
        "POST /search\nResponses:\n400: Bad request",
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
