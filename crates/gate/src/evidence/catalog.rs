//! Adds a server from the catalog: first its card, then the server with its readers, then the
//! tools that the person picks.

use std::path::PathBuf;

use askfirst_core::names::ToolName;
use askfirst_core::profile::{Mode, Pattern, Server};
use askfirst_core::text;
use askfirst_review::card::Card;
use askfirst_review::catalog;
use askfirst_review::dossier::{Access, Dossier};
use serde_json::json;

use super::{credentials, dossier};
use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::{Acknowledge, AddEntry, Origin, PickTools, PreviewEntry};

pub fn entries() -> Vec<&'static catalog::CatalogEntry> {
    catalog::all().iter().map(|entry| &entry.about).collect()
}

impl Gate {
    /// The card that the entry would have. Nothing is written or started.
    pub(crate) async fn preview_entry(&self, request: PreviewEntry) -> Result<Card, String> {
        let PreviewEntry { profile, entry, name, folder } = request;
        let entry = catalog::find(&entry)?;
        let audit_fault = self.audit_fault().await;
        self.at_desk(move |gate| {
            let key = Key { profile, server: name };
            let accepted = gate.accepted_profile(&key.profile)?;
            let folder = folder.as_deref().map(existing_folder).transpose()?;
            let (mode, settings) = (accepted.profile.mode, entry.settings(folder.as_deref()));
            let stored = gate.secrets(&key.profile)?;
            let found =
                credentials::in_settings(&key.server, &settings, &stored, &Origin::default());
            Ok(Card::new(&Dossier {
                mode,
                strict: accepted.profile.strict,
                can_confine: askfirst_upstream::CAN_CONFINE,
                forbidden: dossier::forbidden(&accepted, &key),
                tools: entry.tools(if mode == Mode::Ask {
                    Access::Asks
                } else {
                    Access::RunsByMode
                }),
                credentials: found.into_iter().collect(),
                audit_fault,
                ..Dossier::new(key.profile, key.server, settings)
            }))
        })
        .await
    }

    pub(crate) fn plan_entry(&self, request: &AddEntry) -> Result<Server, String> {
        let AddEntry { profile, entry, name, folder } = request;
        let entry = catalog::find(entry)?;
        let known = self.known_servers(Some(profile), None)?;
        // The entry's filter and sandbox would hold for a renamed copy too.
        let has_copy = self.accepted_profile(profile)?.aliases.copies_of(name).next().is_some();
        if has_copy
            || known.iter().any(|key| key.server.as_str().eq_ignore_ascii_case(name.as_str()))
        {
            return Err(format!(
                "The profile {profile} has a server {name} already. Choose another name."
            ));
        }
        match (&entry.about.folder, folder) {
            (Some(_), Some(folder)) => Ok(entry.settings(Some(&existing_folder(folder)?))),
            (None, None) => Ok(entry.settings(None)),
            (Some(purpose), None) => Err(format!("{name} needs a folder. {purpose}.")),
            (None, Some(_)) => Err(format!("{name} takes no folder.")),
        }
    }

    pub(crate) fn add_entry(&self, request: &AddEntry) -> Result<(), String> {
        let settings = self.plan_entry(request)?;
        crate::hosts::shim::install(&self.home)?;
        let key = Key { profile: request.profile.clone(), server: request.name.clone() };
        self.add_undoably(&key, Vec::new(), || {
            self.edit_profile(&key.profile, |draft| draft.add_server(&key.server, &settings))
        })
    }

    /// Includes just these tools, and acknowledges those that the scan has not flagged.
    pub(crate) fn pick_tools(&self, request: PickTools) -> Result<(), String> {
        let PickTools { profile, server, tools, may_write } = request;
        let key = self.existing(profile, server)?;
        let terms = self.state.lock().terms(&key)?;
        let mut clean: Vec<ToolName> = Vec::new();
        for tool in &tools {
            let seen = terms.record.latest(tool).ok_or_else(|| self.no_such_tool(&key, tool))?;
            clean.extend(
                (!terms.assess(&seen.content).standing.is_unreviewed()).then(|| tool.clone()),
            );
        }
        let include: Vec<Pattern> = tools.iter().map(|it| Pattern::exactly(it.as_str())).collect();
        let sandbox = self.accepted_profile(&key.profile)?.server(&key.server).sandbox;
        self.edit_profile(&key.profile, |draft| {
            let mut set = |table, name, value| draft.set_for(&key.server, &[table, name], &value);
            set("tools", "include", json!(include));
            if let Some(sandbox) = sandbox.filter(|it| may_write && !it.read.is_empty()) {
                set("sandbox", "write", json!([sandbox.write, sandbox.read].concat()));
                set("sandbox", "read", json!([]));
            }
        })?;
        // With no tool named, they would all be acknowledged.
        if !clean.is_empty() {
            let Key { profile, server } = key;
            self.acknowledge(Acknowledge { profile, server, tools: clean, keep_wording: false })?;
        }
        Ok(())
    }
}

fn existing_folder(written: &str) -> Result<String, String> {
    let path = askfirst_store::expand_tilde(written.trim());
    let whole = path.components().collect::<PathBuf>().into_os_string().into_string().ok();
    whole.filter(|_| path.is_absolute() && path.is_dir()).ok_or_else(|| {
        format!("\"{}\" is not the full path of a folder that exists.", text::line(written, 200))
    })
}
