//! Sees through what a generator adds when it makes a tool from an OpenAPI operation: the HTTP
//! method in the name, and the route and a table of responses in the description.

use super::action::nouniness;
use super::name;
use super::vocabulary::VOCABULARY;
use super::words::{self, Form, Token, any, identifier_words};

/// A name and a description, as their author would have written them.
pub(super) struct Wording {
    /// Where `post` is the HTTP method it is the word `POST`, which reaches nobody by itself.
    pub name: Vec<Token>,
    /// Without a leading `POST /path`, and without what the error responses say.
    pub description: String,
    pub is_post: bool,
    /// Searches are often POSTs, and some generators mark all but a GET as destructive.
    pub is_generated_search: bool,
}

impl Wording {
    pub(super) fn of(written_name: &str, written_description: &str) -> Self {
        let Prose { text, has_route, has_responses } = Prose::of(written_description);
        let is_generated = has_route || has_responses || has_a_path(written_name);
        let mut name = words::of_name(written_name);
        let method = is_generated.then(|| method_in(&name, written_name)).flatten();
        if let Some(at) = method {
            name[at].word = VOCABULARY.http_post;
        }
        let is_search = |token: &Token| token.is(&VOCABULARY.searching) && token.form == Form::Base;
        let is_generated_search = is_generated && name.iter().any(is_search);
        Self {
            name,
            description: text,
            is_post: has_route || method.is_some(),
            is_generated_search,
        }
    }
}

/// `API-post-page`, `post_api_pages`, `postV1Pages` and `add_page_pages__post`.
fn has_a_path(name: &str) -> bool {
    let mut letters = name.to_ascii_lowercase();
    letters.retain(|c| c.is_ascii_alphanumeric());
    let is_versioned = |after: &str| after.starts_with(|c: char| c.is_ascii_digit());
    name.ends_with("__post")
        || letters.starts_with("apipost")
        || letters.starts_with("postapi")
        || letters.strip_prefix("postv").is_some_and(is_versioned)
}

/// The place of a `post` that is neither the noun of `get_post` nor the verb of `post_message`.
fn method_in(name: &[Token], written: &str) -> Option<usize> {
    let is_post = |token: &Token| token.spelling() == "post" && token.form == Form::Base;
    if name.last().is_some_and(is_post) {
        return ends_in_a_route(written).then(|| name.len() - 1);
    }
    let at = name.iter().position(is_post)?;
    let (before, after) = (&name[..at], &name[at + 1..]);
    let is_noun = name::is_about_something(name)
        || before.iter().any(|token| token.is(&VOCABULARY.verb) && nouniness(token) < 2);
    let publishes = any(before, &VOCABULARY.published) || any(after, &VOCABULARY.published);
    (!is_noun && !publishes).then_some(at)
}

/// FastAPI joins a function's name, its path and its method: `create_item_items_post`.
fn ends_in_a_route(name: &str) -> bool {
    let mut words: Vec<&str> = identifier_words(name).map(|it| it.trim_end_matches('s')).collect();
    words.pop();
    name.ends_with("__post") || words.split_last().is_some_and(|(last, rest)| rest.contains(last))
}

#[derive(Default)]
struct Prose {
    text: String,
    has_route: bool,
    has_responses: bool,
}

impl Prose {
    fn of(description: &str) -> Self {
        let mut prose = Self::default();
        for line in description.split_inclusive('\n') {
            let bare = line.trim_matches(|c: char| !c.is_alphanumeric());
            if let Some(route) = bare.strip_prefix("POST /") {
                prose.has_route = true;
                prose.text.extend([route.split_once(' ').map_or("", |(_, rest)| rest), "\n"]);
            } else if ["responses", "error responses"]
                .iter()
                .any(|it| bare.eq_ignore_ascii_case(it))
            {
                prose.has_responses = true;
            } else if !(prose.has_responses && starts_with_an_error_status(bare)) {
                prose.text.push_str(line);
            }
        }
        prose
    }
}

fn starts_with_an_error_status(line: &str) -> bool {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    digits == 3 && line.starts_with(['4', '5'])
}
