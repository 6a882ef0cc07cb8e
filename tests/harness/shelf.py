"""A chart repository and an OCI registry in one, filled by the real helm.

It listens twice: with TLS and a password, and with neither.
"""

import base64
import contextlib
import hashlib
import http.server
import json
import re
from urllib.parse import parse_qs, urlsplit

import trustme

from tests.harness.processes import run
from tests.harness.programs import build, helm
from tests.harness.servers import serving

USERNAME, PASSWORD = "reader", "shelf-password-4711"
_BASIC = "Basic " + base64.b64encode(f"{USERNAME}:{PASSWORD}".encode()).decode()


class Shelf:
    def __init__(self, home):
        self.home, self.folder, self.ca = home, home / "charts", home / "ca.pem"
        self.folder.mkdir()
        self.stored, self.requests = {}, []
        self._keygen = None

    def key(self, name="key"):
        """Return the path of a public key."""
        if not (self.home / f"{name}.public").exists():
            self._keygen = self._keygen or build("tests/programs/keygen", self.home)
            run(self._keygen, self.home / name)
        return str(self.home / f"{name}.public")

    def publish(self, directory, version, sign=False):
        """Put a chart in both, and return the path of its archive."""
        flags = ["--version", version, "--destination", self.folder]
        if sign:
            self.key()
            flags += ["--sign", "--key=signer", "--keyring", self.home / "key.secret"]
        archive = helm(self.home, "package", directory, *flags).split()[-1]
        helm(self.home, "repo", "index", self.folder)
        helm(self.home, "push", archive, self.open_registry, "--plain-http")
        return archive


class _Handler(http.server.BaseHTTPRequestHandler):
    shelf: Shelf
    is_private = False

    def log_message(self, *_):
        pass

    def _reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_GET(self):
        path, stored = urlsplit(self.path).path, self.shelf.stored
        self.shelf.requests.append((path, self.headers["Authorization"]))
        file = self.shelf.folder / path.removeprefix("/charts/")
        if self.is_private and self.headers["Authorization"] != _BASIC:
            self._reply(401, WWW_Authenticate='Basic realm="shelf"')
        elif path in stored:
            kind, body = stored[path]
            self._reply(200, body, Content_Type=kind, Docker_Content_Digest=_digest(body))
        elif path.endswith("/tags/list"):
            pattern = re.escape(path.removesuffix("tags/list")) + r"manifests/([^:]+)"
            tags = [found[1] for each in stored if (found := re.fullmatch(pattern, each))]
            self._reply(200 if tags else 404, json.dumps({"tags": tags}).encode())
        elif path.startswith("/charts/") and file.is_file():
            self._reply(200, file.read_bytes())
        else:
            self._reply(404)

    do_HEAD = do_GET

    def do_POST(self):
        self._reply(202, Location=self.path + "upload")

    def do_PUT(self):
        body, address = self.rfile.read(int(self.headers["Content-Length"])), urlsplit(self.path)
        folder = re.match(r".*/(blobs|manifests)/", address.path)[0]
        names = parse_qs(address.query).get("digest") or [address.path.removeprefix(folder)]
        for name in (*names, _digest(body)):
            self.shelf.stored[folder + name] = self.headers["Content-Type"], body
        self._reply(201, Docker_Content_Digest=_digest(body))


def _digest(body):
    return "sha256:" + hashlib.sha256(body).hexdigest()


@contextlib.contextmanager
def start(home):
    shelf, ca = Shelf(home), trustme.CA()
    ca.cert_pem.write_to_path(shelf.ca)
    public = type("Public", (_Handler,), {"shelf": shelf})
    private = type("Private", (public,), {"is_private": True})
    with serving(public) as open_port, serving(private, ca=ca) as port:
        shelf.open_repo = f"http://127.0.0.1:{open_port}/charts"
        shelf.open_registry = f"oci://127.0.0.1:{open_port}/charts"
        shelf.repo = f"https://127.0.0.1:{port}/charts"
        shelf.registry = f"oci://127.0.0.1:{port}/charts"
        shelf.login = {
            "repo_username": USERNAME,
            "repo_password": PASSWORD,
            "repo_ca": str(shelf.ca),
        }
        yield shelf
