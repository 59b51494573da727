//! Prints the effects and the targets of calls: `targets < CALLS.jsonl`.
//!
//! Each line is `{"tool": DEFINITION, "arguments": {…}}`.
#![allow(clippy::print_stdout)]

use std::error::Error;

use askfirst_inspect::effects::classify;
use askfirst_inspect::targets::{Finder, Target};
use askfirst_wire::Json;
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    for line in std::io::stdin().lines() {
        let call: Value = serde_json::from_str(&line?)?;
        let (class, finder) = (classify(&call["tool"]), Finder::new(&call["tool"]));
        let found = finder.find(class.effects, Json::parse(&call["arguments"].to_string())?)?;
        let shown = |target: &Target| json!([target.kind, target.value, target.is_exact]);
        let paths = found.paths.iter().map(|path| json!([format!("{:?}", path.role), path.text]));
        let summary = json!({
            "name": call["tool"]["name"],
            "effects": class.effects,
            "why": class.why,
            "stands_alone": finder.stands_alone(),
            "targets": found.targets.iter().chain(&found.attached).map(shown).collect::<Value>(),
            "paths": paths.collect::<Value>(),
            "fills_password": found.fills_password,
            "holds_card": found.holds_card,
        });
        println!("{summary}");
    }
    Ok(())
}
