//! Bounds: whom and what a call reaches, in the form in which grants and profiles name them.

mod aims;
mod fence;
mod widening;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

pub use aims::Aims;
use askfirst_inspect::secrets::Mask;
pub use askfirst_inspect::targets::{TargetKind, TooManyTargets};
pub use fence::Fence;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::text;

/// A longer value is kept as its start and its digest.
const LONGEST_VALUE: usize = 2048;

/// One target of a call, or one that a grant names.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bound {
    pub kind: TargetKind,
    pub value: String,
    #[serde(default, skip_serializing_if = "Form::is_usual")]
    pub form: Form,
    /// For a source that is another project of the call's own server.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// For a source or an attachment, the recipient that it is approved together with. It is empty
    /// for an upload that names none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Itself and, for a folder, all below it.
    #[default]
    Usual,
    /// One path, with nothing below it.
    File,
    /// It could not be understood, so nothing wider covers it.
    Literal,
    /// A literal that is too long or too secret to keep, with the digest of all of it.
    Abridged(Digest),
    /// Every address at a domain. No call has such a target, however it spells an address.
    Domain,
}

impl Form {
    fn is_usual(&self) -> bool {
        *self == Self::Usual
    }
}

impl Bound {
    pub fn new(kind: TargetKind, value: impl Into<String>, form: Form) -> Self {
        Self { kind, value: value.into(), form, project: None, to: None }
    }

    /// Whether text and attachments are sent to it.
    pub fn is_recipient(&self) -> bool {
        matches!(self.kind, TargetKind::Person | TargetKind::Site | TargetKind::Project)
    }

    pub fn is_attachment(&self) -> bool {
        self.kind == TargetKind::Folder && self.to.is_some()
    }

    /// As it may be stored and shown. It still stands for the same target, and for no other.
    pub fn concealed(self, mask: &Mask) -> Self {
        let masked = mask.text(&self.value);
        if masked == self.value && masked.len() <= LONGEST_VALUE {
            return self;
        }
        let form = match self.form {
            Form::Abridged(_) => self.form,
            Form::Usual | Form::File | Form::Literal | Form::Domain => {
                Form::Abridged(Digest::of(&self.value))
            }
        };
        let start = &masked[..masked.floor_char_boundary(LONGEST_VALUE - 3)];
        let value =
            if start.len() < masked.len() { format!("{start}…") } else { start.to_owned() };
        Self { value, form, ..self }
    }

    /// The domain of a mail address that was understood.
    fn domain(&self) -> Option<Self> {
        let (name, domain) = self.value.rsplit_once('@')?;
        let is_address = self.kind == TargetKind::Person && self.form == Form::Usual;
        (is_address && !name.is_empty() && domain.contains('.'))
            .then(|| Self::new(self.kind, format!("*@{domain}"), Form::Domain))
    }

    /// Every bound that covers it and more, narrowest first.
    fn wider(&self) -> impl Iterator<Item = Self> {
        let is_path =
            self.kind == TargetKind::Folder && matches!(self.form, Form::Usual | Form::File);
        let above = is_path.then(|| Path::new(&self.value).ancestors().skip(1));
        let folders = above.into_iter().flatten().map(|folder| Self {
            to: self.to.clone(),
            ..Self::new(self.kind, folder.to_string_lossy(), Form::Usual)
        });
        folders.chain(self.domain())
    }

    /// In the person's words, without its recipient. It is raw text. `user` is the user's folder.
    pub fn shown(&self, user: &str) -> String {
        let below = Path::new(&self.value).strip_prefix(user).ok().filter(|_| user.len() > 1);
        match (self.kind, self.form, below) {
            (TargetKind::Source, ..) => self.project.as_ref().unwrap_or(&self.value).clone(),
            (_, Form::Domain, _) => self.value.replace("*@", "anyone at "),
            (TargetKind::Folder | TargetKind::Project, Form::Usual | Form::File, Some(below)) => {
                Path::new("~").join(below).components().as_path().to_string_lossy().into_owned()
            }
            _ => self.value.clone(),
        }
    }

    /// The same with its recipient, on one line and safe to show: "text from notes to a@b.example".
    pub fn label(&self, user: &str) -> String {
        let shown = text::ends(&self.shown(user), 80);
        let what = match (self.kind, self.form) {
            (TargetKind::Source, _) => format!("text from {shown}"),
            (TargetKind::Folder, Form::Usual) if self.is_attachment() => {
                format!("files from {shown}")
            }
            _ => shown,
        };
        match self.to.as_deref() {
            None | Some("") => what,
            Some(to) => format!("{what} to {}", text::ends(to, 80)),
        }
    }
}

