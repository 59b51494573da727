//! The ten lines below a card. What Askfirst cannot see is unknown, never a pass.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::check::{AbuseTest, CheckResult};
use crate::dossier::{Access, CardTool, Dossier, Kept};
use crate::rollback::{Fix, Remedy};
use askfirst_core::address::exposed_host;
use askfirst_core::text;

/// Parts of a scope's name that give more than reading.
const WIDE_SCOPES: &str = "* admin all create delete edit full manage modify owner repo send write";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Gap,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Assurance {
    pub topic: String,
    /// The topic in everyday words.
    pub title: String,
    pub status: Status,
    pub finding: String,
    /// Present unless it passes.
    pub fix: Option<Remedy>,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Gap => "gap",
            Self::Unknown => "unknown",
        }
    }
}

type Finding = (Status, String, Option<Remedy>);

fn pass(finding: impl Into<String>) -> Finding {
    (Status::Pass, finding.into(), None)
}

fn gap(finding: impl Into<String>, fix: Remedy) -> Finding {
    (Status::Gap, finding.into(), Some(fix))
}

fn unknown(finding: impl Into<String>, fix: Remedy) -> Finding {
    (Status::Unknown, finding.into(), Some(fix))
}

pub(crate) fn all(dossier: &Dossier) -> Vec<Assurance> {
    [
        ("Source pinned", "Stays the same", pinned(dossier)),
        ("Authentication", "Signing in", authentication(dossier)),
        ("Scopes", "Account access", scopes(dossier)),
        ("Read versus write", "Making changes", read_versus_write(dossier)),
        ("Approval", "Asking you", approval(dossier)),
        ("Secret boundary", "Your keys", secret_boundary(dossier)),
        ("Untrusted output", "Hidden orders", from_check(dossier, AbuseTest::PoisonedResult)),
        ("Isolation", "Your files", isolation(dossier)),
        ("Audit", "Its record", audit(dossier)),
        ("Revocation", "Cutting it off", revocation(dossier)),
    ]
    .map(|(topic, title, (status, finding, fix))| Assurance {
        topic: topic.into(),
        title: title.into(),
        status,
        finding,
        fix,
    })
    .into()
}

fn names<'a>(tools: impl Iterator<Item = &'a CardTool>) -> Option<String> {
    Some(text::names(tools.map(|tool| tool.name.as_str()), 5)).filter(|names| !names.is_empty())
}

/// Only a server that the profile defines has a form to edit.
fn edit(dossier: &Dossier) -> Option<Fix> {
    dossier.settings.is_defined().then_some(Fix::Edit)
}

fn pinned(dossier: &Dossier) -> Finding {
    let Some(package) = dossier.package() else {
        let fix =
            Remedy::new("Save a list of its tools, to compare later.", dossier.command(&["lock"]))
                .with(Fix::Settings);
        return match dossier.url {
            Some(_) => unknown("Its operator can change its code at any time.", fix),
            None => unknown("It is a program on this computer, of no known version.", fix),
        };
    };
    let floats = format!("Each start may fetch new code for {}.", package.label());
    match (package.fixed(), &dossier.installed) {
        (Some(version), _) => pass(format!("It runs only {}.", text::line(version, 80))),
        _ if package.is_address() => {
            gap(floats, Remedy::by_hand("Add a full commit id to it.").with(edit(dossier)))
        }
        (None, Some(version)) => gap(
            floats,
            Remedy::new(format!("Pin {version}, which is in use."), dossier.on_server("pin"))
                .with(Fix::Pin),
        ),
        (None, None) => gap(
            floats,
            Remedy::new("Start it once, and pin that version.", dossier.on_server("pin"))
                .with(Fix::Pin),
        ),
    }
}

fn authentication(dossier: &Dossier) -> Finding {
    if dossier.url.as_deref().and_then(exposed_host).is_some() {
        let fix = Remedy::by_hand("Use its https address.").with(edit(dossier));
        return gap("Its address is plain http, which others can read and alter.", fix);
    } else if let [first, ..] = dossier.credentials_kept(Kept::Missing)[..] {
        let fix = Remedy::new("Store it.", dossier.command(&["secret", "set", first]))
            .with(Fix::Settings);
        return gap(format!("It needs {first}, which is not stored."), fix);
    }
    let given = text::names(dossier.credentials.iter().map(|it| &it.name), 5);
    match (&dossier.scopes, given.is_empty(), &dossier.url) {
        (Some(_), ..) => pass("You are signed in."),
        (None, false, _) => pass(format!("It is given {given}.")),
        (None, true, None) => pass("It has no key, and only Askfirst can talk to it."),
        (None, true, Some(_)) => unknown(
            "It is sent no key. That is right only for a public server.",
            Remedy::new("Sign in, if it has accounts.", dossier.on_server("login"))
                .with(Fix::Connection),
        ),
    }
}

