//! Works out whose a file is, when a person names it.

use std::path::Path;

use serde_json::Value;

use super::{Place, projects};
use crate::format::Format;
use crate::machine::{Machine, Scope, real};
use crate::{Host, HostsError, Result, file};

impl Machine {
    /// `path` is absolute. Without a `host`, the path decides, and then the content.
    pub fn place_of(&self, path: &Path, host: Option<Host>) -> Result<Place> {
        if let Some(place) = self.place_by_path(path, host) {
            return Ok(place);
        }
        let (text, fail) = (file::read(path)?.0, |problem| HostsError::new(path, problem));
        let format = Format::of(&text, Some(path));
        let section = Host::OF_PLAIN_JSON.dialect().section;
        let content = format.parse(&text, section).map_err(fail)?;
        let host = Host::by_content(format, &content, Some(path))
            .or(content.get(section).map(|_| Host::OF_PLAIN_JSON))
            .filter(|host| format == Format::Json || content.get(host.dialect().section).is_some())
            .ok_or_else(|| fail("lists no MCP servers. Is it the right file?".to_owned()))?;
        Ok(Place { host, path: path.to_owned(), scope: Scope::Other })
    }

    /// `None` if neither the path nor `host` tells.
    pub(crate) fn place_by_path(&self, path: &Path, host: Option<Host>) -> Option<Place> {
        let in_project = projects::files().find_map(|(host, file)| {
            let project = path.ancestors().nth(file.split('/').count())?.to_owned();
            let place = Place { host, path: path.to_owned(), scope: Scope::Project(project) };
            path.ends_with(file).then_some(place)
        });
        let target = real(path);
        let fixed = self.fixed_places().into_iter().find(|place| real(&place.path) == target);
        if let Some(place) = fixed.or(in_project) {
            return Some(Place { host: host.unwrap_or(place.host), ..place });
        }
        let host = host.or_else(|| by_name(path))?;
        Some(Place { host, path: path.to_owned(), scope: Scope::Other })
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn by_name(path: &Path) -> Option<Host> {
    let name = file_name(path);
    let format = match name.rsplit('.').next() {
        Some("toml") => Format::Toml,
        Some("yaml" | "yml") => Format::Yaml,
        Some(_) | None => Format::Json,
    };
    let named = Host::ALL.into_iter().find(|it| it.facts().files.own_names.contains(&&*name));
    named.or_else(|| Host::by_content(format, &Value::Null, None))
}

impl Host {
    /// `None` for a config that several hosts could have written.
    pub(crate) fn by_content(format: Format, content: &Value, path: Option<&Path>) -> Option<Self> {
        let name = path.map(file_name).unwrap_or_default();
        let hosts = || Self::ALL.into_iter().filter(|host| host.dialect().format == format);
        let has_section = |host: &Self| content.get(host.dialect().section).is_some();
        let owner = hosts().find(|host| (host.facts().files.is_own)(content, &name));
        if owner.is_some() || has_section(&Self::OF_PLAIN_JSON) {
            return owner;
        }
        // Of two keys the longer tells more: `servers` may be anything's.
        hosts().filter(has_section).max_by_key(|host| host.dialect().section.len())
    }
}
