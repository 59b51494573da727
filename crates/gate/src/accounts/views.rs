//! Accounts and sign-ins as the overview shows them.

use askfirst_upstream::oauth::{SignedOut, Stage, Standing};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::{AccountState, AccountView, Overview, SignInStage, SignInView};

impl Gate {
    pub(crate) fn account_view(&self, key: &Key) -> Option<AccountView> {
        self.accounts.lock().of(key).first().and_then(|(_, it)| account(it.standing()))
    }

    pub(crate) fn with_accounts(&self, mut overview: Overview) -> Overview {
        let accounts = self.accounts.lock();
        for server in &mut overview.servers {
            let key = Key { profile: server.profile.clone(), server: server.name.clone() };
            server.sign_in = accounts.of(&key).first().and_then(|(_, it)| account(it.standing()));
        }
        let open = accounts.sign_ins.iter();
        let open = open.filter_map(|(key, it)| sign_in(key, it.id(), it.stages().borrow().clone()));
        overview.sign_ins = open.collect();
        overview
    }
}

fn account(standing: Standing) -> Option<AccountView> {
    let Standing { signed_in, signed_out, person, issuer, scopes, expires, renews } = standing;
    let state = match signed_out {
        Some(SignedOut::ByThePerson) => AccountState::SignedOut,
        Some(SignedOut::ByTheIssuer) => AccountState::Revoked,
        None if signed_in => AccountState::SignedIn,
        None => return None,
    };
    let until = expires.and_then(|time| Timestamp::from_millisecond(time.cast_signed()).ok());
    let until = until.map(|time| {
        let time = time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M");
        format!("Until {time}{}", if renews { ", and renewed when needed" } else { "" })
    });
    Some(AccountView { state, person, issuer, scopes, expires, renews, until })
}

/// `None` unless it waits for the person.
pub(super) fn sign_in(key: &Key, id: u64, stage: Stage) -> Option<SignInView> {
    let (stage, proposal, link) = match stage {
        Stage::Proposed(proposal) => (SignInStage::Proposed, proposal, None),
        Stage::Browser(proposal, link) => (SignInStage::Browser, proposal, Some(link)),
        Stage::Preparing | Stage::Done(_) => return None,
    };
    Some(SignInView {
        id: id.to_string(),
        profile: key.profile.clone(),
        server: key.server.clone(),
        stage,
        summary: proposal.sentence(),
        address: proposal.server,
        issuer: proposal.issuer,
        page: proposal.page,
        scopes: proposal.scopes,
        held: proposal.held,
        link,
    })
}
