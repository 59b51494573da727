//! What of each record is also in the vault, to outlive the database: all that restricts a server,
//! and digests of what it was. None of it lets a call run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use askfirst_core::definition::Definition;
use askfirst_core::digest::Digest;
use askfirst_core::launch::Launch;
use askfirst_core::names::{ProfileName, ServerName, ToolName};
use askfirst_core::record::{Record, Version};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::{Result, Vault, files};

/// A keyring cannot be listed, so this entry names the servers that have a fallback.
const INDEX: &str = "fallbacks";

type Names = (ProfileName, ServerName);

pub struct Fallbacks {
    vault: Vault,
    /// Only the gate writes them, so it reads each once.
    read: Mutex<BTreeMap<Names, Option<Fallback>>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Index {
    servers: BTreeSet<Names>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Fallback {
    blocked: BTreeSet<ToolName>,
    revoked: BTreeSet<ToolName>,
    /// Without their text.
    launches: Vec<Launch>,
    /// Short digests of the accepted instructions, and of the baseline's definitions.
    seen: BTreeSet<String>,
    /// Short digests of the acknowledged definitions.
    acknowledged: BTreeSet<String>,
    /// Until the person has acknowledged again what was lost.
    lost: Option<Lost>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Lost {
    Approvals,
    /// There was no fallback.
    Everything,
}

/// A server whose record the database has lost.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Loss {
    pub profile: ProfileName,
    pub server: ServerName,
    lost: Lost,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { profile, server, lost } = self;
        let blocks = match lost {
            Lost::Approvals => "Its blocks still hold.",
            Lost::Everything => "Its blocks are gone too: make them again.",
        };
        write!(
            f,
            "The database was lost, or does not match the keyring, so the approvals of {server} in \
             the profile {profile} are gone and its tools ask again. {blocks} Acknowledge its tools \
             again, or import a lock file, or remove the server."
        )
    }
}

fn key((profile, server): &Names) -> String {
    format!("fallback/{profile}/{server}")
}

fn digest(version: &Version<Arc<Definition>>) -> String {
    version.content.digest().short()
}

impl Fallback {
    fn of(record: &Record) -> Self {
        let (acknowledged, baseline): (Vec<_>, Vec<_>) =
            record.tools.values().flatten().partition(|version| version.acknowledged.is_some());
        let instructions = record.instructions.iter().map(|text| Digest::of(&text.content).short());
        Self {
            blocked: record.blocked.clone(),
            revoked: record.revoked.clone(),
            launches: record.launches.iter().map(Launch::without_text).collect(),
            seen: baseline.into_iter().map(digest).chain(instructions).collect(),
            acknowledged: acknowledged.into_iter().map(digest).collect(),
            lost: None,
        }
    }

    /// Where nothing had been acknowledged, nothing of the person's is gone.
    fn matters(&self, lost: Lost) -> bool {
        lost == Lost::Everything || !self.acknowledged.is_empty()
    }

    fn knows(&self, digest: &str) -> bool {
        self.seen.contains(digest) || self.acknowledged.contains(digest)
    }
}

impl Fallbacks {
    pub(crate) fn new(vault: Vault) -> Self {
        Self { vault, read: Mutex::default() }
    }

    pub fn list(&self) -> Result<BTreeSet<Names>> {
        Ok(self.vault.document::<Index>(INDEX)?.servers)
    }

    fn get(&self, names: &Names) -> Result<Option<Fallback>> {
        if let Some(known) = self.read.lock().get(names) {
            return Ok(known.clone());
        }
        let stored: Option<Fallback> = self.vault.document(&key(names))?;
        self.read.lock().insert(names.clone(), stored.clone());
        Ok(stored)
    }

    fn set(&self, names: &Names, fallback: Fallback) -> Result<()> {
        let before = self.get(names)?;
        if before.as_ref() == Some(&fallback) {
            return Ok(());
        }
        if before.is_none() {
            self.change_index(|servers| servers.insert(names.clone()))?;
        }
        // A keyring that does not answer may yet carry the write out.
        let written = self.vault.set(&key(names), &files::to_versioned(&fallback));
        match written {
            Ok(()) => self.read.lock().insert(names.clone(), Some(fallback)),
            Err(_) => self.read.lock().remove(names),
        };
        written
    }

    pub(crate) fn delete(&self, names: &Names) -> Result<()> {
        self.read.lock().remove(names);
        self.vault.delete(&key(names))?;
        self.change_index(|servers| servers.remove(names))
    }

