//! Feeds damaged text to the masking.
#![allow(clippy::unwrap_used)]

#[path = "../../../../tests/fuzz/mutants.rs"]
mod mutants;

use askfirst_inspect::secrets::Mask;
use askfirst_wire::Json;

const SECRET: &str = "hunter/two2";
const SEEDS: &[&str] = &[
    r#"{"note":"use hunter\/two2 é","apiKey":"abc","n":[1,{"password":[2,"x"]}],"hunter/two2":1}"#,
    r#"["Authorization: Bearer abcdefgh12345678","https://me:word@example.com/?token=abc&q=1"]"#,
    r#"--api-key abc123 TOKEN='hunter/two2' secret: "a b" İ password=é hunter/two2"#,
];

#[test]
fn a_known_secret_never_survives_and_json_stays_json() {
    let (mask, mut edited) = (Mask::new([SECRET]), 0);
    for bytes in mutants::of(SEEDS, 5000) {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!mask.text(&text).contains(SECRET), "{text}");
        let Ok(json) = Json::parse(&text) else { continue };
        let masked = mask.json(&text, json).inspect(|_| edited += 1);
        let plain = Json::parse(masked.as_deref().unwrap_or(&text)).unwrap().to_value(16);
        assert!(!plain.to_string().contains(SECRET), "{text}");
    }
    assert!(edited > 200);
}