/// Looking a target up costs the same among ten as among ten thousand.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds(Arc<BTreeSet<Bound>>);

impl Bounds {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Bound> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn covers(&self, target: &Bound) -> bool {
        self.0.contains(target)
            || (!self.is_empty() && target.wider().any(|wider| self.0.contains(&wider)))
    }

    /// Keeps a target that a wider one already covers: taking that one out must not take it too.
    pub fn add(&mut self, more: &Self) {
        Arc::make_mut(&mut self.0).extend(more.iter().cloned());
    }

    /// Takes out the bounds with one of these values, and those that were approved together with
    /// such a recipient. Returns whether there were any.
    pub fn remove(&mut self, values: &[String]) -> bool {
        let is_named = |bound: &Bound| {
            let names = [Some(&bound.value), bound.to.as_ref(), bound.project.as_ref()];
            names.into_iter().flatten().any(|name| values.contains(name))
        };
        let any = self.iter().any(is_named);
        if any {
            Arc::make_mut(&mut self.0).retain(|bound| !is_named(bound));
        }
        any
    }

    /// "a@b.example, ~/Notes and 3 more".
    pub fn label(&self, user: &str) -> String {
        let mut labels: Vec<String> = self.iter().take(3).map(|own| own.label(user)).collect();
        labels.extend((self.0.len() > 3).then(|| format!("{} more", self.0.len() - 3)));
        text::list(labels)
    }
}

impl FromIterator<Bound> for Bounds {
    fn from_iter<I: IntoIterator<Item = Bound>>(bounds: I) -> Self {
        Self(Arc::new(bounds.into_iter().collect()))
    }
}

#[cfg(test)]
mod tests {
    use TargetKind::{Folder, Item, Person};

    use super::*;

    fn covers(bound: Bound, target: Bound) -> bool {
        Bounds::from_iter([bound]).covers(&target)
    }

    #[test]
    fn a_folder_covers_what_lies_below_it_and_nothing_beside_it() {
        let folder = |path| Bound::new(Folder, path, Form::Usual);
        assert!(covers(folder("/a/Notes"), folder("/a/Notes/2026/May")));
        assert!(covers(folder("/a"), Bound::new(Folder, "/a/file", Form::File)));
        assert!(!covers(folder("/a/Notes"), folder("/a/Notes-old")));
        assert!(!covers(folder("/a/Notes"), folder("/a")));
        assert!(!covers(folder("/a/Notes"), Bound::new(Folder, "/a/Notes/x", Form::Literal)));
        assert!(!covers(Bound::new(Folder, "/a", Form::File), folder("/a/b")));
    }

    #[test]
    fn an_attachment_is_covered_only_with_its_recipient() {
        let to = |to: Option<&str>| Bound {
            to: to.map(String::from),
            ..Bound::new(Folder, "/a", Form::Usual)
        };
        assert!(covers(to(Some("x")), Bound { value: "/a/b".into(), ..to(Some("x")) }));
        assert!(!covers(to(Some("x")), to(Some("y"))));
        assert!(!covers(to(None), to(Some(""))) && !covers(to(Some("")), to(None)));
    }

    #[test]
    fn an_address_that_is_spelt_like_a_domain_covers_no_other() {
        let person = |value, form| Bound::new(Person, value, form);
        let colleague = || person("sales@acme.example", Form::Usual);
        assert!(covers(person("*@acme.example", Form::Domain), colleague()));
        assert!(!covers(person("*@acme.example", Form::Usual), colleague()));
        let doubtful = person("a@other.example b@acme.example", Form::Literal);
        assert!(!covers(person("*@acme.example", Form::Domain), doubtful));
    }

    #[test]
    fn a_secret_or_long_value_is_not_kept_and_still_covers_only_itself() {
        let mask = Mask::new(["hunter2-hunter2", "hunter3-hunter3"]);
        let item = |value: String| Bound::new(Item, value, Form::Usual).concealed(&mask);
        for start in ["login ".to_owned(), "x ".repeat(LONGEST_VALUE)] {
            let [one, other] =
                ["hunter2-hunter2", "hunter3-hunter3"].map(|end| item(start.clone() + end));
            assert!(!one.value.contains("hunter") && one.value.len() <= LONGEST_VALUE);
            assert!(covers(one.clone().concealed(&mask), one.clone()) && !covers(one, other));
        }
    }
}
