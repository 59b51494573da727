//! `classify`: tool definitions in, their effects out.

use std::io;

use askfirst_core::effects::classify;
use askfirst_disk::{Lines, Unreadable};
use askfirst_wire::{Json, MAX_MESSAGE};
use clap::Args;
use serde_json::{Value, json};

use super::{Outcome, Stop};
use crate::output;

const MOST_MIB: u64 = MAX_MESSAGE as u64 >> 20;

#[derive(Args)]
#[command(after_help = "Reads one JSON object a line, and prints {name, effects, why} for each. \
    A list of tools or a tools/list result, on any number of lines, works too.")]
pub struct Classify;

impl Classify {
    pub fn run(self) -> Outcome {
        let mut lines = Lines::new(io::stdin().lock(), MOST_MIB);
        let (mut is_complete, mut is_first) = (true, true);
        for number in 1_u64.. {
            // A program that writes one line and waits must get its answer.
            if !lines.has_one_ready() {
                output::flush();
            }
            let printed = match lines.next().filter(|_| output::is_open()) {
                None => break,
                Some(Ok(line)) if trimmed(&line).is_empty() => continue,
                Some(Ok(line)) if is_first && matches!(trimmed(&line), "{" | "[") => {
                    print(trimmed(&with_the_rest(line, &mut lines).map_err(unreadable)?))
                }
                Some(Ok(line)) => print(trimmed(&line)),
                Some(Err(Unreadable::NotText { .. })) => Err("not UTF-8 text".to_owned()),
                Some(Err(error)) => return Err(unreadable(error)),
            };
            is_first = false;
            if let Err(problem) = printed {
                output::warn(format!("line {number}: {problem}"));
                is_complete = false;
            }
        }
        if is_complete {
            Ok(())
        } else {
            Err(Stop::failure("Some input was left out. Give one tool definition a line."))
        }
    }
}

fn with_the_rest(
    mut text: String,
    lines: impl Iterator<Item = Result<String, Unreadable>>,
) -> Result<String, Unreadable> {
    for line in lines {
        text += &line?;
        if text.len() > MAX_MESSAGE {
            return Err(Unreadable::TooLarge { most_mib: MOST_MIB });
        }
    }
    Ok(text)
}

fn unreadable(error: Unreadable) -> Stop {
    Stop::failure(format!("The input {}", error.problem()))
}

/// Files that were joined may each have brought a byte order mark.
fn trimmed(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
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
