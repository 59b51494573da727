//! The one step wider than a call's targets that the person may pick.

use std::path::Path;

use super::{Bound, Form, TargetKind};

/// Anyone can have an address at these, with any ending.
const OPEN_PROVIDERS: &str = "gmail googlemail outlook hotmail live msn yahoo ymail aol icloud me mac \
    proton protonmail pm gmx web mail email yandex zoho fastmail hey tuta tutanota qq 163 126 naver";

impl Bound {
    /// The folder above, or the mail domain. Never the user's whole folder, or one above that.
    pub fn widened(&self, user: &str) -> Option<Self> {
        let wider = self.wider().next().filter(|_| self.to.is_none())?;
        let is_too_wide = match (wider.kind, wider.form) {
            (_, Form::Domain) => {
                let provider = wider.value["*@".len()..].split('.').next().unwrap_or_default();
                askfirst_inspect::words::among(OPEN_PROVIDERS, provider)
            }
            (TargetKind::Folder, _) => {
                let folder = Path::new(&wider.value);
                folder.parent().is_none() || Path::new(user).starts_with(folder)
            }
            _ => true,
        };
        (!is_too_wide).then_some(wider)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_widens_to_everyone_or_everywhere() {
        let widened =
            |kind, value| Some(Bound::new(kind, value, Form::Usual).widened("/u/me")?.value);
        assert_eq!(widened(TargetKind::Person, "a@acme.example").unwrap(), "*@acme.example");
        assert_eq!(widened(TargetKind::Folder, "/u/me/Notes/May").unwrap(), "/u/me/Notes");
        assert_eq!(widened(TargetKind::Person, "a@gmail.com"), None);
        assert_eq!(widened(TargetKind::Folder, "/u/me/Notes"), None);
        assert_eq!(widened(TargetKind::Folder, "/srv"), None);
    }
}
