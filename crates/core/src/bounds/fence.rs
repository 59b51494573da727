//! A profile's `within` table: the only targets of some kinds that a server's calls reach unasked.

use std::collections::{BTreeMap, BTreeSet};

use askfirst_inspect::targets::Target;

use super::{Bound, Bounds, Form, TargetKind};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fence {
    kinds: BTreeSet<TargetKind>,
    named: Bounds,
    /// Those with a `*` that are no whole mail domain.
    patterns: Vec<(TargetKind, glob::Pattern)>,
}

impl Fence {
    /// `locate` says where a path leads, or that the text is no full path.
    pub fn new(
        within: &BTreeMap<TargetKind, Vec<String>>,
        locate: &dyn Fn(&str) -> Option<String>,
    ) -> Self {
        let (mut named, mut patterns) = (Vec::new(), Vec::new());
        for (&kind, text) in
            within.iter().flat_map(|(kind, all)| all.iter().map(move |it| (kind, it)))
        {
            let is_place = matches!(kind, TargetKind::Folder | TargetKind::Project);
            let value = match (kind, is_place.then(|| locate(text)).flatten()) {
                (_, Some(path)) => path,
                (TargetKind::Folder | TargetKind::Source, None) => text.clone(),
                (_, None) => Target::written(kind, text).value,
            };
            let takes_patterns =
                matches!(kind, TargetKind::Person | TargetKind::Site | TargetKind::Project);
            match value.strip_prefix("*@").filter(|domain| !domain.contains('*')) {
                Some(_) if kind == TargetKind::Person => {
                    named.push(Bound::new(kind, value, Form::Domain))
                }
                _ if takes_patterns && value.contains('*') => {
                    patterns.extend(pattern(&value).map(|pattern| (kind, pattern)));
                }
                _ => named.extend([
                    Bound::new(kind, &value, Form::Usual),
                    // SQL has no letter case, but an enum's value may.
                    match kind == TargetKind::Action {
                        true => Bound::new(kind, value.to_uppercase(), Form::Usual),
                        false => Bound::new(kind, &value, Form::File),
                    },
                    Bound::new(kind, text, Form::Literal),
                ]),
            }
        }
        Self {
            kinds: within.keys().copied().collect(),
            named: named.into_iter().collect(),
            patterns,
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = TargetKind> {
        self.kinds.iter().copied()
    }

    /// Whoever it goes to.
    pub fn names(&self, target: &Bound) -> bool {
        let fits = |(kind, pattern): &(TargetKind, glob::Pattern)| {
            *kind == target.kind && target.form == Form::Usual && pattern.matches(&target.value)
        };
        self.kinds.contains(&target.kind)
            && (self.named.covers(&Bound::new(target.kind, &target.value, target.form))
                || self.patterns.iter().any(fits))
    }

    pub fn excludes(&self, target: &Bound) -> bool {
        self.kinds.contains(&target.kind) && !self.names(target)
    }
}

/// Only `*` is special.
fn pattern(text: &str) -> Option<glob::Pattern> {
    let mut pieces: Vec<String> = text.split('*').map(glob::Pattern::escape).collect();
    let last = pieces.len() - 1;
    let mut position = 0..;
    pieces.retain(|piece| {
        position.next().is_some_and(|at| at == 0 || at == last || !piece.is_empty())
    });
    glob::Pattern::new(&pieces.join("*")).ok()
}

#[cfg(test)]
mod tests {
    use TargetKind::{Folder, Item, Person, Site};

    use super::*;

    #[test]
    fn a_fence_excludes_only_unnamed_targets_of_its_own_kinds() {
        let within = serde_json::json!({
            "person": ["*@Acme.example", "Sales@other.example"],
            "site": ["*.acme.example"],
            "folder": ["~/Offers"],
        });
        let locate = |text: &str| Some(text.replace('~', "/u/me"));
        let fence = Fence::new(&serde_json::from_value(within).unwrap(), &locate);
        for (kind, value, is_excluded) in [
            (Person, "office@acme.example", false),
            (Person, "sales@other.example", false),
            (Person, "office@acme.example.other.example", true),
            (Person, "office@not-acme.example", true),
            (Site, "docs.acme.example", false),
            (Site, "docs.acme.example.other.example", true),
            (Folder, "/u/me/Offers/May", false),
            (Folder, "/u/me/Offers2", true),
            (Item, "anything", false),
        ] {
            assert_eq!(
                fence.excludes(&Bound::new(kind, value, Form::Usual)),
                is_excluded,
                "{value}"
            );
        }
        assert!(fence.excludes(&Bound::new(Site, "other.example#.acme.example", Form::Literal)));
    }
}
