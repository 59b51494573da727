# Sourced by every script: goes to the top of the project and finds what scripts/setup installed.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

PATH=$PWD/.tools/node/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
target=${CARGO_TARGET_DIR:-$PWD/target}
cross_targets="x86_64-pc-windows-msvc aarch64-apple-darwin"
wine_target=x86_64-pc-windows-gnu

case $(uname -s) in
  Linux) os=linux venv_bin=bin exe= ;;
  Darwin) os=macos venv_bin=bin exe= ;;
  MINGW* | MSYS* | CYGWIN*) os=windows venv_bin=Scripts exe=.exe PATH="$PATH:/c/Program Files (x86)/NSIS" ;;
  *) os=other venv_bin=bin exe= ;;
esac

have() { command -v "$1" >/dev/null; }
step() { printf '==> %s\n' "$*" >&2; }
fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    fail "There is no sudo. As root, run:" "  $*"
  fi
}
