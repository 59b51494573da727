//! Finds keys and tokens by the formats that their issuers publish.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Match, MatchKind};

/// A prefix, the signs that may follow it beside letters and digits, and how many characters do.
type Format = (&'static str, &'static str, Range<usize>);

const FORMATS: &[Format] = &[
    ("AKIA", "", 16..17),          // AWS
    ("ASIA", "", 16..17),          // AWS, temporary
    ("AIza", "-_", 35..36),        // Google
    ("GOCSPX-", "-_", 24..64),     // Google OAuth client
    ("ya29.", "-_.", 30..LONGEST), // Google access token
    ("ghp_", "", 30..256),         // GitHub
    ("gho_", "", 30..256),
    ("ghu_", "", 30..256),
    ("ghs_", "", 30..256),
    ("ghr_", "", 30..256),
    ("github_pat_", "_", 40..256),
    ("glpat-", "-_", 20..256), // GitLab
    ("xoxb-", "-", 20..256),   // Slack
    ("xoxp-", "-", 20..256),
    ("xoxa-", "-", 20..256),
    ("xapp-", "-", 20..256),
    ("sk_live_", "", 16..256), // Stripe
    ("rk_live_", "", 16..256),
    ("whsec_", "", 24..256),
    ("sk-", "-_", 32..512), // OpenAI, Anthropic and others
    ("npm_", "", 36..37),
    ("pypi-", "-_", 60..LONGEST),
    ("hf_", "", 34..41),      // Hugging Face
    ("SG.", "-_.", 66..67),   // SendGrid
    ("shpat_", "", 32..33),   // Shopify
    ("dop_v1_", "", 64..65),  // DigitalOcean
    ("lin_api_", "", 40..41), // Linear
    ("ntn_", "", 40..64),     // Notion
    (WEB_TOKEN, "-_.", 40..LONGEST),
    (PRIVATE_KEY, "", 0..0),
];
const WEB_TOKEN: &str = "eyJ";
const PRIVATE_KEY: &str = "PRIVATE KEY";
const LONGEST: usize = 16 << 10;

/// A search with the formats that it finds. It sifts by as many bytes as its shortest prefix has,
/// and three let too much through, so the shortest prefixes have a search of their own.
type Search = (Option<AhoCorasick>, Vec<&'static Format>);

static SEARCHES: LazyLock<[Search; 2]> = LazyLock::new(|| {
    let (short, long): (Vec<_>, _) = FORMATS.iter().partition(|(prefix, ..)| prefix.len() < 4);
    [short, long].map(|formats| {
        let prefixes = formats.iter().map(|(prefix, ..)| prefix);
        (AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(prefixes).ok(), formats)
    })
});

/// Every prefix in the text, in order.
fn prefixes(text: &str) -> impl Iterator<Item = (Match, &'static Format)> {
    let [mut short, mut long] = SEARCHES.each_ref().map(|(search, formats)| {
        let found = search.iter().flat_map(move |search| search.find_iter(text));
        found.map(|at| (at, formats[at.pattern().as_usize()])).peekable()
    });
    std::iter::from_fn(move || {
        let limit = long.peek().map_or(usize::MAX, |(at, _)| at.start());
        short.next_if(|(at, _)| at.start() < limit).or_else(|| long.next())
    })
}

/// The keys in plain text, or in JSON text that escapes none of their characters.
pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    // No stretch is measured twice, which keeps the search linear.
    let mut measured = 0;
    prefixes(text).filter_map(move |(at, (prefix, signs, lengths))| {
        if at.start() < measured {
            return None;
        } else if *prefix == PRIVATE_KEY {
            let body = private_key(text, at.end())?;
            measured = body.end;
            return looks_like_key_body(&text[body.clone()]).then_some(body);
        }
        let starts_word = match bytes[..at.start()] {
            [.., b'\\', b'n' | b'r' | b't'] | [.., b'\\', b'u', _, _, _, _] | [.., b'%', _, _] => {
                true
            }
            [.., last] => !last.is_ascii_alphanumeric(),
            [] => true,
        };
        if !starts_word {
            return None;
        }
        let belongs = |byte: &&u8| byte.is_ascii_alphanumeric() || signs.as_bytes().contains(byte);
        measured = at.end() + bytes[at.end()..].iter().take_while(belongs).count();
        let body = text[at.end()..measured].trim_end_matches('.');
        let fits = match *prefix {
            WEB_TOKEN => body.contains(".eyJ") && body.matches('.').count() == 2,
            "AKIA" | "ASIA" => !body.contains(char::is_lowercase),
            // Also how a name in a style sheet or an address may start.
            "sk-" | "pypi-" => body.split(['-', '_']).any(|part| part.len() >= 16),
            _ => true,
        };
        (fits && lengths.contains(&body.len())).then(|| at.start()..at.end() + body.len())
    })
}

/// What follows a PEM header, up to its footer or to where it was cut short.
fn private_key(text: &str, from: usize) -> Option<Range<usize>> {
    let rest = &text[from..];
    let rest = rest.strip_prefix(" BLOCK").unwrap_or(rest).strip_prefix("-----")?;
    let header = &text.as_bytes()[from.saturating_sub(40)..from];
    header.windows(6).any(|own| own == b"BEGIN ").then_some(())?;
    let bytes = rest.as_bytes();
    let belongs = |at: &usize| {
        bytes[*at].is_ascii_alphanumeric()
            || (b"+/=\\\r\n\t :,-.".contains(&bytes[*at]) && !bytes[*at..].starts_with(b"--"))
    };
    let start = text.len() - rest.len();
    Some(start..start + (0..bytes.len()).take_while(belongs).count())
}

fn looks_like_key_body(body: &str) -> bool {
    body.split([' ', '\n']).any(|line| line.len() >= 24)
}
