"""The fixtures and helpers that the tests of remote servers share."""

import datetime
import ipaddress
import socket
import ssl
import subprocess

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from rig.issuer import Browser, Issuer
from rig.profiles import toml
from rig.real import everything
from rig.tools import MAIL
from rig.waiting import until
from rig.web import Web


@pytest.fixture
def serve_web(home):
    """Starts a mock server on loopback."""
    started = []

    def start(tools=MAIL, **options):
        started.append(Web(home.root / f"web{len(started)}.sock", tools, **options))
        return started[-1]

    yield start
    for web in started:
        web.close()


@pytest.fixture
def web(serve_web):
    return serve_web()


@pytest.fixture
def issuer():
    issuer = Issuer()
    yield issuer
    issuer.close()


@pytest.fixture
def browser(home):
    browser = Browser(home.root)
    home.env["BROWSER"] = browser.command
    return browser


def launch(home, url, *flags, server="mail", profile=None, env=None, **options):
    """A host whose shim wraps this address."""
    command = home.command("connect", server, "--url", url, *flags, profile=profile)
    return home.host(command, env, **options)


def define(home, url, mode="trust", name="default", **keys):
    lines = "".join(f"{key} = {toml(value)}\n" for key, value in {"url": url, **keys}.items())
    home.write_profile(f'mode = "{mode}"\n[mcp_servers.mail]\n{lines}', name)


def trusted(home, url, *flags, **options):
    """A host whose calls to this address all run."""
    home.write_profile('mode = "trust"\n')
    return acknowledged(home, launch(home, url, *flags, **options).handshake())


def acknowledged(home, host):
    host.listed = host.tools()
    home.run("ack", "mail")
    return host


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def start_everything(home, transport, port):
    """The real everything server, held to loopback."""
    hold = (
        "data:text/javascript,import {Server} from 'node:net'; const {listen} = Server.prototype;"
        "Server.prototype.listen = function (port, done) {"
        "return listen.call(this, port, '127.0.0.1', done) }"
    )
    node, script, _ = everything()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = home.spawn([node, "--import", hold, script, transport], {"PORT": str(port)}, **quiet)

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    until(listening, "the everything server")
    return process


def self_signed(file):
    """Writes a certificate for 127.0.0.1 to `file`, and returns a server's TLS context for it."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(names, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    file.write_bytes(certificate.public_bytes(pem))
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    file.with_suffix(".key").write_bytes(key.private_bytes(pem, *plain))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file, file.with_suffix(".key"))
    return context
