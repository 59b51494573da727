//! However a stranger is spelt or hidden among approved targets, the call is not all approved.

use askfirst_inspect::targets::Target;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{tool, try_find};

fn pick<'a>(rng: &mut Rng, choices: &'a str) -> &'a str {
    rng.choice(choices.split('|').collect::<Vec<_>>()).unwrap()
}

fn in_any_case(rng: &mut Rng, text: &str) -> String {
    text.chars().map(|c| if rng.bool() { c.to_ascii_uppercase() } else { c }).collect()
}

fn mailbox(rng: &mut Rng, address: &str) -> String {
    let form = pick(rng, "X| X |<X>|Jo <X>|\"Doe, Jo\" <X>|\"jo@acme.example\" <X>|mailto:X");
    form.replace('X', &in_any_case(rng, address))
}

/// Puts a value into lists, objects and JSON strings, and escapes some of its letters.
fn buried(rng: &mut Rng, key: &str, mut value: Value) -> String {
    value = json!({key: if rng.bool() { json!([value]) } else { value }});
    for _ in 0..rng.usize(..4) {
        value = match rng.u8(..3) {
            0 => json!({"request": value}),
            1 => json!({"batch": [value]}),
            _ => json!({"payload": value.to_string()}),
        };
    }
    let text = value.to_string();
    if rng.bool() { text.replace('@', "\\u0040").replace('.', "\\u002e") } else { text }
}

fn targets(name: &str, arguments: &str) -> Vec<Target> {
    try_find(&tool(name), arguments).unwrap().targets
}

fn values(name: &str, arguments: &str) -> Vec<String> {
    let targets = targets(name, arguments);
    assert!(targets.iter().all(|target| !target.is_exact), "{arguments}");
    targets.into_iter().map(|target| target.value).collect()
}

#[test]
fn every_spelling_of_a_list_gives_its_addresses() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let both = ["jo@acme.example", "eve@else.example"];
        let list = both.map(|it| mailbox(&mut rng, it)).join(pick(&mut rng, ",|, |;|\n|\r\nBcc: "));
        let key = pick(&mut rng, "to|cc|toRecipients|attendees|unheard_of");
        let arguments = buried(&mut rng, key, json!(list));
        assert_eq!(values("send_email(to)", &arguments), both, "{arguments}");
    }
}

#[test]
fn every_spelling_of_a_link_gives_its_host() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let link = [
            pick(&mut rng, "https://|http://|HTTPS://acme.example@|https://a:b@||//"),
            pick(&mut rng, "else.example|ELSE.EXAMPLE|Else.example"),
            pick(&mut rng, "|/|/a.html?b=c.d|#top|/acme.example"),
        ];
        let around = "X|See X.|(X)|[here](X)|<a href=\"X\">a</a>|<X>|**X**|a\nX\nb|请看X，好";
        let text = pick(&mut rng, around).replace('X', &link.concat());
        let arguments = buried(&mut rng, "text", json!(text));
        assert_eq!(values("send_message(to)", &arguments), ["else.example"], "{arguments}");
    }
}

#[test]
fn no_joint_hides_a_stranger_behind_an_approved_target() {
    let joints = " |,|;|\n|\r|\t|<|>|\"|(|)|\\|@|:|%|.|'|\u{200b}|\u{2028}|\u{ff0c}|\0|=|[|&";
    let mut rng = Rng::with_seed(3);
    for _ in 0..2000 {
        let mut joint = |least| -> String {
            (0..rng.usize(least..3)).map(|_| pick(&mut rng, joints)).collect()
        };
        let (middle, end) = (joint(1), joint(0));
        for (name, key, approved, stranger) in [
            ("send_email", "to", "jo@acme.example", "eve@else.example"),
            ("fetch", "url", "https://acme.example", "else.example"),
            ("send_money", "recipient", "DE89370400440532013000", "GB33BUKB20201555555555"),
        ] {
            let with = |value: &str| targets(name, &json!({key: value}).to_string());
            let text = format!("{approved}{middle}{stranger}{end}");
            let found = with(&text);
            assert!(!found.is_empty() && found != with(approved), "{text:?}");
        }
    }
}
