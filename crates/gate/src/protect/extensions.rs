//! Protects hosts' extensions, and shows them and plugins among a host's servers.

use askfirst_api::{HostFile, HostServer, Origin, Protection};
use askfirst_core::text;
use askfirst_hosts::{Cover, Editor, Extension, Hook, Host, Plan, Protect};

use crate::host_files::search_path;

pub(super) fn protect(
    editor: &Editor<'_>,
    plan: &mut Plan,
    named: Option<Host>,
    options: &Protect,
    origin: Option<&Origin>,
) {
    let caller = origin.cloned().unwrap_or_else(Origin::here);
    for host in Host::ALL.into_iter().filter(|&host| named.is_none_or(|named| named == host)) {
        editor.protect_extensions(plan, host, options, &|name| search_path::find(name, &caller));
    }
}

/// "the extension Notes 1.2".
fn source(Extension { kind, name, version, .. }: &Extension) -> String {
    format!("the {kind} {} {}", text::line(name, 128), text::line(version, 32))
        .trim_end()
        .to_owned()
}

/// Adds to the host's files one for each extension, with the servers that no entry stands in for.
pub(super) fn show(
    editor: &Editor<'_>,
    host: Host,
    extensions: &[Extension],
    hook: Option<&Hook>,
    caller: &Origin,
    files: &mut Vec<HostFile>,
) {
    for extension in extensions {
        let (source, mut servers) = (source(extension), Vec::new());
        let is_hooked = hook.is_some_and(|hook| hook.sees(&extension.manifest, None));
        for server in editor.extension_servers(host, extension, &|it| search_path::find(it, caller))
        {
            let protection = match server.cover {
                Cover::Entry { config, name, is_current } => {
                    let own = files.iter_mut().filter(|file| file.path == config);
                    for entry in own.flat_map(|it| &mut it.servers).filter(|it| it.name == name) {
                        entry.source = Some(source.clone());
                        if !is_current {
                            entry.stranded = true;
                            entry.problem = Some(OUTDATED.to_owned());
                        }
                    }
                    continue;
                }
                Cover::Off => Protection::Off,
                Cover::Open if is_hooked => Protection::Hooked { reason: None },
                Cover::Open => Protection::Unprotected,
                Cover::Uncoverable(reason) if is_hooked => {
                    Protection::Hooked { reason: Some(reason) }
                }
                // Protecting its host brings the hook.
                Cover::Uncoverable(_) if hook.is_some() => Protection::Unprotected,
                Cover::Uncoverable(reason) => Protection::Uncoverable { reason },
            };
            servers.push(HostServer {
                name: server.name,
                project: None,
                source: Some(source.clone()),
                remote: server.is_remote,
                protection,
                plain_keys: Vec::new(),
                problem: None,
                stranded: false,
            });
        }
        let error = extension.error.as_ref().filter(|_| extension.is_on);
        let warnings = Vec::from_iter(
            error.map(|error| format!("The servers of {source} are not known. {error}")),
        );
        if !servers.is_empty() || !warnings.is_empty() {
            files.push(HostFile {
                path: extension.manifest.clone(),
                error: None,
                warnings,
                servers,
            });
        }
    }
}

const OUTDATED: &str =
    "Its extension has been updated or set up differently. Protect it again to follow that.";
pub(super) const ORPHANED: &str =
    "Its extension has been removed. Protect it again to take its entry out.";
