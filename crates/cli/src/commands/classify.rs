//! `classify`: tool definitions in, their effects out.

use std::io::{self, BufRead, BufReader, Read};

use askfirst_core::effects::classify;
use askfirst_wire::{Json, MAX_MESSAGE};
use clap::Args;
use serde_json::{Value, json};

use super::{Outcome, Stop};
use crate::output;

#[derive(Args)]
#[command(after_help = "Reads one JSON object a line, and prints {name, effects, why} for each. \
    A list of tools or a tools/list result, on any number of lines, works too.")]
pub struct Classify;

impl Classify {
    pub fn run(self) -> Outcome {
        let mut input = BufReader::new(io::stdin().lock());
        let (mut bad_lines, mut is_first) = (0, true);
        for number in 1_u64.. {
            // A program that writes one line and waits must get its answer.
            if input.buffer().is_empty() {
                output::flush();
            }
            let mut bytes = Vec::new();
            if read(&mut input, &mut bytes, false)? == 0 || !output::is_open() {
                break;
            }
            if is_first && matches!(text(&bytes).as_str(), "{" | "[") {
                read(&mut input, &mut bytes, true)?;
            }
            let line = text(&bytes);
            if line.is_empty() {
                continue;
            }
            is_first = false;
            if let Err(problem) = print(&line) {
                output::warn(format!("line {number}: {problem}"));
                bad_lines += 1;
            }
        }
        match bad_lines {
            0 => Ok(()),
            _ => Err(Stop::failure("Some input was left out. Give one tool definition a line.")),
        }
    }
}

fn read(input: &mut impl BufRead, bytes: &mut Vec<u8>, to_the_end: bool) -> Outcome<usize> {
    let mut input = input.take(MAX_MESSAGE as u64 + 1);
    match if to_the_end { input.read_to_end(bytes) } else { input.read_until(b'\n', bytes) } {
        Ok(length) if length > MAX_MESSAGE => Err(Stop::failure("A definition is over 64 MiB.")),
        read => read.map_err(|error| Stop::failure(format!("The input cannot be read: {error}."))),
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').trim().to_owned()
}

fn print(line: &str) -> Result<(), String> {
    let value = Json::parse(line).map_err(|error| format!("not JSON: {error}"))?.to_value(100);
    let places = ["/result/tools", "/tools", "/tool"];
    let inner = places.iter().find_map(|place| value.pointer(place));
    let found = inner.filter(|_| value.get("name").is_none()).unwrap_or(&value);
    let tools: &[Value] = found.as_array().map_or(std::slice::from_ref(found), Vec::as_slice);
    for tool in tools {
        let name = tool["name"].as_str().ok_or("a tool definition needs a \"name\"")?;
        let verdict = classify(tool);
        let row = json!({ "name": name, "effects": verdict.effects, "why": verdict.why });
        output::raw(&(output::compact_json(&row) + "\n"));
    }
    Ok(())
}
