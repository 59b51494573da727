//! Which file or record a call is about, as far as its arguments say.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use askfirst_wire::{Json, Kind, Step};

use crate::secrets::is_secret_name;
use crate::text;
use crate::words::{self, among, among_singular};

const PATHS: &str = "path file filename filepath pathname uri url location";
const IDS: &str = "id number key slug uuid guid sid uid";
const HOLDERS: &str = "owner repo repository bucket table database db collection namespace project \
    workspace vault sheet space host server org organization cluster context index note document \
    doc record item dir directory folder root cwd source target destination dest account";
const RECIPIENTS: &str = "to cc bcc recipient attendee";
const PEOPLE: &str = "email channel user assignee phone";
/// Parameters whose whole value, at any depth, is what gets stored.
const CONTENT: &str =
    "content data field value properties json config setting env metadata attribute";
/// Parameters that are run, searched for or shown to others.
const NOT_CONTENT: &str = "command cmd query sql arg pattern subject message comment";
const VERBS: &str = "get read fetch retrieve view show load open list describe write update edit \
    save set put patch replace modify change a an the by api id";
/// Tools whose result holds many things that their arguments do not name.
const LISTING: &str = "list search find query grep all";
const MOST_LOCATORS: usize = 1000;
const LONGEST_LOCATOR: usize = 4096;

/// One server. The same name may be given to a copy for another folder, which is another server.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Origin {
    pub server: String,
    pub launch: String,
}

/// Where a value was read.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub(super) origin: Origin,
    /// `None` if no request says.
    pub(super) subject: Option<Subject>,
}

/// A file or record.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Subject {
    locators: Vec<Locator>,
    /// The words of the tool's name that say what it acts on.
    nouns: Vec<String>,
    /// The other short arguments, by name. One of them may pick the thing out all the same.
    others: Vec<(String, String)>,
}

/// One value that picks a thing out: a path, an id, a repository.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Locator {
    class: String,
    /// The `note` of `note_id`.
    of: String,
    value: String,
}

/// The locators in a request's arguments.
#[derive(Debug, Default)]
pub struct Request {
    nouns: Vec<String>,
    others: Vec<(String, String)>,
    is_listing: bool,
    shared: Vec<Locator>,
    /// Those of each element of a list, by the list's name and the position.
    listed: HashMap<Element, Vec<Locator>>,
    is_cut: bool,
}

type Element = (String, usize);

impl Source {
    pub(super) fn size(&self) -> usize {
        let size = |own: &Subject| {
            let others = own.others.iter().map(|(name, value)| name.len() + value.len());
            own.locators.iter().map(|own| own.value.len()).chain(others).sum()
        };
        self.subject.as_ref().map_or(0, size)
    }
}

/// "/srv/shop/.env on files".
pub(super) fn describe(origin: &Origin, subject: Option<&Subject>) -> String {
    let locators = subject.iter().flat_map(|own| &own.locators).take(4);
    let values: Vec<String> = locators.map(|own| text::line(&own.value, 200)).collect();
    match values[..] {
        [] => origin.server.clone(),
        _ => format!("{} on {}", values.join(", "), origin.server),
    }
}

impl Locator {
    /// Whether it names one thing, and not what holds many.
    fn is_specific(&self) -> bool {
        let is_holder =
            among_singular(HOLDERS, &self.of) && !among("note document doc record item", &self.of);
        self.class == "path" || (self.class == "id" && !is_holder)
    }
}

