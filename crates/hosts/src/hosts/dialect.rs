//! How a host spells its entries, and what it takes them to mean.

use std::time::Duration;

use serde_json::Value;

use crate::format::Format;

pub(crate) struct Dialect {
    pub format: Format,
    /// The key that holds the servers.
    pub section: &'static str,
    /// Whether each table under `projects` has such a section too.
    pub has_project_sections: bool,
    pub may_refuse_bom: bool,
    /// The keys of an address: the usual one first.
    pub urls: &'static [&'static str],
    pub headers: &'static str,
    /// Whether a header may name a variable, in `env_http_headers` and `bearer_token_env_var`.
    pub names_header_variables: bool,
    pub transport: Transport,
    pub timeouts: &'static [Timeout],
    /// How long a call can wait once they are raised, for a host whose name does not tell that.
    /// Its entries then say whose they are.
    pub entry_patience: Option<Duration>,
    pub command: Command,
    pub args: Args,
    /// Whether an entry with no command and no address is one that an extension starts.
    pub has_extension_entries: bool,
    /// Whether an entry is started, or connected to, from another machine.
    pub runs_elsewhere: fn(&Value) -> bool,
    /// Whether an entry's `PATH` is added to the host's own.
    pub extends_path: bool,
    /// The `PATH` that it gives on Unix, if it does not ask the login shell.
    pub short_path: Option<&'static str>,
}

impl Dialect {
    pub const USUAL: Self = Self {
        format: Format::Json,
        section: "mcpServers",
        has_project_sections: false,
        may_refuse_bom: false,
        urls: &["url"],
        headers: "headers",
        names_header_variables: false,
        transport: Transport::Detected,
        timeouts: &[],
        entry_patience: None,
        command: Command::Program,
        args: Args::List,
        has_extension_entries: false,
        runs_elsewhere: |_| false,
        extends_path: false,
        short_path: None,
    };
}

/// How an entry says that its server speaks SSE.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Transport {
    /// It need not: the host finds out.
    Detected,
    /// In `type`, which every remote entry has.
    Type,
    /// In `transport`, which is left out otherwise.
    Key,
    /// By having its address under this key.
    UrlKey(&'static str),
}

/// What `command` may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Command {
    Program,
    /// A program and its arguments.
    Line,
    /// The same, or anything else that a shell runs.
    ShellLine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Args {
    List,
    /// The host refuses an entry without them.
    RequiredList,
    /// A list, or one string that holds a list or a command line.
    ListOrString,
}

/// A time-out that has to leave a person the time to answer.
pub(crate) struct Timeout {
    pub key: &'static str,
    pub least: u64,
    /// Whether the host's own default is shorter than `least`.
    pub add: bool,
}

/// What the host fills in.
pub(crate) struct Placeholders {
    pub forms: &'static [Form],
    /// Whether any `${camelCase}` is one of the editor's own, such as `${execPath}`.
    pub has_more_editor_names: bool,
    /// The variable that it sets to the project's folder.
    pub project_variable: Option<&'static str>,
    /// Whether it takes a leading `~` in a path for the user's folder.
    pub expands_tilde: bool,
    /// Whether on Windows it fills in `%NAME%` in `env`.
    pub expands_percent: bool,
    /// Whether it also takes values from a `.env` file of its own.
    pub reads_dot_env: bool,
}

impl Placeholders {
    pub const NONE: Self = Self {
        forms: &[],
        has_more_editor_names: false,
        project_variable: None,
        expands_tilde: false,
        expands_percent: false,
        reads_dot_env: false,
    };

    pub const OF_UNKNOWN_HOST: Self = Self {
        forms: &[Form::Braced, Form::Defaulted, Form::Env, Form::Editor, Form::Lookup],
        ..Self::NONE
    };

    /// How the host names a variable of its own environment.
    pub fn reference(&self, variable: &str) -> Option<String> {
        if self.forms.contains(&Form::Braced) {
            Some(format!("${{{variable}}}"))
        } else {
            self.forms.contains(&Form::Env).then(|| format!("${{env:{variable}}}"))
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// `$NAME`
    Bare,
    /// `${NAME}`
    Braced,
    /// `${NAME:-default}`
    Defaulted,
    /// `${env:NAME}`
    Env,
    /// `${userHome}`, `${workspaceFolder}` and the like
    Editor,
    /// `${input:id}`, `${file:path}`, and whatever else only the host can look up
    Lookup,
}

/// What else `import` must know, for a profile to do what the host would.
pub(crate) struct Import {
    /// Whether a server inherits the host's own variables.
    pub passes_environment: bool,
    pub ignores_cwd: bool,
    /// Whether, with no time-out given, a call may run for more than two minutes.
    pub waits_long: bool,
    /// The unit of `timeout`.
    pub unit: Option<Unit>,
    /// Whether `timeout` limits the server's start too.
    pub timeout_covers_start: bool,
    /// Whether `tools` holds approvals, and so is no filter.
    pub tools_hold_approvals: bool,
    /// Whether a `*` or `?` in a filter matches only itself.
    pub filters_by_exact_name: bool,
    /// Whether `name(arguments)` includes the whole tool.
    pub include_takes_arguments: bool,
    /// Whether the whole config turns off the entry at this path, in a list beside the entries.
    pub is_turned_off: fn(&Value, &[String]) -> bool,
    /// A sentence on what else in the whole config is not copied.
    pub left_out: fn(&Value) -> Option<&'static str>,
}

impl Import {
    /// Also for an unknown host.
    pub const USUAL: Self = Self {
        passes_environment: false,
        ignores_cwd: false,
        waits_long: false,
        unit: None,
        timeout_covers_start: false,
        tools_hold_approvals: false,
        filters_by_exact_name: false,
        include_takes_arguments: false,
        is_turned_off: |_, _| false,
        left_out: |_| None,
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Seconds,
    Milliseconds,
}

/// Whether this is a list that holds the name of the entry at this path.
pub(crate) fn names(list: &Value, entry: &[String]) -> bool {
    list.as_array().zip(entry.last()).is_some_and(|(names, own)| names.iter().any(|it| it == own))
}
