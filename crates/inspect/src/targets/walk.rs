//! Goes through a call's arguments, and works out what each value is from the keys around it.

use std::borrow::Cow;

use askfirst_wire::{Json, Kind, Numbers, Step};

use super::found::Collector;
use super::role::Role;
use super::vocabulary::VOCABULARY;
use super::{Finder, Found, Target, TargetKind, TooManyTargets, path};
use crate::effects::{Effect, Effects, identifier_words};

/// Each level reads its part of the text again. Below this one, all the rest is read in one pass.
const DEEPEST: usize = 12;
/// Levels of JSON inside strings.
const MOST_WRAPPINGS: usize = 8;
/// In JSON inside a string, which no limit on messages has checked.
const MOST_VALUES: usize = 250_000;

pub(super) struct Call<'a> {
    pub tool: &'a Finder,
    pub effects: Effects,
    pub found: Collector,
    depth: usize,
    wrappings: usize,
    /// The JSON being read was given as text, so all of it is shown, whatever its keys say.
    is_in_text: bool,
}

/// Where a value stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub role: Role,
    /// The server is known to read it.
    pub is_declared: bool,
    /// The owner that is named beside a repository.
    pub owner: Option<&'a str>,
    /// The repository or bucket that is named beside it or further out.
    pub project: Option<&'a str>,
}

struct Member<'a> {
    key: Cow<'a, str>,
    /// By its own name, whatever object it is in.
    role: Role,
    is_declared: bool,
    value: Json<'a>,
}

impl Member<'_> {
    fn text(&self) -> Option<Cow<'_, str>> {
        scalar(self.value).filter(|text| !text.trim().is_empty())
    }

    fn mentions(&self, class: &str) -> bool {
        identifier_words(&self.key).any(|word| VOCABULARY.is_noun(class, word))
    }
}

impl<'a> Call<'a> {
    pub(super) fn new(tool: &'a Finder, effects: Effects) -> Self {
        Self {
            tool,
            effects,
            found: Collector::default(),
            depth: 0,
            wrappings: 0,
            is_in_text: false,
        }
    }

    pub(super) fn search(mut self, arguments: Json<'_>) -> Result<Found, TooManyTargets> {
        let top = Place { role: Role::Other, is_declared: true, owner: None, project: None };
        self.value(arguments, top);
        self.found.finish()
    }

    pub(super) fn can(&self, effect: Effect) -> bool {
        self.effects.contains(effect)
    }

    pub(super) fn is_below_top(&self) -> bool {
        self.depth > 0
    }

    fn value(&mut self, value: Json<'_>, place: Place<'_>) {
        if self.found.is_full() {
            return;
        }
        let role = self.settled(place.role);
        let place = Place { role, ..place };
        match value.kind() {
            Kind::Boolean | Kind::Null => {}
            Kind::String | Kind::Number => self.scalar(value, place),
            // The words of a command mean something only together.
            Kind::Array | Kind::Object if role == Role::Command => {
                let whole = value.canonical(Numbers::AsSpelt);
                if whole.len() > "[]".len() {
                    self.leaf(&whole, place);
                }
            }
            Kind::Array | Kind::Object if self.depth >= DEEPEST => self.flatly(value, place),
            Kind::Array => {
                self.depth += 1;
                value.each_element(|element| self.value(element, place));
                self.depth -= 1;
            }
            Kind::Object => {
                self.depth += 1;
                self.object(value, place);
                self.depth -= 1;
            }
        }
    }

    fn scalar(&mut self, value: Json<'_>, place: Place<'_>) {
        let is_skipped =
            matches!(place.role, Role::Secret | Role::Password | Role::Thread | Role::Content);
        if self.is_in_text
            && is_skipped
            && let Some(text) = scalar(value)
        {
            self.as_text(&text);
        }
        if self.ignores(place.role) {
            return;
        }
        let Some(text) = scalar(value) else { return };
        let may_wrap = !matches!(place.role, Role::Command | Role::Sql | Role::Password);
        if !may_wrap || !self.unwrap(&text, place) {
            self.leaf(&text, place);
        }
    }

    /// Reads a string that holds JSON as that JSON, as many servers do.
    fn unwrap(&mut self, text: &str, place: Place<'_>) -> bool {
        let is_container = text.trim_start().starts_with(['{', '[']);
        let Some(Ok(inner)) = is_container.then(|| Json::parse(text)) else { return false };
        if self.wrappings >= MOST_WRAPPINGS || inner.holds_more_than(MOST_VALUES) {
            self.found.add(Target::exact(TargetKind::Item, text));
            return false;
        }
        let before = self.found.additions;
        let (was_in_text, is_text) =
            (self.is_in_text, matches!(place.role, Role::Text | Role::Value | Role::Other));
        self.is_in_text |= is_text;
        self.wrappings += 1;
        self.value(inner, place);
        self.wrappings -= 1;
        self.is_in_text = was_in_text;
        // A file may be called `[]`.
        self.found.additions > before || is_text
    }

    fn flatly(&mut self, value: Json<'_>, outer: Place<'_>) {
        value.strings(|_, key, is_key| {
            if is_key {
                self.key_as_value(&key.as_str().unwrap_or_default(), outer);
            }
        });
        value.leaves(|steps, leaf| {
            let keys = steps.iter().rev().filter_map(|step| step.key());
            let mut roles = keys.map(|key| {
                Step::Key(key).name().map_or(Role::Other, |it| self.tool.role_of(&it).0)
            });
            let (own, around) = (roles.next(), roles.next());
            let role = own.map_or(outer.role, |own| own.inside(around.unwrap_or(outer.role)));
            if !matches!(leaf.kind(), Kind::Array | Kind::Object) {
                self.value(leaf, Place { role, is_declared: false, owner: None, project: None });
            }
        });
    }

