//! `status`: the running gate and its servers.

use askfirst_api::{FindLostRows, GetOverview, Overview, ServerView, SignInView};
use askfirst_core::text;
use serde_json::json;

use super::{Context, Format, Outcome, Stop, checkup};
use crate::output::{self, say};

pub async fn run(context: &Context, format: Format) -> Outcome {
    context.check_profile_exists()?;
    let Some(gate) = context.running_gate().await? else {
        let troubles = match checkup::losses(context, None).await {
            Ok(losses) => losses.records.into_iter().chain(losses.audit).collect(),
            Err(stop) => vec![stop.message],
        };
        if format.json {
            output::json(
                &json!({ "running": false, "store": null, "servers": [], "troubles": troubles }),
            );
        } else {
            troubles.iter().for_each(|trouble| say(format!("Trouble: {trouble}")));
        }
        return Err(Stop::failure("No gate is running. Start the tray app, or `askfirst serve`."));
    };
    let mut overview = gate.ask(GetOverview {}).await?;
    // Nothing mends this one, so it is not among those that keep the tray's icon marked. With
    // other troubles, the keyring may be one that does not answer.
    if overview.troubles.is_empty() {
        overview.troubles.extend(gate.ask(FindLostRows {}).await.ok().flatten());
    }
    overview.servers.retain(|server| context.covers(&server.profile));
    overview.questions.retain(|question| context.covers(&question.profile));
    overview.sign_ins.retain(|sign_in| context.covers(&sign_in.profile));
    overview.profiles.retain(|profile| context.covers(&profile.name));
    if format.json {
        let profiles = overview.profiles.iter().map(|profile| {
            json!({
                "name": profile.name, "mode": profile.mode, "strict": profile.strict,
                "error": profile.error, "edit_waiting": profile.edit.is_some(),
            })
        });
        output::json(&json!({
            "running": true, "store": overview.store, "paused": overview.paused,
            "strict": overview.strict, "terminal_approval": overview.terminal_approval,
            "pending": overview.questions.len(), "troubles": overview.troubles,
            "sign_ins": overview.sign_ins,
            "profiles": profiles.collect::<Vec<_>>(), "servers": overview.servers,
        }));
    } else {
        print(&overview);
    }
    Ok(())
}

fn print(overview: &Overview) {
    say(match (overview.paused, overview.strict) {
        (true, _) => "The gate is paused: every call is refused.",
        (false, true) => "The gate is running, in strict mode.",
        (false, false) => "The gate is running.",
    });
    say(match overview.store.as_str() {
        "file" => "Store: an owner-only file in the home, not the OS keyring.".to_owned(),
        store => format!("Store: {store}."),
    });
    if !overview.questions.is_empty() {
        say(format!(
            "Waiting: {}. See `askfirst pending`.",
            text::count(overview.questions.len(), "question")
        ));
    }
    let errors = overview.profiles.iter().filter_map(|profile| profile.error.as_ref());
    for trouble in overview.troubles.iter().chain(errors.filter(|e| !overview.troubles.contains(e)))
    {
        say(format!("Trouble: {trouble}"));
    }
    for profile in overview.profiles.iter().filter(|profile| profile.edit.is_some()) {
        say(format!("An edit of the profile {} waits in Askfirst's window.", profile.name));
    }
    for SignInView { profile, server, .. } in &overview.sign_ins {
        say(format!("A sign-in to {profile}/{server} is open. `askfirst login` shows where."));
    }
    say("");
    let heading =
        ["profile", "server", "transport", "state", "tools", "calls", "refusals", "latency"];
    output::table(heading, overview.servers.iter().map(row), "No server has connected yet.");
    for server in &overview.servers {
        let unreviewed = text::count(server.unreviewed as usize, "unreviewed change");
        let blocked = text::names(server.blocked.iter().map(|tool| tool.as_str()), 10);
        let notes = [
            server.sign_in.as_ref().map(|account| account.lines().join(". ")),
            server.last_error.as_ref().map(|error| format!("last error: {error}")),
            (server.unreviewed > 0).then(|| format!("{unreviewed}. See `askfirst changes`.")),
            (!blocked.is_empty()).then(|| format!("blocked: {blocked}")),
        ];
        for note in notes.iter().flatten().chain(&server.warnings) {
            say(format!("{}/{}: {}", server.profile, server.name, text::line(note, 600)));
        }
    }
}

fn row(server: &ServerView) -> [String; 8] {
    [
        server.profile.to_string(),
        server.name.to_string(),
        server.transport.clone(),
        output::word(&server.state),
        server.tools.to_string(),
        server.calls.to_string(),
        server.refusals.to_string(),
        server.latency_ms.map_or("-".into(), |latency| format!("{latency:.1} ms")),
    ]
}
