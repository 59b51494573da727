"""The mock server, reached over HTTP on loopback.

`intercept` may be a function of (exchange, message) that answers a request itself and returns
True. `message` is None for a GET or a DELETE. `form` is the same with the body as bytes, for
requests that are not MCP.
"""

import contextlib
import itertools
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from rig.messages import META, STATELESS, decode, encode
from rig.server import Run, Server
from rig.waiting import Inbox

EVENTS = {"Content-Type": "text/event-stream"}


class Web(Server):
    """`style` is "sessions", "sessionless" or "sse"; a stateless server has no use for it."""

    def __init__(self, address, tools, style="sessions", tls=None, issuer=None, **options):
        super().__init__(address, tools, **options)
        self.style = style
        self.issuer = issuer
        self.scopes = {"*": "mail:read"}
        self.offers_stream = True
        self.intercept = None
        self.form = None
        self.exchanges = Inbox()
        self.sessions = {}
        self.port = 0
        self._tls = tls
        self._names = map(str, itertools.count(1))
        self._open = set()
        self._channels = []
        self.start()
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/mcp"

    @property
    def runs(self):
        """The streams whose headers have been sent, so that an event may follow."""
        return list(self._channels)

    def start(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", self.port), Exchange)
        if self._tls:
            self._http.socket = self._tls.wrap_socket(self._http.socket, server_side=True)
        self._http.web = self
        self.port = self._http.server_port
        threading.Thread(target=self._http.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        """Goes down, and forgets every session."""
        self._http.shutdown()
        self._http.server_close()
        self.sessions.clear()
        self.cut()

    def cut(self):
        for exchange in list(self._open):
            exchange.cut()

    def close(self):
        self.stop()
        super().close()

    def serve(self, http):
        body = http.rfile.read(int(http.headers.get("Content-Length", 0)))
        if self.form and self.form(http, body):
            return
        http.message = message = decode(body)[0] if body else None
        self.exchanges.put(http)
        if self.intercept and self.intercept(http, message):
            return
        if self.issuer and not self.issuer.admits(http, self, message):
            return
        if self.stateless:
            self._serve_stateless(http, message)
        elif self.style == "sse":
            self._serve_sse(http, message)
        else:
            self._serve_streamable(http, message)

    def _serve_stateless(self, http, message):
        if not message:
            return http.send(405)
        version = message.params.get("_meta", {}).get(META + "protocolVersion")
        sent = (http.headers["Mcp-Method"], http.headers["MCP-Protocol-Version"])
        if version != STATELESS or sent != (message.method, version):
            return http.fail(400, message, -32020, "Header mismatch")
        self._answer(http, message, {})

    def _serve_streamable(self, http, message):
        headers = {}
        if message and message.method == "initialize":
            if self.style == "sessions":
                headers["Mcp-Session-Id"] = name = next(self._names)
                self.sessions[name] = None
        elif self.style == "sessions" and http.headers["Mcp-Session-Id"] not in self.sessions:
            known = "Mcp-Session-Id" in http.headers
            return http.fail(404 if known else 400, {}, -32000, "No such session")
        if http.command == "DELETE":
            del self.sessions[http.headers["Mcp-Session-Id"]]
            http.send(200)
        elif http.command == "GET" and self.offers_stream:
            self._listen(http)
        elif http.command == "GET":
            http.send(405)
        else:
            self._answer(http, message, headers)

    def _serve_sse(self, http, message):
        name = http.path.partition("?session=")[2]
        if http.command == "GET":
            name = next(self._names)
            self.sessions[name] = channel = Channel(self, http)
            self._listen(http, channel, f"event: endpoint\ndata: /post?session={name}\n\n")
        elif name in self.sessions:
            http.send(202)
            self._handle(self.sessions[name], message)
        else:
            http.send(404, "<html>Cannot POST</html>", {"Content-Type": "text/html"})

    def _listen(self, http, channel=None, first=": open\n\n"):
        http.stream(first)
        self._channels.append(channel or Channel(self, http))
        http.hold()

    def _answer(self, http, message, headers):
        channel = Channel(self, http, until=message.get("id"))
        if not (message.method and "id" in message):
            self._handle(channel, message)
            return http.send(202)
        http.stream("", headers)
        if message.method == "subscriptions/listen":
            self._channels.append(channel)
        self._handle(channel, message)
        http.hold()


class Channel(Run):
    """One stream of events, which ends with the answer to `until`."""

    def __init__(self, server, http, until=None):
        super().__init__(server, None, dict.fromkeys(["pid", "args", "env", "cwd"]))
        self.http = http
        self._until = until

    def send(self, message):
        self.http.write(b"data: " + encode(message) + b"\n")
        if isinstance(message, dict) and "method" not in message and message["id"] == self._until:
            self.http.cut()


class Exchange(BaseHTTPRequestHandler):
    """One HTTP request. Each connection carries one, and a stream ends when it closes."""

    def do_POST(self):
        self.closed = threading.Event()
        self._writing = threading.Lock()
        self.server.web._open.add(self)
        with contextlib.suppress(OSError):
            self.server.web.serve(self)
        self.server.web._open.discard(self)
        self.closed.set()

    do_GET = do_DELETE = do_CONNECT = do_POST

    def send(self, status, body=b"", headers=None):
        if isinstance(body, dict):
            body, headers = json.dumps(body), {"Content-Type": "application/json"} | (headers or {})
        body = body.encode() if isinstance(body, str) else body
        self._begin(status, {"Content-Length": len(body)} | (headers or {}))
        self.write(body)
        return True

    def fail(self, status, request, code, text):
        error = {"code": code, "message": text}
        return self.send(status, {"jsonrpc": "2.0", "id": request.get("id"), "error": error})

    def stream(self, first, headers=None):
        self._begin(200, EVENTS | (headers or {}))
        self.write(first.encode())
        return True

    def write(self, data):
        with self._writing, contextlib.suppress(OSError, ValueError):
            self.wfile.write(data)

    def hold(self):
        """Returns when either side has closed the connection."""
        self.connection.recv(1)

    def cut(self):
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass
