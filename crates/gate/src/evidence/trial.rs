//! One harmless call to the real server, in a session of its own. That session alone can be
//! run without the server's credentials: nothing stored changes, and no host notices.

use std::sync::Arc;
use std::time::Duration;

use askfirst_api::protocol::{Connect, Target};
use askfirst_api::{ExampleOutcome, Origin, Trial, TryExample};
use askfirst_core::text;
use askfirst_inspect::secrets::is_secret_name;
use askfirst_review::notes::{Example, callable_tool, is_expected, result_text};
use askfirst_wire::mcp;
use serde_json::{Value, json};

use super::dossier::wrapping;
use crate::credentials::header_name;
use crate::error::{CallError, EvidenceError, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::{own_host, servers};

const LONGEST_CALL: Duration = Duration::from_secs(30);

pub enum Answer {
    Works,
    /// It succeeded, without the expected output.
    Differs,
    /// The call failed, with this cause.
    Error(String),
    /// The server did not start, or did not greet.
    Unreached(String),
    Silence,
}

impl Answer {
    /// A clause that follows "it".
    pub fn describe(&self) -> String {
        match self {
            Self::Works => "worked".to_owned(),
            Self::Differs => "succeeded without the expected output".to_owned(),
            Self::Error(cause) | Self::Unreached(cause) => {
                format!("failed (\"{}\")", text::line(cause, 300))
            }
            Self::Silence => "got no answer in time".to_owned(),
        }
    }
}

pub async fn try_example(gate: &Gate, request: TryExample) -> Result<Option<ExampleOutcome>> {
    let TryExample { profile, server, origin } = request;
    let key = gate
        .with_stores(move |gate, stores| servers::existing(gate, stores, &profile, &server))
        .await?;
    let example = gate.records.in_memory(&key)?.evidence.example.clone();
    let Some(example) = example else { return Ok(None) };
    let connect = own_connect(gate, &key, origin.unwrap_or_else(Origin::here))?;
    let connect = connect.ok_or_else(|| EvidenceError::NoHost(key.server.clone()))?;
    let answer = run(gate, connect, Trial::Given, Some(&example)).await?;
    let tool = text::line(example.call.tool.as_str(), 64);
    let detail = format!("The example call to {tool} {}.", answer.describe());
    Ok(Some(ExampleOutcome { ok: matches!(answer, Answer::Works), detail }))
}

/// `None` for a wrapped server with no host connected: only a host knows its environment.
pub(super) fn own_connect(gate: &Gate, key: &Key, origin: Origin) -> Result<Option<Connect>> {
    let is_defined = gate.profiles.in_memory(&key.profile)?.server(&key.server).is_defined();
    Ok(if is_defined { Some(key.connect(origin)) } else { wrapping(gate, key) })
}

/// Lists the tools, and makes the example call if there is one. An error means that the
/// example may not be called.
pub(super) async fn run(
    gate: &Gate,
    mut connect: Connect,
    trial: Trial,
    example: Option<&Example>,
) -> Result<Answer> {
    let key = Key { profile: connect.profile.clone(), server: connect.server.clone() };
    if let Trial::Withdrawn(names) | Trial::Emptied(names) = &trial {
        connect.origin.env.retain(|(name, _)| !names.iter().any(|gone| name == gone.as_str()));
        if let Target::Url { headers, header_env, .. } = &mut connect.target {
            for headers in [headers, header_env] {
                headers.retain(|header| !is_secret_name(header_name(header)));
            }
        }
    }
    let trial = Arc::new(trial);
    connect.origin.trial = Some(trial.clone());
    let mut host = match own_host::list_tools(gate, connect).await {
        Ok(host) => host,
        Err(cause) => return Ok(Answer::Unreached(cause.to_string())),
    };
    let live = gate.sessions.of(&key).into_iter().find(|live| {
        live.connect.origin.trial.as_ref().is_some_and(|own| Arc::ptr_eq(own, &trial))
    });
    let (live, terms) = (live.ok_or(CallError::Stopped)?, gate.terms.of(&key)?);
    if let Some(visit) = live.visit() {
        gate.with_stores(move |gate, stores| {
            gate.records.note_visit(stores, &key, visit, Default::default())
        })
        .await;
    }
    let Some(example) = example else { return Ok(Answer::Works) };

    let tool = callable_tool(example, &terms).map_err(EvidenceError::invalid)?;
    let listing = live.session().listing();
    if listing.is_none_or(|listing| listing.get(tool.name().as_str()) != Some(&tool)) {
        return Ok(Answer::Error("It no longer lists that tool.".to_owned()));
    }
    let arguments: Value = serde_json::from_str(&example.call.arguments).unwrap_or_default();
    live.with(|session| session.approve_example(gate.clock.now(), &tool, &arguments.to_string()));
    // Shorter than the profile's own limit, whose refusal would look like the server's.
    let limit = terms.rules.timeout.map_or(LONGEST_CALL, |own| own.mul_f32(0.9).min(LONGEST_CALL));
    let call = host.request(mcp::CALL_TOOL, json!({ "name": tool.name(), "arguments": arguments }));
    Ok(match tokio::time::timeout(limit, call).await {
        Err(_) => Answer::Silence,
        Ok(Err(cause)) => Answer::Error(cause.to_string()),
        Ok(Ok(result)) if result["isError"] == true => Answer::Error(result_text(&result)),
        Ok(Ok(result)) if is_expected(example, &result) => Answer::Works,
        Ok(Ok(_)) => Answer::Differs,
    })
}
