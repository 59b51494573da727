//! Adds a server from the catalog: first its card, then the server with its readers, then the
//! tools that the person picks.

use askfirst_api::{AddEntry, Origin, PickTools, PreviewEntry};
use askfirst_core::names::ToolName;
use askfirst_core::profile::{Mode, Pattern, Server};
use askfirst_review::card::Card;
use askfirst_review::catalog;
use askfirst_review::dossier::{Access, Dossier};
use serde_json::json;

use super::dossier;
use crate::editing::{add_undoably, existing_folder};
use crate::error::{Error, EvidenceError, Result};
use crate::gate::Gate;
use crate::host_files::shim;
use crate::key::Key;
use crate::stores::Stores;
use crate::{acknowledge, credentials, servers};

pub fn entries() -> Vec<catalog::CatalogEntry> {
    catalog::all().iter().map(|entry| entry.about.clone()).collect()
}

/// The card that the entry would have. Nothing is written or started.
pub async fn preview(gate: &Gate, request: PreviewEntry) -> Result<Card> {
    let PreviewEntry { profile, entry, name, folder } = request;
    let entry = catalog::find(&entry).map_err(EvidenceError::invalid)?;
    let audit_fault = super::audit_fault(gate).await;
    gate.with_stores(move |gate, stores| {
        let key = Key { profile, server: name };
        let accepted = gate.profiles.get(stores, &key.profile)?;
        let folder = folder.as_deref().map(existing_folder).transpose()?;
        let (mode, settings) = (accepted.profile.mode, entry.settings(folder.as_deref()));
        let stored = gate.secrets.get(stores, &key.profile)?;
        let found = credentials::in_settings(&key.server, &settings, &stored, &Origin::default());
        Ok(Card::new(&Dossier {
            mode,
            strict: accepted.profile.strict,
            can_confine: askfirst_upstream::CAN_CONFINE,
            forbidden: dossier::forbidden(&accepted, &key),
            tools: entry.tools(if mode == Mode::Ask { Access::Asks } else { Access::RunsByMode }),
            credentials: found.into_iter().collect(),
            audit_fault,
            ..Dossier::new(key.profile, key.server, settings)
        }))
    })
    .await
}

pub fn plan(gate: &Gate, stores: &Stores, request: &AddEntry) -> Result<Server> {
    let AddEntry { profile, entry, name, folder } = request;
    let entry = catalog::find(entry).map_err(EvidenceError::invalid)?;
    let known = servers::find(gate, stores, Some(profile), None)?;
    // The entry's filter and sandbox would hold for a renamed copy too.
    let has_copy = gate.profiles.get(stores, profile)?.aliases.copies_of(name).next().is_some();
    if has_copy || known.iter().any(|key| key.server.as_str().eq_ignore_ascii_case(name.as_str())) {
        let (profile, name) = (profile.clone(), name.clone());
        return Err(EvidenceError::NameTaken { profile, name }.into());
    }
    match (&entry.about.folder, folder) {
        (Some(_), Some(folder)) => Ok(entry.settings(Some(&existing_folder(folder)?))),
        (None, None) => Ok(entry.settings(None)),
        (Some(purpose), None) => {
            Err(EvidenceError::NeedsFolder { name: name.clone(), purpose: purpose.clone() }.into())
        }
        (None, Some(_)) => Err(EvidenceError::TakesNoFolder(name.clone()).into()),
    }
}

pub fn add(gate: &Gate, stores: &Stores, request: &AddEntry) -> Result<()> {
    let settings = plan(gate, stores, request)?;
    shim::install(&gate.home)?;
    let key = Key { profile: request.profile.clone(), server: request.name.clone() };
    add_undoably(gate, stores, &key, Vec::new(), || {
        gate.profiles.edit(stores, &key.profile, |draft| draft.add_server(&key.server, &settings))
    })
}

/// Includes just these tools, and acknowledges those that the scan has not flagged.
pub fn pick_tools(gate: &Gate, stores: &Stores, request: PickTools) -> Result<()> {
    let PickTools { profile, server, tools, may_write } = request;
    let key = servers::existing(gate, stores, &profile, &server)?;
    let terms = gate.terms.of(&key)?;
    let mut clean: Vec<ToolName> = Vec::new();
    for tool in &tools {
        let seen = terms.record.latest(tool).ok_or_else(|| Error::no_tool(&server, tool))?;
        clean.extend((!terms.assess(&seen.content).standing.is_unreviewed()).then(|| tool.clone()));
    }
    let include: Vec<Pattern> = tools.iter().map(|it| Pattern::exactly(it.as_str())).collect();
    let sandbox = gate.profiles.get(stores, &key.profile)?.server(&key.server).sandbox;
    gate.profiles.edit(stores, &key.profile, |draft| {
        let mut set = |table, name, value| draft.set_for(&key.server, &[table, name], &value);
        set("tools", "include", json!(include));
        if let Some(sandbox) = sandbox.filter(|it| may_write && !it.read.is_empty()) {
            set("sandbox", "write", json!([sandbox.write, sandbox.read].concat()));
            set("sandbox", "read", json!([]));
        }
    })?;
    // With no tool named, they would all be acknowledged.
    if !clean.is_empty() {
        acknowledge::by_name(gate, stores, &key, &clean, false)?;
    }
    Ok(())
}
