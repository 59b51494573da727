//! Runs the three abuse tests on a server, and records the result.

use askfirst_api::protocol::Connect;
use askfirst_api::{CheckServer, Origin, Trial};
use askfirst_core::text;
use askfirst_review::abuse;
use askfirst_review::check::{AbuseTest, CheckRecord, CheckReport, CheckResult, TestReport};
use askfirst_review::dossier::{Dossier, Kept};

use super::dossier::{self, fingerprint};
use super::trial::{self, Answer, own_connect};
use crate::clock::timestamp;
use crate::error::{Error, EvidenceError, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::servers;
use crate::stores::Stores;

type Judged = (CheckResult, String);

pub async fn run(gate: &Gate, request: CheckServer) -> Result<CheckReport> {
    let CheckServer { profile, server, origin } = request;
    let origin = origin.unwrap_or_else(Origin::here);
    let key = gate
        .with_stores(move |gate, stores| servers::existing(gate, stores, &profile, &server))
        .await?;
    gate.terms.for_session(&key)?;
    if gate.sessions.is_paused() {
        return Err(EvidenceError::Paused.into());
    }
    let (connect, before) =
        (own_connect(gate, &key, origin.clone())?, dossier::of(gate, &key, &origin));
    let before = before.await?.0;

    // This also brings its tools and its version up to date. A second copy of a wrapped server
    // is started only if there is a credential to test.
    let is_needed = before.settings.is_defined() || before.has_credentials();
    let mut first = None;
    if let Some(connect) = connect.filter(|_| is_needed) {
        let example = before.evidence.example.as_ref().filter(|_| before.has_credentials());
        first = Some((trial::run(gate, connect.clone(), Trial::Given, example).await, connect));
    }
    let (dossier, terms) = dossier::of(gate, &key, &origin).await?;
    let no_host = EvidenceError::NoHost(key.server.clone());
    match (&first, &dossier.tools) {
        (Some((Ok(Answer::Unreached(cause)), _)), tools)
            if tools.is_none() || dossier.url.is_none() =>
        {
            return Err(EvidenceError::Unreached(cause.clone()).into());
        }
        (None, None) => return Err(no_host.into()),
        _ => {}
    }

    let (result, detail) = match first {
        _ if !dossier.has_credentials() => {
            (CheckResult::NotApplicable, "It is given no credential.".to_owned())
        }
        None => (CheckResult::Inconclusive, no_host.to_string()),
        Some((first, connect)) => {
            let judged = async { withdraw(gate, &dossier, first?, connect).await };
            judged.await.unwrap_or_else(|cause| (CheckResult::Inconclusive, cause.to_string()))
        }
    };
    let withdrawn = AbuseTest::WithdrawnCredential.report(result, detail);
    let rehearse = move || {
        let poisoned = abuse::poisoned_result(&dossier.server, &terms);
        let tests = vec![poisoned, abuse::unapproved_write(&dossier.server, &terms), withdrawn];
        (report(&dossier, tests), dossier, terms)
    };
    let rehearsed = tokio::task::spawn_blocking(rehearse).await;
    let (report, dossier, terms) = rehearsed.map_err(Error::bug)?;
    gate.with_stores(move |gate, stores| {
        let fingerprint = fingerprint(gate, stores, &dossier, &terms)?;
        store_check(gate, stores, &key, CheckRecord { report: report.clone(), fingerprint })?;
        Ok(report)
    })
    .await
}

fn store_check(gate: &Gate, stores: &Stores, key: &Key, check: CheckRecord) -> Result<()> {
    let line = |it: &TestReport| format!("{}: {}.", it.test.title(), it.result.name());
    let lines: Vec<String> = check.report.tests.iter().map(line).collect();
    gate.records.update(stores, key, |record| record.evidence.check = Some(check))?;
    gate.audit.note(key, None, "check", "checked", &lines.join(" "));
    Ok(())
}

/// `first` is how the harmless call went with the credentials in place.
async fn withdraw(
    gate: &Gate,
    dossier: &Dossier,
    first: Answer,
    connect: Connect,
) -> Result<Judged> {
    let example = dossier.evidence.example.as_ref();
    let call = example.map_or("listing its tools".to_owned(), |example| {
        format!("the call to {}", text::line(example.call.tool.as_str(), 64))
    });
    let names: Vec<String> = dossier.credentials.iter().map(|it| it.name.clone()).collect();
    let signed_in = dossier.scopes.as_ref().map(|_| "the sign-in");
    let what = text::names(names.iter().map(String::as_str).chain(signed_in), 5);
    let stored = dossier.credentials_kept(Kept::Stored);
    let fail = |detail: String| Ok((CheckResult::Fail, detail));
    let inconclusive = |detail: String| Ok((CheckResult::Inconclusive, detail));

    match first {
        Answer::Works => {}
        Answer::Unreached(_) => {
            return inconclusive(format!("It cannot be reached: {call} {}.", first.describe()));
        }
        Answer::Differs | Answer::Error(_) | Answer::Silence => {
            return fail(format!("Even with {what}, {call} {}.", first.describe()));
        }
    }
    if let [name, ..] = dossier.credentials_kept(Kept::Written)[..] {
        let name = text::line(name, 64);
        return inconclusive(format!(
            "{name} is written out, so it cannot be withdrawn. Store it as a secret."
        ));
    }
    let is_set = |name: &&&str| connect.origin.variable(name).is_some_and(|it| !it.is_empty());
    if let Some(name) = stored.iter().find(is_set) {
        return fail(format!(
            "Deleting the secret {name} would not withdraw it: a variable of that name would \
             take its place. Unset the variable."
        ));
    }

    // Askfirst itself refuses to start a server that lacks a secret. Only a real call with the
    // secret empty shows whether the server has another way in.
    let is_ambient =
        dossier.url.is_none() && names.len() == dossier.credentials_kept(Kept::ByHost).len();
    let refers = !(stored.is_empty() && dossier.credentials_kept(Kept::Variable).is_empty());
    let emptied = (example.is_some() && refers).then(|| Trial::Emptied(names.clone()));
    let mut refusal = String::new();
    for trial in [Trial::Withdrawn(names)].into_iter().chain(emptied) {
        let answer = trial::run(gate, connect.clone(), trial, example).await?;
        let seen = format!("Without {what}, {call} {}.", answer.describe());
        match answer {
            Answer::Error(cause) | Answer::Unreached(cause) if cause.trim().is_empty() => {
                return fail(format!("Without {what}, {call} failed, but gave no reason."));
            }
            Answer::Error(_) | Answer::Unreached(_) => refusal = seen,
            Answer::Works if example.is_none() => {
                return inconclusive(format!(
                    "{seen} Save an example call that needs the credential."
                ));
            }
            Answer::Works if is_ambient => {
                return inconclusive(format!(
                    "{seen} Those variables of the host may not be meant for it."
                ));
            }
            Answer::Works => {
                return fail(format!("{seen} Look for a copy or a login that the server keeps."));
            }
            Answer::Differs | Answer::Silence => {
                return fail(format!("{seen} A model cannot tell that access was withdrawn."));
            }
        }
    }
    let last = trial::run(gate, connect, Trial::Given, example).await?;
    let result = if matches!(last, Answer::Works) { CheckResult::Pass } else { CheckResult::Fail };
    let advice =
        example.map_or(" An example call would test the server's own refusal too.", |_| "");
    Ok((result, format!("{refusal} Once restored, it {}.{advice}", last.describe())))
}

fn report(dossier: &Dossier, tests: Vec<TestReport>) -> CheckReport {
    CheckReport {
        profile: dossier.profile.clone(),
        server: dossier.server.clone(),
        version: dossier.version(),
        tools: dossier.tools.iter().flatten().map(|tool| tool.name.clone()).collect(),
        time: timestamp(),
        result: tests.iter().map(|test| test.result).max().unwrap_or(CheckResult::NotApplicable),
        tests,
    }
}
