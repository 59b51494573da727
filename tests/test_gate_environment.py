"""What one host meant for its server stays out of the gate that its shim starts."""

from rig import processes
from rig.remote import define


def test_a_gate_inherits_only_what_it_needs_and_the_server_gets_the_rest(home, server):
    names = ["HTTPS_PROXY", "all_proxy", "DATABASE_URL", "SSL_CERT_FILE", "NODE_OPTIONS", "REGION"]
    home.connect(server, env=dict.fromkeys(names, "for-mail") | {"TZ": "UTC", "CODEX_HOME": "/x"})
    [gate] = processes.running(home.root, "serve")
    assert "for-mail" not in gate.environ().values()
    assert gate.environ().keys() >= {"PATH", "HOME", "TZ", "CODEX_HOME", "XDG_RUNTIME_DIR"}
    assert all(server.run.env[name] == "for-mail" for name in names)


def test_a_proxy_serves_only_the_session_that_named_it(home, web, serve_web):
    # Each mock is a proxy, so the name is never looked up.
    define(home, "http://mail.invalid/mcp", allow_http=True)
    assert home.connect(env={"http_proxy": web.origin}).listed
    other = serve_web()
    assert home.connect(env={"ALL_PROXY": other.origin}).listed
    for proxy in (web, other):
        assert [message.method for message in proxy.messages].count("initialize") == 1
