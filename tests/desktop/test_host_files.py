"""The tray app watches hosts' files, and keeps commands from unprotecting them."""

from rig.configs import Config, stdio


def test_a_server_that_appears_unwrapped_is_told_of(idle_app, notes, home, server):
    config = Config(home, mail=stdio(server))
    home.run("protect", "--yes")
    idle_app.start()
    config.write({"mail": stdio(server)})
    notes.wait("Cursor has a server that is not protected")
    Config(home, "claude-desktop", one=stdio(server), two=stdio(server))
    notes.wait("one and two can run tools")


def test_a_command_may_protect_but_the_window_decides_on_unprotecting(app, home, server):
    config = Config(home, mail=stdio(server))
    home.run("protect", "--yes")
    assert "window" in home.run("unprotect", "--yes", code=1).stderr
    assert config.text != config.original
