//! Finds keys and tokens by the formats that their issuers publish.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Match, MatchKind};

use super::{pem, shape};

/// A prefix, the signs that may follow it beside letters and digits, how many characters do, and
/// what the key is called.
type Format = (&'static str, &'static str, Range<usize>, &'static str);

const FORMATS: &[Format] = &[
    ("AKIA", "", 16..17, "AWS key"),
    ("ASIA", "", 16..17, "AWS key"),
    ("AIza", "-_", 35..36, "Google key"),
    ("GOCSPX-", "-_", 24..64, "Google secret"),
    ("ya29.", "-_.", 30..LONGEST, "Google token"),
    ("ghp_", "_", 30..LONGEST, "GitHub token"),
    ("gho_", "_", 30..LONGEST, "GitHub token"),
    ("ghu_", "_", 30..LONGEST, "GitHub token"),
    ("ghs_", "_", 30..LONGEST, "GitHub token"),
    ("ghr_", "_", 30..LONGEST, "GitHub token"),
    ("github_pat_", "_", 40..LONGEST, "GitHub token"),
    ("glpat-", "-_", 20..LONGEST, "GitLab token"),
    ("xoxb-", "-", 20..LONGEST, "Slack token"),
    ("xoxp-", "-", 20..LONGEST, "Slack token"),
    ("xoxa-", "-", 20..LONGEST, "Slack token"),
    ("xapp-", "-", 20..LONGEST, "Slack token"),
    ("sk_live_", "", 16..LONGEST, "Stripe key"),
    ("rk_live_", "", 16..LONGEST, "Stripe key"),
    ("sk_test_", "", 24..LONGEST, "Stripe key"),
    ("whsec_", "", 24..LONGEST, "webhook secret"),
    ("sk-", "-_", 32..LONGEST, "API key"),
    ("npm_", "", 36..37, "npm token"),
    ("pypi-", "-_", 60..LONGEST, "PyPI token"),
    ("hf_", "", 34..41, "Hugging Face token"),
    ("SG.", "-_.", 66..67, "SendGrid key"),
    ("shpat_", "", 32..33, "Shopify token"),
    ("dop_v1_", "", 64..65, "DigitalOcean token"),
    ("lin_api_", "", 40..41, "Linear key"),
    ("ntn_", "", 40..64, "Notion token"),
    ("eyJ", "-_.", 40..LONGEST, WEB_TOKEN),
    ("PRIVATE KEY", "", 0..0, PRIVATE_KEY),
];
pub const WEB_TOKEN: &str = "web token";
const PRIVATE_KEY: &str = "private key";
const LONGEST: usize = 16 << 10;

pub struct Key {
    pub range: Range<usize>,
    /// "GitHub token".
    pub what: &'static str,
}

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

pub fn find(text: &str) -> impl Iterator<Item = Key> {
    search(text, pem::bodies)
}

/// False only if JSON text has no key, or escapes some of its characters.
pub(super) fn may_be_in(json: &str) -> bool {
    search(json, |_, label, _| Vec::from([label])).next().is_some()
}

fn search(
    text: &str,
    bodies: impl Fn(&str, Range<usize>, &mut usize) -> Vec<Range<usize>>,
) -> impl Iterator<Item = Key> {
    // No stretch is measured twice for one format, which keeps the search linear.
    let mut measured: Vec<(&str, usize)> = Vec::new();
    let mut found = 0;
    prefixes(text).flat_map(move |(at, format @ (prefix, .., what))| {
        let known = measured.iter().position(|(own, _)| own == prefix).unwrap_or_else(|| {
            measured.push((prefix, 0));
            measured.len() - 1
        });
        let reached = &mut measured[known].1;
        let ranges = if *what == PRIVATE_KEY {
            bodies(text, at.range(), reached)
        } else if at.start() < found.max(*reached) {
            Vec::new()
        } else {
            let token = token(text, at, format, reached);
            found = token.as_ref().map_or(found, |token| token.end);
            token.into_iter().collect()
        };
        ranges.into_iter().map(|range| Key { range, what })
    })
}

fn token(text: &str, at: Match, format: &Format, reached: &mut usize) -> Option<Range<usize>> {
    let (bytes, (prefix, signs, lengths, what)) = (text.as_bytes(), format);
    let starts_word = match bytes[..at.start()] {
        [.., b'\\', b'n' | b'r' | b't' | b'b' | b'f']
        | [.., b'\\', b'u', _, _, _, _]
        | [.., b'%', _, _] => true,
        // The end of a terminal's colour.
        [.., b'[' | b'0'..=b'9', b'm'] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    };
    let is_distinct = prefix.len() >= 4 && prefix.ends_with(['_', '-']);
    if !starts_word && !is_distinct {
        return None;
    }
    let belongs = |byte: &&u8| byte.is_ascii_alphanumeric() || signs.as_bytes().contains(byte);
    *reached = at.end() + bytes[at.end()..].iter().take_while(belongs).count();
    let body = text[at.end()..*reached].trim_end_matches('.');
    let fits = match *prefix {
        _ if *what == WEB_TOKEN => body.contains(".eyJ") && body.matches('.').count() >= 2,
        "AKIA" | "ASIA" => !body.contains(char::is_lowercase),
        _ if !starts_word && !shape::is_mixed(&body[..body.len().min(32)]) => false,
        // Also how a name in a program, a style sheet or an address may start.
        _ if signs.contains('_') && prefix.ends_with(['_', '-']) && *prefix != "glpat-" => {
            body.split(['-', '_']).any(|part| part.len() >= 16) || shape::is_mixed(body)
        }
        _ => true,
    };
    (fits && lengths.contains(&body.len())).then(|| at.start()..at.end() + body.len())
}

/// Whether a word starts as an issuer's keys do. In a setting that is enough, whatever its length.
pub(super) fn starts_like_key(word: &str) -> bool {
    let is_token = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let body = FORMATS.iter().find_map(|(prefix, ..)| word.strip_prefix(prefix));
    let is_random = |run: &str| run.len() >= 12 && !shape::is_phrase(run);
    is_token && body.is_some_and(|body| body.split(['-', '_', '.']).any(is_random))
}

/// Whether a key is plainly made up, as in a tool's description.
pub fn is_example(key: &str) -> bool {
    let repeats = key.as_bytes().windows(8).any(|run| run.iter().all(|byte| *byte == run[0]));
    let lower = key.to_ascii_lowercase();
    (repeats && key.len() < 200)
        || ["example", "your", "1234567890"].iter().any(|word| lower.contains(word))
}
