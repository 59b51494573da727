//! Finds secrets by the name that stands before them.

use std::ops::Range;

/// Whether a key, variable, flag or header is named like one that holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    if name.len() > 128 {
        return false;
    }
    let mut words = String::with_capacity(name.len() + 4);
    let mut after_lower = false;
    for c in name.chars() {
        if !c.is_ascii_alphabetic() || (after_lower && c.is_ascii_uppercase()) {
            words.push(' ');
        }
        if c.is_ascii_alphabetic() {
            words.push(c.to_ascii_lowercase());
        }
        after_lower = c.is_ascii_lowercase();
    }
    let mut backwards =
        words.split_whitespace().rev().skip_while(|word| matches!(*word, "value" | "header"));
    let (last, before) =
        (backwards.next().unwrap_or_default(), backwards.next().unwrap_or_default());
    let is_variable = !name.contains(char::is_lowercase);
    match last {
        "token" => {
            !matches!(before, "page" | "next" | "progress" | "continuation" | "sync" | "max")
        }
        "key" => {
            matches!(
                before,
                "api"
                    | "access"
                    | "private"
                    | "secret"
                    | "signing"
                    | "auth"
                    | "license"
                    | "subscription"
            ) || (is_variable && !matches!(before, "" | "public"))
        }
        "pass" | "pwd" | "pat" => !before.is_empty() || !is_variable && last != "pat",
        "auth" | "authorization" | "bearer" | "cookie" | "cookies" | "credential"
        | "credentials" | "jwt" | "otp" | "cvv" | "cvc" | "secrets" | "mnemonic" => true,
        _ => ["password", "passwd", "passphrase", "secret", "apikey", "token"]
            .iter()
            .any(|end| last.ends_with(end)),
    }
}

/// The values in `token=…`, `"password": "…"`, `Bearer …` and `scheme://user:…@`.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut done = 0;
    for (at, _) in text.match_indices(['=', ':']) {
        if at >= done
            && let Some(value) = password_in_url(text, at).or_else(|| named_value(text, at))
        {
            done = value.end;
            found.push(value);
        }
    }
    let after_scheme =
        text.match_indices("Bearer ").map(|(at, scheme)| word_from(text, at + scheme.len()));
    found.extend(after_scheme.filter(|word| looks_random(&text[word.clone()])));
    found.retain(|value| !value.is_empty() && !text[value.start..].starts_with("${"));
    found
}

fn password_in_url(text: &str, colon: usize) -> Option<Range<usize>> {
    let start = colon + 3;
    let authority = text[colon..].strip_prefix("://")?.split(['/', ' ', '\n', '"']).next()?;
    let user = &authority[..authority.rfind('@')?];
    Some(start + user.find(':')? + 1..start + user.len())
}

fn named_value(text: &str, sign: usize) -> Option<Range<usize>> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let before = text[..sign].trim_end_matches(['"', '\'', '\\', ' ']);
    let length = before.bytes().rev().take(129).take_while(is_name).count();
    if !is_secret_name(&before[before.len() - length..]) {
        return None;
    }
    let rest = text[sign + 1..].trim_start_matches([' ', '\\']);
    if let Some(quote) = rest.chars().next().filter(|c| matches!(c, '"' | '\'')) {
        let start = text.len() - rest.len() + 1;
        let inside = text[start..].split([quote, '\n']).next()?.trim_end_matches('\\');
        // A quoted word after a bare name and a colon is prose: unexpected token: 'x'.
        let is_pair = text[sign..].starts_with('=') || text[..sign].ends_with(['"', '\'']);
        return (is_pair || looks_random(inside)).then_some(start..start + inside.len());
    }
    let rest = ["Bearer ", "Basic ", "token "]
        .iter()
        .find_map(|scheme| rest.strip_prefix(scheme))
        .unwrap_or(rest);
    let value = word_from(text, text.len() - rest.len());
    let assigned = text[sign..].starts_with('=') && value.start == sign + 1;
    (assigned || looks_random(&text[value.clone()])).then_some(value)
}

/// A word is at most 4,096 characters, which keeps the search linear.
fn word_from(text: &str, start: usize) -> Range<usize> {
    let inside = |c: &char| !c.is_whitespace() && !"\"'&,;)}<>\\".contains(*c);
    start
        ..start
            + text[start..].chars().take(4096).take_while(inside).map(char::len_utf8).sum::<usize>()
}

fn looks_random(word: &str) -> bool {
    word.len() >= 20 || (word.len() >= 6 && word.contains(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::secrets::Mask;

    #[test]
    fn a_name_is_secret_like_by_its_last_words() {
        for name in [
            "password",
            "MAIL_TOKEN",
            "apiKey",
            "X-Api-Key",
            "OPENAI_KEY",
            "PGPASSWORD",
            "--client-secret",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in [
            "key",
            "PWD",
            "max_tokens",
            "pageToken",
            "author",
            "TOKEN_FILE",
            "SSH_AUTH_SOCK",
            "issue_key",
        ] {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn a_labelled_value_is_masked_and_prose_is_not() {
        for (text, expected) in [
            ("GET /x?api_key=abc&y=1", "GET /x?api_key=[masked]&y=1"),
            (r#"{"password": "a b"}"#, r#"{"password": "[masked]"}"#),
            ("Authorization: Bearer abc123def", "Authorization: Bearer [masked]"),
            ("postgres://me:p@ss@db/x", "postgres://me:[masked]@db/x"),
            ("token=${TOKEN}", "token=${TOKEN}"),
            ("Invalid token: expired", "Invalid token: expired"),
            ("http://localhost:80/a@b", "http://localhost:80/a@b"),
        ] {
            assert_eq!(Mask::default().text(text), expected);
        }
    }
}
