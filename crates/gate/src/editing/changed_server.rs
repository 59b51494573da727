//! Plans a change to how a server is reached: its form typed anew, or its sandbox.

use std::path::PathBuf;

use askfirst_api::TypedServer;
use askfirst_core::names::ServerName;
use askfirst_core::profile::{Seconds, Server};
use askfirst_inspect::secrets::MASKED;
use askfirst_store::profiles::secrets::{extract, masked, note};
use serde_json::{Value, json};

use super::new_server::{launch_line, reach_of, settings_of};
use super::plan::Plan;
use crate::error::{EditError, EvidenceError, Result};
use crate::key::Key;
use crate::secrets;
use crate::stores::Stores;

/// The keys of a server's table that its form holds.
const TYPED: [&str; 9] = [
    "command",
    "args",
    "url",
    "env",
    "headers",
    "timeout",
    "connect_timeout",
    "ca_file",
    "allow_http",
];

/// The settings as they would be typed, with any key that is written out in them masked.
pub fn form_of(name: &ServerName, settings: &Server) -> TypedServer {
    let shown = masked(settings);
    let (pairs, joint) =
        if shown.url.is_some() { (&shown.headers, ": ") } else { (&shown.env, "=") };
    let lines: Vec<_> = pairs.iter().map(|(key, value)| format!("{key}{joint}{value}")).collect();
    let seconds = |time: Option<Seconds>| {
        time.map(|time| time.duration().as_secs_f64().to_string()).unwrap_or_default()
    };
    TypedServer {
        server: name.to_string(),
        launch: launch_line(&shown).unwrap_or_default(),
        variables: lines.join("\n"),
        timeout: seconds(shown.timeout),
        connect_timeout: seconds(shown.connect_timeout),
        ca_file: shown.ca_file.unwrap_or_default(),
        allow_http: shown.allow_http,
    }
}

pub(super) fn change(stores: &Stores, plan: &mut Plan, form: &TypedServer) -> Result<()> {
    let name: ServerName = form.server.parse()?;
    let before = plan.before.server(&name).filter(|settings| settings.is_defined()).cloned();
    let before = before.ok_or_else(|| EditError::StartedByHost(name.clone()))?;
    let mut after = settings_of(form)?;
    keep_untouched(&mut after, &before, form, &form_of(&name, &before));
    if json!(after).to_string().contains(MASKED) {
        return Err(EditError::StillMasked.into());
    }
    let mut taken = secrets::names(stores, &plan.name)?.into_iter().collect();
    for (secret, value) in extract(&name, &mut after, &mut taken) {
        plan.notes.push(note(&secret));
        // A stored value is not filled in, so it needs no escape.
        plan.secrets.push((secret, value.replace("$${", "${")));
    }
    plan.give_own_secrets(&name, &after);

    let [old, new, usual] = [&before, &after, &Server::default()].map(|server| json!(server));
    for key in TYPED.into_iter().filter(|key| old[key] != new[key]) {
        let value = if new[key] == usual[key] { &Value::Null } else { &new[key] };
        plan.draft.set_for(&name, &[key], value);
    }
    let edited = plan.draft.profile()?;
    if let Some(edited) = edited.server(&name).filter(|it| it.reach() != before.reach()) {
        plan.widens.extend(reach_of(&name, edited));
        plan.started = Some(Key::new(&plan.name, &name));
    }
    Ok(())
}

/// What was left as it was shown keeps its value, of which the form may have shown only a mask.
fn keep_untouched(after: &mut Server, before: &Server, form: &TypedServer, shown: &TypedServer) {
    if form.launch.trim() == shown.launch {
        after.command.clone_from(&before.command);
        after.args.clone_from(&before.args);
        after.url.clone_from(&before.url);
    }
    let hidden = masked(before);
    for (typed, shown, written) in [
        (&mut after.env, &hidden.env, &before.env),
        (&mut after.headers, &hidden.headers, &before.headers),
    ] {
        for (key, value) in typed {
            if shown.get(key).is_some_and(|shown| shown.trim() == value) {
                value.clone_from(&written[key]);
            }
        }
    }
}

/// The network stays open, as most servers are of no use without it.
pub(super) fn confine(plan: &mut Plan, server: &ServerName, folder: Option<&str>) -> Result<()> {
    let sandbox = match folder {
        Some(folder) => json!({ "write": [existing_folder(folder)?], "network": true }),
        None => Value::Null,
    };
    plan.draft.set_for(server, &["sandbox"], &sandbox);
    Ok(())
}

/// The full path of a folder that the person has typed or chosen.
pub fn existing_folder(written: &str) -> Result<String> {
    let path = askfirst_store::expand_tilde(written.trim());
    let whole = path.components().collect::<PathBuf>().into_os_string().into_string().ok();
    whole
        .filter(|_| path.is_absolute() && path.is_dir())
        .ok_or_else(|| EvidenceError::NoSuchFolder(written.to_owned()).into())
}
