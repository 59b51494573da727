"""A fresh home, with no desktop and no keyring, and everything that a test starts in it."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from rig import processes
from rig.host import Host
from rig.person import Person
from rig.profiles import profile
from rig.server import Server
from rig.tools import MAIL
from rig.waiting import DEADLINE, until

PROJECT = Path(__file__).resolve().parents[2]
BIN_DIR = Path(os.environ.get("ASKFIRST_BIN_DIR") or PROJECT / "target/debug").resolve()
ASKFIRST = BIN_DIR / "askfirst"
TRAY = BIN_DIR / "askfirst-tray"


class Home:
    """`path` is Askfirst's home, `work` a folder for the test, `env` what every program gets."""

    def __init__(self):
        # pytest's own folders have names too long for a socket.
        self.root = Path(tempfile.mkdtemp(prefix="askfirst-")).resolve()
        self.path = self.root / "home"
        self.work = self.root / "work"
        for folder in ("work", "user", "run"):
            (self.root / folder).mkdir(mode=0o700)
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(self.root / "user"),
            "XDG_RUNTIME_DIR": str(self.root / "run"),
            "ASKFIRST_HOME": str(self.path),
            "ASKFIRST_STORE": "file",
        }
        self.person = Person(self)
        self.gate = None
        self._log = self.root / "gate.log"
        self._started = []
        self._hosts = []
        self._servers = []

    def run(self, *words, profile=None, input="", env=None, code=0):
        """Runs a command. `code` is the exit code that it must have, or None for any."""
        done = subprocess.run(
            self.command(*words, profile=profile),
            input=input,
            env=self.env | (env or {}),
            cwd=self.work,
            capture_output=True,
            encoding="utf-8",
            timeout=DEADLINE,
        )
        done.output = done.stdout + done.stderr
        assert code in (None, done.returncode), f"{words} exited {done.returncode}: {done.output}"
        return done

    def json(self, *words, **options):
        return json.loads(self.run(*words, "--json", **options).stdout)

    def command(self, *words, profile=None):
        return [str(ASKFIRST), *(["-p", profile] if profile else []), *map(str, words)]

    def spawn(self, command, env=None, cwd=None, **streams):
        environment = self.env | (env or {})
        process = subprocess.Popen(command, env=environment, cwd=cwd or self.work, **streams)
        self._started.append(process)
        return process

    def serve(self, *flags, env=None):
        return self.start_gate(self.command("serve", *flags), env)

    def start_gate(self, command, env=None):
        with self._log.open("ab") as log:
            self.gate = self.spawn(command, env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        until(lambda: self.gate.poll() is not None or self.has_gate(), "the gate to start")
        assert self.gate.poll() is None, f"the gate exited: {self.gate_log}"
        return self.gate

    def has_gate(self):
        return self.run("status", code=None).returncode == 0

    def quit(self):
        self.run("quit")
        if self.gate:
            self.gate.wait(DEADLINE)
        until(lambda: not self.has_gate(), "the gate to stop")

    def restart(self):
        """Ends every host and the gate, and starts a new gate."""
        for host in self._hosts:
            host.close()
        self.quit()
        self.serve()

    @property
    def gate_log(self):
        return self._log.read_text(errors="replace") if self._log.exists() else ""

    def status(self, server="mail", profile=None):
        """One server's part of `status`."""
        servers = self.json("status", profile=profile)["servers"]
        return next(row for row in servers if row["name"] == server)

    def changes(self, *words, profile=None):
        """What waits for review, as {tool: change}."""
        return {row["tool"]: row["change"] for row in self.json("changes", *words, profile=profile)}

    def profile_file(self, name="default"):
        return self.path / "profiles" / f"{name}.toml"

    def write_profile(self, text, name="default", reload=True):
        """Saves a profile as an editor would, and has a running gate read it."""
        file = self.profile_file(name)
        for folder in (self.path, file.parent):
            folder.mkdir(mode=0o700, exist_ok=True)
        draft = self.root / "profile.new"
        draft.write_bytes(text if isinstance(text, bytes) else text.encode())
        draft.replace(file)
        if reload and self.gate and self.gate.poll() is None:
            self.run("reload", profile=name, code=None)

    def mock(self, tools=MAIL, **options):
        """A mock server. Nothing starts until something runs its `command`."""
        self._servers.append(Server(self.root / f"{len(self._servers)}.sock", tools, **options))
        return self._servers[-1]

    def launch(self, command=None, server="mail", profile=None, env=None, cwd=None, **options):
        """A host that has started its shim. With no command, the profile defines the server."""
        wrapped = ["--", *getattr(command, "command", command)] if command else []
        shim = self.command("connect", server, *wrapped, profile=profile)
        return self.host(shim, env, cwd, **options)

    def host(self, command, env=None, cwd=None, **options):
        """A host that speaks to any command."""
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self._hosts.append(Host(self.spawn(command, env, cwd, **pipes), **options))
        return self._hosts[-1]

    def connect(self, command=None, **options):
        """The same, after the handshake and a first tool list, which is kept as `listed`."""
        host = self.launch(command, **options).handshake()
        host.listed = host.tools()
        return host

    def acknowledged(self, server, **rules):
        """A host in a session with `server`, whose tools are acknowledged, under these rules."""
        if rules:
            self.write_profile(profile(**rules))
        host = self.connect(server)
        self.run("ack", "mail")
        return host

    def trusted(self, server):
        """A host whose calls to `server` all run."""
        return self.acknowledged(server, mode="trust")

    def processes(self):
        return processes.started_in(self.root)

    def await_processes(self, *staying):
        """Returns once only these run. A gate's watchdog outlives it by a moment."""
        pids = {process.pid for process in staying}
        until(lambda: {it.pid for it in self.processes()} == pids, "the other processes to end")

    def close(self):
        """Ends everything. Fails if a process stays behind, or a host was sent a stray line."""
        try:
            for host in self._hosts:
                host.close()
            self.run("quit", code=None)
            self.await_processes()
        finally:
            for command in processes.kill(self.processes()):
                print("left behind:", command)
            for process in self._started:
                process.kill()
                process.wait()
            for server in self._servers:
                server.close()
            shutil.rmtree(self.root, ignore_errors=True)
        assert [line[:200] for host in self._hosts for line in host.not_messages] == []

    def logs(self):
        shims = (host.stderr[-2000:].decode(errors="replace") for host in self._hosts)
        return "\n".join([self.gate_log[-4000:], *shims]).strip()
