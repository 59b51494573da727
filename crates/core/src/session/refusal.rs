//! Why a call did not run, in the words that the model and the audit log get. None of them says
//! how to approve a call.

use crate::consent::{Basis, Concern, Cover, Guard, Refusal, Standing};

pub enum NotRun<'a> {
    Refused(Refusal),
    Denied,
    Blocked,
    TimedOut,
    Cancelled,
    HostEnded,
    TooManyQuestions,
    TooManyCalls,
    /// Something broke. The cause is whole sentences.
    Fault(&'a str),
}

impl NotRun<'_> {
    pub fn decision(&self) -> &'static str {
        match self {
            Self::Denied | Self::Blocked => "denied",
            Self::TimedOut => "timed_out",
            Self::Cancelled | Self::HostEnded => "cancelled",
            Self::Refused(_) | Self::TooManyQuestions | Self::TooManyCalls | Self::Fault(_) => {
                "refused"
            }
        }
    }

    pub fn reason(&self) -> String {
        match self {
            Self::Refused(Refusal::Paused) => "Askfirst is paused, and refuses everything.",
            Self::Refused(Refusal::NotPreviewed) => {
                "It was confirmed with no unused preview of the same arguments in the last five minutes."
            }
            Self::Refused(Refusal::Silenced) => "The user has denied this tool three times in a row.",
            Self::Refused(Refusal::Unattended(concern)) => {
                return format!("This profile is unattended, and {}.", unattended(*concern));
            }
            Self::Denied => "The user denied it.",
            Self::Blocked => "The user denied it and blocked the tool.",
            Self::TimedOut => "It timed out while it waited for the user.",
            Self::Cancelled => "The host cancelled it.",
            Self::HostEnded => "The host closed the connection while it waited.",
            Self::TooManyQuestions => "The limit of 100 waiting questions is reached.",
            Self::TooManyCalls => "Too many calls are waiting: the limit is 1,000, or 128 MiB in all.",
            Self::Fault(cause) => cause,
        }
        .to_owned()
    }
}

fn unattended(concern: Concern) -> &'static str {
    match concern {
        Concern::Unacknowledged(Standing::New) => "the tool is new and not acknowledged",
        Concern::Unacknowledged(Standing::Changed) => {
            "the tool has changed since it was acknowledged"
        }
        Concern::Unacknowledged(Standing::Baseline | Standing::Acknowledged) => {
            "the tool is not acknowledged"
        }
        Concern::ConsentRequired => "the tool needs consent for every call",
        Concern::Guard(Guard::CarriesSecret) => "the call carries a secret",
        Concern::Guard(Guard::AfterFlaggedResult) => "a recent result was flagged as untrusted",
        Concern::Revoked => "the tool was revoked",
        Concern::NewEffect => "the tool brought a new effect",
        Concern::NotGranted => "the tool does more than read",
    }
}

/// Why a call ran, for the audit log.
pub fn basis(basis: Basis) -> &'static str {
    match basis {
        Basis::Answer => "an answer",
        Basis::Covered(Cover::SessionGrant) => "a session grant",
        Basis::Covered(Cover::LastingGrant) => "a lasting grant",
        Basis::Covered(Cover::AllowRule) => "the allow rule",
        Basis::Trusted => "mode trust",
        Basis::UnattendedReader => "mode unattended: a reader",
        Basis::Confirmed => "confirmed after a preview",
    }
}
