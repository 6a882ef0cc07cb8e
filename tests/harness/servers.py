"""An HTTP server in a thread."""

import contextlib
import http.server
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
