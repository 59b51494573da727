//! Payees, IBANs and wallets.

use super::{Target, TargetKind, person};

pub(super) fn of(text: &str) -> Target {
    let text = text.trim();
    let is_plain = text.bytes().all(|it| it.is_ascii_alphanumeric() || b" -_.&'$".contains(&it));
    let known = iban(text).or_else(|| wallet(text));
    match known.or_else(|| person::address(text)).or_else(|| person::phone(text)) {
        Some(value) => Target::new(TargetKind::Account, value),
        None if is_plain => Target::new(TargetKind::Account, text),
        None => Target::exact(TargetKind::Account, text),
    }
}

/// Whether its form alone shows text to be an account. Many ids look like an IBAN, so its check
/// digits must be right, unless the tool is known to pay.
pub(super) fn is_evident(text: &str, pays: bool) -> bool {
    wallet(text).is_some() || iban(text).is_some_and(|iban| pays || has_right_check_digits(&iban))
}

fn iban(text: &str) -> Option<String> {
    let [a, b, c, d, ..] = text.as_bytes() else { return None };
    let starts_so = [a, b].iter().all(|it| it.is_ascii_alphabetic())
        && [c, d].iter().all(|it| it.is_ascii_digit());
    // Mixed case is a wallet or an id, in which case matters.
    let is_mixed = || text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    if !starts_so || text.len() > 48 || is_mixed() {
        return None;
    }
    let iban: String = text.chars().filter(|c| *c != ' ').map(|c| c.to_ascii_uppercase()).collect();
    let fits = (15..=34).contains(&iban.len()) && iban.bytes().all(|it| it.is_ascii_alphanumeric());
    fits.then_some(iban)
}

fn has_right_check_digits(iban: &str) -> bool {
    let digits = iban[4..].chars().chain(iban[..4].chars()).filter_map(|c| c.to_digit(36));
    digits.fold(0, |rest, digit| (rest * if digit < 10 { 10 } else { 100 } + digit) % 97) == 1
}

/// An Ethereum address, whose capitals are only a checksum.
fn wallet(text: &str) -> Option<String> {
    let digits = text.strip_prefix("0x")?;
    (digits.len() == 40 && digits.bytes().all(|it| it.is_ascii_hexdigit()))
        .then(|| text.to_ascii_lowercase())
}
