//! The account of a server that a check runs without its credentials.

use std::sync::Arc;

use askfirst_upstream::oauth::{Account, AccountError, Binding, Keeper, Whose};

const WITHDRAWN: &str = "its credential is withdrawn for a check";

/// It holds nothing, and signs nobody in.
pub fn withdrawn() -> Arc<Account> {
    Account::new(Nobody, None)
}

struct Nobody;

impl Keeper for Nobody {
    fn load(&self, _: Whose) -> Result<Option<String>, AccountError> {
        Ok(None)
    }

    fn save(&self, _: Whose, _: &str) -> Result<(), AccountError> {
        Err(AccountError::Keeper(WITHDRAWN.to_owned()))
    }

    fn leave_shared(&self) -> Result<bool, AccountError> {
        Ok(false)
    }

    fn check_binding(&self, _: &Binding, _: bool) -> Result<(), AccountError> {
        Err(AccountError::Keeper(WITHDRAWN.to_owned()))
    }

    fn bind(&self, _: &Binding, _: bool) -> Result<(), AccountError> {
        Err(AccountError::Keeper(WITHDRAWN.to_owned()))
    }

    fn conceal(&self, _: &[&str]) {}

    fn changed(&self) {}

    fn asks(&self) -> Result<bool, AccountError> {
        Err(AccountError::Keeper(WITHDRAWN.to_owned()))
    }

    fn login_command(&self) -> String {
        "askfirst login".to_owned()
    }
}
