"""Two hosts call, a person answers and revokes, and meanwhile one process after another is killed.

The seed fixes each actor's choices. Where a kill lands among them is up to the scheduler.
"""

import contextlib
import itertools
import json
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from faults.history import Call, Command, History
from rig.waiting import until

TOOLS = ["create_note", "create_page", "create_card", "create_list"]
PYTHON = [sys.executable, "-I", "-S"]
HOST, SERVER = (str(Path(__file__).with_name(name)) for name in ("host.py", "server.py"))
VICTIMS = ["gate", "gate", "shim", "server", "host"]
ANSWERS = {"once": ["once"], "session": ["tool"], "always": ["tool", "--always"]}


class Driver:
    def __init__(self, home, seed):
        self.home = home
        self.seed = seed
        self.history = History()
        self._notes = home.work / "ran"
        self._numbers = itertools.count()
        self._hosts_done = threading.Event()
        self._person_done = threading.Event()
        self._commanding = threading.Event()

    def run(self, kills):
        with ThreadPoolExecutor() as pool:
            hosts = [pool.submit(self._be_host, self._dice(f"host {n}")) for n in range(2)]
            person = pool.submit(self._be_person, self._dice("person"))
            try:
                self._kill(self._dice("killer"), kills, [*hosts, person])
            finally:
                self._hosts_done.set()
                until(lambda: all(host.done() for host in hosts), "the hosts to finish", 300)
                self._person_done.set()
            for actor in [*hosts, person]:
                actor.result()
        self._take_stock()
        return self.history

    def _dice(self, actor):
        return random.Random(f"{self.seed} {actor}")

    def _be_host(self, dice):
        server = [*PYTHON, SERVER, self._notes, *TOOLS]
        shim = self.home.command("connect", "notes", "--", *server)
        while not self._hosts_done.is_set():
            host = self.home.host([*PYTHON, HOST, *shim])
            # A host whose shim has gone starts another.
            with contextlib.suppress(AssertionError, OSError):
                host.handshake()
                while not self._hosts_done.is_set():
                    self._make_calls(host, dice)
            host.close()
            host.process.stdout.close()

    def _make_calls(self, host, dice):
        requests = []
        for tool in dice.choices(TOOLS, k=dice.randint(1, 3)):
            number = next(self._numbers)
            call = self.history.calls[number] = Call(tool, host.process.pid, time.monotonic())
            requests.append((call, host.start_call(tool, {"number": number})))
        for call, request in requests:
            try:
                request.reply()
            except AssertionError as error:
                call.hung = "the stream ended" not in str(error)
                raise
        time.sleep(dice.uniform(0, 0.02))

    def _be_person(self, dice):
        while not self._person_done.is_set():
            for question in self._ask("pending") or []:
                number = question["arguments"]["number"]
                self.history.questions.append((time.monotonic(), number))
                kind = dice.choice([*ANSWERS, "always", "deny"])
                if kind == "deny":
                    self.home.run("answer", question["id"], "deny", code=None)
                else:
                    words = ["answer", question["id"], *ANSWERS[kind]]
                    self._command(kind, question["tool"], words, number)
            if dice.random() < 0.5:
                tool = dice.choice(TOOLS)
                self._command("revoke", tool, ["revoke", "notes", tool])
            self._look()

    def _ask(self, command):
        done = self.home.run(command, "--json", code=None)
        return json.loads(done.stdout) if done.returncode == 0 else None

    def _command(self, kind, tool, words, call=None):
        began = time.monotonic()
        if kind in ("always", "revoke"):
            self._commanding.set()
        confirmed = self.home.run(*words, code=None).returncode == 0
        self.history.commands.append(Command(kind, tool, began, time.monotonic(), confirmed, call))

    def _look(self):
        if (grants := self._ask("grants")) is not None:
            lasting = {grant["tool"] for grant in grants if grant["duration"] == "always"}
            self.history.looks.append((time.monotonic(), lasting))
        return grants is not None

    def _kill(self, dice, kills, actors):
        history = self.history
        while history.kills.total() < kills and not any(actor.done() for actor in actors):
            kind = dice.choice(VICTIMS)
            victims = until(lambda kind=kind: self._find(kind), f"a {kind} to kill", 120)
            # Half of the kills wait for the two stores to be written.
            self._commanding.clear()
            if dice.random() < 0.5:
                self._commanding.wait(2)
                time.sleep(dice.uniform(0, 0.04))
            else:
                time.sleep(dice.uniform(0, 0.2))
            with contextlib.suppress(psutil.NoSuchProcess):
                victim = victims[int(dice.random() * len(victims))]
                if victim.status() != psutil.STATUS_ZOMBIE:
                    victim.kill()
                    history.kills[kind] += 1

    def _find(self, kind):
        """Among the processes of this home alone."""
        mark = {"gate": "serve", "shim": "connect", "server": SERVER, "host": HOST}[kind]
        at = 1 if kind in ("gate", "shim") else len(PYTHON)
        found = []
        for process in self.home.processes():
            with contextlib.suppress(psutil.Error):
                found += [process] if process.cmdline()[at : at + 1] == [mark] else []
        return found

    def _take_stock(self):
        """Nothing is told to quit: with its hosts gone, the home must empty itself."""
        home, history = self.home, self.history
        with contextlib.suppress(AssertionError):
            until(lambda: not home.processes(), "every process to end", 60)
        history.left = [process.cmdline() for process in home.processes()]
        assert self._look(), "the grants cannot be read"
        history.ran = [tuple(json.loads(line)) for line in self._notes.read_text().splitlines()]
        history.audit = home.json("audit")
        history.chain_verifies = home.run("audit", "verify", code=None).returncode == 0
