//! Lets `npx` and `uvx` run confined, even with no network.
//!
//! Each launch line gets a cache of its own. It is filled once, before the server has run, in a
//! sandbox that has the network but none of the person's files or secrets.

use std::ffi::OsString;
use std::path::Path;

use askfirst_core::digest::Digest;
use askfirst_core::text;
use tokio::io::AsyncReadExt as _;

use super::plan::{Cache, Plan};
use super::runner::Runner;
use super::{SandboxError, launch, os};
use crate::baseline_env;

/// Hosts start several copies of a server at once.
static FETCHING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

/// The variables, beyond the baseline, that say where packages come from.
const SOURCES: &[&str] = &[
    "npm_config_",
    "uv_",
    "ssl_cert_",
    "node_extra_ca_certs",
    "http_proxy",
    "https_proxy",
    "no_proxy",
];

impl Runner {
    /// Gives `server` a cache that holds its package. `bare` is its plan with nothing granted.
    pub async fn prepare(
        self,
        bare: &mut Plan,
        server: &mut Plan,
        store: &Path,
    ) -> Result<(), SandboxError> {
        let args = self.fetching(&bare.program.args);
        let folder =
            store.join(Digest::of_parts(args.iter().map(|own| own.as_encoded_bytes())).short());
        let (cache, filled) = (folder.join("cache"), folder.join("filled"));
        let mut fetched = Ok(());
        if !filled.exists() {
            let _alone = FETCHING.lock().await;
            if !filled.exists() {
                std::fs::create_dir_all(&cache)?;
                self.copy_settings(bare, &cache)?;
                fetched = self.fetch(bare, args, Cache::Own(cache.clone())).await;
                if fetched.is_ok() {
                    std::fs::write(&filled, "")?;
                }
            }
        }
        let cache = match fetched {
            Ok(()) => Cache::Own(cache),
            // With no way to the registry, the person's own cache may still have the package.
            Err(failure) => match self.usual_cache(server).canonicalize() {
                Ok(usual) if os::can_borrow().await => Cache::Borrowed(usual),
                Ok(_) | Err(_) => return Err(failure),
            },
        };
        self.point_at(server, cache);
        Ok(())
    }

    async fn fetch(
        self,
        plan: &mut Plan,
        args: Vec<OsString>,
        cache: Cache,
    ) -> Result<(), SandboxError> {
        let names_source =
            |name: &str| SOURCES.iter().any(|start| name.to_ascii_lowercase().starts_with(start));
        let sources =
            plan.program.env.iter().filter(|(name, _)| name.to_str().is_some_and(names_source));
        plan.program.env =
            baseline_env(&plan.program.env).into_iter().chain(sources.cloned()).collect();
        plan.program.args = args;
        plan.network = true;
        plan.set("npm_config_fetch_retries", "0");
        self.point_at(plan, cache);

        let crate::Connection { input, output, mut log, mut life } = launch(plan)?;
        drop(input);
        let mut said = Vec::new();
        let drain = async {
            let (mut output, mut nowhere) = (output, tokio::io::sink());
            let keep = async {
                let _ = (&mut log).take(1 << 16).read_to_end(&mut said).await;
                let _ = tokio::io::copy(&mut log, &mut tokio::io::sink()).await;
            };
            let _ = tokio::join!(tokio::io::copy(&mut output, &mut nowhere), keep);
        };
        let (ending, ()) = tokio::join!(async move { life.ended().await }, drain);
        if ending == "exited with status 0" {
            return Ok(());
        }
        let said = askfirst_inspect::secrets::Mask::default()
            .text(&String::from_utf8_lossy(&said))
            .into_owned();
        let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
        Err(SandboxError::Fetch(format!("it {ending}: {}", text::line(&said, 400))))
    }

    /// Copies the person's choice of registry, and never their credentials for it.
    fn copy_settings(self, plan: &Plan, cache: &Path) -> std::io::Result<()> {
        let (from, to) = match self {
            Self::Npx => (".npmrc", "npmrc"),
            Self::Uvx => (".config/uv/uv.toml", "config/uv/uv.toml"),
        };
        let Ok(settings) = std::fs::read_to_string(plan.home().join(from)) else { return Ok(()) };
        let is_plain = |line: &&str| {
            let key = line.split('=').next().unwrap_or_default().to_ascii_lowercase();
            let has_login = line.split("://").nth(1).is_some_and(|rest| {
                rest.split('/').next().is_some_and(|authority| authority.contains('@'))
            });
            !has_login
                && !["auth", "password", "token", "key"].iter().any(|word| key.contains(word))
        };
        // An earlier fetch may have left a link here.
        std::fs::remove_dir_all(cache)?;
        let to = cache.join(to);
        std::fs::create_dir_all(to.parent().unwrap_or(cache))?;
        std::fs::write(to, settings.lines().filter(is_plain).collect::<Vec<_>>().join("\n"))
    }

    fn usual_cache(self, plan: &Plan) -> std::path::PathBuf {
        let (variable, usual) = match self {
            Self::Npx => ("npm_config_cache", ".npm"),
            Self::Uvx => ("UV_CACHE_DIR", ".cache/uv"),
        };
        plan.variable(variable).map_or_else(|| plan.home().join(usual), Into::into)
    }

    fn point_at(self, plan: &mut Plan, cache: Cache) {
        let seen = os::seen_as(&cache);
        let is_own = matches!(cache, Cache::Own(_));
        let within = |name: &str| if is_own { seen.join(name) } else { seen.clone() };
        let offline = !plan.network || !is_own;
        match self {
            Self::Npx => {
                plan.set("npm_config_cache", within("npm"));
                plan.set("npm_config_userconfig", seen.join("npmrc"));
                plan.set("npm_config_update_notifier", "false");
                if offline {
                    plan.set("npm_config_offline", "true");
                }
            }
            Self::Uvx => {
                plan.set("UV_CACHE_DIR", within("uv"));
                plan.set("UV_TOOL_DIR", seen.join("tools"));
                plan.set("XDG_CONFIG_DIRS", format!("{}:/etc/xdg", seen.join("config").display()));
                if !plan.home().join(".local/share/uv/python").exists() {
                    plan.set("UV_PYTHON_INSTALL_DIR", seen.join("python"));
                }
                if offline {
                    plan.set("UV_OFFLINE", "1");
                }
            }
        }
        plan.cache = Some(cache);
    }
}