    fn object(&mut self, object: Json<'_>, outer: Place<'_>) {
        let members = object.members().into_iter().map(|(key, value)| {
            let key = key.as_str().unwrap_or_default();
            let (role, is_declared) = self.tool.role_of(&key);
            Member { key, role, is_declared: is_declared && outer.is_declared, value }
        });
        let members: Vec<Member<'_>> = members.collect();
        let repository = only(&members, Role::Repository).filter(|it| it.is_declared);
        let owner = only(&members, Role::Owner).or_else(|| only(&members, Role::Organization));
        let owner = owner.filter(|it| it.is_declared && repository.is_some());
        let project = only(&members, Role::LocalProject).or(repository);
        let project = project.filter(|it| it.is_declared && !it.mentions("database"));
        let (owner_name, project) = (owner.and_then(Member::text), project.and_then(Member::text));
        let project = project.as_deref().or(outer.project);
        let (has_labels, is_header) = (has_labels(&members, outer.role), is_header(&members));
        let is_password_field = !self.effects.is_reader() && is_password_field(&members);

        for member in &members {
            let mut role = member.role.inside(outer.role);
            let is_unknown = !self.tool.declares(&member.key);
            if is_unknown && outer.role == Role::Content {
                role = Role::Content;
            } else if is_unknown && self.is_data(member, outer) {
                role = if outer.role == Role::Path { Role::Content } else { Role::Other };
            } else if owner.is_some_and(|owner| std::ptr::eq(owner, member)) {
                continue;
            } else if is_password_field && VOCABULARY.is("filling", &member.key) {
                role = Role::Password;
            } else if has_labels && is_label(member) {
                role = Role::Title;
            } else if is_header && member.key == "name" {
                continue;
            } else if is_header && member.key == "value" {
                role = Role::Person;
            } else if role == Role::Person && is_count(member) {
                role = Role::Setting;
            }
            let is_joined = repository.is_some_and(|it| std::ptr::eq(it, member));
            let owner = owner_name.as_deref().filter(|_| is_joined);
            self.value(
                member.value,
                Place { role, is_declared: member.is_declared, owner, project },
            );
        }
    }

    /// Reads the key of a map, such as one from addresses to names or from paths to contents.
    fn is_data(&mut self, member: &Member<'_>, outer: Place<'_>) -> bool {
        let is_file =
            matches!(outer.role, Role::Path | Role::Attachment) && path::is_likely(&member.key);
        let is_party = outer.role.is_party()
            && member.value.kind() != Kind::Boolean
            && (member.role == Role::Other || member.key.contains('@'));
        if !is_file && !is_party {
            return self.key_as_value(&member.key, outer);
        }
        self.leaf(&member.key, outer);
        // An unknown key may also be a field that holds the party.
        is_file || member.key.contains('@') || member.value.kind() != Kind::String
    }

    fn key_as_value(&mut self, key: &str, outer: Place<'_>) -> bool {
        let before = self.found.additions;
        if !key.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_') {
            self.by_form(key, Place { is_declared: false, ..outer });
            self.as_text(key);
        }
        self.found.additions > before && !Role::of_key(key).is_party()
    }
}

fn scalar(value: Json<'_>) -> Option<Cow<'_, str>> {
    value.as_str().or_else(|| (value.kind() == Kind::Number).then(|| value.raw().into()))
}

/// The one member with this role, if it holds a name.
fn only<'a, 'b>(members: &'a [Member<'b>], role: Role) -> Option<&'a Member<'b>> {
    let mut all = members.iter().filter(|member| member.role == role && member.text().is_some());
    all.next().filter(|_| all.next().is_none())
}

/// In `{name, email}` and `{filename, path}` the name is only shown.
fn has_labels(members: &[Member<'_>], outer: Role) -> bool {
    let is_sure = |member: &Member<'_>| {
        if outer == Role::Attachment {
            matches!(member.role, Role::Path | Role::Site)
        } else {
            member.text().is_some_and(|text| text.contains('@'))
        }
    };
    (outer.is_party() || outer == Role::Attachment)
        && members.iter().any(|it| it.role != Role::Text && !is_label(it) && is_sure(it))
}

fn is_label(member: &Member<'_>) -> bool {
    VOCABULARY.is("label", &member.key)
}

/// `{name: "Bcc", value: "…"}`.
fn is_header(members: &[Member<'_>]) -> bool {
    let named = |key| members.iter().find(|member| member.key == key);
    let name = named("value").and(named("name")).and_then(Member::text);
    name.is_some_and(|name| VOCABULARY.is("header", &name))
}

/// `guests: 2`.
fn is_count(member: &Member<'_>) -> bool {
    member.value.kind() == Kind::Number
        && member.value.raw().len() <= 3
        && VOCABULARY.is("counted", &member.key)
}

/// `{selector: "#password", value: "…"}`, as the tools of a browser spell it.
fn is_password_field(members: &[Member<'_>]) -> bool {
    let says_password =
        |text: Cow<'_, str>| identifier_words(&text).any(|it| VOCABULARY.is("password", it));
    members.len() > 1
        && members.iter().any(|member| {
            VOCABULARY.is("field", &member.key) && member.text().is_some_and(says_password)
        })
}
