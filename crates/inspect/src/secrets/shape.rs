//! What a value's own look says: whether it is generated, easy to guess, or no secret at all.

use crate::words::{self, among};

const SWITCH_VALUES: &str = "true false yes no on off 0 1 none null nil undefined";
const METHOD_WORDS: &str = "api key token service account client credentials device code flow \
    oauth basic bearer azure cli default managed identity interactive browser env pat jwt user";

/// A plain word, a number, or under eight characters: ordinary text holds such values by chance.
pub fn is_weak(value: &str) -> bool {
    let value = value.trim();
    value.chars().nth(7).is_none()
        || value.bytes().all(|byte| byte.is_ascii_digit())
        || is_plain_word(value)
}

fn is_plain_word(word: &str) -> bool {
    let rest = word.chars().skip(1);
    let is_one_case = rest.clone().all(char::is_lowercase) || rest.clone().all(char::is_uppercase);
    let is_consonant = |c: char| c.is_ascii() && !"aeiouyAEIOUY".contains(c);
    word.chars().nth(15).is_none()
        && word.starts_with(char::is_alphabetic)
        && is_one_case
        && word.split(|c| !is_consonant(c)).all(|consonants| consonants.len() < 6)
}

/// Plain words with signs between them, as people name things: `my-project`.
pub fn is_phrase(value: &str) -> bool {
    value.split(['-', '_', '.', ' ', '/', ',']).all(|word| word.is_empty() || is_plain_word(word))
}

pub fn is_switch(value: &str) -> bool {
    value.len() < 10 && among(SWITCH_VALUES, &value.to_ascii_lowercase())
}

/// `none`, `oauth2`, `service-account`.
pub fn is_method(value: &str) -> bool {
    let is_known = value.len() < 40 && words::of(value).iter().all(|own| among(METHOD_WORDS, own));
    !value.contains(':') && (is_weak(value) || is_known)
}

/// Whether it says where a value is to be found: `${TOKEN}`, `$TOKEN`, `%TOKEN%`.
pub fn is_reference(value: &str) -> bool {
    let name = value.strip_prefix('$').or_else(|| value.strip_prefix('%')?.strip_suffix('%'));
    let is_variable = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
    };
    value.contains("${") || name.is_some_and(is_variable)
}

/// A file's name or place. Base64 can start with a slash too.
pub fn is_path(value: &str) -> bool {
    let starts = ["/", "~/", "./", "../", "~\\", ".\\", "\\\\"];
    let ends = [".json", ".pem", ".key", ".p12", ".p8", ".pfx", ".txt", ".env", ".yaml", ".yml"];
    let is_base64 = value.len() >= 32 && value.bytes().all(is_base64_digit) && is_mixed(value);
    (starts.iter().any(|start| value.starts_with(start)) && !is_base64)
        || matches!(value.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..])
        || (ends.iter().any(|end| value.ends_with(end)) && !value.contains(['=', ' ']))
}

pub fn is_base64_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// Whether it goes from letters to digits, or from lower to upper case, as often as chance does.
pub fn is_mixed(text: &str) -> bool {
    let switches = text.as_bytes().windows(2).filter(|pair| match pair {
        [b'a'..=b'z', b'A'..=b'Z'] => true,
        [one, other] => {
            one.is_ascii_alphanumeric()
                && other.is_ascii_alphanumeric()
                && one.is_ascii_digit() != other.is_ascii_digit()
        }
        _ => false,
    });
    switches.count() * 4 >= text.len()
}

pub fn is_uuid(word: &str) -> bool {
    word.len() == 36
        && word.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && word.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// Whether a word looks like a key that a machine made. Hosts, files and UUIDs do not.
pub fn is_generated(word: &str) -> bool {
    let is_token = word.bytes().all(|byte| is_base64_digit(byte) || b"-_.~".contains(&byte));
    let has_extension = word.rsplit_once('.').is_some_and(|(_, end)| {
        (2..=5).contains(&end.len()) && end.bytes().all(|byte| byte.is_ascii_lowercase())
    });
    let is_long_run = |run: &str| {
        run.len() >= 24
            && run.contains(|c: char| c.is_ascii_digit())
            && run.contains(|c: char| c.is_ascii_alphabetic())
    };
    is_token
        && !has_extension
        && !is_path(word)
        && !word.split(['/', '.', '_']).any(is_uuid)
        && (word.split('.').any(|part| part.len() >= 20 && is_mixed(part))
            || word.split(['-', '_', '.', '~', '+', '/', '=']).any(is_long_run))
}
