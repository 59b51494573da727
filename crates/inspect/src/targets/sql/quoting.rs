//! Finds SQL in which databases disagree on where a string or a comment ends. There, one of them
//! may run a statement that the parser took for text.

pub(super) fn is_read_alike(sql: &str) -> bool {
    let mut rest = sql.as_bytes();
    while !rest.is_empty() {
        match after_token(rest) {
            Some(after) => rest = after,
            None => return false,
        }
    }
    true
}

fn after_token(text: &[u8]) -> Option<&[u8]> {
    match text {
        // BigQuery's long strings, Oracle's own quotes, and Snowflake's comments.
        [b'\'', b'\'', b'\'', ..] | [b'"', b'"', b'"', ..] | [b'q' | b'Q', b'\'', ..] => None,
        [b'/', b'/', ..] | [b'\\' | 0, ..] => None,
        [quote @ (b'\'' | b'"'), rest @ ..] => after_string(rest, *quote),
        [b'`', rest @ ..] => after_name(rest, b'`'),
        [b'[', rest @ ..] => after_name(rest, b']').filter(|after| !after.starts_with(b"]")),
        // To MySQL, `--` starts a comment only before a space.
        [b'-', b'-', rest @ ..] if rest.first().is_none_or(u8::is_ascii_whitespace) => {
            let (comment, after) = rest.split_at(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
            (!comment.trim_ascii_end().contains(&b'\r')).then_some(after)
        }
        [b'-', b'-', ..] | [b'#', ..] => None,
        // MySQL and MariaDB run these, and only some databases nest comments.
        [b'/', b'*', b'!', ..] | [b'/', b'*', b'M', b'!', ..] => None,
        [b'/', b'*', rest @ ..] => {
            let end = memchr::memmem::find(rest, b"*/")?;
            memchr::memmem::find(&rest[..=end], b"/*").is_none().then(|| &rest[end + 2..])
        }
        // PostgreSQL's `$tag$` strings, and SQLite's `$name(...)` parameters.
        [b'$', rest @ ..] => {
            let is_tag = |it: &&u8| it.is_ascii_alphanumeric() || **it == b'_' || !it.is_ascii();
            let after = &rest[rest.iter().take_while(is_tag).count()..];
            (!matches!(after, [b'$' | b'(', ..])).then_some(after)
        }
        _ => text.get(1..),
    }
}

/// A backslash before the quote escapes it for MySQL, and not for PostgreSQL.
fn after_string(mut text: &[u8], quote: u8) -> Option<&[u8]> {
    loop {
        let end = memchr::memchr(quote, text)?;
        if text[..end].ends_with(b"\\") {
            return None;
        }
        match &text[end + 1..] {
            [next, rest @ ..] if *next == quote => text = rest,
            after => return Some(after),
        }
    }
}

/// What is a quoted name to one database is code to another, so it must be harmless as both.
fn after_name(text: &[u8], close: u8) -> Option<&[u8]> {
    let end = memchr::memchr(close, text)?;
    let is_plain = |it: &u8| it.is_ascii_alphanumeric() || b" _-.,:".contains(it) || !it.is_ascii();
    let name = &text[..end];
    (name.iter().all(is_plain) && !name.windows(2).any(|it| it == b"--")).then(|| &text[end + 1..])
}
