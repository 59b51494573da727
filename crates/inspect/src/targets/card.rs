//! Finds the number of a payment card in text.

use std::ops::RangeInclusive;

/// The first four digits that each issuer uses, and the lengths of its numbers.
const ISSUERS: [(RangeInclusive<u32>, &[usize]); 12] = [
    (2200..=2204, &[16]),
    (2221..=2720, &[16]),
    (3000..=3059, &[14]),
    (3400..=3499, &[15]),
    (3528..=3589, &[16]),
    (3600..=3699, &[14]),
    (3700..=3799, &[15]),
    (3800..=3999, &[14]),
    (4000..=4999, &[16, 19]),
    (5100..=5599, &[16]),
    (6011..=6011, &[16, 19]),
    (6200..=6599, &[16, 19]),
];
const LONGEST: usize = 19;

pub(super) fn is_in(text: &str) -> bool {
    let mut at = 0;
    while let Some(found) = text.as_bytes()[at..].iter().position(u8::is_ascii_digit) {
        let start = at + found;
        at = start + digits_at(&text[start..]);
        if at - start >= 4
            && may_start(&text[..start], at - start == 4)
            && starts_with_card(&text[start..])
        {
            return true;
        }
    }
    false
}

fn digits_at(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '-' | '\u{a0}' | '\u{2009}'..='\u{2013}' | '\u{202f}')
}

/// Not in an id or a fraction, nor after a group of an IBAN or of a longer number.
fn may_start(before: &str, is_grouped: bool) -> bool {
    let mut back = before.chars().rev();
    let Some(last) = back.next() else { return true };
    let group = back.take(5).take_while(char::is_ascii_alphanumeric);
    let (length, digits, small) = group.fold((0, 0, 0), |(length, digits, small), c| {
        (length + 1, digits + u8::from(c.is_ascii_digit()), small + u8::from(c.is_lowercase()))
    });
    match last {
        '.' | '-' => digits == 0,
        ' ' if is_grouped && length == 4 && small == 0 => {
            digits == 0 && !follows_iban_start(before)
        }
        '_' => false,
        _ => !last.is_ascii_alphanumeric(),
    }
}

/// `GB29 NWBK `, whose bank code has no digit.
fn follows_iban_start(before: &str) -> bool {
    matches!(
        before.as_bytes(),
        [.., b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', b' ', _, _, _, _, b' ']
    )
}

fn starts_with_card(mut text: &str) -> bool {
    let (mut digits, mut length, mut groups) = ([0; LONGEST], 0, 0);
    loop {
        let (group, rest) = text.split_at(digits_at(text));
        if group.len() < 3 || length + group.len() > LONGEST {
            return false;
        }
        for digit in group.bytes() {
            digits[length] = u32::from(digit - b'0');
            length += 1;
        }
        groups += 1;
        let next = rest.strip_prefix(is_gap).filter(|next| digits_at(next) > 0);
        // An expiry date or a security code may follow. A further group like the others may not.
        let goes_on = rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            || next.is_some_and(|next| rest.starts_with('-') || groups > 1 && digits_at(next) == 4);
        if !goes_on && is_card(&digits[..length]) {
            return true;
        }
        let Some(next) = next else { return false };
        text = next;
    }
}

fn is_card(digits: &[u32]) -> bool {
    let start = digits.iter().take(4).fold(0, |start, digit| start * 10 + digit);
    let luhn = digits.iter().rev().enumerate().map(|(place, digit)| match place % 2 {
        0 => *digit,
        _ => digit * 2 % 10 + digit / 5,
    });
    ISSUERS
        .iter()
        .any(|(starts, lengths)| starts.contains(&start) && lengths.contains(&digits.len()))
        && luhn.sum::<u32>().is_multiple_of(10)
}
