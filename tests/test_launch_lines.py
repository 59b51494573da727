"""A different launch line under the same name asks before anything starts."""

import pytest

from rig.profiles import profile


def launch_question(gate, server, command=None, **options):
    """Starts a host whose line must ask. Returns the host, its handshake and the question."""
    launches = len(server.runs)
    host = gate.launch(command, **options)
    greeting = host.start_handshake()
    question = gate.person.question(kind="launch", server="mail")
    assert len(server.runs) == launches
    return host, greeting, question


def test_an_approved_launch_line_starts_and_both_lines_stay_known(gate, server, person):
    gate.connect(server)
    other = [*server.command, "--more"]
    host, greeting, question = launch_question(gate, server, other)
    person.answer(question, "server")
    host.handshake(greeting)
    assert server.run.args == ["--more"]

    gate.restart()
    assert gate.connect(other).listed and gate.connect(server).listed


def test_once_starts_a_launch_line_without_acknowledging_it(gate, server, person):
    gate.connect(server)
    other = [*server.command, "--more"]
    host, greeting, question = launch_question(gate, server, other)
    person.answer(question, "once")
    host.handshake(greeting).close()
    launch_question(gate, server, other)


def test_a_denied_launch_line_starts_nothing(gate, server, person):
    gate.connect(server)
    _, greeting, question = launch_question(gate, server, [*server.command, "--more"])
    person.answer(question, "deny")
    assert "error" in greeting.reply()
    assert len(server.runs) == 1


def test_trust_does_not_cover_a_launch_line(gate, server):
    gate.trusted(server)
    launch_question(gate, server, [*server.command, "--more"])


def test_unattended_refuses_a_launch_line_until_it_is_acknowledged(gate, server):
    gate.acknowledged(server, mode="unattended")
    other = [*server.command, "--more"]
    assert "error" in gate.launch(other).start_handshake().reply()
    assert len(server.runs) == 1
    gate.run("ack", "mail")
    assert gate.connect(other).listed


def test_an_unanswered_launch_gets_the_host_a_timely_error(gate, server, person):
    gate.acknowledged(server, ask_timeout=1)
    other = [*server.command, "--more"]
    _, greeting, question = launch_question(gate, server, other)
    assert "error" in greeting.reply()
    person.answer(question, "server")
    assert gate.connect(other).listed


@pytest.mark.parametrize("variable", ["NODE_OPTIONS", "PYTHONPATH", "LD_LIBRARY_PATH"])
def test_a_variable_that_loads_code_is_part_of_the_line(gate, server, variable):
    gate.connect(server)
    launch_question(gate, server, server, env={variable: str(gate.work)})


def test_other_variables_and_the_directory_are_not(gate, server):
    gate.connect(server, env={"TOKEN": "old"})
    assert gate.connect(server, env={"TOKEN": "new", "TERM": "dumb"}, cwd=gate.root).listed


def test_a_relative_path_is_resolved(gate, server):
    for name in "ab":
        (gate.work / name).mkdir()
        (gate.work / name / "start.sh").write_text('exec "$@"\n')
    command = ["sh", "start.sh", *server.command]
    gate.connect(command, cwd=gate.work / "a")
    assert gate.connect(["sh", gate.work / "a/start.sh", *server.command]).listed
    launch_question(gate, server, command, cwd=gate.work / "b")


def test_a_defined_servers_env_counts_as_written_and_no_secret_goes_first(gate, server, person):
    gate.run("secret", "set", "TOKEN", input="first-secret-value")
    gate.write_profile(profile(server, env={"A": "${TOKEN}"}))
    gate.connect().close()
    gate.run("secret", "set", "TOKEN", input="second-secret-value")
    gate.connect().close()

    gate.write_profile(profile(server, env={"A": "${TOKEN}", "B": "1"}))
    launch_question(gate, server)
    assert "secret-value" not in gate.run("pending", "--json").stdout
