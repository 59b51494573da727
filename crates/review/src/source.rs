//! Reads a launch line for the package or image that it runs, and whether that is pinned.

pub use askfirst_core::registry::Registry;
use askfirst_core::registry::lists;
use sha2::{Digest as _, Sha512};

use askfirst_core::text;

/// What a package runner or container engine is told to run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Package {
    pub registry: Registry,
    /// "npx", "uvx", "docker" and the like.
    pub runner: String,
    /// With any extras, as in `server[cli]`.
    pub name: String,
    /// The version, range, tag or digest that follows the name.
    pub wanted: Option<String>,
    /// The whole of it, as written.
    pub spec: String,
    /// Which word holds it, and what comes before it there, such as `--package=`.
    word: usize,
    prefix: String,
    /// Given to an option, where `uvx` wants `==` rather than `@`.
    is_option: bool,
}

impl Package {
    /// `words` is the command and its arguments. `None` if it runs nothing from a registry.
    pub fn of(words: &[String]) -> Option<Self> {
        let plain: Vec<&str> = words.iter().map(String::as_str).collect();
        let shell = usize::from(program(plain.first()?) == "cmd") * 2;
        let runner = program(plain.get(shell)?);
        let (registry, skip) = match (runner.as_str(), &plain[shell + 1..]) {
            ("npx" | "bunx" | "pnpx", _) => (Registry::Npm, 0),
            ("npm", ["exec" | "x", ..]) | ("pnpm" | "yarn", ["dlx", ..]) | ("bun", ["x", ..]) => {
                (Registry::Npm, 1)
            }
            ("uvx", _) => (Registry::Pypi, 0),
            ("pipx", ["run", ..]) => (Registry::Pypi, 1),
            ("uv", ["tool", "run", ..]) => (Registry::Pypi, 2),
            ("docker" | "podman", rest) => {
                let run = rest.iter().position(|word| *word == "run")?;
                (!rest[..run].iter().any(|word| ["compose", "exec", "mcp"].contains(word)))
                    .then_some((Registry::Image, run + 1))?
            }
            _ => return None,
        };
        let (word, prefix, is_option) = find(registry, &plain, shell + 1 + skip)?;
        let spec = &plain[word][prefix.len()..];
        let (name, wanted) = split(registry, spec)?;
        Some(Self {
            registry,
            runner,
            name: name.to_owned(),
            wanted: wanted.map(str::to_owned),
            spec: spec.to_owned(),
            word,
            prefix: prefix.to_owned(),
            is_option,
        })
    }

    /// The one version, commit or digest that it names, if it names just one.
    pub fn fixed(&self) -> Option<&str> {
        let wanted = self.wanted.as_deref()?;
        let version = wanted.trim_start_matches('=');
        let fits = match self.registry {
            _ if self.is_address() => is_hex(version, 40),
            Registry::Npm | Registry::Pypi | Registry::Image => self.is_exact(version),
        };
        fits.then_some(version)
    }

    /// Whether it is fetched from a repository or a URL, where only a commit is fixed.
    pub fn is_address(&self) -> bool {
        let is_shorthand = self.registry == Registry::Npm
            && self.name.contains('/')
            && !self.name.starts_with('@');
        self.registry != Registry::Image && (self.name.contains(':') || is_shorthand)
    }

    fn is_exact(&self, version: &str) -> bool {
        let release = version.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
        let numbers = release.split('.').map(|part| part.parse::<u64>().is_ok());
        let is_full = numbers.clone().count() >= 3 && numbers.clone().all(|is_number| is_number);
        let is_plain = version.chars().all(|c| c.is_ascii_alphanumeric() || ".-+_!".contains(c));
        match self.registry {
            Registry::Npm => is_plain && is_full,
            Registry::Pypi => is_plain && version.starts_with(|c: char| c.is_ascii_digit()),
            Registry::Image => {
                (is_plain && is_full)
                    || version.strip_prefix("sha256:").is_some_and(|digest| is_hex(digest, 64))
            }
        }
    }

    /// Which word to replace so that it runs only this version, and with what.
    pub fn pinned_to(&self, version: &str) -> Result<(usize, String), String> {
        let name = &self.name;
        if self.is_address() {
            return Err("It comes from an address, so put a full commit id in it by hand.".into());
        } else if !self.is_exact(version) {
            let example = if self.registry == Registry::Image { "sha256:…" } else { "1.4.2" };
            let version = text::line(version, 80);
            return Err(format!(
                "\"{version}\" is not one exact version. Write it like {example}."
            ));
        }
        let joint = match self.registry {
            Registry::Pypi if self.is_option || self.runner == "pipx" => "==",
            Registry::Image if !version.starts_with("sha256:") => ":",
            Registry::Npm | Registry::Pypi | Registry::Image => "@",
        };
        Ok((self.word, format!("{}{name}{joint}{version}", self.prefix)))
    }

    /// The folder of its cache in which `npx` installs this spelling of the package.
    pub fn npx_folder(&self) -> String {
        Sha512::digest(&self.spec).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
    }

    /// "the npm package left-pad".
    pub fn label(&self) -> String {
        let kind = match self.registry {
            Registry::Npm => "npm package",
            Registry::Pypi => "Python package",
            Registry::Image => "image",
        };
        format!("the {kind} {}", text::line(&self.name, 128))
    }
}

/// `C:\nodejs\NPX.cmd` is `npx`.
fn program(command: &str) -> String {
    let file = command.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    [".exe", ".cmd", ".bat"].iter().find_map(|end| file.strip_suffix(end)).unwrap_or(&file).into()
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.chars().all(|c| c.is_ascii_hexdigit())
}

