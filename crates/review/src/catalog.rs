//! Servers from their own makers, each with settings that start narrow.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::dossier::{Access, CardTool};
use askfirst_core::effects::Effects;
use askfirst_core::names::{SecretName, ServerName, ToolName};
use askfirst_core::profile::{Pattern, Server};
use askfirst_core::text;

/// Stands in an entry's settings for the folder that the person chooses.
const FOLDER: &str = "{folder}";

static CATALOG: LazyLock<Vec<Entry>> =
    LazyLock::new(|| serde_json::from_str(include_str!("catalog.json")).unwrap_or_default());

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CatalogEntry {
    pub name: ServerName,
    pub title: String,
    pub maker: String,
    pub about: String,
    /// The maker's own page on it.
    pub docs: String,
    /// The secrets that it needs, each with what it is.
    #[serde(default)]
    pub secrets: BTreeMap<SecretName, String>,
    /// What the folder is for, if it needs one.
    pub folder: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub about: CatalogEntry,
    settings: Server,
    /// What the pinned version listed. A remote server's tools are not known ahead.
    tools: Option<BTreeMap<ToolName, Effects>>,
}

pub fn all() -> &'static [Entry] {
    &CATALOG
}

pub fn find(name: &str) -> Result<&'static Entry, String> {
    let found = all().iter().find(|entry| entry.about.name.as_str().eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        let names = text::list(all().iter().map(|entry| entry.about.name.as_str()));
        format!("The catalog has no \"{}\". It has {names}.", text::line(name, 64))
    })
}

impl Entry {
    /// With only its readers included. Without a folder they serve only to be shown.
    pub fn settings(&self, folder: Option<&str>) -> Server {
        let mut settings = self.settings.clone();
        let folder = folder.unwrap_or("<the folder that you choose>");
        for expanded in settings.args.iter_mut().chain(settings.env.values_mut()) {
            *expanded = expanded.replace(FOLDER, &folder.replace("${", "$${"));
        }
        for path in
            settings.sandbox.iter_mut().flat_map(|it| it.read.iter_mut().chain(&mut it.write))
        {
            *path = path.replace(FOLDER, folder);
        }
        settings.tools.include = Some(match &self.tools {
            Some(tools) => {
                let readers = tools.iter().filter(|(_, effects)| effects.is_reader());
                readers.map(|(name, _)| Pattern::exactly(name.as_str())).collect()
            }
            None => "effect:read".to_owned().try_into().into_iter().collect(),
        });
        settings
    }

    /// Its tools as they would stand once it is added, with the readers at `readers`.
    pub fn tools(&self, readers: Access) -> Option<Vec<CardTool>> {
        let tool = |(name, effects): (&ToolName, &Effects)| CardTool {
            name: name.clone(),
            effects: *effects,
            access: if effects.is_reader() { readers } else { Access::Hidden },
        };
        Some(self.tools.as_ref()?.iter().map(tool).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Package;

    #[test]
    fn every_entry_is_pinned_and_confined_or_has_an_https_address() {
        serde_json::from_str::<Vec<Entry>>(include_str!("catalog.json")).unwrap();
        for entry in all() {
            let (name, settings) = (&entry.about.name, entry.settings(Some("/chosen")));
            let words: Vec<String> =
                settings.command.iter().chain(&settings.args).cloned().collect();
            match &settings.url {
                Some(url) => assert!(url.starts_with("https://"), "{name}"),
                None => {
                    assert!(Package::of(&words).unwrap().fixed().is_some(), "{name}");
                    assert!(settings.sandbox.is_some() && entry.tools.is_some(), "{name}");
                }
            }
            assert!(!settings.tools.include.as_ref().unwrap().is_empty(), "{name}");
        }
    }

    #[test]
    fn every_entry_asks_for_just_the_secrets_and_the_folder_that_it_uses() {
        for entry in all() {
            let written = serde_json::to_string(&entry.settings(Some("/chosen"))).unwrap();
            let CatalogEntry { name, secrets, folder, .. } = &entry.about;
            assert_eq!(written.matches("${").count(), secrets.len(), "{name}");
            assert!(secrets.keys().all(|it| written.contains(&format!("${{{it}}}"))), "{name}");
            assert_eq!(written.contains("/chosen"), folder.is_some(), "{name}");
        }
    }
}
