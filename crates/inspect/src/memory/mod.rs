//! Remembers what each host has read, so that a question can say where a target first appeared and
//! whose text a call carries. It is never written anywhere.
//!
//! Remembering a result costs one copy. Its fingerprints are taken only when a call could carry it.

mod prints;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use aho_corasick::AhoCorasick;
use askfirst_wire::Json;
use prints::Print;

/// Of text. Fingerprints take at most 2.7 times as much again, so the whole stays well under 32 MB.
const CAPACITY: usize = 6 << 20;
const LONGEST_RESULT: usize = 2 << 20;
/// A result counts as at least this large, which limits their number too.
const SMALLEST_RESULT: usize = 2 << 10;
/// A shorter value would be found by chance.
const SHORTEST_SOUGHT: usize = 4;
const LONGEST_QUOTE: usize = 400;

#[derive(Default)]
pub struct Memory(Mutex<Shelves>);

/// A host at one server.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reader {
    pub host: String,
    pub profile: String,
    pub server: String,
}

/// How and when something was read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reading {
    pub tool: String,
    /// Those that the call named.
    pub projects: Vec<String>,
    pub at: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub server: String,
    pub reading: Reading,
}

/// Text in a call that was first read from another server, or from another project of the same.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    pub from: Place,
    /// Set if the server is the call's own.
    pub project: Option<String>,
    /// The call's own text, from where the passage starts.
    pub quote: String,
}

#[derive(Default)]
struct Shelves {
    all: Vec<Shelf>,
    serial: u64,
}

struct Shelf {
    reader: Arc<Reader>,
    /// Oldest first.
    results: VecDeque<Arc<Remembered>>,
    weight: usize,
}

struct Remembered {
    serial: u64,
    reader: Arc<Reader>,
    reading: Reading,
    text: Box<str>,
    prints: OnceLock<Box<[Print]>>,
}

impl Remembered {
    fn weight(&self) -> usize {
        let projects: usize = self.reading.projects.iter().map(|name| name.len() + 32).sum();
        (self.text.len() + self.reading.tool.len() + projects).max(SMALLEST_RESULT)
    }

    fn prints(&self) -> &[Print] {
        self.prints.get_or_init(|| prints::of_read(&self.text))
    }

    fn place(&self) -> Place {
        Place { server: self.reader.server.clone(), reading: self.reading.clone() }
    }

    /// The project by which it is foreign to a call, or `Some(None)` if its server is another.
    fn foreign_to(&self, reader: &Reader, projects: &[String]) -> Option<Option<&String>> {
        if *self.reader != *reader {
            return Some(None);
        }
        let is_named = |own: &String| projects.contains(own);
        let other = self.reading.projects.iter().find(|own| !is_named(own));
        other.filter(|_| !projects.is_empty()).map(Some)
    }
}

impl Memory {
    fn shelves(&self) -> MutexGuard<'_, Shelves> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// When it is full, the server that takes the most room loses its oldest result, so that a
    /// flood from one server does not wipe out what another has said.
    pub fn remember(&self, reader: &Reader, reading: Reading, text: &str) {
        let text = &text[..text.floor_char_boundary(LONGEST_RESULT)];
        let mut shelves = self.shelves();
        let Shelves { all, serial } = &mut *shelves;
        let own = all.iter().position(|shelf| *shelf.reader == *reader).unwrap_or_else(|| {
            let reader = Arc::new(reader.clone());
            all.push(Shelf { reader, results: VecDeque::new(), weight: 0 });
            all.len() - 1
        });
        let shelf = &mut all[own];
        if shelf.results.back().is_some_and(|last| *last.text == *text) {
            return;
        }
        *serial += 1;
        let (reader, prints) = (shelf.reader.clone(), OnceLock::new());
        let result = Remembered { serial: *serial, reader, reading, text: text.into(), prints };
        shelf.weight += result.weight();
        shelf.results.push_back(Arc::new(result));
        while all.iter().map(|shelf| shelf.weight).sum::<usize>() > CAPACITY
            && let Some(fullest) = all.iter_mut().max_by_key(|shelf| shelf.weight)
        {
            fullest.weight -= fullest.results.pop_front().map_or(0, |oldest| oldest.weight());
            all.retain(|shelf| !shelf.results.is_empty());
        }
    }

