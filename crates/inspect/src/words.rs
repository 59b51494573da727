//! Splits the name of a variable, flag, parameter or tool into its words.

/// A longer text is not a name.
const LONGEST_NAME: usize = 128;

/// In lower case, without digits and signs: `X-Api-Key` and `xApiKey2` are `x`, `api` and `key`.
pub fn of(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut last = ' ';
    for c in name.chars().take_while(|_| name.len() <= LONGEST_NAME) {
        let continues = last.is_ascii_uppercase() || last.is_ascii_lowercase() && !c.is_uppercase();
        match words.last_mut() {
            _ if !c.is_ascii_alphabetic() => {}
            Some(word) if continues => word.push(c.to_ascii_lowercase()),
            Some(_) | None => words.push(c.to_ascii_lowercase().into()),
        }
        last = c;
    }
    words
}

/// Whether a list of words, with spaces between them, has this one.
pub fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|own| own == word)
}

/// The same for a word that may be in the plural.
pub fn among_singular(list: &str, word: &str) -> bool {
    among(list, word) || word.strip_suffix('s').is_some_and(|one| among(list, one))
}

/// The name of the nearest key that leads to a value.
pub fn nearest_key(path: &[askfirst_wire::Step<'_>]) -> String {
    let step = path.iter().rfind(|step| step.key().is_some());
    step.and_then(|step| step.name()).unwrap_or_default().into_owned()
}