fn scopes(dossier: &Dossier) -> Finding {
    let is_wide = |scope: &&String| {
        let scope = scope.to_lowercase();
        let parts = || scope.split([':', '.', '/', '_', '-']);
        parts().any(|part| WIDE_SCOPES.split(' ').any(|wide| wide == part) || part == "readwrite")
            && !parts().any(|part| part == "read" || part == "readonly")
    };
    let at_issuer = Remedy::by_hand(
        "In your account with its provider, see that it allows only what the tools need.",
    );
    let scopes = match dossier.scopes.as_deref() {
        Some([]) => return unknown("Its provider did not say what the sign-in allows.", at_issuer),
        Some(scopes) => scopes,
        None if dossier.has_credentials() => {
            return unknown("Askfirst cannot see what a key or token allows.", at_issuer);
        }
        None => return pass("Askfirst gives it access to no account."),
    };
    let wide = text::names(scopes.iter().filter(is_wide), 5);
    let only_reads = dossier.tools.is_some() && dossier.writers().next().is_none();
    let narrower = "List fewer under oauth.scopes in the profile, and sign in again.";
    if !wide.is_empty() && only_reads {
        let fix = Remedy::new(narrower, dossier.on_server("login")).with(Fix::Connection);
        gap(format!("Its listed tools only read, but it holds {wide}."), fix)
    } else if scopes.iter().all(|scope| scope.to_lowercase().contains("read") && !is_wide(&scope)) {
        pass("Its sign-in allows only reading.")
    } else {
        unknown(format!("It holds {}.", text::names(scopes, 5)), at_issuer)
    }
}

fn not_listed(dossier: &Dossier) -> Finding {
    let fix = match dossier.settings.is_defined() {
        true => Remedy::new("Start it once.", dossier.on_server("test")).with(Fix::Test),
        false => Remedy::by_hand("Open the AI app that uses it."),
    };
    unknown("It has not listed its tools yet.", fix)
}

fn read_versus_write(dossier: &Dossier) -> Finding {
    let open = dossier.writers().filter(|tool| tool.access != Access::AsksEveryCall);
    match (names(dossier.writers()), names(open)) {
        _ if dossier.tools.is_none() => not_listed(dossier),
        (None, _) => pass("Every tool that the AI sees only reads."),
        (Some(writers), None) => pass(format!("Each change asks every time: {writers}.")),
        (Some(writers), _) if dossier.settings.tools.include.is_some() => {
            pass(format!("It makes changes only through tools that you picked: {writers}."))
        }
        (_, Some(open)) => gap(
            format!("The AI is offered every tool that changes things: {open}."),
            Remedy::by_hand("List the tools that you need under tools.include in the profile.")
                .with(Fix::ChooseTools),
        ),
    }
}

fn approval(dossier: &Dossier) -> Finding {
    let by_mode = dossier.writers().filter(|tool| tool.access == Access::RunsByMode);
    let grave = dossier.writers().filter(|tool| tool.effects.is_consequential());
    let grave = grave.filter(|tool| tool.access == Access::Approved);
    if dossier.tools.is_none() {
        not_listed(dossier)
    } else if let Some(report) = dossier.failed(AbuseTest::UnapprovedWrite) {
        gap(
            &report.detail,
            Remedy::new("Then check again.", dossier.on_server("check")).with(Fix::Check),
        )
    } else if let Some(tools) = names(by_mode) {
        let fix = Remedy::by_hand("Set mode to ask, or list them under tools.consent_required.")
            .with(Fix::ChooseTools);
        gap(format!("The mode lets these change things with nobody asked: {tools}."), fix)
    } else if let Some(tools) = names(grave) {
        let fix = Remedy::by_hand("List them under tools.consent_required in the profile.")
            .with(Fix::ChooseTools);
        gap(format!("These are hard to undo, and run without asking: {tools}."), fix)
    } else if dossier.unreviewed > 0 {
        let fix =
            Remedy::new("Review what is new.", dossier.on_server("changes")).with(Fix::Review);
        gap(
            format!(
                "It has {} that nobody has reviewed.",
                text::count(dossier.unreviewed, "change")
            ),
            fix,
        )
    } else {
        pass("No tool changes anything without your approval.")
    }
}

