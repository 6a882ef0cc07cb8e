"""A proxy on loopback, in front of the real API server, that refuses the requests it is told to."""

import contextlib
import http.server
import json
import select
import socket
import ssl
from dataclasses import dataclass

from tests.harness.servers import serving


@dataclass(frozen=True)
class Request:
    method: str
    uri: str
    body: bytes

    @property
    def is_write(self):
        return self.method != "GET" and "dryRun=All" not in self.uri


class Proxy:
    """rule takes a Request, and returns why it is refused as invalid, or None."""

    def __init__(self, cluster):
        self.address = (cluster.box.address, cluster.port)
        self.tls = ssl.create_default_context(cafile=cluster.home / "ca.pem")
        self.tls.load_cert_chain(cluster.identity)
        self.url, self.rule = None, lambda _: None


class _Handler(http.server.BaseHTTPRequestHandler):
    proxy = None

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        refusal = self.proxy.rule(Request(self.command, self.path, body))
        with contextlib.suppress(OSError):
            self._forward(body) if refusal is None else self._refuse(refusal)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass

    def _refuse(self, message):
        self.send_response(422)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        fields = {"status": "Failure", "code": 422, "reason": "Invalid", "message": message}
        self.wfile.write(json.dumps({"apiVersion": "v1", "kind": "Status", **fields}).encode())

    def _forward(self, body):
        plain = socket.create_connection(self.proxy.address)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        headers = [*self.headers.items(), ("Connection", "close")]
        lines = [self.requestline, *(f"{name}: {value}" for name, value in headers), "", ""]
        with self.proxy.tls.wrap_socket(plain, server_hostname=self.proxy.address[0]) as server:
            server.sendall("\r\n".join(lines).encode() + body)
            # The client sends nothing more, so its side is readable only once it has closed.
            while self.connection not in select.select([server, self.connection], [], [])[0]:
                if not (data := server.recv(65536)):
                    return
                self.connection.sendall(data)


@contextlib.contextmanager
def proxy_to(cluster):
    proxy = Proxy(cluster)
    with serving(type("Handler", (_Handler,), {"proxy": proxy})) as port:
        proxy.url = f"http://127.0.0.1:{port}"
        yield proxy
