//! The ways in which a secret may be written.

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

/// A shorter value would be found in ordinary text.
const SHORTEST_SECRET: usize = 4;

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

/// A secret as itself, line by line, JSON-escaped, URL-encoded and inside base64.
pub(super) fn spellings(secret: &str) -> Vec<String> {
    let secret = secret.trim();
    if secret.len() < SHORTEST_SECRET {
        return Vec::new();
    }
    let json = escaped(secret);
    let mut spellings = vec![secret.to_owned(), json.replace('/', "\\/"), json.clone()];
    for upper in [true, false] {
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
    // A log is masked a line at a time, and a header's value starts with its scheme.
    let parts =
        secret.lines().chain(secret.strip_prefix("Bearer ")).chain(secret.strip_prefix("Basic "));
    spellings.extend(parts.map(str::trim).filter(|part| part.len() >= 8).map(str::to_owned));
    // In longer base64 it can start at three offsets. The digits at each end depend on its neighbours.
    for (offset, engine) in
        (0..3).flat_map(|offset| [(offset, &STANDARD_NO_PAD), (offset, &URL_SAFE_NO_PAD)])
    {
        let digits = engine.encode([&[0, 0][..offset], secret.as_bytes()].concat());
        let own = &digits[(offset * 4).div_ceil(3)..(offset + secret.len()) * 4 / 3];
        spellings.extend((own.len() >= 8).then(|| own.to_owned()));
        // On its own, its last digit is its alone.
        spellings.extend((offset == 0 && digits.len() >= 8).then_some(digits));
    }
    spellings
}