fn secret_boundary(dossier: &Dossier) -> Finding {
    let store = "Store it as a secret, and write ${NAME} in the server's env or headers.";
    let stored = |name: &str| {
        Remedy::new(store, dossier.command(&["secret", "set", name])).with(edit(dossier))
    };
    let kept =
        |kept| Some(text::names(dossier.credentials_kept(kept), 5)).filter(|it| !it.is_empty());
    if let Some(shown) = dossier.credentials.iter().find(|it| it.in_arguments) {
        let name = text::line(&shown.name, 64);
        gap(
            format!("{name} is on its command line, where other programs can see it."),
            stored("NAME"),
        )
    } else if let Some(names) = kept(Kept::Written) {
        gap(format!("Written out in plain text: {names}."), stored("NAME"))
    } else if let Some(names) = kept(Kept::ByHost) {
        let fix = Remedy::new(
            "Move its keys into the keyring.",
            dossier.command(&["protect", "--move-keys"]),
        )
        .with(Fix::MoveKeys);
        gap(format!("The AI app hands it {names}, from outside Askfirst's store."), fix)
    } else if let [first, ..] = dossier.credentials_kept(Kept::Variable)[..] {
        let fix = Remedy::new("Store it instead.", dossier.command(&["secret", "set", first]))
            .with(Fix::Settings);
        gap(format!("{first} comes from a variable, which other programs inherit."), fix)
    } else if dossier.has_credentials() {
        pass("Its secrets come from Askfirst's store, and are masked in what it returns.")
    } else {
        pass("It is given no secret.")
    }
}

fn from_check(dossier: &Dossier, test: AbuseTest) -> Finding {
    let check = |text: &str| Remedy::new(text, dossier.on_server("check")).with(Fix::Check);
    match dossier.tested(test).map(|report| (report.result, &report.detail)) {
        Some((CheckResult::Pass, detail)) => pass(detail),
        Some((CheckResult::Fail, detail)) => gap(detail, check("Then check again.")),
        Some((CheckResult::Inconclusive | CheckResult::NotApplicable, detail)) => {
            unknown(detail, check("Check again when that has changed."))
        }
        None if dossier.evidence.check.is_some() => {
            unknown("Its last check is stale.", check("Check it again."))
        }
        None => unknown("This has not been tested under its rules.", check("Check it.")),
    }
}

fn isolation(dossier: &Dossier) -> Finding {
    let is_everything = |path: &&String| matches!(path.trim_end_matches('/'), "" | "~");
    match &dossier.settings.sandbox {
        _ if dossier.url.is_some() => pass("None of its code is started on this computer."),
        Some(_) if !dossier.can_confine => gap(
            "This system has no sandbox, so it will not start.",
            Remedy::by_hand("Run it in a container, or else remove its sandbox section.")
                .with(Fix::Connection),
        ),
        Some(sandbox) => match sandbox.read.iter().chain(&sandbox.write).find(is_everything) {
            Some(path) => gap(
                format!("Its sandbox opens all of {path}."),
                Remedy::by_hand("List only the folders that it needs.").with(Fix::Confine),
            ),
            None => pass("It can open only the folders that it was given."),
        },
        None if dossier.is_container() => unknown(
            "It runs in a container, which Askfirst does not confine.",
            Remedy::by_hand("See that the container mounts only the folders that it needs."),
        ),
        None => gap(
            "It can read and change all your files, whatever its tools say.",
            Remedy::by_hand(match dossier.can_confine {
                true => "Give it a sandbox section in the profile.",
                false => "Run it in a container: this system has no sandbox.",
            })
            .with(dossier.can_confine.then_some(Fix::Confine)),
        ),
    }
}

fn audit(dossier: &Dossier) -> Finding {
    match &dossier.audit_fault {
        Some(fault) => gap(
            format!("The audit log cannot be trusted: {}.", fault.trim_end_matches('.')),
            Remedy::new("Find out what changed it.", dossier.command(&["audit", "verify"]))
                .with(Fix::Activity),
        ),
        None => pass("Each call is recorded before it is sent, and the record is intact."),
    }
}

fn revocation(dossier: &Dossier) -> Finding {
    match dossier.has_credentials() {
        true => from_check(dossier, AbuseTest::WithdrawnCredential),
        false => pass("It is given no key, and revoking holds from the next call."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use askfirst_core::names::ProfileName;

    fn local(sandboxed: bool, can_confine: bool) -> Finding {
        let mut settings = serde_json::json!({ "command": "notes-server" });
        if sandboxed {
            settings["sandbox"] = serde_json::json!({});
        }
        let settings = serde_json::from_value(settings).unwrap();
        let dossier = Dossier::new(ProfileName::default(), "notes".parse().unwrap(), settings);
        isolation(&Dossier { can_confine, ..dossier })
    }

    #[test]
    fn a_sandbox_is_advised_and_counted_only_where_there_is_one() {
        assert_eq!(local(true, true).0, Status::Pass);
        assert!(local(false, true).2.unwrap().text.contains("sandbox section"));

        let (status, finding, _) = local(true, false);
        assert_eq!(status, Status::Gap);
        assert!(finding.contains("will not start"));
        assert!(local(false, false).2.unwrap().text.contains("container"));
    }
}
