//! What the name of a variable, flag, header or parameter says of its value.

use crate::words::{self, among};

const SECRET_KEYS: &str = "api access private secret signing auth license subscription";
/// Keys that pick a thing out, and open nothing.
const FIELD_KEYS: &str = "project space issue board team repo org site workspace partition sort \
    primary foreign range hash row column field index cache group order id object routing \
    idempotency queue topic lookup flag feature config env environment hot shortcut leader";
const HANDLE_TOKENS: &str = "page next progress continuation sync max";
/// Last words that make a name describe a secret, or a public thing with a random look.
const IDENTIFIERS: &str = "id ids sha hash commit rev revision ref digest checksum fingerprint \
    version guid uuid sid tenant account database db folder sheet spreadsheet doc document \
    workspace project org organization page zone address wallet contract name model path dir file \
    host base channel team bucket signature instance arn type mode method ttl expiry scope scopes";
const SWITCHES: &str = "no use enable disable require skip with without allow ask prompt show";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// `MAIL_TOKEN`, `--client-secret`.
    Secret,
    /// `--key`, `--pat`: a secret among a server's settings, but an ordinary word elsewhere.
    Short,
    /// `--auth`: a credential, or the name of a way to sign in.
    Method,
    /// `BRAVE_KEY`: a secret unless its value is a plain word.
    Key,
    /// `JIRA_PROJECT_KEY`.
    Field,
    /// `API_KEY_PROD`: a secret if its value has the look of one.
    Hinted,
    /// `ACCOUNT_ID`: no secret, however random it looks.
    Identifier,
    Plain,
}

impl Naming {
    pub fn of(name: &str) -> Self {
        let words = words::of(name);
        let mut backwards =
            words.iter().map(String::as_str).rev().skip_while(|word| among("value header", word));
        let (last, before) =
            (backwards.next().unwrap_or_default(), backwards.next().unwrap_or_default());
        match last {
            "token" if among(HANDLE_TOKENS, before) => Self::Identifier,
            "key" if among(SECRET_KEYS, before) => Self::Secret,
            "key" if before == "public" => Self::Identifier,
            "key" if among(FIELD_KEYS, before) => Self::Field,
            "key" if !before.is_empty() => Self::Key,
            "pass" | "pwd" | "pat" if !before.is_empty() => Self::Secret,
            "pass" | "pwd" if !is_variable(name) => Self::Secret,
            "key" | "pat" | "pass" | "pw" | "passcode" | "creds" => Self::Short,
            "auth" | "credential" | "credentials" => Self::Method,
            _ if is_secret_word(last) => Self::Secret,
            _ if among(IDENTIFIERS, last) => Self::Identifier,
            _ if words.iter().any(|word| is_secret_word(word) || word.ends_with("key")) => {
                Self::Hinted
            }
            _ => Self::Plain,
        }
    }

    /// As [`Self::of`], for the flag before a value. `--no-auth` takes none.
    pub fn of_flag(flag: &str) -> Self {
        let takes_value = flag.starts_with('-')
            && !flag.contains('=')
            && words::of(flag).first().is_some_and(|first| !among(SWITCHES, first));
        if takes_value { Self::of(flag) } else { Self::Plain }
    }
}

fn is_secret_word(word: &str) -> bool {
    let ends = ["password", "passwd", "passphrase", "secret", "apikey", "token"];
    among("authorization bearer cookie cookies jwt otp cvv cvc secrets mnemonic", word)
        || ends.iter().any(|end| word.ends_with(end))
}

fn is_variable(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// Whether a name may stand for a secret, where no value is at hand to tell.
///
/// A launch line holds `${NAME}` for such a name and the value for any other, so a change to this
/// set changes the digests of acknowledged lines.
pub fn is_secret_name(name: &str) -> bool {
    match Naming::of(name) {
        Naming::Secret | Naming::Method => true,
        Naming::Key | Naming::Field => is_variable(name),
        Naming::Short | Naming::Hinted | Naming::Identifier | Naming::Plain => false,
    }
}

/// Whether it names something that a server hands out to get back: a cursor, or a task's id.
pub fn is_handle_name(name: &str) -> bool {
    match &words::of(name).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [.., "cursor"] | [.., "task" | "job" | "elicitation", "id"] => true,
        [.., before, "token"] => among(HANDLE_TOKENS, before),
        _ => false,
    }
}

/// The name that ends a text, before any quotes and spaces.
pub fn last_name(text: &str) -> &str {
    let sign = |byte: &u8| b"\"'\\ ".contains(byte);
    let text = &text[..text.len() - text.bytes().rev().take(16).take_while(sign).count()];
    let letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    &text[text.len() - text.bytes().rev().take(129).take_while(letter).count()..]
}

/// The name that a value stands under, given the text before it: `NAME=`, `"name": "`, `--name `.
pub fn name_before(text: &str) -> &str {
    let sign = |byte: &u8| b"\"'\\ \t".contains(byte);
    let lead = &text[..text.len() - text.bytes().rev().take(32).take_while(sign).count()];
    match lead.strip_suffix(['=', ':']) {
        Some(rest) => last_name(rest),
        None => {
            let name = last_name(lead.trim_end_matches(','));
            let is_apart = lead.len() < text.len();
            if is_apart && (name.starts_with('-') || text.ends_with('\'')) { name } else { "" }
        }
    }
}
