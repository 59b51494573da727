//! Small overviews for the unit tests.

use askfirst_api::{GrantView, Overview, ServerState, ServerView};
use askfirst_core::effects::Effects;
use askfirst_core::names::ProfileName;
use askfirst_core::prompt::{Answer, Button, Prompt, QuestionKind};

pub fn question(id: &str) -> Prompt {
    let button = |label: &str, answer| Button {
        label: label.to_owned(),
        answer,
        always: false,
        breadth: None,
    };
    Prompt {
        id: id.into(),
        kind: QuestionKind::Call,
        profile: ProfileName::default(),
        server: "files".parse().unwrap(),
        session: None,
        host: "Cursor".to_owned(),
        tool: Some("create_directory".into()),
        effects: Effects::WRITE,
        arguments: serde_json::Value::Null,
        targets: Vec::new(),
        waiting: 1,
        deadline: None,
        why: String::new(),
        until: "until Cursor quits".to_owned(),
        whom: String::new(),
        wider: None,
        headline: "Cursor wants to make changes with files".to_owned(),
        reason: "It has not run before.".to_owned(),
        summary: "create_directory path: notes".to_owned(),
        offers: Vec::new(),
        buttons: vec![button("Approve tool", Some(Answer::Tool)), button("Review", None)],
        reach: "Until Cursor quits.".to_owned(),
        beyond_reach: String::new(),
    }
}

/// An overview with the questions "q0", "q1" and so on that the range numbers.
pub fn asking(numbers: std::ops::Range<usize>) -> Overview {
    let questions = numbers.map(|number| question(&format!("q{number}"))).collect();
    Overview { questions, ..Overview::default() }
}

pub fn server(profile: &str, name: &str, state: ServerState) -> ServerView {
    ServerView {
        profile: profile.parse().unwrap(),
        name: name.parse().unwrap(),
        transport: "stdio".to_owned(),
        state,
        tools: 14,
        hosts: Vec::new(),
        unreviewed: 0,
        blocked: Vec::new(),
        last_error: None,
        warnings: Vec::new(),
        calls: 0,
        refusals: 0,
        latency_ms: None,
        sign_in: None,
    }
}

pub fn grant(id: &str, profile: &str, server: &str, label: &str) -> GrantView {
    GrantView {
        title: String::new(),
        lasts: String::new(),
        id: id.to_owned(),
        profile: profile.parse().unwrap(),
        server: server.parse().unwrap(),
        tool: "*".into(),
        scope: "server".to_owned(),
        duration: "always".to_owned(),
        effects: Effects::WRITE,
        except: Vec::new(),
        session: None,
        any_target: true,
        targets: Vec::new(),
        granted: None,
        expires: None,
        label: label.to_owned(),
    }
}
