//! What a call to a tool would meet now, for the views. It asks [`decide`], and adds no rule.

use crate::bounds::Bounds;
use crate::consent::{Verdict, decide};
use crate::grant::Grants;
use crate::terms::{Assessment, Terms};

/// The grants of one live session.
#[derive(Debug, Clone, Default)]
pub struct SessionGrants {
    /// In the person's words.
    pub host: String,
    pub grants: Grants,
}

#[derive(Debug)]
pub struct Outlook {
    /// In the session where it gets furthest. Where grants name targets, of a call to another.
    pub verdict: Verdict,
    /// The targets for which it runs, if it does not for all.
    pub within: Bounds,
    /// The host, if nothing would run once that has quit.
    pub until: Option<String>,
}

impl Outlook {
    pub fn runs_at_all(&self) -> bool {
        matches!(self.verdict, Verdict::Run(_)) || !self.within.is_empty()
    }
}

impl Terms {
    pub fn outlook(&self, tool: &Assessment, sessions: &[SessionGrants]) -> Outlook {
        let new = SessionGrants::default();
        let all =
            || [(None, &new)].into_iter().chain(sessions.iter().map(|it| (Some(&it.host), it)));
        let verdict = |session: &SessionGrants| decide(&self.facts(tool, &session.grants));
        let runs = all().find(|(_, session)| matches!(verdict(session), Verdict::Run(_)));
        if let Some((host, session)) = runs {
            let (verdict, until) = (verdict(session), host.cloned());
            return Outlook { verdict, within: Bounds::default(), until };
        }
        let named: Vec<_> =
            all().map(|(host, session)| (host, self.runs_within(tool, &session.grants))).collect();
        let until =
            named.iter().find(|(_, own)| !own.is_empty()).and_then(|(host, _)| host.cloned());
        let within = named.into_iter().flat_map(|(_, own)| own).collect();
        Outlook { verdict: verdict(&new), within, until }
    }
}
