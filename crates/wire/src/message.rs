//! Reads a line as JSON-RPC messages, and rejects any that two parsers could read differently.

use std::borrow::Cow;

use crate::json::{Scan, Scanner, find};
use crate::{Id, Json, JsonError, Kind, MAX_CALL_KEYS, MAX_ID, MAX_MEMBERS, Salvage, compose, mcp};

type Members<'a> = Vec<(Json<'a>, Json<'a>)>;

/// What one line holds.
#[derive(Debug)]
pub enum Packet<'a> {
    One(Result<Message<'a>, Fault>),
    Batch(Vec<Result<Message<'a>, Fault>>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Role<'a> {
    Request(Id, Cow<'a, str>),
    Notification(Cow<'a, str>),
    /// An error about a line that could not be read has no id.
    Response(Option<Id>),
}

#[derive(Debug)]
pub struct Message<'a> {
    /// The bytes to pass on: for a message alone on its line, the whole line.
    pub text: &'a str,
    pub json: Json<'a>,
    pub role: Role<'a>,
    envelope: Members<'a>,
    /// The members of `params` or `result`, noted in the same pass that checked them.
    body: Members<'a>,
    widest: usize,
}

/// Why a line or a member of a batch is not passed on.
#[derive(Debug, Clone)]
pub struct Fault {
    pub code: i32,
    /// Follows "because".
    pub reason: String,
    pub found: Box<Salvage>,
}

impl Fault {
    fn new(code: i32, reason: impl ToString, line: &[u8]) -> Self {
        Self { code, reason: reason.to_string(), found: Box::new(Salvage::of(line)) }
    }

    pub fn too_long(found: Box<Salvage>) -> Self {
        let reason = "it is larger than the limit of 64 MiB".to_owned();
        Self { code: mcp::INVALID_REQUEST, reason, found }
    }

    /// The error for whoever sent it.
    pub fn reply(&self) -> String {
        let text = format!("Askfirst refused this message because {}. Nothing ran.", self.reason);
        compose::error(self.found.request(), self.code, &text)
    }
}

impl<'a> Packet<'a> {
    pub fn read(line: &'a [u8]) -> Self {
        let fault = |code, reason: &dyn ToString| {
            Self::One(Err(Fault::new(code, reason.to_string(), line)))
        };
        let Ok(text) = std::str::from_utf8(line) else {
            return fault(mcp::PARSE_ERROR, &"it is not valid UTF-8");
        };
        if memchr::memchr(b'\r', line).is_some() {
            let reason = "it holds a bare carriage return, which some readers take as a line end";
            return fault(mcp::INVALID_REQUEST, &reason);
        }
        match Self::scan(text) {
            Ok(Self::Batch(members)) if members.is_empty() => {
                fault(mcp::INVALID_REQUEST, &"it is an empty batch")
            }
            Ok(packet) => packet,
            Err(error @ JsonError::Syntax(_)) => fault(mcp::PARSE_ERROR, &error),
            Err(error @ (JsonError::TooDeep | JsonError::TooWide)) => {
                fault(mcp::INVALID_REQUEST, &error)
            }
        }
    }

    fn scan(text: &'a str) -> Scan<Self> {
        let mut scanner = Scanner::new(text);
        let packet = if scanner.kind()? == Kind::Array {
            let mut members = Vec::new();
            scanner.array(|scanner| keep(&mut members, Message::scan(scanner)?))?;
            Self::Batch(members)
        } else {
            Self::One(Message::scan(&mut scanner)?.map(|message| Message { text, ..message }))
        };
        scanner.end()?;
        Ok(packet)
    }

    pub fn into_messages(self) -> impl Iterator<Item = Result<Message<'a>, Fault>> {
        let (one, batch) = match self {
            Self::One(one) => (Some(one), Vec::new()),
            Self::Batch(batch) => (None, batch),
        };
        one.into_iter().chain(batch)
    }
}

impl<'a> Message<'a> {
    /// Reads a line that holds one message.
    pub fn read(line: &'a [u8]) -> Option<Self> {
        match Packet::read(line) {
            Packet::One(message) => message.ok(),
            Packet::Batch(_) => None,
        }
    }

    fn scan(scanner: &mut Scanner<'a>) -> Scan<Result<Self, Fault>> {
        let (mut envelope, mut body) = (Members::new(), Members::new());
        scanner.widest = 0;
        let json = match scanner.kind()? {
            Kind::Object => scanner.object(|scanner, key| {
                let value =
                    if (key.is("params") || key.is("result")) && scanner.kind()? == Kind::Object {
                        scanner.object(|scanner, key| keep(&mut body, (key, scanner.value()?)))?
                    } else {
                        scanner.value()?
                    };
                keep(&mut envelope, (key, value))
            })?,
            Kind::Array | Kind::String | Kind::Number | Kind::Boolean | Kind::Null => {
                scanner.value()?
            }
        };
        Ok(match role(&envelope) {
            Ok(role) => {
                Ok(Self { text: json.raw(), json, role, envelope, body, widest: scanner.widest })
            }
            Err(reason) => Err(Fault::new(mcp::INVALID_REQUEST, reason, json.raw().as_bytes())),
        })
    }

    pub fn method(&self) -> Option<&str> {
        match &self.role {
            Role::Request(_, method) | Role::Notification(method) => Some(method),
            Role::Response(_) => None,
        }
    }

    /// A member of the envelope: `id`, `params`, `result`, `error`.
    pub fn member(&self, key: &str) -> Option<Json<'a>> {
        find(&self.envelope, key)
    }

    /// A member of `params` or `result`. Null counts as absent.
    pub fn field(&self, key: &str) -> Option<Json<'a>> {
        find(&self.body, key).filter(|value| value.kind() != Kind::Null)
    }

    /// The keys and values of `params` or `result`.
    pub fn fields(&self) -> &[(Json<'a>, Json<'a>)] {
        &self.body
    }

    pub fn meta(&self, key: &str) -> Option<Json<'a>> {
        self.field("_meta")?.get(key)
    }

    /// Checks that every reader finds the same `params` or `result`, given the keys that matter.
    pub fn check_fields(&self, known: &[&str]) -> Result<(), String> {
        check_keys(&self.body, known)
    }

    /// The further checks that a message from a host must pass before it is forwarded.
    pub fn check_from_host(&self) -> Result<(), Fault> {
        let Some(method) = self.method() else { return Ok(()) };
        let check = || {
            for gated in [mcp::CALL_TOOL, mcp::LIST_TOOLS] {
                if method != gated && fold(method.trim()) == gated {
                    return Err(format!("its method could be read as {gated}"));
                } else if method == gated && !matches!(self.role, Role::Request(..)) {
                    return Err(format!("{gated} needs an id"));
                }
            }
            if method != mcp::CALL_TOOL {
                return self.check_fields(&["_meta"]);
            }
            if self.widest > MAX_CALL_KEYS {
                return Err("an object in it has more keys than the limit of 250,000".to_owned());
            }
            self.check_fields(&["name", "arguments", "_meta", "requestState", "inputResponses"])?;
            match self.field("arguments").and_then(Json::repeated_key) {
                Some(key) => Err(format!("its arguments repeat the key {}", shown(&key))),
                None => Ok(()),
            }
        };
        check().map_err(|reason| Fault::new(mcp::INVALID_REQUEST, reason, self.text.as_bytes()))
    }
}

