//! The host of an address.

use url::{Host, Url};

use super::vocabulary::VOCABULARY;
use super::{Target, TargetKind};

/// Of a host with its user and port. Converting a longer one to punycode would take long.
const LONGEST_AUTHORITY: usize = 1024;

/// The site of an address, which may lack its scheme.
pub(super) fn of(address: &str) -> Target {
    match host(address) {
        Some(host) => Target::new(TargetKind::Site, host),
        None => Target::exact(TargetKind::Site, address),
    }
}

/// A host with a `*` in it, as a person wrote it.
pub(super) fn pattern(text: &str) -> Target {
    let rest = after_scheme(text).map_or(text, |(_, rest)| rest);
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    if !matches!(path, "" | "*") && !authority.contains('*') {
        return of(text);
    }
    let below = authority.strip_prefix("*.").and_then(host).map(|host| format!("*.{host}"));
    Target::new(TargetKind::Site, below.unwrap_or_else(|| authority.to_ascii_lowercase()))
}

/// Whether its form alone shows text to start with an address on a network.
pub(super) fn is_evident(text: &str) -> bool {
    let starts =
        |with: &str| text.get(..with.len()).is_some_and(|it| it.eq_ignore_ascii_case(with));
    starts("www.")
        || starts("http:")
        || starts("https:")
        || after_scheme(text).is_some_and(|(scheme, _)| VOCABULARY.is("scheme", scheme))
}

fn after_scheme(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take_while(|it| it.is_ascii_alphanumeric() || *it == b'+').count();
    Some((&text[..length], text[length..].strip_prefix("://")?))
}

/// Nothing where the address has no host, or where URL parsers disagree on which it is.
pub(super) fn host(address: &str) -> Option<String> {
    let written = after_scheme(address);
    let (scheme, rest) =
        written.unwrap_or(("https", address.strip_prefix("//").unwrap_or(address)));
    let authority = rest.split(['/', '?', '#']).next()?;
    let (user, place) = authority.split_once('@').unwrap_or(("", authority));
    let is_odd = |c: char| c.is_whitespace() || c.is_control() || c == '\\';
    let is_in_host = |c: char| !c.is_ascii() || c.is_alphanumeric() || "-_.:[]".contains(c);
    if !VOCABULARY.is("scheme", scheme)
        || authority.len() > LONGEST_AUTHORITY
        || authority.contains(is_odd)
        || !place.chars().all(is_in_host)
        || (written.is_none() && !user.is_empty())
    {
        return None;
    }
    let url = Url::parse(&format!("{scheme}://{place}")).ok()?;
    // Only the web's own schemes have their hosts normalised by the first parse.
    let parsed = Host::parse(url.host_str()?).ok()?;
    let name = parsed.to_string();
    let is_as_written = match parsed {
        // `010.0.0.1` is octal to some and decimal to others.
        Host::Ipv4(_) => place.split(':').next() == Some(&name),
        Host::Ipv6(_) => true,
        // Letters that are mapped to plain ones, such as wide ones, are not mapped by every client.
        Host::Domain(_) => place.is_ascii() || name.contains("xn--"),
    };
    let name = name.strip_suffix('.').unwrap_or(&name);
    let is_host = written.is_some() || name.contains(['.', ':']) || name == "localhost";
    if !is_as_written || !is_host || name.split('.').any(str::is_empty) {
        return None;
    }
    Some(url.port().map_or_else(|| name.to_owned(), |port| format!("{name}:{port}")))
}
