//! Seeded configs in many layouts: protecting wraps every server, and unprotecting undoes it.

use std::fs;

use askfirst_hosts::State;
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::rig::*;

const WORDS: [&str; 12] = [
    "-y",
    "--",
    "",
    "a b",
    "C:\\My Files\\",
    "${HOME}/x",
    "say \"hi\"",
    "é😀",
    "a: #b",
    "it's",
    "007",
    "connect",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn entry(rng: &mut Rng, headers: &str) -> Value {
    let table = |rng: &mut Rng| -> Value {
        (0..rng.usize(..3)).map(|n| (format!("K-{n}"), pick(rng, &WORDS))).collect()
    };
    let args: Value = (0..rng.usize(..4)).map(|_| pick(rng, &WORDS)).collect();
    let (mut keys, optional) = if rng.usize(..3) == 0 {
        let url = pick(rng, &["https://a.example/mcp", "https://a.example/sse?key=hunter2"]);
        (vec![("url", json!(url))], vec![(headers, table(rng))])
    } else {
        (
            vec![("command", json!(pick(rng, &["npx", "/My Apps/x"])))],
            vec![("args", args), ("env", table(rng))],
        )
    };
    let shared = [("timeout", json!(rng.u32(1..2000))), ("unknown", json!({"a": [1, true]}))];
    keys.extend(optional.into_iter().chain(shared).filter(|_| rng.usize(..3) > 0));
    rng.shuffle(&mut keys);
    keys.into_iter().collect()
}

struct Writer {
    rng: Rng,
    indent: &'static str,
    /// What starts a comment, if the format has them.
    mark: Option<&'static str>,
    comments: usize,
}

impl Writer {
    fn line_end(&mut self) -> String {
        match self.mark.filter(|_| self.rng.usize(..4) == 0) {
            Some(mark) => {
                self.comments += 1;
                format!(" {mark} note {}.\n", self.comments)
            }
            None => "\n".to_owned(),
        }
    }

    fn json(&mut self, value: &Value, depth: usize) -> String {
        let (brackets, items): (_, Vec<_>) = match value {
            Value::Array(items) => ("[]", items.iter().map(|item| (String::new(), item)).collect()),
            Value::Object(keys) => {
                ("{}", keys.iter().map(|(k, v)| (format!("\"{k}\": "), v)).collect())
            }
            Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => ("", vec![]),
        };
        if items.is_empty() || (depth > 0 && self.rng.usize(..4) == 0) {
            return value.to_string();
        }
        let mut text = format!("{}\n", &brackets[..1]);
        for (index, (key, item)) in items.iter().enumerate() {
            let has_comma = index + 1 < items.len() || (self.mark.is_some() && self.rng.bool());
            text +=
                &format!("{}{key}{}", self.indent.repeat(depth + 1), self.json(item, depth + 1));
            text += if has_comma { "," } else { "" };
            text += &self.line_end();
        }
        text + &self.indent.repeat(depth) + &brackets[1..]
    }

    fn inline_toml(value: &Value) -> String {
        let Some(keys) = value.as_object() else { return value.to_string() };
        let pairs: Vec<_> =
            keys.iter().map(|(k, v)| format!("{k} = {}", Self::inline_toml(v))).collect();
        format!("{{ {} }}", pairs.join(", "))
    }

    fn toml(&mut self, path: &str, keys: &Map<String, Value>) -> String {
        let (mut text, mut tables) = (format!("\n[{path}]{}", self.line_end()), String::new());
        for (key, value) in keys {
            match value.as_object() {
                Some(keys) if self.rng.usize(..4) > 0 => {
                    tables += &self.toml(&format!("{path}.{key}"), keys)
                }
                None if value.is_array() => text += &format!("{key} = {}\n", self.json(value, 1)),
                _ => text += &format!("{key} = {}{}", Self::inline_toml(value), self.line_end()),
            }
        }
        text + &tables
    }

    fn yaml(&mut self, value: &Value, depth: usize) -> String {
        let indent = self.indent.repeat(depth);
        let is_block = depth == 0 || self.rng.usize(..4) > 0;
        let lines: Vec<(String, &Value)> = match value {
            Value::Array(items) => items.iter().map(|item| (format!("{indent}-"), item)).collect(),
            Value::Object(keys) => keys.iter().map(|(k, v)| (format!("{indent}{k}:"), v)).collect(),
            Value::String(text) if self.rng.bool() => {
                let is_plain = text.starts_with(char::is_alphabetic) && !text.contains([':', '\'']);
                let spelt =
                    if is_plain { text.clone() } else { format!("'{}'", text.replace('\'', "''")) };
                return format!(" {spelt}{}", self.line_end());
            }
            Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => vec![],
        };
        if lines.is_empty() || !is_block {
            return format!(" {value}{}", self.line_end());
        }
        let start = self.line_end();
        lines
            .into_iter()
            .fold(start, |text, (line, item)| text + &line + &self.yaml(item, depth + 1))
    }
}

fn config(seed: u64, file: &str) -> String {
    let mut rng = Rng::with_seed(seed);
    let headers = if file == CODEX { "http_headers" } else { "headers" };
    let servers: Map<_, _> =
        (0..rng.usize(1..4)).map(|n| (format!("s{n}"), entry(&mut rng, headers))).collect();
    let indent = pick(&mut rng, &["  ", "    ", if file == HERMES { "   " } else { "\t" }]);
    let mark = [(ZED, "//"), (CODEX, "#"), (HERMES, "#")].into_iter().find(|(f, _)| *f == file);
    let mut writer = Writer { rng: rng.fork(), indent, mark: mark.map(|(_, m)| m), comments: 0 };
    let mut text = match file {
        CODEX => format!("theme = \"dark\"\n{}", writer.toml("mcp_servers", &servers)),
        HERMES => writer.yaml(&json!({"theme": "dark", "mcp_servers": servers}), 0),
        ZED => writer.json(&json!({"theme": "dark", "context_servers": servers}), 0) + "\n",
        _ => writer.json(&json!({"theme": "dark", "mcpServers": servers}), 0) + "\n",
    };
    if rng.bool() {
        text.pop();
    }
    pick(&mut rng, &["", "", "\u{feff}"]).to_owned()
        + &text.replace('\n', pick(&mut rng, &["\n", "\r\n"]))
}

fn holds_for(file: &str) {
    for seed in 0..30 {
        let before = config(seed, file);
        let rig = Rig::new();
        let path = rig.write(file, &before);
        let launches = || -> Vec<_> {
            rig.servers().into_iter().map(|s| (s.state, s.program, s.is_remote, s.env)).collect()
        };
        let unprotected = launches();
        rig.protect();
        let after = fs::read_to_string(&path).unwrap();
        let story = format!("seed {seed}\n{before}\n{after}");
        assert!(rig.servers().iter().all(|s| matches!(s.state, State::Protected(_))), "{story}");
        let is_crlf = |text: &str| text.matches("\r\n").count() == text.matches('\n').count();
        assert_eq!(is_crlf(&after), is_crlf(&before), "{story}");
        // An empty table of headers is removed, and the comment beside it with it.
        let is_removed = |line: &&str| line.contains("headers");
        for (_, note) in
            before.lines().filter(|l| !is_removed(l)).filter_map(|l| l.split_once(" note "))
        {
            assert!(after.contains(&format!(" note {note}")), "{story}");
        }
        assert!(rig.protect().changes.is_empty(), "{story}");
        rig.unprotect();
        assert_eq!(rig.read(file), before, "{story}");

        rig.protect();
        rig.edit(file, "dark", "light");
        rig.unprotect();
        assert_eq!(rig.read(file), before.replacen("dark", "light", 1), "{story}");

        rig.protect();
        rig.lose_backups();
        rig.unprotect();
        assert_eq!(launches(), unprotected, "{story}\n{}", rig.read(file));
    }
}

#[test]
fn a_damaged_file_is_left_alone_or_edited_so_that_it_can_be_given_back() {
    for file in [CURSOR, ZED, CODEX, HERMES] {
        let seeds: Vec<String> = (0..30).map(|seed| config(seed, file)).collect();
        let mut edited = 0;
        for before in crate::mutants::of(&seeds, 100) {
            let rig = Rig::new();
            let path = rig.write(file, &before);
            let story = String::from_utf8_lossy(&before);
            if !rig.protect().changes.is_empty() {
                edited += 1;
                assert!(rig.protect().changes.is_empty(), "{story:?}");
                rig.unprotect();
            }
            assert!(fs::read(&path).unwrap() == before, "{story:?}");
        }
        assert!(edited > 5, "{file}");
    }
}

#[test]
fn unprotect_undoes_protect_in_json() {
    holds_for(CURSOR);
}

#[test]
fn unprotect_undoes_protect_in_jsonc() {
    holds_for(ZED);
}

#[test]
fn unprotect_undoes_protect_in_toml() {
    holds_for(CODEX);
}

#[test]
fn unprotect_undoes_protect_in_yaml() {
    holds_for(HERMES);
}
