"""A small issuer that can be made to bend the standards as the large providers do."""

import base64
from urllib.parse import parse_qsl, urlsplit

from rig.issuer import METADATA


class Provider:
    """An issuer on the server's own origin. Each attribute changes one thing about it."""

    def __init__(self, web):
        self.web = web
        self.name = f"{web.origin}/tenant"
        self.metadata = {}
        self.registration = {}
        self.token = {}
        self.secret = "first-client-secret"
        self.in_body = False
        self.refreshes = True
        self.registers = True
        self.valid = None
        self.forms = []
        self.registrations = []
        web.form = self.answer

    def answer(self, http, body):
        origin, path = self.web.origin, urlsplit(http.path).path
        if path == METADATA:
            return http.send(200, {"resource": self.web.url, "authorization_servers": [self.name]})
        if path == "/.well-known/oauth-authorization-server/tenant":
            names = ("authorization", "token", "registration")
            endpoints = {f"{name}_endpoint": f"{origin}/{name}" for name in names}
            return http.send(200, {"issuer": self.name, **endpoints, **self.metadata})
        if path == "/registration":
            self.registrations.append(body)
            if not self.registers:
                return http.send(403, "Forbidden")
            client = {"client_id": "c", "client_secret": self.secret, "redirect_uris": []}
            return http.send(201, client | self.registration)
        if path == "/token":
            return self.issue(http, dict(parse_qsl(body.decode())))
        if http.headers["Authorization"] != f"Bearer {self.valid}":
            challenge = f'Bearer resource_metadata="{origin}{METADATA}"'
            return http.send(401, b"", {"WWW-Authenticate": challenge})
        return False

    def issue(self, http, form):
        basic = base64.b64decode(http.headers.get("Authorization", "").removeprefix("Basic "))
        given = form.get("client_secret") if self.in_body else basic.decode().partition(":")[2]
        if given != self.secret:
            return http.send(401, {"error": "invalid_client"})
        self.forms.append(form)
        self.valid = f"access-token-{len(self.forms)}"
        token = {"access_token": self.valid, "token_type": "Bearer", "expires_in": 3600}
        refresh = {"refresh_token": "refresh-token"} if self.refreshes else {}
        return http.send(200, token | refresh | self.token)
