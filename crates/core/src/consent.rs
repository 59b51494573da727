//! The consent table: the one function that decides every call.

use askfirst_inspect::paths::TooManyPaths;
use askfirst_inspect::relay::Stray;

use crate::bounds::TooManyTargets;
use crate::effects::Effects;
use crate::profile::Mode;

/// How a listed definition stands against what the person has seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// In the server's first listing, and not acknowledged yet.
    Baseline,
    New,
    Changed,
    Acknowledged,
}

impl Standing {
    pub fn is_unreviewed(self) -> bool {
        matches!(self, Self::New | Self::Changed)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::New => "new",
            Self::Changed => "changed",
            Self::Acknowledged => "acknowledged",
        }
    }
}

/// Where a call stands in strict mode's two phases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Confirmation {
    NotStrict,
    /// The flag is false or absent.
    Absent,
    /// The flag is true, but no preview of this call came before it.
    Unmatched,
    Confirmed,
}

/// What makes a call ask whatever its grant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    CarriesSecret,
    /// It takes a placeholder's value somewhere other than where that was read.
    MovesMasked,
    /// It may change a host's config or hooks.
    ChangesHost,
    FillsPassword,
    SendsCard,
    /// It carries another server's or project's text to a target that was not approved for that.
    NewSource,
    /// A target lies outside the profile's `within`.
    OutsideProfile,
    AfterFlaggedResult,
}

/// What no answer can let through.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Bar {
    #[error(transparent)]
    Stray(Stray),
    #[error(
        "It names a path among Askfirst's own files, or would move, copy or delete a folder that \
         holds them. No tool may reach those."
    )]
    OwnFiles,
    #[error(transparent)]
    TooManyPaths(TooManyPaths),
    #[error(transparent)]
    TooManyTargets(TooManyTargets),
}

/// What lets a call run without asking, the shortest-lived first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    SessionGrant,
    LastingGrant,
    AllowRule,
}

/// All that the decision depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Facts {
    pub paused: bool,
    pub mode: Mode,
    /// Filtered out, forbidden or blocked.
    pub hidden: bool,
    pub standing: Standing,
    pub effects: Effects,
    pub consent_required: bool,
    pub confirmation: Confirmation,
    pub bar: Option<Bar>,
    pub guard: Option<Guard>,
    /// Of this call, with all its targets.
    pub cover: Option<Cover>,
    pub revoked: bool,
    /// The tool was acknowledged for some targets only.
    pub bounded: bool,
    pub new_effect: bool,
    /// The person approved this very call, with these arguments, for this definition.
    pub approved: bool,
    /// Denied three times in a row in this session.
    pub silenced: bool,
}

#[must_use]
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Run(Permit),
    Ask(Concern),
    /// Describe what would happen, and run nothing.
    Preview,
    Refuse(Refusal),
    /// Answer as for a tool that does not exist.
    Hide,
}

/// Needed to forward a call. Only [`decide`] makes one, and it cannot be copied.
#[derive(Debug, PartialEq, Eq)]
pub struct Permit(Basis);

impl Permit {
    pub fn basis(&self) -> Basis {
        self.0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Answer,
    Covered(Cover),
    Trusted,
    UnattendedReader,
    Confirmed,
}

/// Why a call needs the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Concern {
    Unacknowledged(Standing),
    ConsentRequired,
    Guard(Guard),
    Revoked,
    NewEffect,
    OutsideBounds,
    NotGranted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    Paused,
    Barred(Bar),
    Unattended(Concern),
    NotPreviewed,
    Silenced,
}

