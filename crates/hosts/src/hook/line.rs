//! The hook's command line: writing it for a host's shell, and reading it back.

use std::path::Path;

use serde_json::{Map, Value};

use crate::entry::is_askfirst;
use crate::hosts::hooks::Launch;
use crate::{Host, Shim, split_command_line};

/// Without this, PowerShell turns the 2 that stops a call into a 1, which lets it through.
const PASS_ON_CODE: &str = "; exit $LASTEXITCODE";
/// PowerShell takes each of these for a single quote.
const POWERSHELL_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

/// `askfirst`, its global options, `hook`, and the host's id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Line {
    pub program: String,
    args: Vec<String>,
}

impl Line {
    pub fn new(shim: &Shim, host: Host) -> Self {
        let args = [shim.options(), vec!["hook".to_owned(), host.id().to_owned()]].concat();
        Self { program: shim.command(), args }
    }

    /// `None` for someone else's hook, even one that runs Askfirst among other things.
    pub fn of(hook: &Value, host: Host) -> Option<Self> {
        let command = hook["command"].as_str()?;
        let checked = |words: Option<Vec<String>>| Self::checked(&words?, host);
        if let Some(args) = hook["args"].as_array() {
            let words = [Some(command)].into_iter().chain(args.iter().map(Value::as_str));
            return checked(words.map(|word| word.map(str::to_owned)).collect());
        }
        match command.strip_prefix("& ") {
            Some(call) => checked(powershell_words(call.trim_end_matches(PASS_ON_CODE))),
            // The second keeps the backslashes of a Windows path that was written by hand.
            None => {
                checked(shlex::split(command)).or_else(|| checked(split_command_line(command).ok()))
            }
        }
    }

    fn checked(words: &[String], host: Host) -> Option<Self> {
        let [program, options @ .., command, id] = words else { return None };
        let mut options = options.iter();
        while let Some(option) = options.next() {
            let (flag, _) = option.split_once('=').or_else(|| Some((option, options.next()?)))?;
            if !["--home", "-p", "--profile"].contains(&flag) {
                return None;
            }
        }
        (is_askfirst(program) && command == "hook" && id.parse() == Ok(host))
            .then(|| Self { program: program.clone(), args: words[1..].to_vec() })
    }

    /// Whether the program is no longer where the line says.
    pub fn is_stranded(&self) -> bool {
        let program = Path::new(&self.program);
        program.is_absolute() && !program.exists()
    }

    /// The keys of a hook that say what it runs.
    pub fn keys(&self, launch: Launch) -> Map<String, Value> {
        let line = |quote: fn(&str) -> String| {
            let word = |word: &String| if is_plain(word) { word.clone() } else { quote(word) };
            [&self.program].into_iter().chain(&self.args).map(word).collect::<Vec<_>>().join(" ")
        };
        let command = match launch {
            Launch::Posix => line(|word| format!("'{}'", word.replace('\'', r"'\''"))),
            Launch::PowerShell => format!("& {}{PASS_ON_CODE}", line(powershell_quoted)),
            Launch::Direct => self.program.clone(),
        };
        let args = (launch == Launch::Direct).then(|| ("args".into(), self.args.clone().into()));
        [("command".to_owned(), command.into())].into_iter().chain(args).collect()
    }
}

fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c))
}

fn powershell_quoted(word: &str) -> String {
    let doubled = |c| std::iter::repeat_n(c, 1 + usize::from(POWERSHELL_QUOTES.contains(&c)));
    format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
}

/// Reads what [`powershell_quoted`] writes.
fn powershell_words(line: &str) -> Option<Vec<String>> {
    let (mut words, mut is_quoted) = (vec![String::new()], false);
    let mut rest = line.chars().peekable();
    while let Some(c) = rest.next() {
        if c == ' ' && !is_quoted {
            words.push(String::new());
        } else if !POWERSHELL_QUOTES.contains(&c) || (is_quoted && rest.next_if_eq(&c).is_some()) {
            words.last_mut()?.push(c);
        } else {
            is_quoted = !is_quoted;
        }
    }
    (!is_quoted).then_some(words)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn line(program: &str, home: &str) -> Line {
        let (home, profile) = (Some(home.into()), "work".parse().unwrap());
        Line::new(&Shim { program: program.into(), home, profile }, Host::Gemini)
    }

    #[test]
    fn powershell_is_told_to_run_the_program_and_pass_its_code_on() {
        assert_eq!(
            line(r"C:\Jo O'Neil\askfirst.exe", "D:\\$a’").keys(Launch::PowerShell)["command"],
            r"& 'C:\Jo O''Neil\askfirst.exe' --home 'D:\$a’’' -p work hook gemini; exit $LASTEXITCODE"
        );
    }

    #[test]
    fn a_line_is_read_back_whatever_its_paths_hold() {
        for odd in ["a b", "it's", "\"", "$HOME `x`", r"a\b\", "#;&|", "‘é’", "''", "a=b"] {
            let line = line(&format!("/{odd}/askfirst"), odd);
            for launch in [Launch::Posix, Launch::PowerShell, Launch::Direct] {
                assert_eq!(Line::of(&line.keys(launch).into(), Host::Gemini), Some(line.clone()));
            }
        }
    }

    #[test]
    fn only_a_line_that_does_nothing_else_is_askfirsts() {
        let is_ours = |line| Line::of(&json!({ "command": line }), Host::Cursor).is_some();
        assert!(is_ours("askfirst --profile=work hook cursor"));
        assert!(is_ours(r"C:\Apps\Askfirst.exe hook cursor"));
        assert!(!is_ours("askfirst status && other hook cursor"));
        assert!(!is_ours("not-askfirst hook cursor") && !is_ours("askfirst hook codex"));
    }
}