impl Subject {
    /// Whether writing to `self` changes what was read from `read`, and nothing else. A write may
    /// add a name or a title, which only renames the thing.
    pub fn is(&self, read: &Self) -> bool {
        let shares_noun = self.nouns.iter().any(|noun| read.nouns.contains(noun));
        let is_one_kind = shares_noun || self.nouns.is_empty() || read.nouns.is_empty();
        let is_same = |one: &Locator, other: &Locator| {
            // Things of different kinds are often numbered alike.
            let is_number = one.value.bytes().all(|byte| byte.is_ascii_digit());
            let is_named_alike = if one.of.is_empty() || other.of.is_empty() {
                is_one_kind || !is_number
            } else {
                one.of == other.of
            };
            one.class == other.class && one.value == other.value && is_named_alike
        };
        let has = |all: &Self, one: &Locator| all.locators.iter().any(|own| is_same(own, one));
        let is_specific = read.locators.iter().any(Locator::is_specific);
        let agrees =
            |(name, value): &(String, String)| match self.others.iter().find(|it| it.0 == *name) {
                Some((_, own)) => own == value,
                None => is_specific || self.others.iter().any(|(_, own)| own == value),
            };
        if !read.others.iter().all(agrees) {
            return false;
        } else if read.locators.is_empty() {
            return self.locators.is_empty() && self.nouns == read.nouns && shares_noun;
        }
        read.locators.iter().all(|one| has(self, one))
            && self.locators.iter().all(|one| one.class == "name" || has(read, one))
    }
}

impl Request {
    pub fn new(tool: &str, arguments: Json<'_>) -> Self {
        let mut nouns = words::of(tool);
        let is_listing = nouns.iter().any(|word| among(LISTING, word));
        nouns.retain(|word| !among(VERBS, word));
        nouns.iter_mut().for_each(|noun| noun.truncate(noun.trim_end_matches('s').len()));
        let (mut request, mut count) = (Self { nouns, is_listing, ..Self::default() }, 0);
        arguments.leaves(|path, leaf| {
            let Some(locator) = (!request.is_cut).then(|| locator(path, leaf)).flatten() else {
                request.note_other(path, leaf);
                return;
            };
            count += 1;
            request.is_cut = count > MOST_LOCATORS || locator.value.len() > LONGEST_LOCATOR;
            match element(path).filter(|_| locator.class != "recipient") {
                Some(element) => request.listed.entry(element).or_default().push(locator),
                None => request.shared.push(locator),
            }
        });
        request
    }

    fn note_other(&mut self, path: &[Step<'_>], leaf: Json<'_>) {
        let is_scalar = matches!(leaf.kind(), Kind::String | Kind::Number);
        if let [step] = path
            && is_scalar
            && leaf.raw().len() <= LONGEST_LOCATOR
        {
            self.is_cut |= self.others.len() >= MOST_LOCATORS;
            let value = leaf.as_str().unwrap_or(leaf.raw().into()).into_owned();
            let name = step.name().unwrap_or_default().into_owned();
            self.others.extend((!self.is_cut).then_some((name, value)));
        }
    }

    pub fn of_resource(uri: &str) -> Self {
        let path = Locator { class: "path".to_owned(), of: String::new(), value: normal_path(uri) };
        Self { shared: vec![path], is_cut: uri.len() > LONGEST_LOCATOR, ..Self::default() }
    }

    fn subject<'a>(&self, own: impl IntoIterator<Item = &'a Locator>) -> Option<Subject> {
        let locators: Vec<_> =
            self.shared.iter().cloned().chain(own.into_iter().cloned()).collect();
        let is_known =
            !self.is_cut && (!self.is_listing || locators.iter().any(Locator::is_specific));
        is_known.then(|| Subject {
            locators,
            nouns: self.nouns.clone(),
            others: self.others.clone(),
        })
    }

