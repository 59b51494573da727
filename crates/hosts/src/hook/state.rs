//! Whether a host would run Askfirst's hook, and if not, why.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use askfirst_core::text;

use super::{found_in, is_whole, line_in};
use crate::hosts::hooks::{HOOKS, Hooks, Trust, Written};
use crate::hosts::settings;
use crate::machine::real;
use crate::{Config, Host, Machine, Place, Scope, Server};

pub struct Hook {
    pub place: Place,
    pub state: HookState,
    /// The projects whose own settings turn it off, each with a sentence.
    pub off_in: Vec<(PathBuf, String)>,
    /// The files that the state rests on, whether or not they exist.
    pub files: Vec<PathBuf>,
}

/// Each text is whole sentences, with the fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum HookState {
    On,
    Missing,
    /// It is there, but edited or pointing nowhere. Protecting again mends it.
    Damaged(String),
    Unreadable(String),
    Off(String),
    Untrusted(String),
}

impl Hook {
    /// `projects` are those whose settings count.
    pub fn read(machine: &Machine, place: Place, projects: &BTreeSet<PathBuf>) -> Self {
        match Config::read_or_empty(&place) {
            Ok(config) => Self::of(machine, &config, projects),
            Err(error) => Self::with(place, HookState::Unreadable(error.to_string())),
        }
    }

    /// The same, for the hooks' file as a plan would leave it.
    pub fn of(machine: &Machine, config: &Config, projects: &BTreeSet<PathBuf>) -> Self {
        let (host, mut hook) = (config.place.host, Self::with(config.place.clone(), HookState::On));
        let Some((hooks, line)) = host.hooks().zip(line_in(config)) else {
            return Self { state: HookState::Missing, ..hook };
        };
        let off = hook.read_switches(machine, hooks, projects);
        hook.files.extend(hooks.trust.iter().map(|it| trust_file(config, it)));
        if line.is_stranded() {
            let path = text::line(&line.program, 400);
            hook.state = HookState::Damaged(format!(
                "The hook in {host} looks for Askfirst at {path}, where it no longer is. Protect \
                 {host} again to mend that."
            ));
        } else if !is_whole(config, hooks, &line, machine.system) {
            hook.state = HookState::Damaged(format!(
                "The hook in {host} is not as Askfirst writes it, and may miss calls. Protect \
                 {host} again to mend that."
            ));
        } else if let Some(sentence) = off {
            hook.state = HookState::Off(sentence);
        } else if let Some(trust) = hooks.trust.as_ref().filter(|it| !is_trusted(config, hooks, it))
        {
            let how = trust.how;
            hook.state =
                HookState::Untrusted(format!("{host} skips the hook until you trust it. {how}"));
        }
        hook
    }

    fn with(place: Place, state: HookState) -> Self {
        Self { files: vec![place.path.clone()], place, state, off_in: Vec::new() }
    }

    /// Notes the projects that turn hooks off, and says what turns them off everywhere.
    fn read_switches(
        &mut self,
        machine: &Machine,
        Hooks { switches, .. }: &Hooks,
        projects: &BTreeSet<PathBuf>,
    ) -> Option<String> {
        let (host, mut files, mut off) = (self.place.host, (switches.files)(machine), None);
        for project in projects.iter().filter(|it| it.is_dir() && **it != machine.user) {
            let own = (switches.in_project)(project).into_iter();
            files.extend(own.map(|path| (path, Scope::Project(project.clone()))));
        }
        for (path, scope) in files {
            if let Some(key) = (switches.find)(&settings::read(&path), &scope) {
                let cause = format!("`{key}` in {}", text::line(&path.to_string_lossy(), 400));
                let sentence = |place: &str, fix: &str| {
                    format!("{host} does not run Askfirst's hook{place}, because of {cause}. {fix}")
                };
                match scope {
                    Scope::Project(project) => {
                        let fix = "Change that, or protect the project's servers themselves.";
                        self.off_in.push((project, sentence(" in one project", fix)));
                    }
                    Scope::Managed => off = Some(sentence("", "Ask your administrator.")),
                    Scope::User | Scope::Other => {
                        off = Some(sentence("", "Change that to switch it on."));
                    }
                }
            }
            self.files.push(path);
        }
        off
    }

    /// Whether it is run for the servers that this file names, in this project if in any.
    pub fn sees(&self, file: &Path, project: Option<&Path>) -> bool {
        self.state == HookState::On
            && self.place.host.hooks().is_some_and(|hooks| (hooks.sees)(file))
            && !self.off_in.iter().any(|(off, _)| Some(off.as_path()) == project)
    }

    /// Whether it is run for every server in this config of its host's.
    pub fn sees_all_in(&self, config: &Config) -> bool {
        let sees = |server: &Server| self.sees(&config.place.path, server.project.as_deref());
        config.servers().iter().all(sees)
    }

    /// Whether it is run for all that the host reaches without an entry.
    pub fn sees_the_rest(&self) -> bool {
        self.state == HookState::On && self.place.host.hooks().is_some_and(|it| it.sees_the_rest)
    }

    /// Sentences on what keeps it from running, other than its absence.
    pub fn problems(&self) -> Vec<String> {
        let own = match &self.state {
            HookState::On | HookState::Missing => None,
            HookState::Damaged(text)
            | HookState::Unreadable(text)
            | HookState::Off(text)
            | HookState::Untrusted(text) => Some(text),
        };
        own.into_iter().chain(self.off_in.iter().map(|(_, text)| text)).cloned().collect()
    }
}

fn trust_file(config: &Config, trust: &Trust) -> PathBuf {
    config.place.path.with_file_name(trust.file_name)
}

fn is_trusted(config: &Config, hooks: &Hooks, trust: &Trust) -> bool {
    let (Config { place, value: file, .. }, event) = (config, &hooks.events[0]);
    let noted = settings::read(&trust_file(config, trust));
    found_in(&file[HOOKS][event.name], place.host).first().is_some_and(|found| {
        let position = (found.index, found.within.unwrap_or(0));
        let written = Written { path: &place.path, file, event, position, hook: found.hook };
        (trust.is_given)(&written, &noted)
    })
}

impl Machine {
    /// The file that takes the host's hook, whether or not it exists. `None` if it has no hooks.
    pub fn hook_place(&self, host: Host) -> Option<Place> {
        Some(Place { host, path: (host.hooks()?.file)(self), scope: Scope::User })
    }

    /// The same, if it is this file.
    pub fn hook_place_at(&self, path: &Path) -> Option<Place> {
        let mut places = Host::ALL.into_iter().filter_map(|host| self.hook_place(host));
        places.find(|place| real(&place.path) == real(path))
    }

    /// The state of the hook in each host that has hooks.
    pub fn hooks(&self) -> Vec<Hook> {
        let projects = self.projects();
        let places = Host::ALL.into_iter().filter_map(|host| self.hook_place(host));
        places.map(|place| Hook::read(self, place, &projects)).collect()
    }
}
