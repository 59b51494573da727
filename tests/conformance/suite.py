"""Runs each client scenario of the official suite, one at a time, and counts those that pass."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUITE = ["node", str(HERE / "node_modules/@modelcontextprotocol/conformance/dist/index.js")]
HOST = shlex.join([sys.executable, "-m", "conformance.host"])
REVISIONS = ["2025-11-25", "2026-07-28"]


def scenarios(revision):
    listing = subprocess.check_output([*SUITE, "list", "--client"], text=True)
    return [name for name, tags in re.findall(r"- (\S+) \[(.*)\]", listing) if revision in tags]


def passes(scenario, revision):
    """A warning fails a scenario, and so does one in which every check was skipped."""
    options = ["--command", HOST, "--scenario", scenario, "--spec-version", revision]
    done = subprocess.run(
        [*SUITE, "client", *options], cwd=HERE.parent, capture_output=True, text=True
    )
    report = done.stdout + done.stderr
    clean = re.search(r"Passed: [1-9]\d*/\d+, 0 failed, 0 warnings", report)
    passed = done.returncode == 0 and clean is not None
    print(f"{'ok    ' if passed else 'FAILED'} {revision} {scenario}", flush=True)
    if not passed:
        print(report, file=sys.stderr)
    return passed


def main(wanted):
    outcomes = {
        revision: [passes(name, revision) for name in scenarios(revision) if wanted in name]
        for revision in REVISIONS
    }
    for revision, passed in outcomes.items():
        print(f"{revision}: {sum(passed)} of {len(passed)} scenarios pass")
    every = [outcome for passed in outcomes.values() for outcome in passed]
    return 0 if every and all(every) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1] if len(sys.argv) > 1 else ""))
