"""A confined server reaches only what its profile lists."""

import os
import shutil
import socket
import sys
from pathlib import Path

import pytest

from rig import confined, processes, real
from rig.profiles import profile
from rig.waiting import until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="run only on Linux so far")

PROBE = [sys.executable, "-I", confined.__file__]
# Where this machine's packages come from, if it is not the usual place.
SOURCES = {
    name: value
    for name, value in os.environ.items()
    if name.upper() in {"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "NPM_CONFIG_REGISTRY", "UV_INDEX"}
}


def start(gate, command=PROBE, wrapped=False, env=None, **sandbox):
    sandbox = {key: own if key == "network" else [*map(str, own)] for key, own in sandbox.items()}
    defined = None if wrapped else command
    gate.write_profile(profile(defined, mode="trust", sandbox=sandbox, env=env or {}))
    host = gate.connect(command if wrapped else None)
    gate.run("ack", "mail")
    return host


def can(host, tool, at=None):
    return host.call(tool, {"at": str(at) if isinstance(at, Path) else at}).ok


@pytest.fixture
def folders(gate):
    folders = [gate.work / name for name in ("shown", "open", "closed")]
    for folder in folders:
        folder.mkdir()
        (folder / "note").write_text(f"in {folder.name}")
    return folders


@pytest.mark.parametrize("wrapped", [False, True])
def test_the_filesystem_server_told_that_it_may_use_everything_cannot(gate, folders, wrapped):
    shown, writable, closed = folders
    (writable / "link").symlink_to(closed / "note")
    host = start(gate, real.filesystem("/"), wrapped, read=[shown], write=[writable])

    def writes(path):
        return host.call("write_file", {"path": str(path), "content": "new"}).ok

    assert host.call("read_text_file", {"path": str(shown / "note")}).text == "in shown"
    assert writes(writable / "new") and (writable / "new").read_text() == "new"
    for path in (closed / "note", writable / "link", gate.profile_file()):
        assert host.call("read_text_file", {"path": str(path)}).failed
    for path in (shown / "note", closed / "new", gate.work / "new", gate.root / "user/.profile"):
        assert not writes(path)


@pytest.mark.parametrize("key", ["read", "write"])
@pytest.mark.parametrize("wide", ["/", "root"])
def test_no_list_opens_the_home_or_a_socket(gate, folders, key, wide):
    addresses = [str(gate.root / "run/bus"), f"\0{gate.root}/bus"]
    with socket.socket(socket.AF_UNIX) as named, socket.socket(socket.AF_UNIX) as abstract:
        for listener, address in zip((named, abstract), addresses, strict=True):
            listener.bind(address)
            listener.listen()
        host = start(gate, network=True, **{key: [gate.root if wide == "root" else wide]})
        assert can(host, "read", folders[2] / "note")
        assert not can(host, "read", gate.profile_file())
        assert not can(host, "write", gate.path / "new")
        assert not can(host, "rename", gate.path) and not can(host, "rename", gate.root)
        for address in [*addresses, str(gate.path / "gate.sock")]:
            assert not can(host, "connect", address)
        assert not Path(host.call("temporary").text).exists()


def test_a_tilde_is_the_users_directory(gate):
    (gate.root / "user/note").write_text("mine")
    assert can(start(gate, read=["~"]), "read", gate.root / "user/note")


def test_the_network_is_off_until_an_edit_restarts_the_server_with_it(gate):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host = start(gate)
        assert not can(host, "connect", listener.getsockname())
        gate.write_profile(profile(PROBE, mode="trust", sandbox={"network": True}))
        assert "state" in host.call("connect", {"at": listener.getsockname()}).text
        assert can(host, "connect", listener.getsockname())


def test_the_temporary_folder_is_private(gate):
    host = start(gate)
    made = Path(host.call("temporary").text)
    assert can(host, "write", made) and not made.exists()


def test_a_confined_tree_ends_with_its_host(gate):
    host = start(gate)
    assert can(host, "linger")
    until(lambda: processes.running(gate.root, "600"), "the process that lingers")
    host.process.kill()
    until(lambda: not processes.running(gate.root, "600"), "its end")


def test_a_link_that_the_server_could_have_made_is_not_followed(gate, folders):
    _, writable, closed = folders
    (writable / "link").symlink_to(closed)
    sandbox = {"write": [str(writable)], "read": [str(writable / "link")]}
    gate.write_profile(profile(PROBE, sandbox=sandbox))
    assert "a link" in gate.launch().start_handshake().reply().text


@pytest.mark.parametrize(("path", "why"), [("/no/such", "does not exist"), ("docs", "full path")])
def test_a_wrong_path_stops_the_server_with_the_cause(gate, server, path, why):
    gate.write_profile(profile(server, sandbox={"read": [path]}))
    assert why in gate.launch().start_handshake().reply().text


def test_a_server_does_not_start_where_its_sandbox_cannot_be_enforced(home, server):
    without_namespaces = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns"]
    home.write_profile(profile(server, sandbox={}))
    home.start_gate([*without_namespaces, *home.command("serve")])
    assert "sandbox cannot be enforced" in home.launch().start_handshake().reply().text
    assert server.runs == []


def test_npx_runs_confined_with_no_network_and_no_folders_listed(gate, folders):
    command = ["npx", "-y", "@modelcontextprotocol/server-filesystem@2026.8.31", "/"]
    host = start(gate, command, env=SOURCES, read=[folders[0]])
    for folder, allowed in ((folders[0], True), (folders[2], False)):
        assert host.call("read_text_file", {"path": str(folder / "note")}).ok == allowed
    assert not (gate.root / "user/.npm").exists()


def test_uvx_runs_confined_with_no_network_and_no_folders_listed(gate):
    uvx = shutil.which("uvx", path=Path(sys.executable).parent)
    host = start(gate, [uvx, "mcp-server-time==2026.8.18"], env=SOURCES)
    assert host.call("get_current_time", {"timezone": "UTC"}).ok
