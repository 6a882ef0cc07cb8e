"""A proxy on loopback, in front of the real API server, that fails the requests it is told to."""

import contextlib
import http.server
import json
import socket
import ssl
import struct
import threading
import urllib.parse
from dataclasses import dataclass

from tests.harness.servers import serving, splice


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: str
    body: bytes
    upgrade: str | None

    @property
    def is_write(self):
        return self.method != "GET" and "dryRun=All" not in self.query

    @property
    def is_watch(self):
        return "watch=true" in self.query


class Proxy:
    """rule takes a Request, and returns a fault or None. A fault takes the exchange."""

    def __init__(self, cluster):
        self.address = (cluster.box.address, cluster.port)
        self.tls = ssl.create_default_context(cafile=cluster.home / "ca.pem")
        self.tls.load_cert_chain(cluster.identity)
        self.url, self.rule, self.seen, self.faulted = None, None, [], []
        self.closed, self._lock = threading.Event(), threading.Lock()

    def fault_for(self, request):
        with self._lock:
            self.seen.append(request)
            if fault := self.rule and self.rule(request):
                self.faulted.append(request)
            return fault

    @contextlib.contextmanager
    def following(self, rule=None):
        """Start a new record of requests, and follow a rule meanwhile."""
        self.rule, self.seen, self.faulted = rule, [], []
        try:
            yield self
        finally:
            self.rule = None

    @property
    def writes(self):
        return [request for request in self.seen if request.is_write]


class _Exchange(http.server.BaseHTTPRequestHandler):
    proxy = None

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        address = urllib.parse.urlsplit(self.path)
        upgrade = self.headers.get("Upgrade")
        request = Request(self.command, address.path, address.query, self.body, upgrade)
        with contextlib.suppress(OSError):
            (self.proxy.fault_for(request) or forward)(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass

    def send_on(self):
        """Return the connection on which the API server answers."""
        plain = socket.create_connection(self.proxy.address)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = self.proxy.tls.wrap_socket(plain, server_hostname=self.proxy.address[0])
        headers = self.headers.items()
        if "Upgrade" not in self.headers:
            headers.append(("Connection", "close"))
        lines = [self.requestline, *(f"{name}: {value}" for name, value in headers), "", ""]
        server.sendall("\r\n".join(lines).encode() + self.body)
        return server


@contextlib.contextmanager
def proxy_to(cluster):
    proxy = Proxy(cluster)
    with serving(type("Exchange", (_Exchange,), {"proxy": proxy})) as port:
        proxy.url = f"http://127.0.0.1:{port}"
        try:
            yield proxy
        finally:
            proxy.closed.set()


def forward(exchange):
    with exchange.send_on() as server:
        splice(exchange.connection, server)


def page(code, body="<html>Sorry</html>", content_type="text/html", **headers):
    """Answer as a load balancer does."""

    def fault(exchange):
        exchange.send_response(code)
        for name, value in {"Content-Type": content_type, **headers}.items():
            exchange.send_header(name.replace("_", "-"), value)
        exchange.end_headers()
        exchange.wfile.write(body.encode())

    return fault


def status(code, reason="", message="injected", **headers):
    """Answer as an API server does."""
    fields = {"status": "Failure", "code": code, "reason": reason, "message": message}
    body = json.dumps({"apiVersion": "v1", "kind": "Status", **fields})
    return page(code, body, "application/json", **headers)


def reset(exchange):
    exchange.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    exchange.connection.close()


def silence(exchange):
    exchange.proxy.closed.wait()


def cut(exchange):
    """Pass on all of the reply but its end."""
    with exchange.send_on() as server:
        exchange.wfile.write(server.makefile("rb").read()[:-20])


def cut_after(seconds):
    """Pass on a stream until it has been idle for a while."""

    def fault(exchange):
        with exchange.send_on() as server:
            splice(exchange.connection, server, seconds)

    return fault


def lost(instead=reset, meanwhile=None):
    """Let the server carry the request out, and withhold its reply."""

    def fault(exchange):
        with exchange.send_on() as server:
            server.recv(1)
            if meanwhile:
                meanwhile()
        instead(exchange)

    return fault


def first_try(faults, where=lambda _: True):
    """A rule that fails each request once, with the next of faults, and lets its repeat pass."""
    due, turn = set(), [*faults]

    def rule(request):
        if request in due:
            return due.remove(request)
        if not where(request):
            return None
        due.add(request)
        turn.append(turn.pop(0))
        return turn[-1]

    return rule


def always(fault, where=lambda _: True):
    return lambda request: fault if where(request) else None


def is_write(request):
    return request.is_write
