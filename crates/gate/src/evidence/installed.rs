//! Finds the version that an unpinned launch line runs at present, from what its runner has kept
//! on this machine. No registry is asked, and none of the server's code runs.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use askfirst_api::Origin;
use askfirst_core::profile::Server;
use askfirst_review::source::{Package, Registry};
use askfirst_store::Home;
use serde_json::Value;

use crate::key::Key;
use crate::servers::sandbox_store;

const ENGINE_WAIT: Duration = Duration::from_secs(5);

pub(super) async fn installed(
    home: &Home,
    key: &Key,
    package: Package,
    settings: &Server,
    mut origin: Origin,
) -> Option<String> {
    if settings.is_defined() {
        origin.env = askfirst_upstream::baseline_env(&origin.env);
    }
    let own = package.clone();
    let found = if package.registry == Registry::Image {
        image_digest(&package, &origin).await
    } else {
        origin.env.extend(settings.env.iter().map(|(name, value)| (name.into(), value.into())));
        let confined = settings.sandbox.as_ref().map(|_| sandbox_store(home, key));
        tokio::task::spawn_blocking(move || cached(&own, &origin, confined)).await.ok()?
    };
    found.filter(|version| package.pinned_to(version).is_ok())
}

fn cached(package: &Package, origin: &Origin, confined: Option<PathBuf>) -> Option<String> {
    let variable = |name: &str| origin.variable(name).map(PathBuf::from);
    let user = variable("HOME").or_else(std::env::home_dir)?;
    let in_sandbox = |cache: &str| {
        let lines = confined.iter().flat_map(|store| children(store));
        lines.map(|line| line.join("cache").join(cache)).collect::<Vec<_>>()
    };
    match package.runner.as_str() {
        "npx" | "npm" => {
            let set = variable("npm_config_cache").or(variable("NPM_CONFIG_CACHE"));
            let windows = variable("LOCALAPPDATA").map(|local| local.join("npm-cache"));
            let usual = set.or(windows).unwrap_or(user.join(".npm"));
            let mut projects = origin.directory.ancestors();
            let local = || projects.find_map(|folder| node_version(folder, package));
            npx(&in_sandbox("npm"), package).or_else(local).or_else(|| npx(&[usual], package))
        }
        "uvx" | "uv" => {
            let windows = variable("LOCALAPPDATA").map(|local| local.join("uv").join("cache"));
            let shared = variable("XDG_CACHE_HOME").unwrap_or(user.join(".cache")).join("uv");
            let usual = variable("UV_CACHE_DIR").or(windows).unwrap_or(shared);
            let windows =
                variable("APPDATA").map(|data| data.join("uv").join("data").join("tools"));
            let tools =
                variable("UV_TOOL_DIR").or(windows).unwrap_or(user.join(".local/share/uv/tools"));
            let tool =
                || python_version(&tools.join(python_name(package).replace('_', "-")), package);
            uvx(&in_sandbox("uv"), package).or_else(tool).or_else(|| uvx(&[usual], package))
        }
        _ => None,
    }
}

/// `npx` keeps a folder for each spelling of a package, so only this spelling's counts.
fn npx(caches: &[PathBuf], package: &Package) -> Option<String> {
    let mut folders = caches.iter().flat_map(|cache| children(&cache.join("_npx")));
    let folder = folders.find(|folder| {
        let asked = read_json(&folder.join("package.json"))["_npx"]["packages"].take();
        folder.ends_with(package.npx_folder())
            || asked.as_array().is_some_and(|specs| specs.iter().any(|spec| *spec == package.spec))
    })?;
    node_version(&folder, package)
}

fn node_version(folder: &Path, package: &Package) -> Option<String> {
    let manifest = folder.join("node_modules").join(&package.name).join("package.json");
    read_json(&manifest)["version"].as_str().map(str::to_owned)
}

/// Its environments are not named after their packages. An open line runs the newest.
fn uvx(caches: &[PathBuf], package: &Package) -> Option<String> {
    let buckets = caches.iter().flat_map(|cache| children(cache));
    let buckets = buckets.filter(|bucket| file_name(bucket).starts_with("environments-"));
    let environments = buckets.flat_map(|it| children(&it)).flat_map(|it| children(&it));
    let numbers = |version: &String| -> Vec<u64> {
        version.split('.').map_while(|part| part.parse().ok()).collect()
    };
    let is_open =
        package.wanted.as_deref().is_none_or(|wanted| !wanted.contains(['<', '~', '!', '*']));
    let versions = environments.filter_map(|it| python_version(&it, package));
    versions.max_by_key(numbers).filter(|_| is_open)
}

fn python_version(environment: &Path, package: &Package) -> Option<String> {
    let unix = children(&environment.join("lib")).into_iter();
    let mut installed =
        unix.chain([environment.join("Lib")]).flat_map(|it| children(&it.join("site-packages")));
    installed.find_map(|folder| {
        let (name, version) = file_name(&folder).strip_suffix(".dist-info")?.split_once('-')?;
        (name.to_lowercase().replace('.', "_") == python_name(package)).then(|| version.to_owned())
    })
}

fn python_name(package: &Package) -> String {
    package.name.split('[').next().unwrap_or_default().to_lowercase().replace(['-', '.'], "_")
}

/// The engine is the one on the `PATH`: the launch line's own may not be acknowledged.
async fn image_digest(package: &Package, origin: &Origin) -> Option<String> {
    let mut inspect = tokio::process::Command::new(&package.runner);
    inspect.args(["image", "inspect", "--format", "{{json .RepoDigests}}", &package.spec]);
    inspect.env_clear().envs(origin.env.iter().cloned()).stdin(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(ENGINE_WAIT, inspect.output()).await.ok()?.ok()?;
    let digests: Vec<String> = serde_json::from_slice(&output.stdout).ok()?;
    let mut digests = digests.iter().filter_map(|named| named.split_once('@'));
    let is_own = |name: &str| name.ends_with(&package.name) || package.name.ends_with(name);
    digests.find(|(name, _)| is_own(name)).map(|(_, digest)| digest.to_owned())
}

fn children(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// A confined server can write to its cache, so this may be a pipe, or of any size.
fn read_json(file: &Path) -> Value {
    let text = file.is_file().then(|| askfirst_store::read_text(file, 4).ok()).flatten();
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}