/// The word that holds the package, its prefix, and whether it is an option's value.
fn find<'a>(
    registry: Registry,
    words: &[&'a str],
    mut at: usize,
) -> Option<(usize, &'a str, bool)> {
    let naming = match registry {
        Registry::Npm => "-p --package",
        Registry::Pypi => "--from --spec",
        Registry::Image => "",
    };
    loop {
        let word = *words.get(at)?;
        let takes_next = match word.split_once('=') {
            _ if !word.starts_with('-') => return Some((at, "", false)),
            _ if lists(naming, word) => return words.get(at + 1).map(|_| (at + 1, "", true)),
            Some((option, _)) if lists(naming, option) => {
                return Some((at, &word[..=option.len()], true));
            }
            Some(_) => false,
            None => registry.takes_a_value(word),
        };
        at += 1 + usize::from(takes_next);
    }
}

/// The name and what is wanted of it. `None` for a folder on this machine.
fn split(registry: Registry, spec: &str) -> Option<(&str, Option<&str>)> {
    let is_drive = spec.get(1..3).is_some_and(|rest| rest == ":\\" || rest == ":/");
    if spec.is_empty() || spec.starts_with(['.', '/', '~']) || spec.starts_with("file:") || is_drive
    {
        return None;
    }
    let after_path = spec.rfind('/').unwrap_or(0);
    let in_last_part = |mark: char| spec[after_path..].find(mark).map(|at| after_path + at);
    let cut = match registry {
        Registry::Image => in_last_part(':').into_iter().chain(in_last_part('@')).min(),
        Registry::Npm => spec.find('#').or(in_last_part('@')).filter(|at| *at > 0),
        Registry::Pypi if spec.contains("://") => in_last_part('@'),
        Registry::Pypi => spec.find(['@', '=', '<', '>', '~', '!']),
    };
    let Some((name, wanted)) = cut.map(|at| spec.split_at(at)) else { return Some((spec, None)) };
    // A digest beats the tag before it.
    let wanted = wanted.rsplit('@').next().unwrap_or_default().trim_start_matches([':', '#']);
    Some((name.trim_end(), Some(wanted.trim())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn package(line: &str) -> Option<Package> {
        Package::of(&line.split(' ').map(str::to_owned).collect::<Vec<_>>())
    }

    #[test]
    fn only_one_exact_version_commit_or_digest_is_pinned() {
        let (commit, digest) = ("a".repeat(40), "b".repeat(64));
        for line in [
            "npx -y @scope/a@1.2.3 /x",
            "C:\\node\\NPX.cmd --package=a@1.2.3-beta.1 b",
            "uvx --python 3.12 a==1.2",
            "uvx --from a[cli]@2026.1.14 b",
            &format!("uvx --from git+https://example.com/a@{commit} b"),
            &format!("npx github:a/b#{commit}"),
            "docker run -i --rm -e A example.com:5000/a:v1.2.3",
            &format!("podman run -it a/b:latest@sha256:{digest}"),
        ] {
            assert!(package(line).unwrap().fixed().is_some(), "{line}");
        }
        for line in [
            "npx -y @scope/a b@1.2.3",
            "npx a@latest",
            "npx a@^1.2.3",
            "npx a@1.2",
            "npx a@1.2.x",
            "cmd /c npx -y a",
            "pnpm dlx a",
            "npx a/b#1.2.3",
            "uvx --with b==1.0 a",
            "uvx a>=1.2.3",
            "uvx a==1.*",
            "uv tool run a@latest",
            "uvx --from git+https://example.com/a@main b",
            "docker run -e A=1.2.3 -v a:1.2.3 example.com:5000/a",
            "docker run a:1",
            "docker run a:latest",
        ] {
            assert_eq!(package(line).unwrap().fixed(), None, "{line}");
        }
    }

    #[test]
    fn a_line_that_fetches_nothing_has_no_package() {
        for line in
            ["node a.js", "npx ./a", "uvx --from /a b", "npx -y", "docker exec a run b", "cmd"]
        {
            assert_eq!(package(line), None, "{line}");
        }
    }

    #[test]
    fn pinning_changes_the_package_and_nothing_else() {
        let digest = format!("sha256:{}", "b".repeat(64));
        for (line, version, pinned) in [
            ("npx -y @scope/a@latest a", "1.2.3", "npx -y @scope/a@1.2.3 a"),
            ("npx --package=a b", "1.2.3", "npx --package=a@1.2.3 b"),
            ("uvx -p 3.12 a>=1", "1.2", "uvx -p 3.12 a@1.2"),
            ("uvx --from a[cli] b", "1.2", "uvx --from a[cli]==1.2 b"),
            ("docker run -ie A a:latest b", &digest, &format!("docker run -ie A a@{digest} b")),
        ] {
            let (at, word) = package(line).unwrap().pinned_to(version).unwrap();
            let mut words: Vec<&str> = line.split(' ').collect();
            words[at] = &word;
            assert_eq!(words.join(" "), pinned);
            assert_eq!(package(pinned).unwrap().fixed(), Some(version));
        }
    }

    #[test]
    fn the_folder_is_the_one_that_npm_11_made() {
        assert_eq!(package("npx tavily-mcp@0.2.22").unwrap().npx_folder(), "b2dbc4400c6fb737");
    }

    #[test]
    fn a_pin_cannot_name_a_range_or_another_package() {
        for version in ["", "latest", "^1.2.3", "npm:other@1.2.3", "1.2.3 || 2", "1.2.3-a/../b"] {
            assert!(package("npx a").unwrap().pinned_to(version).is_err(), "{version}");
        }
    }
}
