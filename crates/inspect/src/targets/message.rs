//! Reads a whole mail that is given as one value: RFC 822 text, as it is or in base64.

use std::borrow::Cow;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::vocabulary::VOCABULARY;

pub(super) struct Message {
    /// The value of each header that names recipients.
    pub recipients: Vec<String>,
    /// The subject and the parts, decoded.
    pub texts: Vec<String>,
}

impl Message {
    /// Nothing unless it starts with headers, and they name a recipient.
    pub(super) fn parse(value: &str) -> Option<Self> {
        let text = if value.contains(':') { value.into() } else { Cow::from(from_base64(value)?) };
        let text = text.trim_start().replace("\r\n", "\n");
        let (head, body) = text.split_once("\n\n").unwrap_or((&text, ""));
        let head = head.replace("\n ", " ").replace("\n\t", " ");
        let recipients: Vec<String> = recipients(&head).map(str::to_owned).collect();
        if recipients.is_empty() {
            return None;
        }
        let subjects = headers(&head).filter(|(name, _)| name.eq_ignore_ascii_case("subject"));
        let mut texts: Vec<String> = subjects.map(|(_, subject)| subject.to_owned()).collect();
        let mut encoding = Encoding::named_in(&head);
        for block in body.split("\n\n") {
            // A boundary ends a part, and the next part's headers follow it.
            let boundary = if block.starts_with("--") { Some(0) } else { block.find("\n--") };
            let (content, next) = block.split_at(boundary.unwrap_or(block.len()));
            texts.extend([encoding.decode(content), encoding.decode(next)]);
            if next.to_ascii_lowercase().contains("\ncontent-") {
                encoding = Encoding::named_in(next);
            }
        }
        Some(Self { recipients, texts })
    }
}

/// What the `To`, `Cc` and `Bcc` lines of some text say.
pub(super) fn recipients(text: &str) -> impl Iterator<Item = &str> {
    headers(text).filter(|(name, _)| VOCABULARY.is("header", name)).map(|(_, value)| value)
}

fn headers(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = text.split(['\n', '\r']).filter_map(|line| line.split_once(':'));
    lines.map(|(name, value)| (name.trim(), value.trim()))
}

#[derive(Clone, Copy)]
enum Encoding {
    Plain,
    QuotedPrintable,
    Base64,
}

impl Encoding {
    fn named_in(head: &str) -> Self {
        let mut all = headers(head);
        let named = all.find(|(name, _)| name.eq_ignore_ascii_case("content-transfer-encoding"));
        match named.map(|(_, value)| value.to_ascii_lowercase()).as_deref() {
            Some("quoted-printable") => Self::QuotedPrintable,
            Some("base64") => Self::Base64,
            _ => Self::Plain,
        }
    }

    fn decode(self, text: &str) -> String {
        match self {
            Self::Plain => text.to_owned(),
            Self::Base64 => from_base64(text).unwrap_or_else(|| text.to_owned()),
            Self::QuotedPrintable => {
                let escaped = text.replace("=\n", "").replace('%', "%25").replace('=', "%");
                percent_encoding::percent_decode_str(&escaped).decode_utf8_lossy().into_owned()
            }
        }
    }
}

/// Either alphabet, with or without padding and line breaks.
fn from_base64(text: &str) -> Option<String> {
    let digits = text.bytes().filter(|it| !it.is_ascii_whitespace() && *it != b'=');
    let digits = digits.map(|digit| match digit {
        b'-' => b'+',
        b'_' => b'/',
        digit => digit,
    });
    let bytes = STANDARD_NO_PAD.decode(digits.collect::<Vec<u8>>()).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
