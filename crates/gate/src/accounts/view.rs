//! An account as the overview shows it.

use askfirst_api::{AccountState, AccountView};
use askfirst_upstream::oauth::{SignedOut, Standing};
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// `None` until somebody has signed in to it.
pub(super) fn of(standing: Standing) -> Option<AccountView> {
    let Standing { signed_in, signed_out, person, issuer, scopes, expires, renews } = standing;
    let state = match signed_out {
        Some(SignedOut::ByThePerson) => AccountState::SignedOut,
        Some(SignedOut::ByTheIssuer) => AccountState::Revoked,
        None if signed_in => AccountState::SignedIn,
        None => return None,
    };
    let until = expires.and_then(|time| Timestamp::from_millisecond(time.cast_signed()).ok());
    let until = until.map(|time| {
        let time = time.to_zoned_datetime(TimeZone::system()).strftime("%-d %b %Y, %H:%M");
        format!("Until {time}{}", if renews { ", and renewed when needed" } else { "" })
    });
    Some(AccountView { state, person, issuer, scopes, expires, renews, until })
}
