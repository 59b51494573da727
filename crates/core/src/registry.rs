//! The registries that a server's code comes from, and the options of the programs that run it.

/// The options whose value is the next argument.
const NPM_VALUED: &str = "-p --package --registry --cache --loglevel --prefix --userconfig -w \
    --workspace --node-options --script-shell";
const PYTHON_VALUED: &str = "--from --spec -w --with --with-editable --with-requirements -p \
    --python -i --index --index-url --default-index --extra-index-url -f --find-links \
    --exclude-newer --prerelease --resolution --index-strategy -c --constraints --overrides \
    --python-preference --env-file --directory --project --cache-dir --config-file --color \
    --link-mode --refresh-package --reinstall-package --allow-insecure-host --pip-args";
/// Docker has far more options that take a value than ones that do not.
const IMAGE_SWITCHES: &str = "--rm --interactive --tty --detach --init --privileged --read-only \
    --quiet --publish-all --no-healthcheck --oom-kill-disable --sig-proxy --use-api-socket";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Registry {
    Npm,
    Pypi,
    Image,
}

impl Registry {
    /// Whether the argument after this option of its runner is the option's value.
    pub fn takes_a_value(self, option: &str) -> bool {
        match self {
            Self::Npm => lists(NPM_VALUED, option),
            Self::Pypi => lists(PYTHON_VALUED, option),
            Self::Image if option.starts_with("--") => {
                option != "--" && !lists(IMAGE_SWITCHES, option)
            }
            Self::Image => option.trim_start_matches(['-', 'i', 't', 'd', 'q', 'P']).len() == 1,
        }
    }
}

/// Whether a list that spaces divide has this word.
pub fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}
