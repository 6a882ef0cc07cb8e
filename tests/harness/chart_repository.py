"""A chart repository, which the real helm fills.

It listens twice: with TLS and a password, and with neither.
"""

import base64
import contextlib
import http.server

import trustme

from tests.harness.programs import helm
from tests.harness.servers import serving

USERNAME, PASSWORD = "reader", "repository-password-4711"
_BASIC = "Basic " + base64.b64encode(f"{USERNAME}:{PASSWORD}".encode()).decode()


class ChartRepository:
    def __init__(self, home):
        self.home, self.folder, self.ca = home, home / "charts", home / "ca.pem"
        self.folder.mkdir()

    def publish(self, directory, version):
        """Add a chart, and return the path of its archive."""
        flags = ("--version", version, "--destination", self.folder)
        archive = helm(self.home, "package", directory, *flags).split()[-1]
        helm(self.home, "repo", "index", self.folder)
        return archive


class _Handler(http.server.BaseHTTPRequestHandler):
    repository: ChartRepository
    is_private = False

    def log_message(self, *_):
        pass

    def do_GET(self):
        file = self.repository.folder / self.path.removeprefix("/charts/").partition("?")[0]
        if self.is_private and self.headers["Authorization"] != _BASIC:
            self.send_error(401)
        elif self.path.startswith("/charts/") and file.is_file():
            self.send_response(200)
            self.send_header("Content-Length", str(file.stat().st_size))
            self.end_headers()
            self.wfile.write(file.read_bytes())
        else:
            self.send_error(404)


@contextlib.contextmanager
def start(home):
    repository, ca = ChartRepository(home), trustme.CA()
    ca.cert_pem.write_to_path(repository.ca)
    public = type("Public", (_Handler,), {"repository": repository})
    private = type("Private", (public,), {"is_private": True})
    with serving(public) as open_port, serving(private, ca=ca) as port:
        repository.open_repo = f"http://127.0.0.1:{open_port}/charts"
        repository.repo = f"https://127.0.0.1:{port}/charts"
        yield repository
