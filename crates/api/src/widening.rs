//! Which requests may widen access. A command's is held for the person, and a window's must pass
//! the input guard.

use crate::hosts::HostsAction;
use crate::requests::Request;
use crate::views::ReviewVerdict;

impl Request {
    /// Has no wildcard, so that a new request cannot be let through by oversight.
    pub fn widens(&self) -> bool {
        match self {
            Request::AnswerQuestion(request) => request.answer.approves(),
            Request::SetPaused(request) => !request.paused,
            Request::SetTerminalApproval(request) => request.allowed,
            Request::Review(request) => request.verdict != ReviewVerdict::Block,
            Request::DecideEdit(request) => request.accept,
            Request::DecideCommand(request) => request.accept,
            Request::Unblock(_) | Request::Acknowledge(_) | Request::ImportLock(_) => true,
            Request::SetExample(request) => request.example.is_some(),
            Request::PinServer(_)
            | Request::AddEntry(_)
            | Request::PickTools(_)
            | Request::RemoveServer(_)
            | Request::UndoAdd(_) => true,
            Request::GetCards(_)
            | Request::SetNotes(_)
            | Request::GetCatalog(_)
            | Request::PreviewEntry(_) => false,
            // They call nothing but the example, which was approved when it was saved.
            Request::TryExample(_) | Request::CheckServer(_) => false,
            // These drop blocks, and make whatever comes next a baseline.
            Request::DeleteProfile(_) | Request::ForgetServer(_) => true,
            // Without a plan, an edit that widens is refused.
            Request::ApplyEdit(request) => request.plan.is_some(),
            // Keeping less erases evidence.
            Request::SetRetention(_) => true,
            Request::PlanEdit(_)
            | Request::CreateProfile(_)
            | Request::GetServer(_)
            | Request::GetLog(_)
            | Request::TestServer(_)
            | Request::DescribeLock(_)
            | Request::SearchAudit(_)
            | Request::CountCalls(_)
            | Request::VerifyAudit(_)
            | Request::GetRetention(_)
            | Request::GetWelcome(_)
            | Request::EndWelcome(_) => false,
            Request::DecideSignIn(request) => request.scopes.is_some(),
            // Where the person rules, a sign-in goes no further than its window until it is accepted.
            Request::StartSignIn(_) | Request::PasteRedirect(_) | Request::AwaitSignIn(_) => false,
            Request::ApplyHosts(request) => {
                request.wish.action == HostsAction::Unprotect || request.wish.move_keys
            }
            Request::GetOverview(_)
            | Request::SignOut(_)
            | Request::GetHosts(_)
            | Request::GetStrayRules(_)
            | Request::PlanHosts(_)
            | Request::GetDetail(_)
            | Request::Revoke(_)
            | Request::RevokeGrant(_)
            | Request::NewSession(_)
            | Request::ShowWindow(_)
            | Request::Quit(_)
            | Request::GetChanges(_)
            | Request::GetHistory(_)
            | Request::Reload(_)
            | Request::SetSecret(_)
            | Request::DeleteSecret(_)
            | Request::ListSecrets(_)
            | Request::GetTools(_)
            | Request::ExportLock(_)
            | Request::CheckLock(_)
            | Request::SettleAudit(_) => false,
        }
    }
}
