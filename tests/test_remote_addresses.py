"""Where a remote server's messages and credentials may go."""

import socket

import pytest

from rig.remote import acknowledged, define, launch, self_signed, trusted

KEY = "key-3f9a1c7e5b"


def failure(host):
    reply = host.start_handshake().reply()
    assert reply.failed
    return reply.text


def test_a_closed_port_is_named_without_the_key_in_the_address(gate):
    # Bound, so that nothing else takes the port, and not listening.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        text = failure(host := launch(gate, f"http://127.0.0.1:{port}/{KEY}/mcp?key={KEY}"))
    assert f"could not connect to http://127.0.0.1:{port}" in text and "refused" in text
    assert KEY not in text + host.stderr.decode() + gate.gate_log


def test_a_wrong_path_is_named(gate, web):
    web.intercept = lambda http, _: http.send(404, "<p>No</p>", {"Content-Type": "text/html"})
    for revision in ["2025-11-25", "2026-07-28"]:
        text = failure(launch(gate, web.url, revision=revision))
        assert "404" in text and "check the address" in text


def test_a_refused_key_starts_no_sign_in_and_is_not_repeated(gate, web, browser):
    web.intercept = lambda http, _: http.send(401, {"error": f"{KEY} is not valid"})
    flags = ["--header-env", "Authorization=TOKEN"]
    text = failure(launch(gate, web.url, *flags, env={"TOKEN": f"Bearer {KEY}"}))
    assert "401" in text and KEY not in text
    assert [it.headers["Authorization"] for it in web.exchanges.items] == [f"Bearer {KEY}"]
    assert browser.tabs == []


def test_a_certificate_is_refused_until_its_file_is_trusted(gate, serve_web):
    web = serve_web(tls=self_signed(gate.work / "ca.pem"))
    assert "certificate" in failure(launch(gate, web.url, server="untrusted"))
    assert web.exchanges.items == []
    define(gate, web.url, ca_file=str(gate.work / "ca.pem"))
    assert acknowledged(gate, gate.launch().handshake()).call("read_message").ok


@pytest.mark.parametrize("keys", [{"ca_file": "/ca.pem"}, {"oauth": {"client_id": "other"}}])
def test_trusting_more_changes_the_launch_line(gate, web, keys):
    define(gate, web.url)
    gate.connect().close()
    define(gate, web.url, **keys)
    gate.launch().start_handshake()
    gate.person.question(kind="launch")


def test_plain_http_leaves_the_machine_only_if_the_profile_allows_it(gate, web):
    # The mock is the proxy, so the name is never looked up.
    url, proxy = "http://mail.invalid/mcp", {"HTTP_PROXY": web.origin}
    assert "allow_http" in failure(launch(gate, url, server="refused", env=proxy))
    assert web.exchanges.items == []
    define(gate, url, allow_http=True)
    assert acknowledged(gate, gate.launch(env=proxy).handshake()).call("read_message").ok
    assert {exchange.path for exchange in web.exchanges.items} == {url}


def test_add_can_trust_a_certificate_or_plain_http(home, web, serve_web):
    private = serve_web(tls=self_signed(home.work / "ca.pem"))
    # The mock is the proxy, so the name is never looked up.
    proxy = {"HTTP_PROXY": web.origin}
    for name, url, flags in [
        ("private", private.url, ["--ca-file", "ca.pem"]),
        ("plain", "http://mail.invalid/mcp", ["--allow-http"]),
    ]:
        home.run("add", name, "--url", url, "--yes", env=proxy, code=1)
        home.run("add", name, "--url", url, "--yes", *flags, env=proxy)
        assert home.connect(server=name, env=proxy, cwd="/").listed


def test_https_goes_through_the_proxy_and_loopback_does_not(gate, web, serve_web):
    proxy = serve_web()
    proxy.intercept = lambda http, _: http.send(403)
    env = {"https_proxy": proxy.origin, "http_proxy": proxy.origin}
    assert "proxy" in failure(launch(gate, "https://mail.invalid/mcp", server="far", env=env))
    assert trusted(gate, web.url, env=env).call("read_message").ok
    asked = {(exchange.command, exchange.path) for exchange in proxy.exchanges.items}
    assert asked == {("CONNECT", "mail.invalid:443")}


def test_a_redirect_is_followed_within_the_origin(gate, web):
    web.intercept = lambda http, _: (
        http.path == "/mcp" and http.send(307, "", {"Location": "/mcp/"})
    )
    assert trusted(gate, web.url).call("read_message").ok
    assert web.ran == ["read_message"]


@pytest.mark.parametrize("way", ["redirect", "endpoint"])
def test_nothing_follows_a_server_to_another_origin(gate, web, serve_web, way):
    other = serve_web()

    def intercept(http, message):
        if way == "redirect":
            return http.send(307, "", {"Location": other.url})
        return http.send(405) if message else http.stream(f"event: endpoint\ndata: {other.url}\n\n")

    web.intercept = intercept
    assert "another origin" in failure(launch(gate, web.url, "--header", f"X-Key: {KEY}"))
    assert other.exchanges.items == []
