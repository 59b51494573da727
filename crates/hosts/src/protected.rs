//! Remembers which files were protected, and which server each name on Askfirst's side means.
//!
//! Approvals belong to a name and outlive `unprotect`, so a name is never given to another server.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::profile::{Aliases, is_alike};
use askfirst_core::text;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::machine::real;
use crate::{Config, HostsError, Place, Result, Server, State, file};

const FILE: &str = "ledger.json";
const VERSION: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Protected {
    version: u64,
    pub places: Vec<Place>,
    claims: Vec<Claim>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Claim {
    profile: ProfileName,
    name: ServerName,
    slot: Slot,
    identity: Digest,
    /// Whether keys in the keyring go to whatever runs under this name.
    has_keys: bool,
}

/// Where an entry is: its file, and the keys that lead to it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Slot(PathBuf, Vec<String>);

impl Slot {
    fn of(config: &Config, server: &Server) -> Self {
        Self(real(&config.place.path), server.path.clone())
    }
}

impl Protected {
    pub fn exists(directory: &Path) -> bool {
        directory.join(FILE).exists()
    }

    pub fn load(directory: &Path) -> Result<Self> {
        let path = directory.join(FILE);
        if !path.exists() {
            return Ok(Self { version: VERSION, places: Vec::new(), claims: Vec::new() });
        }
        let value: Value = serde_json::from_str(&file::read(&path)?.0).unwrap_or_default();
        if value["version"].as_u64().is_some_and(|version| version > VERSION) {
            return Err(HostsError::new(&path, "is from a newer Askfirst. Upgrade this one."));
        }
        serde_json::from_value(value)
            .map_err(|_| HostsError::new(&path, "is damaged. Restore it, or move it away."))
    }

    pub fn save(&self, directory: &Path) -> Result<()> {
        let path = directory.join(FILE);
        let bytes = serde_json::to_vec_pretty(self)
            .map_err(|error| HostsError::new(&path, format!("cannot be written: {error}.")))?;
        file::write_private(&path, &bytes)
    }

    pub fn remember(&mut self, place: &Place) {
        if !self.places.iter().any(|known| known.path == place.path) {
            self.places.push(place.clone());
        }
    }

    /// Takes in protected entries that were written by hand, or whose claims were lost.
    pub fn learn(&mut self, config: &Config) {
        for server in config.servers() {
            let State::Protected(route) = &server.state else { continue };
            let slot = Slot::of(config, &server);
            if self.named(&route.profile, &route.name).any(|claim| claim.slot == slot) {
                continue;
            }
            let mut entry = config.entry(&server.path);
            let plain = entry.unwrap(&server.path, None);
            entry.value = plain.as_ref().map_or(entry.value, |draft| &draft.value);
            self.claims.push(Claim {
                profile: route.profile.clone(),
                name: route.name.clone(),
                slot,
                identity: entry.identity(server.project.as_deref()),
                has_keys: server.kept_keys().next().is_some(),
            });
        }
    }

    /// The host's own name if that is free, else that with the project, the host or a number.
    pub fn claim(
        &mut self,
        profile: &ProfileName,
        reserved: &BTreeSet<ServerName>,
        config: &Config,
        server: &Server,
    ) -> Option<ServerName> {
        let slot = Slot::of(config, server);
        let identity = config.entry(&server.path).identity(server.project.as_deref());
        let stem = plain(&server.name, 80);
        let project = server.project.as_deref().and_then(Path::file_name);
        let place =
            project.map_or(config.place.host.id().into(), |p| plain(&p.to_string_lossy(), 32));
        let earlier = self.claims.iter().rev().filter(|c| c.slot == slot && c.profile == *profile);
        let name = earlier
            .map(|claim| claim.name.to_string())
            .chain([stem.clone(), format!("{stem}-{place}")])
            .chain((2..10_000).map(|number| format!("{stem}-{place}-{number}")))
            .filter_map(|name| name.parse::<ServerName>().ok())
            .find(|name| {
                // An entry that was edited keeps its name: its new launch line asks anyway.
                let fits = |c: &Claim| c.identity == identity || (c.slot == slot && !c.has_keys);
                !reserved.iter().any(|defined| is_alike(defined, name))
                    && self.named(profile, name).all(fits)
            })?;
        let mut claim =
            Claim { profile: profile.clone(), name: name.clone(), slot, identity, has_keys: false };
        self.claims.retain(|old| {
            let is_replaced = old.slot == claim.slot && old.name == name && old.profile == *profile;
            claim.has_keys |= is_replaced && old.has_keys;
            !is_replaced
        });
        self.claims.push(claim);
        Some(name)
    }

    /// The hosts' names for the servers that got another here. A name that the person chose, by
    /// writing the entry by hand, has only its own rules.
    pub fn aliases(&self, profile: &ProfileName) -> Aliases {
        let of_claim = |claim: &Claim| {
            let own = claim.slot.1.last().cloned().unwrap_or_default();
            let (stem, name) = (plain(&own, 80), claim.name.clone());
            let rest = name.as_str().strip_prefix(&stem);
            let is_derived = rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
            let spellings = [own.trim().to_owned(), stem].into_iter().filter(move |_| is_derived);
            spellings.filter_map(move |alias| Some((name.clone(), alias.parse().ok()?)))
        };
        self.claims.iter().filter(|claim| claim.profile == *profile).flat_map(of_claim).collect()
    }

    pub fn is_shared(&self, profile: &ProfileName, name: &ServerName) -> bool {
        self.named(profile, name).count() > 1
    }

    pub fn set_has_keys(&mut self, profile: &ProfileName, name: &ServerName, has_keys: bool) {
        for claim in self.claims.iter_mut().filter(|c| c.profile == *profile && c.name == *name) {
            claim.has_keys = has_keys;
        }
    }

    fn named(&self, profile: &ProfileName, name: &ServerName) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(move |claim| claim.profile == *profile && claim.name == *name)
    }
}

/// The name without what a host would expand, a shell would read, or a parser take for an option.
fn plain(name: &str, most: usize) -> String {
    let is_odd = |c: char| c.is_control() || text::is_hidden(c) || "\\$%`\"".contains(c);
    let name: String = name.chars().take(most).map(|c| if is_odd(c) { '_' } else { c }).collect();
    let name = name.trim_start_matches(|c: char| c.is_whitespace() || "-~".contains(c)).trim_end();
    [name.to_owned(), name.replace(['/', '.'], "_")]
        .into_iter()
        .find(|name| name.parse::<ServerName>().is_ok())
        .unwrap_or_else(|| "server".to_owned())
}
