//! Scores the effect classifier on a labelled file: `score FILE [--misses]`.
//!
//! Each line of the file is `{"server": …, "tool": DEFINITION, "effects": […]}`.
#![allow(clippy::print_stdout, clippy::print_stderr)]

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use askfirst_inspect::effects::{Effects, classify};
use askfirst_inspect::text;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest as _, Sha256};

#[derive(Clone, Deserialize)]
struct Example {
    server: String,
    tool: Value,
    effects: Effects,
}

impl Example {
    /// About a third of all servers, chosen by name alone, take no part in tuning.
    fn is_held_back(&self) -> bool {
        Sha256::digest(&self.server)[0].is_multiple_of(3)
    }

    fn without_annotations(&self) -> Self {
        let mut bare = self.clone();
        if let Some(tool) = bare.tool.as_object_mut() {
            tool.remove("annotations");
        }
        bare
    }
}

struct Measure {
    name: &'static str,
    target: &'static str,
    applies_to: fn(Effects) -> bool,
    /// Takes the label, then the classifier's answer.
    counts: fn(Effects, Effects) -> bool,
}

const MEASURES: [Measure; 6] = [
    Measure {
        name: "consequential, marked so",
        target: ">= 95%",
        applies_to: Effects::is_consequential,
        counts: |_, found| found.is_consequential(),
    },
    Measure {
        name: "  every such effect named",
        target: ">= 85%",
        applies_to: Effects::is_consequential,
        counts: |label, found| label.consequential().within(found),
    },
    Measure {
        name: "  and no other",
        target: "",
        applies_to: Effects::is_consequential,
        counts: |label, found| label.consequential() == found.consequential(),
    },
    Measure {
        name: "changers passed as read",
        target: "<= 2%",
        applies_to: |label| !label.is_reader(),
        counts: |_, found| found.is_reader(),
    },
    Measure {
        name: "readers called read",
        target: ">= 90%",
        applies_to: Effects::is_reader,
        counts: |_, found| found.is_reader(),
    },
    Measure {
        name: "writers called just write",
        target: ">= 60%",
        applies_to: |label| label == Effects::WRITE,
        counts: |_, found| found == Effects::WRITE,
    },
];

impl Measure {
    fn cell(&self, examples: &[Example]) -> String {
        let cases: Vec<_> = examples.iter().filter(|it| (self.applies_to)(it.effects)).collect();
        let hits = cases.iter().filter(|it| (self.counts)(it.effects, classify(&it.tool).effects));
        match (hits.count(), cases.len()) {
            (_, 0) => "-".to_owned(),
            (hits, all) => format!("{:.1}% ({hits}/{all})", 100.0 * hits as f64 / all as f64),
        }
    }
}

fn print_table(title: &str, examples: &[Example]) {
    let bare: Vec<Example> = examples.iter().map(Example::without_annotations).collect();
    let title = format!("{title}: {}", text::count(examples.len(), "tool"));
    println!("{title:<30}{:>8}{:>20}{:>20}", "target", "with annotations", "without");
    for measure in &MEASURES {
        let (with, without) = (measure.cell(examples), measure.cell(&bare));
        println!("{:<30}{:>8}{with:>20}{without:>20}", measure.name, measure.target);
    }
    println!();
}

/// Held-back servers are left out, so that reading the misses does not spoil their figures.
fn print_misses(examples: &[Example]) {
    for example in examples.iter().filter(|example| !example.is_held_back()) {
        let found = classify(&example.tool);
        if found.effects != example.effects {
            let name = text::line(example.tool["name"].as_str().unwrap_or_default(), 64);
            println!("{name}: {:?}, not {:?}: {}", found.effects, example.effects, found.why);
        }
    }
}

fn print_speed(examples: &[Example]) {
    let rounds = (0..9).map(|_| {
        let start = Instant::now();
        examples.iter().for_each(|example| drop(black_box(classify(black_box(&example.tool)))));
        start.elapsed().as_secs_f64() * 1e6 / examples.len() as f64
    });
    let mut rounds: Vec<f64> = rounds.collect();
    rounds.sort_by(f64::total_cmp);
    let build = if cfg!(debug_assertions) { "; this is a debug build" } else { "" };
    println!("{:.1} µs a tool (median of 9 rounds; target under 50{build})", rounds[4]);
}

fn read(path: &str) -> Result<Vec<Example>, String> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let examples = lines.filter(|(line, _)| !line.trim().is_empty()).map(|(line, number)| {
        serde_json::from_str(line).map_err(|error| format!("{path}, line {number}: {error}"))
    });
    match examples.collect::<Result<Vec<_>, _>>()? {
        none if none.is_empty() => Err(format!("{path} holds no labelled tools")),
        examples => Ok(examples),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (path, wants_misses) = match arguments.as_slice() {
        [path] => (path, false),
        [path, flag] if flag == "--misses" => (path, true),
        _ => {
            eprintln!("usage: score LABELLED.jsonl [--misses]");
            return ExitCode::from(2);
        }
    };
    let examples = match read(path) {
        Ok(examples) => examples,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    };
    if wants_misses {
        print_misses(&examples);
    } else {
        let held_back: Vec<_> = examples.iter().filter(|it| it.is_held_back()).cloned().collect();
        print_table("All servers", &examples);
        print_table("Held-back servers", &held_back);
        print_speed(&examples);
    }
    ExitCode::SUCCESS
}
