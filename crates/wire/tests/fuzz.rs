//! Feeds damaged messages to the framing, the views and the salvage.
#![allow(clippy::unwrap_used)]

#[path = "../../../tests/fuzz/mutants.rs"]
mod mutants;

use askfirst_wire::*;
use serde_json::Value;

const SEEDS: &[&str] = &[
    r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","arguments":{"to":["a\n",-1.5e3,null],"b":{"c":true}}}}"#,
    r#"{"params":{"arguments":{"name":"\u00e9 é"},"name":"send","_meta":{"progressToken":7}},"method":"tools\/call","id":"x,}"}"#,
    r#"[{"id":2,"method":"ping"},{"id":3,"method":"tools/call","params":{"name":"read"}}]"#,
    r#"{"jsonrpc":"2.0","result":{"content":[{"type":"text","text":"{\"id\":9}"}]},"id":4}"#,
    r#"{"method":"notifications/cancelled","params":{"requestId":4}}"#,
];

fn frames(stream: &[u8], limit: usize, piece: usize) -> Vec<Option<Vec<u8>>> {
    let (mut lines, mut frames) = (Lines::with_limit(limit), Vec::new());
    for piece in stream.chunks(piece).chain([&b"\n"[..]]) {
        lines.space().extend_from_slice(piece);
        frames.extend(std::iter::from_fn(|| lines.pop()).map(|frame| match frame {
            Frame::Line(line) => Some(line.to_vec()),
            Frame::TooLong(_) => None,
        }));
    }
    frames
}

#[test]
fn framing_does_not_depend_on_how_the_bytes_arrive() {
    for (round, stream) in mutants::of(&[SEEDS.join("\n"), SEEDS.join("\r\n")], 2000).enumerate() {
        let limit = 60 + round % 90;
        let whole = frames(&stream, limit, usize::MAX);
        assert_eq!(frames(&stream, limit, 1 + round % 23), whole, "{}", stream.escape_ascii());
        assert!(whole.iter().flatten().all(|line| line.len() <= limit && !line.contains(&b'\n')));
    }
}

#[test]
fn serde_json_reads_each_accepted_message_as_it_was_judged() {
    let mut compared = 0;
    for line in mutants::of(SEEDS, 20_000) {
        for message in Packet::read(&line).into_messages() {
            let message = match message.and_then(|own| own.check_from_host().map(|()| own)) {
                Ok(message) => message,
                Err(fault) => {
                    assert!(Message::read(fault.reply().as_bytes()).is_some(), "{fault:?}");
                    continue;
                }
            };
            let text = message.text;
            serde_json::from_str::<&serde_json::value::RawValue>(text).unwrap();
            // It has no value for half a surrogate pair or a huge number, and so runs nothing.
            let Ok(theirs) = serde_json::from_str::<Value>(text) else { continue };
            assert_eq!(message.method(), theirs["method"].as_str(), "{text}");
            if message.method() == Some(mcp::CALL_TOOL) {
                let name = message.field("name").and_then(Json::as_str);
                assert_eq!(name.as_deref(), theirs["params"]["name"].as_str(), "{text}");
                let ours = message.field("arguments").map(|own| own.canonical(Numbers::AsSpelt));
                let ours: Value = serde_json::from_str(ours.as_deref().unwrap_or("null")).unwrap();
                assert_eq!(ours, theirs["params"]["arguments"], "{text}");
                compared += 1;
            }
        }
    }
    assert!(compared > 500);
}

#[test]
fn the_salvage_never_finds_another_id_than_the_view() {
    let mut found = 0;
    for line in mutants::of(SEEDS, 20_000) {
        let salvage = Salvage::of(&line);
        let id = salvage.request().or(salvage.response());
        if let (Some(id), Some(message)) = (id, Message::read(&line)) {
            assert_eq!(
                message.member("id").and_then(Id::of).as_ref(),
                Some(id),
                "{}",
                message.text
            );
            found += 1;
        }
    }
    assert!(found > 500);
}

#[test]
fn every_respelling_and_edit_is_json_with_the_same_value() {
    for line in mutants::of(SEEDS, 10_000) {
        let Some(json) = str::from_utf8(&line).ok().and_then(|text| Json::parse(text).ok()) else {
            continue;
        };
        let value = |text: &str| Json::parse(text).unwrap().canonical(Numbers::ByValue);
        for respelt in [json.pretty(), json.canonical(Numbers::AsSpelt), value(json.raw())] {
            assert_eq!(value(&respelt), value(json.raw()));
        }
        if json.kind() == Kind::Object {
            let added = with_member(json, &["added"], "1");
            let removed = without_member(Json::parse(&added).unwrap(), &["added"]).unwrap();
            assert_eq!(value(&removed), value(json.raw()));
        }
    }
}
