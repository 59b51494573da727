//! Reads the command line of `npx` or `uvx` for the package that it names.

use std::ffi::OsString;
use std::path::Path;

use askfirst_core::registry::Registry;

use super::plan::Plan;
use super::runtime;

#[derive(Clone, Copy, PartialEq)]
pub enum Runner {
    Npx,
    Uvx,
}

impl Runner {
    pub fn of(plan: &Plan) -> Option<Self> {
        match runtime::name(Path::new(&plan.program.command)) {
            "npx" => Some(Self::Npx),
            "uvx" => Some(Self::Uvx),
            _ => None,
        }
    }

    /// The arguments that fetch the same package, and run nothing of it.
    pub fn fetching(self, args: &[OsString]) -> Vec<OsString> {
        let (registry, naming) = match self {
            Self::Npx => (Registry::Npm, ["--package", "-p"]),
            Self::Uvx => (Registry::Pypi, ["--from", "--from"]),
        };
        let mut fetching = Vec::new();
        let mut args = args.iter().filter(|arg| *arg != "--");
        let mut named = false;
        while let Some(arg) = args.next() {
            let word = arg.to_string_lossy();
            if !word.starts_with('-') {
                if !named {
                    fetching.extend([naming[0].into(), arg.clone()]);
                }
                break;
            }
            named |= naming.contains(&word.split('=').next().unwrap_or_default());
            fetching.push(arg.clone());
            if registry.takes_a_value(&word) {
                fetching.extend(args.next().cloned());
            }
        }
        let nothing: &[&str] =
            if self == Self::Npx { &["-c", "exit 0"] } else { &["python", "-c", ""] };
        fetching.into_iter().chain(nothing.iter().map(OsString::from)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fetch_names_the_package_and_leaves_out_its_arguments() {
        for (runner, line, expected) in [
            (Runner::Npx, "-y a@1 --token x", "-y --package a@1 -c exit 0"),
            (Runner::Npx, "--package=a@1 -- b /", "--package=a@1 -c exit 0"),
            (Runner::Uvx, "--python 3.12 a==1 -v", "--python 3.12 --from a==1 python -c "),
            (Runner::Uvx, "--color never a==1", "--color never --from a==1 python -c "),
            (Runner::Uvx, "--from a==1 b", "--from a==1 python -c "),
        ] {
            let args: Vec<OsString> = line.split(' ').map(Into::into).collect();
            assert_eq!(runner.fetching(&args).join(" ".as_ref()), expected);
        }
    }
}
