//! Mail addresses, phone numbers and names, alone or in lists.
//!
//! A mail library would say what the standard makes of a list. Servers do not all follow it, so
//! only the forms on which they agree are understood here, and the rest is exact.

use super::vocabulary::VOCABULARY;
use super::{Target, TargetKind};

const SEPARATORS: [char; 4] = [',', ';', '\n', '\r'];

/// Everyone in a list such as `"Doe, Jo" <jo@a.example>; sam@b.example`.
pub(super) fn all(list: &str) -> impl Iterator<Item = Target> {
    entries(list).flat_map(of_entry)
}

/// Those entries of a list whose form alone shows them to be mail addresses.
pub(super) fn evident(list: &str) -> impl Iterator<Item = Target> {
    let has_domain = |word: &str| {
        let domain = word.rsplit_once('@').filter(|(local, _)| !local.is_empty());
        let end = domain.and_then(|(_, domain)| domain.rsplit_once('.'));
        end.is_some_and(|(_, end)| end.starts_with(char::is_alphabetic))
    };
    let is_address = move |entry: &&str| {
        (entry.ends_with('>') && has_domain(entry))
            || (!entry.contains("://") && without_label(entry).split_whitespace().all(has_domain))
    };
    entries(list).filter(|entry| entry.contains('@')).filter(is_address).flat_map(of_entry)
}

/// One person, or else the exact text.
pub(super) fn one(text: &str) -> Target {
    let mut people = all(text);
    match (people.next(), people.next()) {
        (Some(only), None) => only,
        _ => Target::exact(TargetKind::Person, text),
    }
}

/// Splits at separators outside quotes. A line break always separates.
fn entries(list: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let separates = move |c: char| {
        is_quoted = (is_quoted != (c == '"')) && !matches!(c, '\n' | '\r');
        !is_quoted && SEPARATORS.contains(&c)
    };
    list.split(separates).map(str::trim).filter(|entry| !entry.is_empty())
}

fn of_entry(entry: &str) -> Vec<Target> {
    let understood = if entry.contains('@') { addresses(entry) } else { None };
    match understood.or_else(|| Some(vec![phone(entry).or_else(|| name(entry))?])) {
        Some(values) => values.into_iter().map(|it| Target::new(TargetKind::Person, it)).collect(),
        None => vec![Target::exact(TargetKind::Person, entry)],
    }
}

/// Without a leading `mailto:`, or the `Bcc:` of a header that was slipped into a list.
fn without_label(entry: &str) -> &str {
    let header = entry.split_once(':').filter(|(name, _)| VOCABULARY.is("header", name));
    let entry = header.map_or(entry, |(_, rest)| rest.trim());
    let link = entry.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("mailto"));
    link.map_or(entry, |(_, rest)| rest)
}

fn addresses(entry: &str) -> Option<Vec<String>> {
    let entry = without_label(entry);
    let Some((shown, inner)) = entry.strip_suffix('>').and_then(|it| it.rsplit_once('<')) else {
        return entry.split_ascii_whitespace().map(address).collect();
    };
    let shown = shown.trim();
    let quoted = shown.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let others = match quoted {
        // A server that splits at commas or brackets before it reads quotes finds an address here.
        Some(name) if name.contains('@') && name.contains([',', ';', '<']) => return None,
        Some(name) if name.contains(['"', '\\']) => return None,
        Some(_) => "",
        None if shown.contains(['"', '\\', '<', '>']) => return None,
        None => shown,
    };
    let others = others.split_whitespace().filter(|word| word.contains('@'));
    others.chain([inner.trim()]).map(address).collect()
}

/// A plain mail address, in lower case. `%` and `!` are left out, as they can route mail onward.
pub(super) fn address(text: &str) -> Option<String> {
    let (local, domain) = text.split_once('@')?;
    let is_made_of = |part: &str, signs: &[u8]| {
        !part.is_empty() && part.bytes().all(|it| it.is_ascii_alphanumeric() || signs.contains(&it))
    };
    let is_domain = domain.contains('.') && domain.split('.').all(|label| is_made_of(label, b"-"));
    (is_made_of(local, b"._+-'=") && is_domain).then(|| text.to_ascii_lowercase())
}

/// An international number, without its spaces. Other digits may be an id, and stay as they are.
pub(super) fn phone(text: &str) -> Option<String> {
    let number = text.strip_prefix("tel:").unwrap_or(text).strip_prefix('+')?;
    if !number.bytes().all(|it| it.is_ascii_digit() || b" -.()".contains(&it)) {
        return None;
    }
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    (7..=15).contains(&digits.len()).then(|| format!("+{digits}"))
}

/// A user, a channel or an id. `@a.example` is none: it would pass for an address at that domain.
fn name(text: &str) -> Option<String> {
    let handle = text.strip_prefix('@').filter(|handle| !handle.contains('.'));
    let bare = handle.or(text.strip_prefix('#')).unwrap_or(text);
    let is_plain = bare.bytes().all(|it| it.is_ascii_alphanumeric() || b" -_.'()".contains(&it));
    (is_plain && !VOCABULARY.is("crowd", bare)).then(|| text.to_owned())
}
