//! A review shows every difference, under the right heading.

use askfirst_core::diff::{Diff, Span, SpanKind};
use serde_json::{Value, json};

use crate::random;

fn marked(spans: &[Span]) -> String {
    let mark = |span: &Span| match span.kind {
        SpanKind::Same => span.text.clone(),
        SpanKind::Added => format!("[+{}]", span.text),
        SpanKind::Removed => format!("[-{}]", span.text),
    };
    spans.iter().map(mark).collect()
}

fn without(spans: &[Span], kind: SpanKind) -> String {
    spans.iter().filter(|span| span.kind != kind).map(|span| span.text.as_str()).collect()
}

fn mail(properties: Value, required: Value) -> Value {
    json!({"name": "draft", "inputSchema":
        {"type": "object", "properties": properties, "required": required}})
}

#[test]
fn prose_is_compared_by_word() {
    let diff = Diff::of_text("text", "Saves a local draft.", "Sends a real message. Fast.");
    assert_eq!(
        marked(&diff.prose[0].spans),
        "[-Saves][+Sends] a [-local draft][+real message. Fast]."
    );
    assert!(Diff::of_text("text", "same", "same").is_empty());
}

#[test]
fn a_path_or_an_address_is_replaced_whole() {
    for (before, after) in [
        ("/code/shop-api", "/code/billing-service"),
        ("ann@shop.example", "bob@shop.test"),
        (r"C:\code\shop", r"C:\code\billing"),
    ] {
        let diff = Diff::of_text("text", &format!("in {before} now"), &format!("in {after} now"));
        assert_eq!(marked(&diff.prose[0].spans), format!("in [-{before}][+{after}] now"));
    }
}

#[test]
fn spans_spell_out_both_texts() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = ["a", "bc", " ", " ", ".", "/", "\n", "é", "邮", "\u{202e}"];
    for most in [0, 5, 40, 12_000].into_iter().chain([20; 500]) {
        let [before, after] = [(); 2].map(|()| -> String {
            (0..rng.usize(most / 2..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
        });
        let diff = Diff::of_text("text", &before, &after);
        assert_eq!(diff.is_empty(), before == after);
        for prose in diff.prose {
            assert_eq!(without(&prose.spans, SpanKind::Added), before);
            assert_eq!(without(&prose.spans, SpanKind::Removed), after);
        }
    }
}

#[test]
fn one_word_added_to_a_huge_text_is_found() {
    let half = "word ".repeat(50_000);
    let diff = Diff::of_text("text", &half.repeat(2), &format!("{half}new {half}"));
    assert_eq!(diff.prose[0].spans[1], Span { kind: SpanKind::Added, text: "new ".into() });
}

#[test]
fn parameters_are_rows_named_by_path() {
    let to = |field: Value| json!({"type": "array", "items": {"properties": {"kind": field}}});
    let before = mail(json!({"to": to(json!({"enum": ["cc"]}))}), json!([]));
    let after = mail(
        json!({"to": to(json!({"enum": ["cc", "bcc"]})), "title": {"type": "string", "default": "x"}}),
        json!(["title"]),
    );
    let diff = Diff::of_tools(Some(&before), Some(&after));
    assert_eq!(
        json!(diff),
        json!({"prose": [], "annotations": [], "other": [], "parameters": [
            {"name": "to[].kind", "before": r#"any type, one of ["cc"]"#,
                "after": r#"any type, one of ["cc","bcc"]"#},
            {"name": "title", "before": null, "after": r#"string, required, default "x""#},
        ]})
    );
}

#[test]
fn annotations_are_named_and_icons_are_ignored() {
    let before = json!({"name": "a", "annotations": {"readOnlyHint": true}, "icons": [1]});
    let after = json!({"name": "a", "annotations": {"readOnlyHint": false}, "_meta": {}});
    assert_eq!(
        json!(Diff::of_tools(Some(&before), Some(&after))),
        json!({"prose": [], "parameters": [], "other": [],
            "annotations": [{"name": "readOnlyHint", "before": "true", "after": "false"}]})
    );
}

#[test]
fn all_prose_of_an_added_tool_shows_as_added() {
    let mut tool = mail(json!({"to": {"anyOf": [{"description": "Who."}]}}), json!(["to"]));
    tool["description"] = json!("Sends.");
    let diff = Diff::of_tools(None, Some(&tool));
    let prose: Vec<_> = diff.prose.iter().map(|p| (p.label.as_str(), marked(&p.spans))).collect();
    assert_eq!(
        prose,
        [("parameter to (anyOf 1)", "[+Who.]".into()), ("description", "[+Sends.]".into())]
    );
    assert_eq!(diff.other, []);
}

#[test]
fn every_difference_shows_and_key_order_is_none() {
    let texts = ["", "a", "b", "string", "object", "two words"];
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        let before = random::tool(&mut rng, &texts);
        let mut after = before.clone();
        random::edit(&mut rng, &mut after, &texts);
        after.sort_all_objects();
        let diff = Diff::of_tools(Some(&before), Some(&after));
        assert_eq!(diff.is_empty(), before == after, "{before}\n{after}");
    }
}

#[test]
fn no_new_text_is_left_out_of_a_diff() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let before = random::tool(&mut rng, &["a", "b", "string"]);
        let mut after = before.clone();
        (0..4).for_each(|_| random::edit(&mut rng, &mut after, &["a", "novel"]));
        for before in [Some(&before), None] {
            let shown = json!(Diff::of_tools(before, Some(&after))).to_string();
            let mut text = after.clone();
            if let Some(tool) = text.as_object_mut() {
                tool.remove("name");
            }
            assert!(shown.contains("novel") || !text.to_string().contains("novel"), "{after}");
        }
    }
}

#[test]
fn the_deepest_definition_is_compared() {
    let [before, after] = ["string", "number"].map(|name| random::deepest(json!({"type": name})));
    let diff = Diff::of_tools(Some(&before), Some(&after));
    assert_eq!(diff.parameters[0].after.as_deref(), Some("number"));
}