impl Json<'_> {
    /// Checks that no two keys of an object, and no key and a `known` one, differ only in case.
    pub fn check_keys(self, known: &[&str]) -> Result<(), String> {
        check_keys(&self.members(), known)
    }
}

fn keep<T>(list: &mut Vec<T>, item: T) -> Scan {
    list.push(item);
    if list.len() > MAX_MEMBERS { Err(JsonError::TooWide) } else { Ok(()) }
}

fn role<'a>(envelope: &Members<'a>) -> Result<Role<'a>, String> {
    check_keys(envelope, &["jsonrpc", "id", "method", "params", "result", "error"])?;
    let has = |key| find(envelope, key).is_some();
    let id = match find(envelope, "id") {
        Some(id) if id.raw().len() > MAX_ID => {
            return Err("its id is longer than the limit of 4,096 bytes".to_owned());
        }
        Some(id) if id.kind() != Kind::Null => {
            Some(Id::of(id).ok_or("its id is not a string or a number")?)
        }
        Some(_) | None => None,
    };
    let answers = has("result") || has("error");
    match find(envelope, "method").map(Json::as_str) {
        Some(_) if answers => Err("it is both a request and a response".to_owned()),
        Some(Some(method)) => Ok(match id {
            Some(id) => Role::Request(id, method),
            None => Role::Notification(method),
        }),
        Some(None) => Err("its method is not a string".to_owned()),
        None if has("params") && answers => Err("it is a response with params".to_owned()),
        None if answers && (has("id") || has("jsonrpc")) => Ok(Role::Response(id)),
        None => Err("it is not a JSON-RPC message".to_owned()),
    }
}

