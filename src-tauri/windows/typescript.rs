//! Generates ui/src/api/generated.ts: the API's types, and the facts that the pages must not
//! define for themselves.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use askfirst_api::{self as api, Ask, RequestVisitor, ServerState};
use askfirst_core::effects::{Effect, Effects};
use askfirst_core::text;
use ts_rs::{Config, TS, TypeVisitor};

use super::{Scene, guard};
use crate::tray::state_words;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/api/generated.ts");

#[derive(Default)]
struct Types {
    config: Config,
    declarations: BTreeMap<String, String>,
    requests: String,
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_some() {
            let declaration = T::docs().unwrap_or_default() + "export " + &T::decl(&self.config);
            if self.declarations.insert(T::ident(&self.config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

impl RequestVisitor for Types {
    fn request<R: Ask<Reply: TS + 'static> + TS + 'static>(&mut self) {
        self.visit::<R>();
        self.visit::<R::Reply>();
        let (request, reply) = (R::name(&self.config), R::Reply::name(&self.config));
        let words = request.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c)]);
        let key = words.flatten().skip(1).collect::<String>().to_lowercase();
        writeln!(self.requests, "  {key}: {{ request: {request}; reply: {reply} }};").unwrap();
    }
}

/// A character class for a regular expression, of what [`text::is_hidden`] matches.
fn hidden_characters() -> String {
    let hidden: Vec<u32> =
        ('\0'..=char::MAX).filter(|c| text::is_hidden(*c)).map(u32::from).collect();
    let range = |run: &[u32]| format!("\\u{{{:x}}}-\\u{{{:x}}}", run[0], run[run.len() - 1]);
    format!("[{}]", hidden.chunk_by(|a, b| a + 1 == *b).map(range).collect::<String>())
}

/// The pages' own check of types fails if a state is missing here.
fn server_states() -> String {
    use ServerState::{Disabled, Failed, Idle, Reconnecting, Running, Starting, Waiting};
    let line = |state| format!("  {}: {:?},\n", serde_json::json!(state), state_words(state));
    [Idle, Disabled, Failed, Reconnecting, Waiting, Starting, Running].map(line).concat()
}

fn typescript() -> String {
    let mut types = Types::default();
    types.visit::<Scene>();
    types.visit::<Effect>();
    types.visit::<api::Failure>();
    types.visit::<askfirst_gate::ExportFormat>();
    api::Request::visit_types(&mut types);

    let effect = |effect: Effect| {
        let set = Effects::from(effect);
        let (name, ability, consequential) =
            (effect.name(), set.abilities(), set.is_consequential());
        format!("  {name}: {{ ability: {ability:?}, consequential: {consequential} }},\n")
    };
    let mut parts =
        vec!["// Generated from the Rust API by `npm run types`. Do not edit.".to_owned()];
    parts.extend(types.declarations.into_values());
    parts.extend([
        format!("export type Requests = {{\n{}}};", types.requests),
        format!("export const EFFECTS = {{\n{}}};", Effect::ALL.map(effect).concat()),
        format!("export const SERVER_STATES = {{\n{}}};", server_states()),
        format!("export const HIDDEN_CHARACTERS = {:?};", hidden_characters()),
        format!("export const GUARD_MS = {};", guard::DELAY.as_millis()),
    ]);
    parts.join("\n\n").lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

#[test]
fn the_generated_typescript_is_current() {
    let saved = std::fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    assert!(saved == typescript(), "{FILE} is out of date: run `npm run types` in ui/");
}

#[test]
#[ignore = "writes the file; `npm run types` runs it"]
fn write_typescript() {
    std::fs::write(FILE, typescript()).unwrap();
}