    fn change_index(&self, change: impl FnOnce(&mut BTreeSet<Names>) -> bool) -> Result<()> {
        let mut servers = self.list()?;
        if !change(&mut servers) {
            Ok(())
        } else if servers.is_empty() {
            self.vault.delete(INDEX)
        } else {
            self.vault.set(INDEX, &files::to_versioned(&Index { servers }))
        }
    }

    /// Follows a record that has been stored. A loss is over once no tool that was acknowledged
    /// before it, and that a host `is_shown`, waits to be acknowledged again.
    pub fn follow(
        &self,
        names: &Names,
        record: &Record,
        is_shown: impl Fn(&Arc<Definition>) -> bool,
    ) -> Result<()> {
        let mut fallback = Fallback::of(record);
        if let Some(old) = self.get(names)?.filter(|old| old.lost.is_some()) {
            let waits = |tool: &Arc<Definition>| {
                let digest = tool.digest().short();
                let was_acknowledged = old.acknowledged.contains(&digest) || !old.knows(&digest);
                was_acknowledged
                    && is_shown(tool)
                    && record.version_of(tool).is_none_or(|own| own.acknowledged.is_none())
            };
            if !record.has_baseline() || record.latest.iter().any(|seen| waits(&seen.content)) {
                fallback.lost = old.lost;
                fallback.seen.extend(old.seen);
                fallback.acknowledged.extend(old.acknowledged);
            }
        }
        self.set(names, fallback)
    }

    /// Notes a loss, and returns the record to go on with. `unvouched` is what the database says,
    /// where the vault has never heard of the server, as in a home that was moved.
    pub fn recover(&self, names: &Names, unvouched: Option<&Record>) -> Result<(Record, Loss)> {
        let nothing = || Fallback {
            launches: vec![Launch::unknown()],
            lost: Some(Lost::Everything),
            ..Fallback::default()
        };
        let mut fallback = self.get(names)?.or(unvouched.map(Fallback::of)).unwrap_or_else(nothing);
        let lost = *fallback.lost.get_or_insert(Lost::Approvals);
        self.set(names, fallback.clone())?;
        let Fallback { blocked, revoked, launches, .. } = fallback;
        let (profile, server) = names.clone();
        Ok((
            Record { blocked, revoked, launches, ..Record::default() },
            Loss { profile, server, lost },
        ))
    }

    /// A record takes its first listing and instructions on sight. After a loss they are not the
    /// server's first, so whatever was not accepted before is made a change.
    pub fn check_first_sight(
        &self,
        names: &Names,
        before: &Record,
        record: &mut Record,
    ) -> Result<()> {
        let Some(old) = self.get(names)?.filter(|old| old.lost.is_some()) else { return Ok(()) };
        if !before.has_baseline() {
            record.tools.retain(|_, versions| {
                versions.iter().any(|own| own.acknowledged.is_some() || old.knows(&digest(own)))
            });
            for lineup in &mut record.lineups {
                lineup.retain(|name| record.tools.contains_key(name));
            }
        }
        // A lock file's instructions come with its tools, and are accepted with them.
        let is_import = record.has_baseline() && !before.has_baseline();
        if let ([], [first]) = (&before.instructions[..], &mut record.instructions[..])
            && !(is_import || first.content.is_empty())
            && !old.knows(&Digest::of(&first.content).short())
        {
            let (text, seen) = (std::mem::take(&mut first.content), first.seen);
            record.observe_instructions(&text, seen);
        }
        Ok(())
    }

    /// Among the servers whose records this process has read.
    pub fn losses(&self) -> Vec<Loss> {
        let loss = |((profile, server), fallback): (&Names, &Option<Fallback>)| {
            let fallback = fallback.as_ref()?;
            let lost = fallback.lost.filter(|lost| fallback.matters(*lost))?;
            Some(Loss { profile: profile.clone(), server: server.clone(), lost })
        };
        self.read.lock().iter().filter_map(loss).collect()
    }

    /// Writes nothing.
    pub(crate) fn loss(&self, names: Names, is_unvouched: bool) -> Result<Option<Loss>> {
        let lost = match self.get(&names)? {
            Some(fallback) => {
                let lost = fallback.lost.or(is_unvouched.then_some(Lost::Approvals));
                lost.filter(|lost| fallback.matters(*lost))
            }
            None => is_unvouched.then_some(Lost::Everything),
        };
        let (profile, server) = names;
        Ok(lost.map(|lost| Loss { profile, server, lost }))
    }
}
