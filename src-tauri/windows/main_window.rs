//! What the main window may do. It answers no question and reviews no change or outside edit:
//! those have windows of their own.

use askfirst_api::{Failure, Page, Request};
use askfirst_gate::Gate;
use tauri::{Manager as _, State, Window};

use super::Windows;
use super::commands::not_permitted;
use super::permit::Permit;
use crate::login;

/// A decision passes the input guard under the id of its plan, or else under its own name.
#[expect(clippy::wildcard_enum_match_arm, reason = "whatever is not listed is refused")]
pub fn permit(request: &Request) -> Permit {
    let decide = |id: &dyn ToString| Permit::Decide(vec![id.to_string()]);
    match request {
        Request::ApplyEdit(asked) => asked.plan.map_or(Permit::Look, |plan| decide(&plan)),
        Request::ApplyHosts(asked) if asked.wish.origin.is_none() => decide(&asked.plan),
        Request::SetPaused(_) if request.widens() => decide(&"set_paused"),
        Request::SetTerminalApproval(_) if request.widens() => decide(&"set_terminal_approval"),
        Request::SetExample(_) if request.widens() => decide(&"set_example"),
        Request::PinServer(asked) if asked.origin.is_none() => decide(&"pin_server"),
        Request::AddEntry(_) => decide(&"add_entry"),
        Request::DeleteProfile(_) => decide(&"delete_profile"),
        Request::DeleteSecret(_) => decide(&"delete_secret"),
        Request::ImportLock(_) => decide(&"import_lock"),
        Request::PickTools(_) => decide(&"pick_tools"),
        Request::RemoveServer(_) => decide(&"remove_server"),
        Request::SetRetention(_) => decide(&"set_retention"),
        Request::Unblock(_) => decide(&"unblock"),
        Request::UndoAdd(_) => decide(&"undo_add"),
        _ if request.widens() => Permit::Refuse,
        // A page does not choose the folder or the variables that a server is started with.
        Request::CheckLock(asked) if asked.origin.is_none() => Permit::Look,
        Request::CheckServer(asked) if asked.origin.is_none() => Permit::Look,
        Request::GetCards(asked) if asked.origin.is_none() => Permit::Look,
        Request::TryExample(asked) if asked.origin.is_none() => Permit::Look,
        Request::GetHosts(asked) if asked.origin.is_none() => Permit::Look,
        Request::GetStrayRules(asked) if asked.origin.is_none() => Permit::Look,
        Request::GetTools(asked) if asked.connect.is_none() => Permit::Look,
        Request::PlanHosts(asked) if asked.wish.origin.is_none() => Permit::Look,
        Request::StartSignIn(asked) if asked.origin.is_none() && asked.url.is_none() => {
            Permit::Look
        }
        Request::CountCalls(_)
        | Request::CreateProfile(_)
        | Request::DescribeLock(_)
        | Request::EndWelcome(_)
        | Request::GetCatalog(_)
        | Request::GetHistory(_)
        | Request::GetLog(_)
        | Request::GetRetention(_)
        | Request::GetServer(_)
        | Request::GetWelcome(_)
        | Request::ListSecrets(_)
        | Request::NewSession(_)
        | Request::PlanEdit(_)
        | Request::PreviewEntry(_)
        | Request::Revoke(_)
        | Request::RevokeGrant(_)
        | Request::SearchAudit(_)
        | Request::SetExample(_)
        | Request::SetNotes(_)
        | Request::SetPaused(_)
        | Request::SetSecret(_)
        | Request::SetTerminalApproval(_)
        | Request::SignOut(_)
        | Request::TestServer(_)
        | Request::VerifyAudit(_) => Permit::Look,
        _ => Permit::Refuse,
    }
}

pub fn only_main(window: &Window) -> Result<(), Failure> {
    let page = window.state::<Windows>().with(window.label(), |stage| stage.page());
    (page == Some(Page::Home)).then_some(()).ok_or_else(not_permitted)
}

/// Says whether the app starts at login, after setting that if `on` is given.
#[tauri::command]
pub async fn start_at_login(
    window: Window,
    gate: State<'_, Gate>,
    on: Option<bool>,
) -> Result<bool, Failure> {
    only_main(&window)?;
    let set = on.map_or(Ok(()), |on| login::set(gate.home(), on));
    set.and_then(|()| login::is_on(gate.home()))
        .map_err(|error| Failure::new(format!("Start at login cannot be set: {error}.")))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn permit_of(request: Value) -> Permit {
        permit(&serde_json::from_value(request).unwrap())
    }

    #[test]
    fn a_switch_passes_the_guard_only_where_it_widens() {
        for (name, key, wide) in
            [("set_paused", "paused", false), ("set_terminal_approval", "allowed", true)]
        {
            assert_eq!(
                permit_of(json!({name: {key: wide}})),
                Permit::Decide(vec![name.to_owned()])
            );
            assert_eq!(permit_of(json!({name: {key: !wide}})), Permit::Look);
        }
    }

    #[test]
    fn what_has_a_window_of_its_own_is_not_decided_here() {
        let server = json!({"profile": "default", "server": "mail", "tools": [], "keep_wording": false, "changes": [], "verdict": "accept"});
        for request in [
            json!({"review": server}),
            json!({"acknowledge": server}),
            json!({"decide_command": {"id": "c", "accept": true}}),
            json!({"decide_sign_in": {"id": "s", "scopes": []}}),
        ] {
            assert_eq!(permit_of(request), Permit::Refuse);
        }
    }
}
