//! The kind of each statement in some SQL.

mod quoting;

use sqlparser::dialect::{
    Dialect, GenericDialect, MsSqlDialect, MySqlDialect, PostgreSqlDialect, SQLiteDialect,
};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, Tokenizer};

use super::vocabulary::VOCABULARY;
use super::{Target, TargetKind};

/// Longer SQL is exact: the parser needs many times its size in memory.
const LONGEST: usize = 256 << 10;
/// The parser recurses, and tries some brackets twice. These two bound its stack and its time.
const DEEPEST: usize = 20;
/// Words and operators in one statement, each of which may add a level to the parsed tree.
const MOST_OPERATORS: usize = 2000;

/// An action for each statement. If any has no kind that says what it does, the whole text, exact.
pub(super) fn actions(sql: &str) -> Vec<Target> {
    let dialects: [&dyn Dialect; 5] = [
        &GenericDialect,
        &PostgreSqlDialect {},
        &SQLiteDialect {},
        &MySqlDialect {},
        &MsSqlDialect {},
    ];
    let is_readable = sql.len() <= LONGEST && quoting::is_read_alike(sql);
    let tokens = dialects.into_iter().filter(|_| is_readable).find_map(|it| parsed(sql, it));
    let kinds = tokens.and_then(|it| statements(&it).map(kinds).collect::<Option<Vec<_>>>());
    match kinds.filter(|kinds| !kinds.is_empty()) {
        Some(kinds) => {
            kinds.concat().into_iter().map(|it| Target::new(TargetKind::Action, it)).collect()
        }
        None => vec![Target::exact(TargetKind::Action, sql)],
    }
}

pub(super) fn only_reads(action: &Target) -> bool {
    !action.is_exact && VOCABULARY.is("reading_statement", &action.value)
}

/// Whether text starts as SQL does.
pub(super) fn is_likely(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '(' || c == ';');
    let first = text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    text.starts_with("--") || text.starts_with("/*") || VOCABULARY.is("statement", first)
}

/// `select` and `drop table` as a person may write them. Other single words may be an enum's.
pub(super) fn kind_named(text: &str) -> Option<Target> {
    let is_kind = match text.split_once(' ') {
        Some((verb, object)) => VOCABULARY.is("defining", verb) && VOCABULARY.is("defined", object),
        None => text.eq_ignore_ascii_case("select"),
    };
    is_kind.then(|| Target::new(TargetKind::Action, text.to_ascii_uppercase()))
}

/// The tokens, if they parse as one statement between each two semicolons.
fn parsed(sql: &str, dialect: &dyn Dialect) -> Option<Vec<Token>> {
    let mut tokens = Tokenizer::new(dialect, sql).tokenize().ok()?;
    tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
    let parses = |statement: &[Token]| {
        let is_data = |token: &&Token| {
            matches!(
                token,
                Token::Comma
                    | Token::LParen
                    | Token::RParen
                    | Token::Number(..)
                    | Token::SingleQuotedString(_)
            )
        };
        let parser = || Parser::new(dialect).with_recursion_limit(DEEPEST);
        statement.len() - statement.iter().filter(is_data).count() <= MOST_OPERATORS
            && depth(statement) <= DEEPEST
            && parser()
                .with_tokens(statement.to_vec())
                .parse_statements()
                .is_ok_and(|it| it.len() == 1)
    };
    let all_parse = statements(&tokens).all(parses);
    all_parse.then_some(tokens)
}

/// The parser's own limit does not count the brackets of a type, such as `ARRAY<ARRAY<INT>>`.
fn depth(statement: &[Token]) -> usize {
    let (mut open, mut deepest) = (0_usize, 0);
    for (at, token) in statement.iter().enumerate() {
        let is_type = *token == Token::Lt && at > 0 && is(&statement[at - 1], "nesting_type");
        open += usize::from(is_type || matches!(token, Token::LParen | Token::LBrace));
        deepest = deepest.max(open);
        open = open.saturating_sub(usize::from(matches!(token, Token::RParen | Token::RBrace)));
    }
    deepest
}

fn statements(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| *token == Token::SemiColon).filter(|statement| !statement.is_empty())
}

/// A word that is not in quotes.
fn word(token: &Token) -> Option<&str> {
    let Token::Word(word) = token else { return None };
    word.quote_style.is_none().then_some(&word.value)
}

