//! Finds the links that are meant to be followed, which masking would break.

use std::ops::Range;

use crate::words::among;

const SIGNATURES: &str = "x-amz-signature x-goog-signature signature sig hmac tempauth hdnts";
/// Parameters of a signed link that say who signed it. They open nothing without the secret key.
const SIGNERS: &str = "x-amz-credential awsaccesskeyid x-goog-credential googleaccessid";
/// How AWS's session tokens start.
const SESSION_TOKENS: [&str; 4] = ["IQoJ", "FwoG", "FQoG", "AQoD"];
/// Parameters in which a web token is a standing credential, and not the link's own signature.
const CREDENTIALS: &str = "access_token id_token refresh_token apikey api_key key authorization";

pub(super) struct Link {
    pub range: Range<usize>,
    pub is_signed: bool,
    /// Where a web token is part of the link.
    pub open: Vec<Range<usize>>,
    /// Where even a known secret is.
    pub signer: Vec<Range<usize>>,
}

/// Every web link, in order and apart. Its range starts at its path.
pub(super) fn find(text: &str) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::new();
    let mut done = 0;
    for (at, _) in text.match_indices(':') {
        let lead = text[..at].strip_suffix("https").or(text[..at].strip_suffix("http"));
        // JSON that is quoted in the text may escape its slashes.
        let rest = text[at..].strip_prefix("://").or(text[at..].strip_prefix(r":\/\/"));
        let (Some(lead), Some(rest), true) = (lead, rest, at >= done) else { continue };
        let start = text.len() - rest.len();
        let ends =
            |c: char| c.is_whitespace() || "\"<>`".contains(c) || (c == '\'' && lead.ends_with(c));
        let rest = rest.split(ends).next();
        let address = rest.unwrap_or_default();
        done = start + address.len();
        if let Some(path) = address.find(['/', '?']) {
            links.push(read(text, start + path..done));
        }
    }
    links
}

fn read(text: &str, range: Range<usize>) -> Link {
    let mut link = Link { range: range.clone(), is_signed: false, open: vec![], signer: vec![] };
    let mut start = range.start;
    for piece in text[range].split(['?', '&', '#', '\\']) {
        let place = start..start + piece.len();
        start = place.end + 1;
        let (name, value) = piece.split_once('=').unwrap_or(("", piece));
        let name = name.trim_start_matches("amp;").trim_start_matches("u0026").to_ascii_lowercase();
        let is_session = name == "x-amz-security-token"
            && SESSION_TOKENS.iter().any(|start| value.starts_with(start));
        link.is_signed |= among(SIGNATURES, &name) && !value.is_empty();
        if among(SIGNERS, &name) || is_session {
            link.signer.push(place.clone());
        }
        if !among(CREDENTIALS, &name) {
            link.open.push(place);
        }
    }
    link
}

/// The one of some ranges, in order and apart, that holds `part`.
pub(super) fn holding<'a, T>(
    items: &'a [T],
    range_of: impl Fn(&T) -> &Range<usize>,
    part: &Range<usize>,
) -> Option<&'a T> {
    let after = items.partition_point(|item| range_of(item).start <= part.start);
    items[..after].last().filter(|item| part.end <= range_of(item).end)
}
