"""Small servers that stand between a client and the cluster, or in the cluster's place."""

import contextlib
import http.server
import select
import socket
import ssl
import threading


class _Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128


@contextlib.contextmanager
def serving(handler, address="127.0.0.1", ca=None):
    """Yield the port of an HTTP server. With a certificate authority it speaks TLS."""
    with _Server((address, 0), handler) as server:
        if ca:
            tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            ca.issue_cert(address).configure_cert(tls)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextlib.contextmanager
def proxy_to(cluster, patience=None):
    """Yield a proxy's URL, and a list that gains the headers of each request for a tunnel.

    It cuts a tunnel that has been idle for patience seconds.
    """
    seen = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_CONNECT(self):
            assert self.path == f"{cluster.box.address}:{cluster.port}"
            seen.append(self.headers)
            with socket.create_connection((cluster.box.address, cluster.port)) as server:
                self.send_response(200)
                self.end_headers()
                splice(self.connection, server, patience)

    with serving(Handler) as port:
        yield f"http://127.0.0.1:{port}", seen


def splice(one, other, patience=None):
    """Copy in both directions, until one side closes or both are idle for patience seconds."""
    with contextlib.suppress(ConnectionError):
        while readable := select.select([one, other], [], [], patience)[0]:
            ready = readable[0]
            if not (data := ready.recv(65536)):
                return
            (other if ready is one else one).sendall(data)


@contextlib.contextmanager
def listener(ca):
    """Yield the URL of a server that refuses everyone, and a list of the credentials it gets."""
    seen = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Authorization"])
            self.send_error(401)

    with serving(Handler, ca=ca) as port:
        yield f"https://127.0.0.1:{port}", seen
