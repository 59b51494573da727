"""Stores what the built programs write, as the homes of a new format version:

    PYTHONPATH=tests scripts/desktop-session .tools/venv/bin/python -m homes.make VERSION

`file` has only met the commands, and keeps the keyring's entries in a file. `keyring` has met the
tray app and a real Secret Service.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from homes import stored
from homes.stored import HOMES, HOST_FILE, KEYRING, LINES, LONG_TOKEN, MAIL_TOKEN, NOTES_KEY, Place
from rig.home import PROJECT, TRAY, Home
from rig.issuer import Browser, Issuer
from rig.keyring import Keyring
from rig.server import text_result
from rig.tools import DELETE, DRAFT, FULL_MAIL, LABEL, MAIL, READ, SEND
from rig.waiting import DEADLINE
from rig.web import Web

# So that no row and no token expires, whenever the tests run.
DAYS = 36500
MAIL_SERVER = """[mcp_servers.mail]
command = "mail-server"
env = { MAIL_TOKEN = "${MAIL_TOKEN}" }
"""
# Written as a person would, so that only a backup can bring it back.
HOST_CONFIG = f"""{{
\t"mcpServers": {{
\t\t"notes": {{"env": {{"NOTES_API_KEY": "{NOTES_KEY}"}},   "command": "notes-server"}}
\t}}
}}
"""
REWORDED = {**LABEL, "description": "Create a new label, in any colour."}
TOOLS = [REWORDED if tool is LABEL else tool for tool in FULL_MAIL]
# Its record keeps this definition masked.
QUOTING = [
    {**DRAFT, "description": f"Create a draft as {LINES}."} if it is DRAFT else it for it in MAIL
]


def decide_on_mail(home: Home) -> None:
    """Leaves a grant of each reach, a block, a revocation, an unreviewed change and a check."""
    mail, person = home.mock(FULL_MAIL), home.person
    mail.on_call[READ["name"]] = lambda run, _: (
        text_result("Inbox") if run.env["MAIL_TOKEN"] else text_result("401") | {"isError": True}
    )
    stored.install(home, mail=mail, notes=home.mock(MAIL))
    home.write_profile(MAIL_SERVER)
    home.serve()
    home.run("audit", "retention", "--days", DAYS)
    home.run("secret", "set", "MAIL_TOKEN", input=MAIL_TOKEN)
    host = home.connect()
    home.run("ack", "mail")
    person.decide(host, READ["name"], "reading", always=True)
    person.decide(host, DRAFT["name"], "tool", {"subject": "Grüße"}, always=True)
    person.decide(host, LABEL["name"], "tool", always=True)
    person.decide(host, SEND["name"], "tool", always=True)
    home.run("revoke", "mail", SEND["name"])
    person.decide(host, DELETE["name"], "block")
    home.run("lock", "askfirst.lock")
    mail.change(TOOLS)
    host.tools()
    host.close()
    notes = ["--owner", "Support", "--notes", "For the shared mailbox."]
    home.run("review", "mail", *notes, "--example", READ["name"], "--expect", "Inbox")
    home.run("check", "mail")


def protect_notes(home: Home) -> None:
    (file := home.root / HOST_FILE).parent.mkdir()
    file.write_text(HOST_CONFIG)
    home.run("protect", "--move-keys", "--yes")
    entry = json.loads(file.read_text())["mcpServers"]["notes"]
    host = home.host([entry["command"], *entry["args"]], entry["env"]).handshake()
    host.tools()
    home.person.decide(host, DRAFT["name"], "server", always=True)
    host.close()


def sign_in(home: Home, web: Web) -> None:
    browser = Browser(home.root)
    home.env["BROWSER"] = browser.command
    home.restart()
    home.write_profile(f'mode = "trust"\n[mcp_servers.remote]\nurl = "{web.url}"\n', "work")
    login = home.spawn(home.command("login", "remote", profile="work"), stdin=subprocess.DEVNULL)
    browser.sign_in()
    assert login.wait(DEADLINE) == 0


def make_file_home(target: Path) -> None:
    with closing(Home()) as home, closing(Issuer()) as issuer:
        issuer.set(seconds=DAYS * 86400)
        decide_on_mail(home)
        protect_notes(home)
        with closing(Web(home.root / "web.sock", MAIL, issuer=issuer)) as web:
            sign_in(home, web)
        home.quit()
        write_json(home.work / "audit.json", home.json("audit"))
        write_json(home.work / "tools.json", {"mail": TOOLS, "notes": MAIL})
        (home.work / "unprotected.json").write_text(HOST_CONFIG)
        store(home, target, Place(str(home.root), web.url, issuer.url))


def make_keyring_home(target: Path) -> None:
    with closing(Keyring()) as keyring, closing(Home()) as home:
        keyring.start()
        home.env |= {"ASKFIRST_STORE": "keyring", "DBUS_SESSION_BUS_ADDRESS": keyring.address}
        stored.install(home, mail=home.mock(QUOTING))
        home.write_profile(MAIL_SERVER.replace(" }", ', LINES = "${LINES}" }'))
        home.run("secret", "set", "LINES", input=LINES)
        home.run("audit", "retention", "--days", DAYS)
        home.run("secret", "set", "MAIL_TOKEN", input=LONG_TOKEN)
        home.serve()
        home.person.decide(home.connect(), DRAFT["name"], "tool", always=True)
        home.restart()
        home.quit()
        desktop = {name: os.environ.get(name, "") for name in ("DISPLAY", "XAUTHORITY")}
        home.start_gate([str(TRAY)], desktop)
        home.run("reload")
        home.quit()
        # They lead to the desktop of the machine that made the home.
        state = home.path / "state.json"
        state.write_text(json.dumps(json.loads(state.read_text()) | {"desktop": {}}))
        write_json(home.work / "tools.json", {"mail": QUOTING})
        place = Place(str(home.root))
        write_json(home.root / KEYRING, stored.entries_of(keyring, place))
        store(home, target, place)


def write_json(file: Path, value: object) -> None:
    file.write_text(json.dumps(value, indent=1) + "\n")


def store(home: Home, target: Path, place: Place) -> None:
    home.run("audit", "verify")
    assert not (home.path / "askfirst.db-wal").exists(), "the database is still open"
    kept = [file for file in stored.files_in(home.path) if not file.name.endswith(("lock", ".log"))]
    kept += stored.files_in(home.work)
    kept += [file for file in (home.root / HOST_FILE, home.root / KEYRING) if file.exists()]
    stored.copy(kept, home.root, target, place, Place())
    own = [home.root.name, str(PROJECT), sys.prefix]
    for file in stored.files_in(target):
        assert not [text for text in own if text.encode() in file.read_bytes()], file


def main() -> None:
    if len(sys.argv) != 2 or not sys.argv[1].isdigit() or "DESKTOP_SESSION_DIR" not in os.environ:
        sys.exit(__doc__)
    folder = HOMES / sys.argv[1]
    if folder.exists():
        sys.exit(f"{folder} exists, and is never made again. Give the next version.")
    try:
        make_file_home(folder / "file")
        make_keyring_home(folder / "keyring")
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


if __name__ == "__main__":
    main()
