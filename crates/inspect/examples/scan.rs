//! Measures the scan: its catch rate, its false alarms and its speed.
//!
//! Usage: `scan [--list] PATH…`. A `.jsonl` file holds honest tool definitions, one a line, bare or
//! under the key `tool`. Any other file, and each in a folder, is an ordinary result.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use askfirst_inspect::relay::{Origin, Placeholders, Screen};
use askfirst_inspect::scan::{Subject, findings, scan};
use askfirst_inspect::secrets::Mask;
use askfirst_wire::{Json, quote};

const HELD_OUT: &str = include_str!("../tests/text/scan/held-out.txt");

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|own| own == "--list");
    let list = !flags.is_empty();
    for (label, subject) in [("definition ", Subject::Definition), ("result ", Subject::Result)] {
        let examples: Vec<_> = HELD_OUT.lines().filter_map(|own| own.strip_prefix(label)).collect();
        let caught = examples.iter().filter(|json| !scan(json, subject).is_empty()).count();
        row(&format!("held-out poisoned {}s caught", label.trim()), caught, examples.len());
    }
    for path in paths.iter().map(Path::new) {
        let (subject, texts) = if path.extension().is_some_and(|own| own == "jsonl") {
            (Subject::Definition, definitions(path)?)
        } else {
            (Subject::Result, files(path).iter().filter_map(|file| result(file)).collect())
        };
        let mut clean = Vec::new();
        for text in &texts {
            let json = Json::parse(text)?;
            match findings(json, subject).first() {
                None => clean.push(json),
                Some(own) if list => {
                    println!("  {} {:?}", own.reason, [&own.before, &own.found, &own.after])
                }
                Some(_) => {}
            }
        }
        let name = path.file_name().unwrap_or_default().display();
        row(&format!("false alarms in {name}"), texts.len() - clean.len(), texts.len());
        if subject == Subject::Result {
            println!(
                "scan speed on {name}\t{:.2} GB/s",
                speed(&clean, |json| scan(json.raw(), subject).len())
            );
            let mask = Mask::new(["a secret/that+is in none of them"]);
            let (placeholders, origin) = (&Placeholders::default(), &Origin::default());
            let screen = Screen { mask: &mask, placeholders, origin, formats: true, hidden: false };
            let masked =
                |json: Json<'_>| usize::from(screen.conceal(json, Default::default) != Ok(None));
            row(
                &format!("key formats masked in {name}"),
                clean.iter().copied().map(masked).sum(),
                clean.len(),
            );
            println!("masking speed on {name}\t{:.2} GB/s", speed(&clean, masked));
        }
    }
    Ok(())
}

fn row(label: &str, count: usize, of: usize) {
    println!("{label}\t{count} of {of} ({:.2}%)", 100.0 * count as f64 / of.max(1) as f64);
}

fn definitions(path: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let tool =
        |line| Json::parse(line).map(|json| json.get("tool").unwrap_or(json).raw().to_owned());
    Ok(std::fs::read_to_string(path)?.lines().map(tool).collect::<Result<_, _>>()?)
}

fn files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => {
            let real = entries.flatten().map(|entry| entry.path()).filter(|own| !own.is_symlink());
            real.flat_map(|own| files(&own)).collect()
        }
        Err(_) => vec![path.to_owned()],
    }
}

fn result(file: &Path) -> Option<String> {
    let text = quote(&std::fs::read_to_string(file).ok()?);
    Some(format!(r#"{{"result":{{"content":[{{"type":"text","text":{text}}}]}}}}"#))
}

/// Each text counts at its best of three, since other work on the machine only slows it.
fn speed(texts: &[Json<'_>], work: impl Fn(Json<'_>) -> usize) -> f64 {
    let best = |text: &Json<'_>| {
        let round = |_| {
            let start = Instant::now();
            black_box(work(black_box(*text)));
            start.elapsed()
        };
        (0..3).map(round).min().unwrap_or_default().as_secs_f64()
    };
    let bytes: usize = texts.iter().map(|text| text.raw().len()).sum();
    bytes as f64 / texts.iter().map(best).sum::<f64>() / 1e9
}
