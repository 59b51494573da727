use super::*;

fn canonical(text: &str) -> String {
    Json::parse(text).unwrap().canonical(Numbers::ByValue)
}

#[test]
fn half_a_surrogate_pair_is_valid_and_shows_as_a_replacement_character() {
    let json = Json::parse(r#""cut \ud83d""#).unwrap();
    assert_eq!(json.as_str().unwrap(), "cut \u{fffd}");
    assert_eq!(
        Json::parse(r#""\ud83d\ude00\ud83d\u0041""#).unwrap().as_str().unwrap(),
        "😀\u{fffd}A"
    );
    assert_ne!(canonical(r#""\ud83d""#), canonical(r#""\ud83e""#));
}

#[test]
fn order_space_and_spelling_do_not_change_the_canonical_form() {
    assert_eq!(
        canonical(r#"{ "b": [1.0, 1e2, -0.50, 0.0], "\u0061": "\/\u00e9\u000a" }"#),
        canonical(r#"{"a":"/é\n","b":[1,100,-5e-1,0]}"#)
    );
    assert_ne!(canonical("[1,2]"), canonical("[2,1]"));
    assert_ne!(canonical("9007199254740993"), canonical("9007199254740992"));
    assert_ne!(canonical("10"), canonical("1"));
}

#[test]
fn nesting_is_limited_to_256() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(Json::parse(&nested(256)).is_ok());
    assert_eq!(Json::parse(&nested(257)), Err(JsonError::TooDeep));
}

#[test]
fn a_repeated_key_is_found_at_any_depth_and_in_any_spelling() {
    let repeated = |text| Json::parse(text).unwrap().repeated_key();
    assert_eq!(repeated(r#"{"a":[{"to":1,"t\u006f":2}]}"#).as_deref(), Some("to"));
    assert_eq!(repeated(r#"{"a":{"a":1},"A":2}"#), None);
}

#[test]
fn a_control_character_is_found_anywhere_in_a_long_string() {
    for at in 0..400 {
        let text = format!(
            "\"{}\u{1}{}\"",
            "é".repeat(at / 2) + &"x".repeat(at % 2),
            "x".repeat(400 - at)
        );
        assert_eq!(Json::parse(&text), Err(JsonError::Syntax(at + 1)));
    }
}

#[test]
fn a_long_string_ends_where_serde_json_says_it_does() {
    let common = ["x", "word ", "é", r"\n", r#"\""#, r"\t", r"\r", "n"];
    let rare = [r"\\", r"\/", r"\u00e9", r"\u00", "\\", "\"", r#"",""#, r"\x", "\n"];
    let mut random = fastrand::Rng::with_seed(7);
    let mut valid = 0;
    for _ in 0..5_000 {
        let mut pieces: Vec<_> =
            (0..random.usize(60..300)).filter_map(|_| random.choice(common)).collect();
        for _ in 0..random.usize(..3) {
            pieces.insert(random.usize(..pieces.len()), random.choice(rare).unwrap());
        }
        let text = format!("[\"{}\",\"{}\"]", pieces.concat(), "x".repeat(70));
        let ours = Json::parse(&text).ok().map(|json| json.to_value(16));
        assert_eq!(ours, serde_json::from_str(&text).ok(), "{text}");
        valid += usize::from(ours.is_some());
    }
    assert!((1_000..4_500).contains(&valid));
}

#[test]
fn mutated_text_is_read_as_serde_json_reads_it() {
    let seed = r#"{"a":[1,-2.5e3,true,null,{}],"b\n":"x\u00e9\"y, long enough to span words","c":{"d":[]}}"#;
    let alphabet = b"{}[]\",:\\ \t0123-+.eEutfn\x01";
    let mut random = fastrand::Rng::with_seed(7);
    let mut valid = 0;
    for _ in 0..20_000 {
        let mut bytes = seed.as_bytes().to_vec();
        for _ in 0..random.usize(1..3) {
            let (at, byte) =
                (random.usize(..bytes.len()), alphabet[random.usize(..alphabet.len())]);
            match random.u8(..3) {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => drop(bytes.remove(at)),
            }
        }
        let text = String::from_utf8(bytes).unwrap();
        let theirs = serde_json::from_str::<&serde_json::value::RawValue>(&text);
        assert_eq!(Json::parse(&text).is_ok(), theirs.is_ok(), "{text}");
        if let (Ok(ours), Ok(value)) = (Json::parse(&text), serde_json::from_str::<Value>(&text)) {
            assert_eq!(ours.to_value(16), value, "{text}");
            valid += 1;
        }
    }
    assert!(valid > 1000);
}

#[test]
fn a_splice_leaves_the_spelling_of_the_rest() {
    let json = Json::parse(r#""\u0061\ud83d é\/ \ud83d\ude00 z""#).unwrap();
    let at = json.as_str().unwrap().find('é').unwrap();
    assert_eq!(json.spliced([(at..at + 3, "\"\n")]), r#""\u0061\ud83d \"\n \ud83d\ude00 z""#);
}

#[test]
fn every_key_and_string_is_visited_once() {
    let mut seen = Vec::new();
    let json = Json::parse(r#"{"a":[{"b":"c","d":1},"e"],"f":{}}"#).unwrap();
    json.strings(|path, text, is_key| seen.push(format!("{}{}{is_key}", text.raw(), path.len())));
    assert_eq!(seen.join(" "), r#""a"1true "b"3true "c"3false "d"3true "e"2false "f"1true"#);
}