fn check_keys(members: &Members<'_>, known: &[&str]) -> Result<(), String> {
    let mut folded = Vec::with_capacity(members.len());
    for key in members.iter().filter_map(|(key, _)| key.as_str()) {
        if key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
            && known.contains(&&*key)
        {
            folded.push(key);
            continue;
        }
        let fold = fold(&key);
        if let Some(meant) =
            known.iter().find(|known| **known != key && known.eq_ignore_ascii_case(&fold))
        {
            return Err(format!("its key {} could be read as \"{meant}\"", shown(&key)));
        }
        folded.push(Cow::Owned(fold));
    }
    folded.sort_unstable();
    match folded.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(format!("it repeats the key {}", shown(&pair[0]))),
        None => Ok(()),
    }
}

/// A key as the loosest reader sees it. Go matches keys by Unicode folding, which takes `ſ` for
/// `s` and the Kelvin sign for `k`; readers written in C stop at a NUL.
fn fold(key: &str) -> String {
    let chars = key.chars().take_while(|c| *c != '\0');
    chars
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .collect()
}

fn shown(key: &str) -> String {
    format!("\"{}\"", key.chars().take(40).flat_map(char::escape_default).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_host(line: &str) -> Result<(), Fault> {
        Packet::read(line.as_bytes())
            .into_messages()
            .try_for_each(|message| message?.check_from_host())
    }

    #[test]
    fn a_message_that_two_parsers_could_read_differently_is_refused() {
        for line in [
            r#"{"id":1,"method":"ping","method":"tools/call"}"#,
            r#"{"id":1,"method":"ping","Method":"tools/call"}"#,
            r#"{"id":1,"method":"ping","m\u0065thod":"tools/call"}"#,
            r#"{"id":1,"METHOD":"tools/call","result":{}}"#,
            r#"{"id":1,"method":"tools/call","result":{}}"#,
            r#"{"id":1,"method":"Tools/Call"}"#,
            r#"{"id":1,"method":"tools/call\u0000"}"#,
            r#"{"id":1,"method":"tools/call","params":{"name":"a"},"paramſ":{"name":"b"}}"#,
            r#"{"id":1,"method":"tools/call","params":{"name":"a","NAME":"b"}}"#,
            r#"{"id":1,"method":"tools/call","params":{"name":"a","argumentſ":{}}}"#,
            r#"{"id":1,"method":"tools/call","params":{"name":"a","arguments":{"x":[{"k":1,"k":2}]}}}"#,
            r#"{"id":1,"method":"resources/read","params":{"k":1,"\u212a":2}}"#,
            r#"{"method":"tools/call","params":{"name":"a"}}"#,
            r#"{"id":null,"method":"tools/call","params":{"name":"a"}}"#,
            "{\"id\":1,\"method\":\"ping\",\"x\":\r{\"id\":2,\"method\":\"tools/call\"}\r}",
            r#"[{"id":1,"method":"ping"},[{"id":2,"method":"tools/call"}]]"#,
            r#"{"id":1,"method":"ping"}{"id":2,"method":"tools/call"}"#,
        ] {
            assert!(from_host(line).is_err(), "{line}");
        }
    }

    #[test]
    fn arguments_may_have_keys_that_differ_in_case() {
        let line = r#"{"id":1,"method":"tools/call","x":1,"params":{"name":"a","requestState":"s","arguments":{"a":1,"A":2}}}"#;
        assert!(from_host(line).is_ok());
    }

    #[test]
    fn a_refusal_carries_the_id_of_the_request() {
        let reply = from_host(r#"{"id":"x","method":"ping","method":"a"}"#).unwrap_err().reply();
        assert!(reply.contains(r#""id":"x""#), "{reply}");
    }

    #[test]
    fn an_id_equals_its_other_spellings_and_no_other_type() {
        assert_eq!(Id::parse("10.0"), Id::parse("10"));
        assert_eq!(Id::parse(r#""\u0061""#), Some(Id::text("a")));
        assert_ne!(Id::parse(r#""1""#), Id::parse("1"));
    }
}