    /// Where the value at this path of the arguments would be written. A value outside every list
    /// goes to all that they name.
    pub(super) fn destination(&self, path: &[Step<'_>]) -> Option<Subject> {
        match element(path).and_then(|element| self.listed.get(&element)) {
            Some(own) => self.subject(own),
            None => self.subject(self.listed.values().flatten()),
        }
    }

    /// The source of each part of a result's text. Where several files were asked for, a part
    /// belongs to the one that last had a line to itself.
    pub(super) fn sources(
        &self,
        origin: &Origin,
        text: &str,
        parts: impl Iterator<Item = Range<usize>>,
    ) -> Vec<Arc<Source>> {
        let source = |subject| Arc::new(Source { origin: origin.clone(), subject });
        if self.listed.len() <= 1 {
            let only = source(self.subject(self.listed.values().flatten()));
            return parts.map(|_| only.clone()).collect();
        }
        let by_value: HashMap<&str, &Vec<Locator>> =
            self.listed.values().filter_map(|own| Some((&*own.first()?.value, own))).collect();
        let (mut current, mut read) = (source(None), 0);
        let source_of = |part: Range<usize>| {
            let headings = text[read..part.start].lines().rev().filter_map(|line| {
                let bare = line.trim_matches([':', '=', '-', '<', '>', '#', '*', ' ']);
                by_value.get(&*normal_path(bare))
            });
            if let Some(own) = headings.into_iter().next() {
                current = source(self.subject(*own));
            }
            read = part.end;
            current.clone()
        };
        parts.map(source_of).collect()
    }
}

/// Whether the value at this path of the arguments is stored, and does not say where.
pub(super) fn is_content(path: &[Step<'_>], value: Json<'_>) -> bool {
    let name = words::of(&words::nearest_key(path));
    let is_acted_on = name.last().is_some_and(|word| among_singular(NOT_CONTENT, word));
    locator(path, value).is_none() && (!is_acted_on || is_in_content(path))
}

fn is_in_content(path: &[Step<'_>]) -> bool {
    let mut above = path.iter().rev().skip(1).take(8).filter_map(|step| step.name());
    above.any(|name| words::of(&name).last().is_some_and(|word| among_singular(CONTENT, word)))
}

fn element(path: &[Step<'_>]) -> Option<Element> {
    path.iter().enumerate().find_map(|(depth, step)| match step {
        Step::Position(position) => Some((words::nearest_key(&path[..depth]), *position)),
        Step::Key(_) => None,
    })
}

fn locator(path: &[Step<'_>], leaf: Json<'_>) -> Option<Locator> {
    let key = words::nearest_key(path);
    let mut name = words::of(&key);
    let is_named = name.len() > 1 && name.pop_if(|last| last == "name").is_some();
    let last = name.pop().unwrap_or_default();
    let names_recipient = |step: &Step<'_>| {
        step.name()
            .is_some_and(|own| words::of(&own).iter().any(|it| among_singular(RECIPIENTS, it)))
    };
    let class = match &*last {
        _ if path.iter().take(8).any(names_recipient) => "recipient",
        _ if is_secret_name(&key) || is_in_content(path) => return None,
        word if among_singular(PATHS, word) => "path",
        word if among_singular(IDS, word) => "id",
        word if among_singular(HOLDERS, word) || among_singular(PEOPLE, word) => word,
        "name" | "title" => "name",
        word if is_named => word,
        _ => return None,
    };
    let value = match leaf.kind() {
        Kind::String => leaf.as_str()?.into_owned(),
        Kind::Number => leaf.raw().to_owned(),
        Kind::Object | Kind::Array | Kind::Boolean | Kind::Null => return None,
    };
    // `source` and `document` may as well hold the text itself.
    if value.is_empty() || (value.contains('\n') && !matches!(class, "path" | "recipient")) {
        return None;
    }
    Some(Locator {
        of: name.pop().filter(|_| class == "id").unwrap_or_default(),
        value: if class == "path" { normal_path(&value) } else { value },
        class: class.to_owned(),
    })
}

/// `..` stays, since where it leads depends on links.
fn normal_path(path: &str) -> String {
    let path = match path.strip_prefix("file://") {
        Some(rest) => percent_encoding::percent_decode_str(rest).decode_utf8_lossy(),
        None if path.contains("://") => return path.to_owned(),
        None => path.into(),
    };
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}
