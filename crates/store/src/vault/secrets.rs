//! A profile's secrets. Keyrings cannot all be searched, so their names are an entry too.

use std::collections::BTreeSet;

use askfirst_core::names::{ProfileName, SecretName};
use serde::{Deserialize, Serialize};

use crate::{Result, Vault, files};

#[derive(Default, Serialize, Deserialize)]
struct Names {
    names: BTreeSet<SecretName>,
}

impl Vault {
    pub fn secret(&self, profile: &ProfileName, name: &SecretName) -> Result<Option<String>> {
        self.get(&secret_key(profile, name))
    }

    /// The name is listed first, so that a crash leaves no value that nothing lists.
    pub fn set_secret(&self, profile: &ProfileName, name: &SecretName, value: &str) -> Result<()> {
        let _lock = self.lock("secrets")?;
        let mut listed = self.listed(profile)?;
        if listed.names.insert(name.clone()) {
            self.set(&names_key(profile), &files::to_versioned(&listed))?;
        }
        self.set(&secret_key(profile, name), value)
    }

    /// Whether there was such a secret.
    pub fn delete_secret(&self, profile: &ProfileName, name: &SecretName) -> Result<bool> {
        let _lock = self.lock("secrets")?;
        let mut listed = self.listed(profile)?;
        self.delete(&secret_key(profile, name))?;
        let existed = listed.names.remove(name);
        if listed.names.is_empty() {
            self.delete(&names_key(profile))?;
        } else if existed {
            self.set(&names_key(profile), &files::to_versioned(&listed))?;
        }
        Ok(existed)
    }

    pub fn secret_names(&self, profile: &ProfileName) -> Result<Vec<SecretName>> {
        Ok(self.listed(profile)?.names.into_iter().collect())
    }

    fn listed(&self, profile: &ProfileName) -> Result<Names> {
        self.document(&names_key(profile))
    }
}

fn secret_key(profile: &ProfileName, name: &SecretName) -> String {
    format!("secret/{profile}/{name}")
}

fn names_key(profile: &ProfileName) -> String {
    format!("secrets/{profile}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn profiles_share_no_secret() {
        let (_dir, home) = crate::temporary_home();
        let vault = Vault::preferring_file(&home).unwrap();
        let (work, name) = ("work".parse().unwrap(), "TOKEN".parse().unwrap());
        vault.set_secret(&work, &name, "value").unwrap();

        let vault = Vault::new(&home);
        assert_eq!(vault.kind(), Ok("file"));
        assert_eq!(vault.secret(&work, &name).unwrap().as_deref(), Some("value"));
        assert_eq!(vault.secret_names(&work).unwrap(), std::slice::from_ref(&name));
        assert_eq!(vault.secret(&ProfileName::default(), &name), Ok(None));
        assert_eq!(vault.delete_secret(&ProfileName::default(), &name), Ok(false));
        assert_eq!(vault.delete_secret(&work, &name), Ok(true));
        assert_eq!(vault.secret(&work, &name), Ok(None));
    }

    #[test]
    fn a_damaged_vault_file_is_neither_empty_nor_overwritten_nor_quoted() {
        let (_dir, home) = crate::temporary_home();
        let vault = Vault::preferring_file(&home).unwrap();
        let (path, damaged) =
            (home.path().join("vault.json"), r#"{"version":1,"entries":"hunter2"}"#);
        std::fs::write(&path, damaged).unwrap();
        let message = vault.get("key").unwrap_err().to_string();
        assert!(message.contains("keyring") && !message.contains("hunter2"), "{message}");
        assert!(vault.set("key", "value").is_err());
        assert_eq!(std::fs::read_to_string(path).unwrap(), damaged);
    }
}
