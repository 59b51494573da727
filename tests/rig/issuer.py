"""A real authorisation server, the checks that a server behind it makes, and a browser."""

import base64
import json
import shlex
import subprocess
import sys
import urllib.error
import urllib.request
from urllib.parse import parse_qs, urlencode, urlsplit

from rig.real import NODE
from rig.waiting import DEADLINE, until

METADATA = "/.well-known/oauth-protected-resource/mcp"


def fetch(url, *handlers, data=None, headers=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), *handlers)
    return opener.open(urllib.request.Request(url, data, headers or {}), timeout=DEADLINE)


def query(url):
    return {key: values[0] for key, values in parse_qs(urlsplit(url).query).items()}


class Issuer:
    def __init__(self):
        command = ["node", str(NODE / "issuer.js")]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = next(line for line in self._process.stdout if line.startswith("http")).strip()
        # Tokens that the server turns away though the issuer still honours them.
        self.stale = set()

    def set(self, **changes):
        """`seconds` is the life of new access tokens; `revoke` ends every grant."""
        return json.load(fetch(f"{self.url}/test?{urlencode(changes)}"))

    @property
    def events(self):
        return self.set()["events"]

    @property
    def tokens(self):
        return self.set()["tokens"]

    def inspect(self, token):
        basic = {"Authorization": "Basic " + base64.b64encode(b"server:server").decode()}
        form = urlencode({"token": token}).encode()
        return json.load(fetch(f"{self.url}/token/introspection", data=form, headers=basic))

    def admits(self, http, web, message):
        """Whether a request may go on. If not, it has been answered."""
        if http.path == METADATA:
            return not http.send(200, {"resource": web.url, "authorization_servers": [self.url]})
        token = http.headers.get("Authorization", "").removeprefix("Bearer ")
        found = self.inspect(token) if token and token not in self.stale else {}
        scope = web.scopes.get(message and message.params.get("name"), web.scopes["*"])
        challenge = f'Bearer resource_metadata="{web.origin}{METADATA}", scope="{scope}"'
        if not found.get("active") or found["aud"] != web.url:
            return not http.send(401, b"", {"WWW-Authenticate": challenge})
        if not set(scope.split()) & set(found["scope"].split()):
            challenge += ', error="insufficient_scope"'
            return not http.send(403, b"", {"WWW-Authenticate": challenge})
        return True

    def close(self):
        self._process.kill()
        self._process.wait()


class Browser:
    """`command` notes each address that it is given. The test decides when to visit it."""

    def __init__(self, folder):
        self._file = folder / "tabs"
        self._file.touch()
        note = "import sys; open(sys.argv[1], 'a').write(sys.argv[2] + '\\n')"
        self.command = shlex.join([sys.executable, "-I", "-S", "-c", note, str(self._file)])
        self._visited = 0

    @property
    def tabs(self):
        return self._file.read_text().splitlines()

    def next_tab(self):
        until(lambda: len(self.tabs) > self._visited, "a browser tab")
        self._visited += 1
        return self.tabs[self._visited - 1]

    def consent(self, address):
        """Goes through the issuer's pages, and returns the address that it is sent back to."""
        back = query(address)["redirect_uri"]

        class StopShort(urllib.request.HTTPRedirectHandler):
            def redirect_request(self, *redirect):
                return (
                    None if redirect[-1].startswith(back) else super().redirect_request(*redirect)
                )

        try:
            page = fetch(address, urllib.request.HTTPCookieProcessor(), StopShort())
        except urllib.error.HTTPError as stop:
            assert "Location" in stop.headers, stop.read()
            return stop.headers["Location"]
        raise AssertionError(f"the issuer did not send the browser back: {page.read()}")

    def land(self, address):
        """The text of the page that a redirect ends on."""
        try:
            return fetch(address).read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.read().decode()

    def sign_in(self):
        """Finishes the sign-in in the next tab, and returns what that tab asked for."""
        address = self.next_tab()
        assert "You are signed in" in self.land(self.consent(address))
        return query(address)
