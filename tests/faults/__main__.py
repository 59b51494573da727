"""A long run of the fault driver, against a real keyring. Prints its figures."""

import argparse
import resource
import sys
from collections import Counter

from faults.driver import Driver
from faults.history import RULES
from rig.home import Home
from rig.keyring import Keyring


def run(kills, seed):
    keyring, home = Keyring(), Home()
    try:
        keyring.start()
        del home.env["ASKFIRST_STORE"]
        home.env["DBUS_SESSION_BUS_ADDRESS"] = keyring.address
        history = Driver(home, seed).run(kills)
        report(history)
        return history
    finally:
        try:
            home.close()
        finally:
            keyring.close()


def report(history):
    print("kills:", history.kills.total(), dict(history.kills))
    print("calls:", len(history.calls), "sent,", len(history.ran), "ran")
    commands = Counter((command.kind, command.confirmed) for command in history.commands)
    for kind in ("once", "session", "always", "revoke"):
        print(f"{kind}: {commands[kind, True]} confirmed, {commands[kind, False]} not")
    print("looks at the grants:", len(history.looks))
    for rule in RULES:
        found = rule(history)
        print(f"{rule.__name__.replace('_', ' ')}: {len(found)}", *found[:5])


parser = argparse.ArgumentParser(prog="scripts/faults", description=__doc__)
parser.add_argument("--kills", type=int, default=1000)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
# The rig keeps the pipes of every host that it has started.
resource.setrlimit(resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
result = run(options.kills, options.seed)
sys.exit(any(rule(result) for rule in RULES))