/// The first row that fits decides.
pub fn decide(facts: &Facts) -> Verdict {
    let unattended = facts.mode == Mode::Unattended;
    let run = |basis| Verdict::Run(Permit(basis));
    let ask = |concern| {
        if unattended {
            Verdict::Refuse(Refusal::Unattended(concern))
        } else if facts.approved {
            run(Basis::Answer)
        } else if facts.silenced {
            Verdict::Refuse(Refusal::Silenced)
        } else {
            Verdict::Ask(concern)
        }
    };
    let acknowledged = facts.standing == Standing::Acknowledged;

    if facts.hidden {
        return Verdict::Hide;
    }
    if facts.paused {
        return Verdict::Refuse(Refusal::Paused);
    }
    if let Some(bar) = facts.bar {
        return Verdict::Refuse(Refusal::Barred(bar));
    }
    // The two phases come before any question, or approving a first use would skip them.
    if facts.consent_required && (acknowledged || !unattended) {
        match facts.confirmation {
            Confirmation::Absent => return Verdict::Preview,
            Confirmation::Unmatched => return Verdict::Refuse(Refusal::NotPreviewed),
            Confirmation::NotStrict | Confirmation::Confirmed => {}
        }
    }
    if !acknowledged {
        return ask(Concern::Unacknowledged(facts.standing));
    }
    if facts.consent_required && !(unattended && facts.confirmation == Confirmation::Confirmed) {
        return ask(Concern::ConsentRequired);
    }
    if let Some(guard) = facts.guard {
        return ask(Concern::Guard(guard));
    }
    if facts.consent_required {
        return run(Basis::Confirmed);
    }
    if let Some(cover) = facts.cover {
        return run(Basis::Covered(cover));
    }
    if facts.revoked {
        return ask(Concern::Revoked);
    }
    if facts.bounded {
        return ask(Concern::OutsideBounds);
    }
    if facts.new_effect {
        return ask(Concern::NewEffect);
    }
    match facts.mode {
        Mode::Trust => run(Basis::Trusted),
        Mode::Unattended if facts.effects.is_reader() => run(Basis::UnattendedReader),
        Mode::Ask | Mode::Unattended => ask(Concern::NotGranted),
    }
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Run(_) => "runs",
            Self::Ask(_) => "asks",
            Self::Preview => "previews",
            Self::Refuse(_) => "refused",
            Self::Hide => "hidden",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACKNOWLEDGED_WRITER: Facts = Facts {
        paused: false,
        mode: Mode::Ask,
        hidden: false,
        standing: Standing::Acknowledged,
        effects: Effects::WRITE,
        consent_required: false,
        confirmation: Confirmation::NotStrict,
        bar: None,
        guard: None,
        cover: None,
        revoked: false,
        bounded: false,
        new_effect: false,
        approved: false,
        silenced: false,
    };
    /// Would run in every mode, so a row that stops it has beaten every row below.
    const GRANTED: Facts = Facts { cover: Some(Cover::LastingGrant), ..ACKNOWLEDGED_WRITER };
    const READER: Facts = Facts { effects: Effects::READ, ..ACKNOWLEDGED_WRITER };
    const EVERY_CALL: Facts = Facts { consent_required: true, ..GRANTED };

    /// One module for each row, with one test for each cell.
    macro_rules! table {
        ($($row:ident: $facts:expr => $ask:literal $trust:literal $unattended:literal;)*) => {$(
            mod $row {
                use super::*;
                fn verdict(mode: Mode) -> &'static str {
                    decide(&Facts { mode, ..$facts }).name()
                }
                #[test]
                fn under_ask() {
                    assert_eq!(verdict(Mode::Ask), $ask);
                }
                #[test]
                fn under_trust() {
                    assert_eq!(verdict(Mode::Trust), $trust);
                }
                #[test]
                fn when_unattended() {
                    assert_eq!(verdict(Mode::Unattended), $unattended);
                }
            }
        )*};
    }

    table! {
        hidden: Facts { hidden: true, approved: true, ..GRANTED } => "hidden" "hidden" "hidden";
        paused: Facts { paused: true, approved: true, ..GRANTED } => "refused" "refused" "refused";
        barred: Facts { bar: Some(Bar::OwnFiles), approved: true, ..GRANTED } => "refused" "refused" "refused";
        first_listing: Facts { standing: Standing::Baseline, ..GRANTED } => "asks" "asks" "refused";
        new: Facts { standing: Standing::New, ..GRANTED } => "asks" "asks" "refused";
        changed: Facts { standing: Standing::Changed, ..GRANTED } => "asks" "asks" "refused";
        consent_required: EVERY_CALL => "asks" "asks" "refused";
        strict_first_phase: Facts { confirmation: Confirmation::Absent, ..EVERY_CALL }
            => "previews" "previews" "previews";
        strict_without_preview: Facts { confirmation: Confirmation::Unmatched, ..EVERY_CALL }
            => "refused" "refused" "refused";
        strict_second_phase: Facts { confirmation: Confirmation::Confirmed, ..EVERY_CALL }
            => "asks" "asks" "runs";
        strict_and_new: Facts { confirmation: Confirmation::Confirmed, standing: Standing::New, ..EVERY_CALL }
            => "asks" "asks" "refused";
        strict_and_guarded: Facts { confirmation: Confirmation::Confirmed, guard: Some(Guard::CarriesSecret), ..EVERY_CALL }
            => "asks" "asks" "refused";
        guarded: Facts { guard: Some(Guard::AfterFlaggedResult), ..GRANTED } => "asks" "asks" "refused";
        granted: Facts { revoked: true, bounded: true, new_effect: true, ..GRANTED } => "runs" "runs" "runs";
        allowed: Facts { cover: Some(Cover::AllowRule), ..GRANTED } => "runs" "runs" "runs";
        revoked: Facts { revoked: true, ..READER } => "asks" "asks" "refused";
        outside_bounds: Facts { bounded: true, ..READER } => "asks" "asks" "refused";
        new_effect: Facts { new_effect: true, ..ACKNOWLEDGED_WRITER } => "asks" "asks" "refused";
        acknowledged_reader: READER => "asks" "runs" "runs";
        acknowledged_writer: ACKNOWLEDGED_WRITER => "asks" "runs" "refused";
        approved_once: Facts { approved: true, standing: Standing::New, ..EVERY_CALL } => "runs" "runs" "refused";
        denied_three_times: Facts { silenced: true, ..EVERY_CALL } => "refused" "refused" "refused";
    }
}
