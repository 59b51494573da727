"""Launch lines with no fixed version. The runners are scripts that start a mock, beside caches
laid out as npm 11 and uv 0.13 leave them."""

import json
import shlex

import pytest

from rig.evidence import card, statuses
from rig.profiles import profile

DIGEST = "sha256:" + "c4" * 32


@pytest.fixture
def server(home):
    server = home.mock()
    (folder := home.root / "bin").mkdir()
    for runner in ("npx", "uvx", "docker"):
        (folder / runner).write_text(
            f"""#!/bin/sh\n[ "$1" = image ] && exec echo '["example/mail@{DIGEST}"]'\n"""
            f'exec {shlex.join(server.command)} "$@"\n'
        )
        (folder / runner).chmod(0o755)
    home.env["PATH"] = f"{folder}:{home.env['PATH']}"
    for spec, version in [("@example/mail", "1.4.2"), ("@example/mail@2.0.0", "2.0.0")]:
        installed = home.root / "user/.npm/_npx" / version
        (package := installed / "node_modules/@example/mail").mkdir(parents=True)
        (installed / "package.json").write_text(json.dumps({"_npx": {"packages": [spec]}}))
        (package / "package.json").write_text(json.dumps({"version": version}))
    for version in ("0.9", "0.10"):
        environment = home.root / "user/.cache/uv/environments-v2/a" / version
        (environment / f"lib/python3.11/site-packages/mcp_mail-{version}.dist-info").mkdir(
            parents=True
        )
    return server


@pytest.mark.parametrize(
    ("line", "pinned"),
    [
        ("npx -y @example/mail inbox", "-y @example/mail@1.4.2 inbox"),
        ("uvx --from mcp-mail mail", "--from mcp-mail==0.10 mail"),
        ("docker run -i --rm example/mail:latest", f"run -i --rm example/mail@{DIGEST}"),
    ],
)
def test_the_version_in_use_is_offered_and_pinned_without_a_question(home, server, line, pinned):
    home.write_profile("# Mine.\n" + profile(line.split()))
    assert "askfirst pin mail" in home.run("test", "mail").stdout
    assert statuses(home)["Source pinned"] == "gap" and card(home)["pin"] in pinned
    home.run("pin", "mail")
    assert "not pinned" not in home.run("test", "mail").stdout
    assert " ".join(server.run.args).endswith(pinned)
    assert statuses(home)["Source pinned"] == "pass"
    assert home.profile_file().read_text().startswith("# Mine.\n")
    assert "already" in home.run("pin", "mail").stdout

    home.write_profile(profile(line.split()))
    assert "launch line has changed" in home.run("test", "mail", code=1).stderr


def test_pinning_does_not_acknowledge_another_change_to_the_line(home, server):
    home.write_profile(profile(["npx", "@example/mail"]))
    home.run("test", "mail")
    home.write_profile(profile(["npx", "@example/mail", "--allow-sending"]))
    home.run("pin", "mail")
    assert "launch line has changed" in home.run("test", "mail", code=1).stderr


def test_a_version_that_is_not_found_is_asked_for_and_never_guessed(home, server):
    home.write_profile(profile(["npx", "other"]))
    home.run("test", "mail")
    assert "not found" in home.run("pin", "mail", code=1).stderr
    assert "exact version" in home.run("pin", "mail", "latest", code=1).stderr
    home.run("pin", "mail", "3.1.0")
    assert card(home)["version"] == "3.1.0"


def test_for_a_wrapped_server_the_person_is_told_what_to_write(home, server):
    home.serve()
    home.connect(["npx", "-y", "@example/mail"])
    assert "not pinned" in home.status()["warnings"][0]
    assert "with @example/mail@1.4.2" in home.run("pin", "mail", code=1).stderr
