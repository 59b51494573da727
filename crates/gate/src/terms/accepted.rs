//! A profile as it is in force: its accepted text, narrowed by an edit that waits for the person.

use askfirst_api::RuleEdit;
use askfirst_core::names::ServerName;
use askfirst_core::profile::{Aliases, Profile, Sandbox, Server};
use askfirst_core::rules::Rules;

use crate::guarded_paths::targets;

#[derive(PartialEq)]
pub struct Accepted {
    pub profile: Profile,
    pub aliases: Aliases,
    pub text: String,
    pub edit: Option<WaitingEdit>,
}

/// An outside edit that widens access. Only its narrowing parts hold.
#[derive(PartialEq)]
pub struct WaitingEdit {
    pub profile: Profile,
    pub text: String,
    pub view: RuleEdit,
}

impl Accepted {
    pub fn rules(&self, server: &ServerName) -> Rules {
        let aliases = self.aliases.with_hooked(server);
        let of = |profile| Rules::on_machine(profile, server, &aliases, &targets::written);
        let mut rules = of(&self.profile);
        if let Some(WaitingEdit { profile, .. }) = &self.edit {
            rules = rules.narrowed_by(of(profile));
            rules.enabled &= !self.server(server).is_defined()
                || profile.server(server).is_some_and(Server::is_defined);
        }
        rules
    }

    pub fn server(&self, name: &ServerName) -> Server {
        let server = self.profile.settings(name, &self.aliases);
        let edit =
            self.edit.as_ref().and_then(|edit| edit.profile.settings(name, &self.aliases).sandbox);
        Server { sandbox: Sandbox::narrower(server.sandbox, edit.as_ref()), ..server }
    }
}