    /// Oldest first.
    fn read_by(&self, host: &str) -> Vec<Arc<Remembered>> {
        let shelves = self.shelves();
        let own = shelves.all.iter().filter(|shelf| shelf.reader.host == host);
        let mut results: Vec<_> = own.flat_map(|shelf| &shelf.results).cloned().collect();
        drop(shelves);
        results.sort_by_key(|result| result.serial);
        results
    }

    /// Where the host first read each thing, which is given as its spellings.
    pub fn first_seen(&self, host: &str, things: &[Vec<String>]) -> Vec<Option<Place>> {
        let spellings = things.iter().enumerate().flat_map(|(thing, spellings)| {
            let sought = spellings.iter().filter(|own| own.len() >= SHORTEST_SOUGHT);
            sought.map(move |spelling| (thing, spelling))
        });
        let (owners, sought): (Vec<usize>, Vec<&String>) = spellings.unzip();
        let mut places = vec![None; things.len()];
        if sought.is_empty() {
            return places;
        }
        let Ok(search) = AhoCorasick::builder().ascii_case_insensitive(true).build(sought) else {
            return places;
        };
        for result in self.read_by(host) {
            for found in search.find_overlapping_iter(&*result.text) {
                if stands_apart(result.text.as_bytes(), found.range()) {
                    places[owners[found.pattern().as_usize()]]
                        .get_or_insert_with(|| result.place());
                }
            }
        }
        places
    }

    /// One passage for each other server or project whose text is in a call's arguments. Text
    /// belongs to where it was read first.
    pub fn carried(&self, by: &Reader, projects: &[String], arguments: Json<'_>) -> Vec<Passage> {
        if !self.holds_foreign(by, projects) {
            return Vec::new();
        }
        let runs = |visit: &mut dyn FnMut(prints::Run<'_>)| {
            arguments.strings(|_, text, _| {
                prints::of_sent(&text.as_str().unwrap_or_default(), &mut *visit);
            });
        };
        let mut sent = Vec::new();
        runs(&mut |run| sent.push(run.print));
        if sent.is_empty() {
            return Vec::new();
        }
        sent.sort_unstable();
        sent.dedup();

        let results = self.read_by(&by.host);
        let (foreign, own): (Vec<_>, Vec<_>) =
            results.iter().partition(|result| result.foreign_to(by, projects).is_some());
        let mut first: HashMap<Print, &Remembered> = HashMap::new();
        for result in foreign {
            for print in shared(&sent, result.prints()) {
                first.entry(print).or_insert(result);
            }
        }
        let mut taken: Vec<Print> = first.keys().copied().collect();
        taken.sort_unstable();
        let latest = first.values().map(|result| result.serial).max().unwrap_or_default();
        for result in own.into_iter().take_while(|result| result.serial < latest) {
            for print in shared(&taken, result.prints()) {
                if first.get(&print).is_some_and(|other| result.serial < other.serial) {
                    first.remove(&print);
                }
            }
        }
        if first.is_empty() {
            return Vec::new();
        }

        let (mut passages, mut sources, mut links) = (Vec::new(), HashSet::new(), HashMap::new());
        let was_read =
            |link: &Print| results.iter().any(|it| it.prints().binary_search(link).is_ok());
        runs(&mut |run| {
            let Some(result) = first.get(&run.print) else { return };
            let project = result.foreign_to(by, projects).flatten();
            if !run.link.is_some_and(|link| *links.entry(link).or_insert_with_key(was_read))
                && sources.insert((&result.reader.server, project))
            {
                let quote = run.onward[..run.onward.floor_char_boundary(LONGEST_QUOTE)].to_owned();
                passages.push(Passage { from: result.place(), project: project.cloned(), quote });
            }
        });
        passages
    }

    fn holds_foreign(&self, by: &Reader, projects: &[String]) -> bool {
        let shelves = self.shelves();
        let mut own = shelves.all.iter().filter(|shelf| shelf.reader.host == by.host);
        own.any(|shelf| *shelf.reader != *by || !projects.is_empty())
    }
}

/// Of two sorted lists.
fn shared<'a>(one: &'a [Print], other: &'a [Print]) -> impl Iterator<Item = Print> + 'a {
    let (few, many) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    few.iter().copied().filter(|print| many.binary_search(print).is_ok())
}

/// Whether a match is not just the start or the end of a longer name. The text is raw JSON, in which
/// a line may start after `\n`.
fn stands_apart(text: &[u8], found: std::ops::Range<usize>) -> bool {
    let starts = match &text[..found.start] {
        [.., b'\\', _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    };
    starts && !text.get(found.end).is_some_and(u8::is_ascii_alphanumeric)
}
