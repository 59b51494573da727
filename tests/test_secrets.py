"""Secrets reach their server, and nothing else."""

import pytest

from rig.files import holding
from rig.profiles import profile
from rig.server import text_result

VALUE = "plum-orchard-41-lantern"


def test_a_defined_server_gets_a_safe_baseline_and_its_own_env(home, server):
    home.serve(env={"GATES_TOKEN": "1"})
    home.write_profile(profile(server, env={"OWN": "1"}))
    home.connect(env={"HOSTS_TOKEN": "1", "NODE_OPTIONS": "--inspect"})
    assert server.run.env.keys() >= {"OWN", "PATH", "HOME"}
    assert not server.run.env.keys() & {"GATES_TOKEN", "HOSTS_TOKEN", "NODE_OPTIONS"}


@pytest.mark.parametrize("typed", [VALUE, VALUE + "\n", VALUE + "\r\n"])
def test_a_secret_set_with_no_gate_reaches_its_server(home, server, typed):
    home.run("secret", "set", "TOKEN", input=typed)
    home.write_profile(profile(server, env={"AUTH": "Bearer ${TOKEN}"}))
    home.serve()
    home.connect(env={"TOKEN": "the caller's"})
    assert server.run.env["AUTH"] == f"Bearer {VALUE}"


def test_the_callers_variable_serves_when_there_is_no_secret(gate, server):
    gate.write_profile(profile(server, env={"AUTH": "${TOKEN}"}))
    gate.connect(env={"TOKEN": "${HOME} of the caller"})
    assert server.run.env["AUTH"] == "${HOME} of the caller"


def test_a_missing_secret_is_named_before_anything_starts(gate, server):
    gate.run("profile", "create", "work")
    gate.run("secret", "set", "MAIL_TOKEN", input=VALUE, profile="work")
    gate.write_profile(profile(server, env={"AUTH": "${MAIL_TOKEN}"}))
    assert "MAIL_TOKEN" in gate.launch().start_handshake().reply()["error"]["message"]
    assert server.runs == []


def test_secrets_are_listed_by_name_and_deleted(home):
    home.run("secret", "set", "TOKEN", input=VALUE)
    listing = home.run("secret", "list").output + home.run("secret", "list", "--json").output
    assert "TOKEN" in listing and VALUE not in listing
    home.run("secret", "delete", "TOKEN")
    assert home.json("secret", "list") == []


def test_a_secret_in_args_works_and_draws_a_warning(gate, server):
    gate.run("secret", "set", "TOKEN", input=VALUE)
    gate.write_profile(profile(server, args=["--token=${TOKEN}"]))
    output = gate.run("test", "mail").output
    assert server.run.args == [f"--token={VALUE}"]
    assert "other programs" in output.lower() and VALUE not in output


def test_a_wrapped_server_cannot_name_a_secret(gate, server):
    gate.run("secret", "set", "TOKEN", input=VALUE)
    gate.connect([*server.command, "${TOKEN}"], env={"AUTH": "${TOKEN}"})
    assert (server.run.args, server.run.env["AUTH"]) == (["${TOKEN}"], "${TOKEN}")


def test_a_secret_is_masked_in_errors_and_is_in_no_file(keyring, home, server, person):
    home.serve()
    home.run("secret", "set", "TOKEN", input=VALUE)
    chatty = ["sh", "-c", 'echo "token is $AUTH, said the server" >&2; exec "$@"', "sh"]
    home.write_profile(profile(chatty + server.command, env={"AUTH": "${TOKEN}"}))
    server.on_call["read_message"] = lambda run, call: run.fail(call, -32000, f"bad {VALUE}")
    server.on_call["search_messages"] = lambda *_: {**text_result(f"bad {VALUE}"), "isError": True}
    host = home.connect()

    assert person.decide(host, "read_message", "reading").text.startswith("bad ")
    assert host.call("search_messages").text.startswith("bad ")
    person.decide(host, "create_draft", "once", {"subject": f"it is {VALUE}"})
    assert server.calls[-1].params["arguments"] == {"subject": f"it is {VALUE}"}
    host.await_stderr("said the server")
    shown = [home.run(*words).output for words in (["audit", "--json"], ["status"], ["list"])]
    assert VALUE not in "".join([*shown, host.received.decode(), home.logs()])

    host.close()
    home.quit()
    assert holding(home.root, VALUE) == []


def test_a_long_secret_comes_back_whole_from_the_keyring(keyring, home, server):
    value = "é0123456789" * 900
    home.run("secret", "set", "TOKEN", input=value)
    home.write_profile(profile(server, env={"AUTH": "${TOKEN}"}))
    home.serve()
    home.connect()
    assert server.run.env["AUTH"] == value
