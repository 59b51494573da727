//! The ways in which a secret may be written.

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

/// As it stands inside a JSON string.
pub(super) fn escaped(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn unicode_escaped(text: &str, upper: bool, wanted: fn(char) -> bool) -> String {
    let unit = |unit: &u16| if upper { format!("\\u{unit:04X}") } else { format!("\\u{unit:04x}") };
    let spell = |c: char| match wanted(c) {
        true => c.encode_utf16(&mut [0; 2]).iter().map(unit).collect(),
        false => c.to_string(),
    };
    text.chars().map(spell).collect()
}

fn percent_encoded(text: &str, upper: bool, wanted: impl Fn(u8) -> bool) -> String {
    let spell = |byte: u8| match byte {
        _ if !wanted(byte) => char::from(byte).to_string(),
        _ if upper => format!("%{byte:02X}"),
        _ => format!("%{byte:02x}"),
    };
    text.bytes().map(spell).collect()
}

/// A secret as itself, escaped for JSON, HTML or an address, in hexadecimal and inside base64.
pub(super) fn spellings(secret: &str) -> Vec<String> {
    let json = escaped(secret);
    let mut spellings = vec![secret.to_owned(), json.replace('/', "\\/"), json.clone()];
    let markup = secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    spellings.extend([markup.replace('"', "&quot;").replace('\'', "&#39;"), markup]);
    for upper in [true, false] {
        spellings.push(percent_encoded(secret, upper, |_| true).replace('%', ""));
        // As Python and Go write JSON, and with nothing left as it was.
        spellings.extend([
            unicode_escaped(&json, upper, |c| !c.is_ascii()),
            unicode_escaped(&json, upper, |c| "<>&".contains(c)),
            unicode_escaped(secret, upper, |_| true),
            percent_encoded(secret, upper, |_| true),
        ]);
        // Encoders of addresses differ in the signs that they leave alone.
        for kept in ["-._~", "-._~/", "-._~!*'()", "-._*", "-._~!*'();/?:@&=+$,#", ""] {
            let encoded = percent_encoded(secret, upper, |byte| {
                !byte.is_ascii_alphanumeric() && !kept.as_bytes().contains(&byte)
            });
            spellings.extend([encoded.replace("%20", "+"), encoded]);
        }
    }
    spellings.extend(in_base64(secret));
    spellings
}

/// In longer base64 a text can start at three offsets. The digits at each end depend on its
/// neighbours.
pub(crate) fn in_base64(text: &str) -> Vec<String> {
    let mut spellings = Vec::new();
    for (offset, engine) in
        (0..3).flat_map(|offset| [(offset, &STANDARD_NO_PAD), (offset, &URL_SAFE_NO_PAD)])
    {
        let digits = engine.encode([&[0, 0][..offset], text.as_bytes()].concat());
        spellings.push(digits[(offset * 4).div_ceil(3)..(offset + text.len()) * 4 / 3].to_owned());
        // On its own, its last digit is its alone.
        spellings.extend((offset == 0).then_some(digits));
    }
    spellings
}