fn is(token: &Token, class: &str) -> bool {
    word(token).is_some_and(|word| VOCABULARY.is(class, word))
}

/// Nothing for a statement such as `CALL` or `PRAGMA`, whose kind says too little.
fn kinds(statement: &[Token]) -> Option<Vec<String>> {
    let start = statement.iter().position(|token| *token != Token::LParen)?;
    let (verb, rest) = (word(&statement[start])?.to_ascii_uppercase(), &statement[start + 1..]);
    let has = |name: &str| rest.iter().filter_map(word).any(|it| it.eq_ignore_ascii_case(name));
    // The statement's other verbs. `replace(a, b, c)` is a function.
    let changes = rest.iter().enumerate().filter(|(at, token)| {
        is(token, "changing") && !(is(token, "pure") && rest.get(at + 1) == Some(&Token::LParen))
    });
    let mut changes = changes.filter_map(|(_, token)| word(token)).map(str::to_ascii_uppercase);
    let is_pure = || calls_only_pure_functions(statement) && !opens_an_address(statement);
    match verb.as_str() {
        "SELECT" | "WITH" | "VALUES" | "EXPLAIN" | "DESCRIBE" | "SHOW" => {
            let takes_next_value = has("next") && has("value");
            let locks = has("for") && has("share");
            let only_reads = changes.next().is_none() && !takes_next_value && !locks && is_pure();
            let kind =
                if matches!(verb.as_str(), "WITH" | "VALUES") { "SELECT".into() } else { verb };
            only_reads.then(|| vec![kind])
        }
        "INSERT" | "REPLACE" | "UPDATE" | "DELETE" | "MERGE" => {
            // `INSERT OR REPLACE` and `ON CONFLICT DO UPDATE` do more than insert.
            let kinds: Vec<_> =
                [verb].into_iter().chain(changes.filter(|it| it != "INTO")).collect();
            (kinds.iter().all(|kind| VOCABULARY.is("writing", kind)) && is_pure()).then_some(kinds)
        }
        "CREATE" | "ALTER" | "DROP" => {
            let object = rest.iter().find(|token| !is(token, "modifier"))?;
            let object = word(object).filter(|_| is(object, "defined"))?.to_ascii_uppercase();
            let mut kinds = vec![format!("{verb} {object}")];
            let changes: Vec<_> = changes.collect();
            if changes.iter().any(|it| it == "REPLACE") {
                kinds.push(format!("DROP {object}"));
            }
            if changes.iter().any(|it| it == "DROP") {
                kinds.push(format!("{verb} {object} DROP"));
            }
            let runs_query = has("select") || has("with") || has("from") || has("execute");
            (!runs_query || (changes.is_empty() && is_pure())).then_some(kinds)
        }
        "TRUNCATE" | "BEGIN" | "COMMIT" | "ROLLBACK" | "SAVEPOINT" | "ANALYZE" => {
            (changes.next().is_none() && is_pure()).then(|| vec![verb])
        }
        _ => None,
    }
}

/// DuckDB fetches a table that is named by a URL.
fn opens_an_address(statement: &[Token]) -> bool {
    let is_from = |token| {
        word(token)
            .is_some_and(|it| ["from", "join"].iter().any(|own| it.eq_ignore_ascii_case(own)))
    };
    statement.windows(2).any(|pair| is_from(&pair[0]) && pair[1].to_string().contains("://"))
}

/// Whether every name before a bracket is a keyword, a table with its columns, or a function that
/// is known to change nothing. `own.lower(a)` is not the `lower` that is known.
fn calls_only_pure_functions(statement: &[Token]) -> bool {
    (1..statement.len()).filter(|at| statement[*at] == Token::LParen).all(|at| {
        let (name, mut before) = (&statement[at - 1], &statement[..at - 1]);
        if !matches!(name, Token::Word(_) | Token::DoubleQuotedString(_)) {
            return true;
        }
        let is_qualified = before.last() == Some(&Token::Period);
        while let [rest @ .., _, Token::Period] = before {
            before = rest;
        }
        before.last().is_some_and(|it| is(it, "before_columns"))
            || (!is_qualified && (is(name, "pure") || is(name, "before_bracket")))
    })
}
