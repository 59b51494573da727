//! Turns one string or number into targets, by its role, its form and the tool's effects.
#![allow(
    clippy::wildcard_enum_match_arm,
    reason = "each step concerns a few roles; `of_changer` lists all"
)]

use super::found::Need;
use super::message::{self, Message};
use super::role::Role;
use super::walk::{Call, Place};
use super::{PathRole, Target, TargetKind, account, card, links, path, person, site, sql};
use crate::effects::Effect;

const BETWEEN_ADDRESSES: [char; 7] = [',', ';', '|', ' ', '\n', '\r', '\t'];

impl Call<'_> {
    /// What a role with several meanings means for this tool.
    pub(super) fn settled(&self, role: Role) -> Role {
        let (tool, pays, runs) = (self.tool, self.can(Effect::Spend), self.can(Effect::Execute));
        let reaches = self.can(Effect::Send) || self.can(Effect::Access);
        let is_program = runs && tool.takes_any_program && self.is_below_top();
        match role {
            Role::Recipient | Role::Payer if pays => Role::Account,
            Role::Destination if pays && tool.takes_amount => Role::Account,
            Role::Destination | Role::Token if pays => Role::Other,
            Role::Token => Role::Secret,
            Role::Text | Role::Value | Role::Content | Role::Source | Role::Other if is_program => {
                Role::Command
            }
            Role::Recipient => Role::Person,
            Role::Destination
                if tool.has_files && !tool.has_messages && (tool.uploads || !reaches) =>
            {
                Role::Output
            }
            Role::Destination if tool.deeds.releases && !tool.has_messages => Role::Project,
            Role::Destination if tool.has_messages || reaches => Role::Person,
            Role::Source if tool.has_files && !tool.has_messages => self.settled(Role::Path),
            Role::Destination | Role::Source => Role::Other,
            Role::Payer if self.can(Effect::Access) => Role::Person,
            Role::Parent if tool.has_files => Role::FolderId,
            Role::Payer | Role::Parent => Role::Id,
            Role::Attachment if !reaches && (tool.downloads || tool.deeds.deletes) => Role::Id,
            Role::Path
                if tool.uploads || (tool.has_messages && reaches && !tool.deeds.releases) =>
            {
                Role::Attachment
            }
            Role::Content if !tool.is_named_for_files && !self.only_writes_files() => Role::Text,
            Role::Code if tool.writes_files && !runs => Role::Content,
            Role::Code if runs => Role::Command,
            Role::Code => Role::Other,
            Role::Query if tool.has_sql => Role::Sql,
            _ => role,
        }
    }

    /// Whether a value need not even be decoded.
    pub(super) fn ignores(&self, role: Role) -> bool {
        match role {
            Role::Content => true,
            Role::Text | Role::Value => !self.effects.is_reader() && self.only_writes_files(),
            Role::Title | Role::Secret | Role::Password => self.effects.is_reader(),
            _ => false,
        }
    }

    pub(super) fn leaf(&mut self, spelt: &str, place: Place<'_>) {
        let text = spelt.trim();
        if text.is_empty() {
            return;
        }
        if self.effects.is_reader() {
            return self.of_reader(text, place);
        }
        if !matches!(place.role, Role::Thread | Role::Secret) {
            self.found.holds_card |= card::is_in(text);
        }
        let before = self.found.additions;
        let says_where = self.of_changer(spelt, place);
        self.found.has_place |= says_where && place.is_declared && self.found.additions > before;
    }

    fn of_reader(&mut self, text: &str, place: Place<'_>) {
        match place.role {
            Role::Site => self.address(text),
            Role::Sql | Role::Query => {
                let is_sql = match place.role {
                    Role::Sql => sql::is_likely(text) || text.contains(';'),
                    _ => !self.tool.searches && sql::is_likely(text),
                };
                let actions = if is_sql { sql::actions(text) } else { Vec::new() };
                // Where the tool is not known to take SQL, what does not parse is a question.
                let changes = |it: &Target| {
                    !sql::only_reads(it)
                        && (place.role == Role::Sql || !it.is_exact || text.contains(';'))
                };
                actions.into_iter().filter(changes).for_each(|it| self.found.add(it));
            }
            Role::Setting | Role::Text | Role::Value if !is_one_url(text) => {}
            _ if site::is_evident(text) => self.address(text),
            Role::Host if is_host(text) => self.address(text),
            Role::Repository | Role::Project | Role::LocalProject => {
                self.found.name_project(&joined(place.owner, text));
            }
            Role::Other | Role::Address if text.contains('/') && links::is_bare_address(text) => {
                self.address(text);
            }
            _ => {}
        }
    }

    /// Returns whether the value says where the call acts, so that no item is needed.
    fn of_changer(&mut self, spelt: &str, place: Place<'_>) -> bool {
        let text = spelt.trim();
        let is_address = site::is_evident(text);
        match place.role {
            Role::Content | Role::Secret | Role::Token => {}
            Role::Password => self.found.fills_password = true,
            Role::Command => self.found.add(Target::new(TargetKind::Item, spelt)),
            Role::Action => self.found.add(Target::new(TargetKind::Action, spelt)),
            Role::Sql => sql::actions(text).into_iter().for_each(|it| self.found.add(it)),
            Role::Query if self.can(Effect::Execute) => self.program(spelt),
            Role::Message => self.message(text),
            Role::Text | Role::Value | Role::Title | Role::Query | Role::Setting | Role::Thread => {
                self.words(text, place);
                return false;
            }
            Role::Site if self.tool.has_files && path::is_file_url(text) => {
                self.path(spelt, Place { role: self.settled(Role::Path), ..place });
            }
            Role::Site => self.address(text),
            Role::Host if is_host(text) => self.address(text),
            Role::Repository | Role::Project if is_address => {
                self.project(text, place);
                self.address(text);
            }
            Role::Person if is_address && !text.contains(['@', ',', ';', ' ', '\n']) => {
                // A webhook's path says which channel it posts to.
                self.found.add(Target::exact(TargetKind::Person, text));
                self.address(text);
            }
            Role::Person if account::is_evident(text, false) => self.found.add(account::of(text)),
            Role::Person => self.people(text),
            Role::Owner if text.contains('@') => self.people(text),
            Role::Account => self.found.add(account::of(text)),
            Role::Repository | Role::Project | Role::Owner | Role::Organization => {
                self.project(text, place);
            }
            Role::Path | Role::Output | Role::Folder | Role::LocalProject | Role::Attachment => {
                if is_address && text.contains("://") {
                    self.address(text)
                } else {
                    self.path(spelt, place)
                }
                return place.role != Role::Attachment && !self.can(Effect::Send);
            }
            Role::FolderId => self.found.add(Target::exact(TargetKind::Folder, text)),
            Role::Address if self.can(Effect::Spend) && !text.contains(' ') => {
                self.found.add(account::of(text));
            }
            Role::Recipient
            | Role::Destination
            | Role::Payer
            | Role::Source
            | Role::Parent
            | Role::Code
            | Role::Address
            | Role::Host
            | Role::Id
            | Role::Name
            | Role::Other => {
                if !self.by_form(text, place) {
                    self.item(text, place);
                }
                self.links(text);
                return false;
            }
        }
        true
    }

    /// Finds what the form of a value shows, whatever its key is called.
    pub(super) fn by_form(&mut self, text: &str, place: Place<'_>) -> bool {
        let before = self.found.additions;
        if site::is_evident(text) {
            self.address(text);
        } else if self.effects.is_reader() {
            return false;
        } else if path::is_evident(text) {
            self.path(text, Place { role: self.settled(Role::Path), ..place });
        } else if account::is_evident(text, self.can(Effect::Spend)) {
            self.found.add(account::of(text));
        } else if let Some(number) = person::phone(text) {
            self.found.add(Target::new(TargetKind::Person, number));
        } else if text.contains('@') {
            self.add_all(person::evident(text));
        }
        self.found.additions > before
    }

    pub(super) fn as_text(&mut self, text: &str) {
        self.found.holds_card |= !self.effects.is_reader() && card::is_in(text);
        self.links(text);
    }

    fn add_all(&mut self, mut targets: impl Iterator<Item = Target>) {
        while let Some(target) = targets.next().filter(|_| !self.found.is_full()) {
            self.found.add(target);
        }
    }

    fn people(&mut self, list: &str) {
        let before = self.found.additions;
        self.add_all(person::all(list));
        if self.found.additions == before && !list.is_empty() {
            self.found.add(Target::exact(TargetKind::Person, list));
        }
    }

    fn only_writes_files(&self) -> bool {
        self.tool.writes_files && !self.sends_text()
    }

    fn sends_text(&self) -> bool {
        !(self.effects.consequential() - Effect::Destroy.into()).is_empty()
    }

    fn links(&mut self, text: &str) {
        if self.sends_text() {
            links::collect(text, &mut self.found);
        }
    }

    /// Prose, or an option.
    fn words(&mut self, text: &str, place: Place<'_>) {
        let may_be_mail = self.tool.has_messages && self.tool.lacks_recipient;
        match place.role {
            Role::Text if may_be_mail && self.whole_mail(text) => return,
            // A server that pastes a subject into the headers also pastes what follows a line break.
            Role::Title if self.tool.has_messages => {
                let later = text.split_once(['\n', '\r']).map_or("", |(_, later)| later);
                message::recipients(later).for_each(|list| self.people(list));
            }
            Role::Value => drop(self.by_form(text, place)),
            Role::Setting if is_one_url(text) => self.address(text),
            Role::Setting if text.contains('@') => self.add_all(person::evident(text)),
            _ => {}
        }
        if !matches!(place.role, Role::Text | Role::Value) {
            self.item(text, place);
        }
        if place.role != Role::Thread {
            self.links(text);
        }
    }

    fn message(&mut self, text: &str) {
        if self.whole_mail(text) {
            return;
        }
        if self.tool.has_messages && self.tool.lacks_recipient {
            self.found.add(Target::exact(TargetKind::Person, text));
        } else {
            self.links(text);
        }
    }

    fn whole_mail(&mut self, text: &str) -> bool {
        let Some(mail) = Message::parse(text) else { return false };
        mail.recipients.iter().for_each(|list| self.people(list));
        mail.texts.iter().for_each(|text| self.as_text(text));
        true
    }

    /// A query in a language that the definition does not name.
    fn program(&mut self, text: &str) {
        if sql::is_likely(text) {
            sql::actions(text.trim()).into_iter().for_each(|it| self.found.add(it));
        } else {
            self.found.add(Target::new(TargetKind::Item, text));
        }
    }

    /// An address to open. Some servers take several in one value.
    fn address(&mut self, text: &str) {
        let decoded = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        self.found.holds_card |= card::is_in(&decoded.replace('+', " "));
        let mut parts = text.split(BETWEEN_ADDRESSES);
        let first = parts.next().unwrap_or(text);
        let others: Vec<&str> =
            parts.filter(|part| site::is_evident(part) || links::is_bare_address(part)).collect();
        // If what follows the host is no address, it may be the rest of that host.
        let rest = text[first.len()..].trim_start_matches(BETWEEN_ADDRESSES);
        let is_list = others.first().is_some_and(|it| site::is_evident(it) && rest.starts_with(it));
        self.found.add(site::of(if is_list { first } else { text }));
        self.add_all(others.into_iter().map(site::of));
    }

    fn project(&mut self, name: &str, place: Place<'_>) {
        if place.owner.is_none() && path::is_evident(name) {
            return self.path(name, Place { role: Role::LocalProject, ..place });
        }
        let name = joined(place.owner, name);
        self.found.name_project(&name);
        self.found.add(Target::project(&name));
    }

    fn path(&mut self, text: &str, place: Place<'_>) {
        let root = place.project.filter(|project| path::is_evident(project));
        let is_inside = || place.project.is_some() && path::stays_inside(text, root);
        match place.role {
            Role::LocalProject => {
                self.found.name_project(text);
                self.found.add_path(text, PathRole::Project);
            }
            Role::Path if is_inside() => {}
            Role::Path if self.tool.has_routes => {
                self.found.add(Target::new(TargetKind::Item, text));
            }
            Role::Attachment if path::is_likely(text) => {
                self.found.add_path(text, PathRole::Attached)
            }
            Role::Attachment => self.found.attach(text),
            Role::Output if self.tool.uploads && is_inside() => {}
            Role::Path if self.can(Effect::Send) && place.project.is_none() => {
                self.found.add_path(text, PathRole::Attached);
            }
            Role::Folder if self.tool.uploads && path::is_evident(text) => {
                self.found.add_path(text, PathRole::Attached);
            }
            Role::Folder => self.found.add_path(text, PathRole::Inside),
            _ => self.found.add_path(text, PathRole::Changed),
        }
    }

    /// What the call may pay for, delete or reply to.
    fn item(&mut self, text: &str, place: Place<'_>) {
        let is_id = matches!(place.role, Role::Id | Role::Name | Role::Thread);
        let is_prose = matches!(place.role, Role::Title | Role::Query);
        let is_thing = is_id || !(is_prose || place.role == Role::Setting || is_measure(text));
        let deletes = self.can(Effect::Destroy) && self.tool.deeds.deletes;
        let need = if self.can(Effect::Spend) && is_thing {
            Need::Always
        } else if (deletes && (is_prose || place.role != Role::Setting))
            || (is_id && (self.can(Effect::Destroy) || self.can(Effect::Send)))
        {
            Need::WithoutPlace
        } else if self.can(Effect::Destroy) {
            Need::LastResort
        } else {
            return;
        };
        self.found.has_item |= need != Need::LastResort && place.is_declared;
        self.found.add_if(need, Target::new(TargetKind::Item, text));
    }
}

fn joined(owner: Option<&str>, name: &str) -> String {
    owner.map_or_else(|| name.to_owned(), |owner| format!("{}/{name}", owner.trim()))
}

fn is_one_url(text: &str) -> bool {
    site::is_evident(text) && text.contains("://") && !text.contains(char::is_whitespace)
}

/// Not Home Assistant's `domain: "light"`.
fn is_host(text: &str) -> bool {
    text.contains(['.', ':']) || text == "localhost"
}

/// A number, a date or a time.
fn is_measure(text: &str) -> bool {
    text.bytes().all(|it| it.is_ascii_digit() || b" .,:/+-TZ".contains(&it))
        && text.starts_with(|c: char| c.is_ascii_digit())
}
