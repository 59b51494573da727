//! Who may send what, and that everything in the inbox is decided one way.

use askfirst_api::{Decide, Decision, GetOverview, Reload, SetPaused, WriteProfile};
use askfirst_core::names::QuestionId;
use askfirst_core::session::AnswerError;
use serde_json::json;

use super::*;
use crate::error::EditError;
use crate::gate::temporary;
use crate::run_as::RunAs;

const TRAY: RunAs = RunAs::Tray { by_shim: false };
const REFUSED: Result<Admission> = Err(Error::NotForThisWindow);

fn request(request: Value) -> Request {
    serde_json::from_value(request).unwrap()
}

fn guarded(id: &str) -> Result<Admission> {
    Ok(Admission::Guarded(vec![id.to_owned()]))
}

fn decide(id: &QuestionId, decision: Decision) -> Request {
    Decide { id: id.clone(), decision }.into()
}

/// A paused gate, in which a command waits to end the pause.
async fn hold_a_command(gate: &Gate) -> QuestionId {
    handle(gate, Caller::Terminal, SetPaused { paused: true }.into()).await.unwrap();
    let resumed = handle(gate, Caller::Terminal, SetPaused { paused: false }.into()).await;
    assert_eq!(resumed, Err(Error::Held));
    gate.inbox.list().pop().unwrap().id
}

async fn hold_an_edit(gate: &Gate) -> QuestionId {
    gate.with_stores(crate::servers::load_all).await;
    askfirst_store::profiles::write(&gate.home, &Default::default(), "mode = 'trust'").unwrap();
    gate.with_stores(|gate, stores| gate.profiles.reload(stores)).await;
    gate.inbox.list().pop().unwrap().id
}

#[tokio::test]
async fn a_switch_passes_the_guard_only_where_it_widens() {
    let (_folder, gate) = temporary(TRAY);
    for (name, key, wide) in
        [("set_paused", "paused", false), ("set_terminal_approval", "allowed", true)]
    {
        let admit = |value| admit_window(&gate, &Page::Home, &request(json!({name: {key: value}})));
        assert_eq!(admit(wide), guarded(name));
        assert_eq!(admit(!wide), Ok(Admission::Free));
    }
}

#[tokio::test]
async fn the_main_window_reviews_no_change_and_chooses_no_variables() {
    let (_folder, gate) = temporary(TRAY);
    let server = json!({
        "profile": "default", "server": "mail", "tools": [], "keep_wording": false, "changes": [],
        "verdict": "accept", "connect": {"directory": "/", "env": []},
    });
    for name in ["review", "acknowledge", "get_tools"] {
        assert_eq!(admit_window(&gate, &Page::Home, &request(json!({name: server}))), REFUSED);
    }
}

#[tokio::test]
async fn what_waits_is_decided_on_its_own_page_and_no_other() {
    let (_folder, gate) = temporary(TRAY);
    let (command, edit) = (hold_a_command(&gate).await, hold_an_edit(&gate).await);
    let pages = [
        Page::Command { id: command.clone() },
        Page::RuleEdit { profile: Default::default() },
        Page::RuleEdit { profile: "other".parse().unwrap() },
        Page::Command { id: edit.clone() },
        Page::Question { id: command.clone() },
        Page::SignIn { id: command.clone() },
        Page::Changes { profile: Default::default(), server: "mail".parse().unwrap() },
        Page::Tour,
        Page::Home,
    ];
    for (own, id) in [command, edit].iter().enumerate() {
        for (index, page) in pages.iter().enumerate() {
            let expected = if index == own { guarded(id.as_str()) } else { REFUSED };
            assert_eq!(admit_window(&gate, page, &decide(id, Decision::Accept)), expected);
        }
    }
}

#[tokio::test]
async fn the_approval_window_sees_nothing_but_its_question() {
    let (_folder, gate) = temporary(TRAY);
    let admit = |sent| admit_window(&gate, &Page::Question { id: "q1".into() }, &request(sent));
    assert_eq!(admit(json!({"get_detail": {"id": "q1"}})), Ok(Admission::Free));
    for other in [
        json!({"get_detail": {"id": "q2"}}),
        json!({"set_terminal_approval": {"allowed": true}}),
        json!({"get_overview": {}}),
        json!({"quit": {}}),
    ] {
        assert_eq!(admit(other), REFUSED);
    }
}

#[tokio::test]
async fn a_command_may_reject_what_waits_but_not_accept_it() {
    let (_folder, gate) = temporary(TRAY);
    for id in [hold_a_command(&gate).await, hold_an_edit(&gate).await] {
        let send = |decision| handle(&gate, Caller::Terminal, decide(&id, decision));
        assert_eq!(send(Decision::Accept).await, Err(Error::Held));
        assert_eq!(send(Decision::Reject).await, Ok(Value::Null));
        assert_eq!(send(Decision::Reject).await, Err(AnswerError::Closed.into()));
    }
    let overview = GetOverview {}.handle(&gate, Caller::Person).await.unwrap();
    assert!(overview.paused && overview.commands.is_empty());
    assert_eq!(overview.profiles[0].mode, Default::default());
}

#[tokio::test]
async fn a_decision_of_another_kind_decides_nothing() {
    let (_folder, gate) = temporary(TRAY);
    let id = hold_a_command(&gate).await;
    let send = |decision| handle(&gate, Caller::Person, decide(&id, decision));
    let scopes = Decision::AcceptScopes { scopes: Vec::new() };
    assert_eq!(send(scopes).await, Err(Error::WrongDecision));
    assert!(gate.sessions.is_paused());
    send(Decision::Accept).await.unwrap();
    assert!(!gate.sessions.is_paused() && gate.inbox.list().is_empty());
}

#[tokio::test]
async fn a_commands_edit_overwrites_no_other_and_widens_nothing_by_itself() {
    let (_folder, gate) = temporary(TRAY);
    gate.with_stores(crate::servers::load_all).await;
    let write = |text: &str| {
        let (profile, read, text) = (Default::default(), String::new(), text.to_owned());
        handle(&gate, Caller::Terminal, WriteProfile { profile, read, text }.into())
    };
    write("mode = 'trust'\n").await.unwrap();
    let refused = EditError::EditedMeanwhile(Default::default());
    assert_eq!(write("strict = true\n").await, Err(refused.into()));

    let [view] = &Reload {}.handle(&gate, Caller::Terminal).await.unwrap()[..] else { panic!() };
    assert!(view.edit.is_some() && view.mode == Default::default() && !view.strict);
}

#[tokio::test]
async fn a_held_command_names_its_profile_once_there_are_several() {
    let (_folder, gate) = temporary(TRAY);
    let title = async |name: &str, profile: &str| {
        let fields = json!({"profile": profile, "server": "mail", "tool": "send"});
        let sent = handle(&gate, Caller::Terminal, request(json!({name: fields}))).await;
        assert_eq!(sent, Err(Error::Held));
        let mut overview = GetOverview {}.handle(&gate, Caller::Person).await.unwrap();
        overview.commands.pop().unwrap().title
    };
    assert_eq!(title("unblock", "default").await, "A command wants to unblock send on mail.");
    for profile in ["work", "default"] {
        let rules = "[mcp_servers.mail]";
        askfirst_store::profiles::write(&gate.home, &profile.parse().unwrap(), rules).unwrap();
        for name in ["unblock", "remove_server", "forget_server", "undo_add"] {
            let title = title(name, profile).await;
            assert!(title.ends_with(&format!("mail, in the set-up {profile}.")), "{title}");
        }
    }
}
