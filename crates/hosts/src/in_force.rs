//! Finds out whether a call that a hook sees will also pass the shim, and so needs no second
//! question. In doubt it will not.

use std::path::{Path, PathBuf};

use crate::hook::{Hook, HookState, line_in};
use crate::hook_event::{Called, Reached};
use crate::machine::{real, under};
use crate::{Config, Host, Machine, Place, Scope, Server, State};

/// This installation, and the home that it asks in.
pub struct Own<'a> {
    pub program: &'a Path,
    pub home: &'a Path,
}

/// What a host's entries say of a call.
#[derive(Debug, PartialEq, Eq)]
pub enum InForce {
    Shim,
    /// With the names of its server and its tool, as well as they can be told apart.
    Bare {
        server: String,
        tool: String,
    },
}

impl Own<'_> {
    /// `folders` are those that the host works in.
    pub fn in_force(
        &self,
        machine: &Machine,
        host: Host,
        called: &Called,
        folders: &[PathBuf],
    ) -> InForce {
        let bare = || InForce::Bare { server: called.server.clone(), tool: called.tool.clone() };
        match &called.reached {
            Reached::Line(line) if self.starts_shim(line) => return InForce::Shim,
            Reached::Line(_) | Reached::Remotely | Reached::ByPlugin => return bare(),
            Reached::Unsaid => {}
        }
        let Ok(entries) = entries(machine, host, folders) else { return bare() };
        let fits = entries.iter().filter_map(|entry| Some((entry, tool_of(called, &entry.name)?)));
        let fits: Vec<(&Server, String)> = fits.collect();
        // Which of several entries wins depends on what the person has approved in the host.
        let open = fits.iter().filter(|(entry, _)| !self.is_shim(entry));
        match open.max_by_key(|(entry, _)| entry.name.len()) {
            Some((entry, tool)) => InForce::Bare { server: entry.name.clone(), tool: tool.clone() },
            None if fits.is_empty() => bare(),
            None => InForce::Shim,
        }
    }

    /// Whether a host that has run another host's hook also runs its own, which then asks.
    pub fn is_hooked_into(&self, machine: &Machine, host: Host, folders: &[PathBuf]) -> bool {
        let config = machine.hook_place(host).and_then(|place| Config::read(&place).ok());
        config.is_some_and(|config| {
            let projects =
                folders.iter().flat_map(|it| it.ancestors()).map(Path::to_owned).collect();
            let hook = Hook::of(machine, &config, &projects);
            let is_ours = line_in(&config).is_some_and(|it| self.is_program(it.program.as_ref()));
            is_ours && hook.state == HookState::On && hook.off_in.is_empty()
        })
    }

    fn is_shim(&self, entry: &Server) -> bool {
        let State::Protected(route) = &entry.state else { return false };
        let set = entry.env.iter().find(|(name, _)| name == "ASKFIRST_HOME");
        let home = route.home.clone().or(set.map(|(_, home)| home.into()));
        self.is_program(&route.shim) && home.is_none_or(|home| real(&home) == real(self.home))
    }

    /// The words are joined by spaces, which a path may hold too.
    fn starts_shim(&self, line: &str) -> bool {
        let own = line.split_once(" connect ").map_or("", |(own, _)| own);
        let options = [" --home", " -p ", " --profile"].iter().filter_map(|flag| own.find(flag));
        let (program, options) = own.split_at(options.min().unwrap_or(own.len()));
        let own_words = line.split(" -- ").next().unwrap_or(line);
        let names_home = own_words.split(" --home").skip(1).all(|rest| {
            let rest = rest.get(1..).unwrap_or_default();
            let mut ends = rest.match_indices(' ').map(|(at, _)| at).chain([rest.len()]);
            ends.any(|end| real(rest[..end].as_ref()) == real(self.home))
        });
        !options.contains(" -- ") && self.is_program(program.as_ref()) && names_home
    }

    fn is_program(&self, program: &Path) -> bool {
        if program.is_absolute() {
            return real(program) == real(self.program);
        }
        let path = std::env::var_os("PATH").unwrap_or_default();
        let name = program.with_extension(std::env::consts::EXE_EXTENSION);
        let mut found = std::env::split_paths(&path).map(|folder| folder.join(&name));
        program.components().count() == 1
            && found
                .find(|file| file.is_file())
                .is_some_and(|file| real(&file) == real(self.program))
    }
}

/// Every entry that the host may be using there. A config that cannot be read is an error.
fn entries(machine: &Machine, host: Host, folders: &[PathBuf]) -> crate::Result<Vec<Server>> {
    let projects: Vec<&Path> = folders.iter().flat_map(|folder| folder.ancestors()).collect();
    let mut places = machine.fixed_places();
    places.retain(|place| place.host == host);
    for project in &projects {
        let (files, scope) = (host.facts().files.project.iter(), Scope::Project(project.into()));
        places.extend(files.map(|file| Place {
            host,
            path: under(project, file),
            scope: scope.clone(),
        }));
    }
    let mut entries = Vec::new();
    for place in places.iter().filter(|place| place.path.exists()) {
        entries.extend(Config::read(place)?.servers());
    }
    entries.retain(|entry| entry.project.as_deref().is_none_or(|own| projects.contains(&own)));
    Ok(entries)
}

/// The tool's own name, if the call may be one to the entry with this name.
fn tool_of(called: &Called, entry: &str) -> Option<String> {
    let Some(joint) = called.joint else {
        return (called.server == entry).then(|| called.tool.clone());
    };
    let whole = format!("{}{joint}{}", called.server, called.tool);
    let length = entry.chars().count();
    let is_same = |(own, given): (char, char)| {
        // The hosts that join them with one underscore also write them in lower case.
        let is_lowered = joint == "_" && own.to_ascii_lowercase() == given;
        own == given || is_lowered || (given == '_' && !own.is_ascii_alphanumeric())
    };
    let tool = whole.get(length..)?.strip_prefix(joint)?;
    entry.chars().zip(whole.chars()).all(is_same).then(|| tool.to_owned())
}

impl Host {
    /// A name that it gives itself to a server.
    pub fn client_name(self) -> &'static str {
        self.facts().client_names.first().copied().unwrap_or(self.id())
    }
}
