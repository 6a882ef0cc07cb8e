"""A real Kubernetes cluster that lasts for one `with` block.

As a program, it runs a command, and all the tests which that starts share its cluster.
BRIDGE_TEST_CLUSTER describes it, and BRIDGE_TEST_KUBECONFIG is an administrator's kubeconfig.
"""

import base64
import contextlib
import dataclasses
import functools
import http.client
import itertools
import json
import os
import ssl
import subprocess
import sys
import tempfile
import urllib.parse
from pathlib import Path

import trustme

from tests.harness import node, sandbox
from tests.harness.processes import BRIEF, daemon, free_port, run, wait_until

PROGRAMS = Path(__file__).parents[2] / ".work/kubernetes/bin"
# `make oldest` has the servers come from elsewhere.
SERVERS = Path(os.environ.get("BRIDGE_TEST_SERVERS", PROGRAMS))
NEEDS_ROOT = "Pods need root, so only the control plane runs"
# By a user of its own, each process finds its requests in the audit log.
SALT_USER = f"salt-under-test-{os.getpid()}"
SHARED = "BRIDGE_TEST_CLUSTER"
# Tests keep every core busy, so their clusters trade memory and speed for processor time.
_THRIFT = {"GOGC": "300", "GOMAXPROCS": "1", "ETCD_UNSAFE_NO_FSYNC": "true"}
# Many tests wait for one cluster, so they run with less priority than it has.
_NICENESS = 3
_EXECS_OVER_WEBSOCKET = 30
_DISCOVERY = ",".join(
    f"application/json;g=apidiscovery.k8s.io;v={version};as=APIGroupDiscoveryList"
    for version in ("v2", "v2beta1")
)


def can_run_pods():
    return os.geteuid() == 0


@contextlib.contextmanager
def start(with_node, is_thrifty=False, with_controllers=True):
    """A thrifty one is for tests, and not for measuring speed."""
    if not (PROGRAMS.is_dir() and SERVERS.is_dir()):
        raise RuntimeError("Kubernetes is not installed; run `make setup`")
    with contextlib.ExitStack() as stack:
        # Unix sockets go in here, and their paths must be short.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="k8s-", dir="/tmp")))
        box = stack.enter_context(sandbox.isolated() if with_node else sandbox.loopback())
        cluster = Cluster(home, box, stack, free_port(), trustme.CA())
        cluster.environment = os.environ | (_THRIFT if is_thrifty else {})
        cluster.issue_credentials()
        cluster.start_control_plane(with_controllers)
        if with_node:
            node.start(cluster)
        if with_controllers:
            cluster.wait_for_account("default")
        yield cluster


def start_or_join():
    """Like start, but below this program it gives the cluster which that has started."""
    if not (described := os.environ.get(SHARED)):
        return start(with_node=can_run_pods(), is_thrifty=True)
    home, port, box = json.loads(described)
    ca = trustme.CA.from_pem(*(Path(home, name).read_bytes() for name in ("ca.pem", "ca.key")))
    return contextlib.nullcontext(Cluster(Path(home), sandbox.Sandbox(*box), None, port, ca))


class Cluster:
    def __init__(self, home, box, stack, port, ca):
        self.home, self.box, self._stack, self.port, self.ca = home, box, stack, port, ca
        self.admin = str(home / "admin.kubeconfig")
        self.environment, self.programs = None, {}
        self.kubeconfig = self.kubeconfig_for(SALT_USER, "system:masters")
        self.identity = Path(self.kubeconfig).with_suffix(".pem")

    def issue_credentials(self):
        self.ca.cert_pem.write_to_path(self.home / "ca.pem")
        self.ca.private_key_pem.write_to_path(self.home / "ca.key")
        self.kubeconfig_for("admin", "system:masters")

    def kubeconfig_for(self, user, group="users"):
        """Return the path of a kubeconfig, whose context is "test"."""
        identity = self.ca.issue_cert(user, common_name=user, organization_name=group)
        identity.private_key_and_cert_chain_pem.write_to_path(self.home / f"{user}.pem")
        server = {
            "server": f"https://{self.box.address}:{self.port}",
            "certificate-authority": "ca.pem",
        }
        credentials = {"client-certificate": f"{user}.pem", "client-key": f"{user}.pem"}
        return self.write(
            f"{user}.kubeconfig",
            clusters=[{"name": "test", "cluster": server}],
            users=[{"name": user, "user": credentials}],
            contexts=[{"name": "test", "context": {"cluster": "test", "user": user}}],
            **{"current-context": "test"},
        )

    @property
    def ca_bundle(self):
        return base64.b64encode(self.ca.cert_pem.bytes()).decode()

    def write(self, file, **content):
        (self.home / file).write_text(json.dumps(content))
        return str(self.home / file)

    def spawn(self, program, **flags):
        arguments = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
        path = SERVERS / program if (SERVERS / program).exists() else program
        log = self.home / f"{program}.log"
        environment = dict(self.environment)
        if program == "kube-apiserver":  # for which every test waits
            environment.pop("GOMAXPROCS", None)
        # A cluster that a test starts gets its priority back, if the user may raise it.
        command = ["nice", f"-n{-min(os.nice(0), _NICENESS)}", *self.box.enter, path, *arguments]
        self.programs[program] = self._stack.enter_context(daemon(command, log, env=environment))

    def start_control_plane(self, with_controllers):
        etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self.spawn(
            "etcd",
            data_dir=self.home / "etcd",
            listen_client_urls=etcd,
            advertise_client_urls=etcd,
            listen_peer_urls=peer,
            # The API server cannot ask this etcd for progress, and watches stall without it.
            experimental_watch_progress_notify_interval="1s",
        )
        signer = self.home / "signer.pem"
        self.ca.issue_cert("signer").private_key_pem.write_to_path(signer)
        self._start_api_server(etcd, signer)
        wait_until(self._is_ready, "the API server")
        if with_controllers:
            self._start_controllers(signer)

    def _start_controllers(self, signer):
        self.spawn(
            "kube-controller-manager",
            kubeconfig=self.admin,
            leader_elect="false",
            secure_port=0,
            root_ca_file=self.home / "ca.pem",
            service_account_private_key_file=signer,
            horizontal_pod_autoscaler_sync_period="1s",
            kube_api_qps=200,
            kube_api_burst=400,
        )

    def _is_ready(self):
        with contextlib.suppress(OSError), self._connect() as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == http.HTTPStatus.OK
        return False

    def _start_api_server(self, etcd, signer):
        serving = self.home / "serving.pem"
        self.ca.issue_cert(self.box.address).private_key_and_cert_chain_pem.write_to_path(serving)
        policy = self.write(
            "audit-policy.json",
            apiVersion="audit.k8s.io/v1",
            kind="Policy",
            # This stage is logged before the request is answered.
            omitStages=["ResponseStarted", "ResponseComplete"],
            rules=[
                {"level": "None", "users": ["admin", "system:apiserver"]},
                {"level": "Metadata", "userGroups": ["system:masters"]},
            ],
        )
        self.spawn(
            "kube-apiserver",
            etcd_servers=etcd,
            bind_address=self.box.address,
            advertise_address=self.box.address,
            secure_port=self.port,
            endpoint_reconciler_type="none",  # which would refuse a loopback address
            tls_cert_file=serving,
            tls_private_key_file=serving,
            client_ca_file=self.home / "ca.pem",
            authorization_mode="RBAC",
            allow_privileged="true",
            service_cluster_ip_range="10.233.0.0/16",
            service_account_issuer="https://kubernetes.default.svc",
            service_account_key_file=signer,
            service_account_signing_key_file=signer,
            kubelet_client_certificate=self.home / "admin.pem",
            kubelet_client_key=self.home / "admin.pem",
            kubelet_preferred_address_types="InternalIP",
            audit_policy_file=policy,
            audit_log_path=self.home / "audit.log",
        )

    def kubectl(self, *arguments, stdin=None):
        """stdin may be an object. The audit log leaves kubectl's requests out."""
        if arguments[0] in ("create", "apply") and any(each in ("-f", "-f-") for each in arguments):
            arguments += ("--validate=false",)  # which would fetch the OpenAPI document
        return run(
            PROGRAMS / "kubectl",
            f"--kubeconfig={self.admin}",
            f"--cache-dir={self.home / 'kubectl-cache'}",
            *arguments,
            input=json.dumps(stdin),
            env=os.environ | BRIEF,
        )

    def get(self, kind, name, namespace="default"):
        """Return an object, or None."""
        if path := self._built_in.get(kind):
            return self.ask("GET", f"{path.format(namespace)}/{urllib.parse.quote(name)}")
        flags = ("--ignore-not-found", "--show-managed-fields", "-o", "json")
        return json.loads(self.kubectl("get", kind, name, "-n", namespace, *flags) or "null")

    def create_namespace(self, name):
        self.ask("POST", "/api/v1/namespaces", {"metadata": {"name": name}})

    @functools.cached_property
    def _built_in(self):
        """The path of each kind that a new cluster has, by each of its names."""
        groups = [self.ask("GET", root, Accept=_DISCOVERY)["items"] for root in ("/api", "/apis")]
        paths = {}
        for group in itertools.chain(*groups):
            name, version = group["metadata"].get("name", ""), group["versions"][0]
            if name.startswith("gateway.") or ("." in name and not name.endswith(".k8s.io")):
                continue  # whose kinds come and go
            root = f"/apis/{name}" if name else "/api"
            for each in version.get("resources", []):
                scope = "/namespaces/{}" if each["scope"] == "Namespaced" else ""
                for word in (
                    each["resource"],
                    each["singularResource"],
                    *each.get("shortNames", []),
                ):
                    paths.setdefault(word, f"{root}/{version['version']}{scope}/{each['resource']}")
        return paths

    @functools.cached_property
    def _tls(self):
        tls = ssl.create_default_context(cafile=self.home / "ca.pem")
        tls.load_cert_chain(self.home / "admin.pem")
        return tls

    def _connect(self):
        connection = http.client.HTTPSConnection(self.box.address, self.port, context=self._tls)
        return contextlib.closing(connection)

    def ask(self, method, path, body=None, **headers):
        """For the most frequent requests, as kubectl takes ten times as long to start."""
        with self._connect() as connection:
            connection.request(method, path, body and json.dumps(body), headers)
            reply = json.load(connection.getresponse())
        if reply["kind"] == "Status" and reply["reason"] != "NotFound":
            raise RuntimeError(reply["message"])
        return None if reply["kind"] == "Status" else reply

    def merge_patch(self, path, patch):
        self.ask("PATCH", path, patch, **{"Content-Type": "application/merge-patch+json"})

    def wait_for_account(self, namespace):
        """A new namespace refuses Pods until it has its default ServiceAccount."""
        wait_until(lambda: self.get("serviceaccount", "default", namespace), "the ServiceAccount")

    @contextlib.contextmanager
    def requests(self):
        """Yield a list, afterwards filled with the requests by self.kubeconfig, as (verb, URI)."""
        start, seen = (self.home / "audit.log").stat().st_size, []
        yield seen
        own = json.dumps(SALT_USER).encode()
        with (self.home / "audit.log").open("rb") as log:
            log.seek(start)
            events = [json.loads(line) for line in log if own in line and line.endswith(b"\n")]
        seen.extend((event["verb"], event["requestURI"]) for event in events)
        if not self._execs_over_websocket:  # so it has refused those, and then got them over SPDY
            seen[:] = [(verb, uri) for verb, uri in seen if verb != "get" or "/exec?" not in uri]

    @functools.cached_property
    def _execs_over_websocket(self):
        with self._connect() as connection:
            connection.request("GET", "/version")
            return int(json.load(connection.getresponse())["minor"]) >= _EXECS_OVER_WEBSOCKET


def main(command):
    with start(with_node=can_run_pods(), is_thrifty=True) as started:
        described = [str(started.home), started.port, dataclasses.astuple(started.box)]
        variables = {"BRIDGE_TEST_KUBECONFIG": started.admin, SHARED: json.dumps(described)}
        return subprocess.call(["nice", f"-n{_NICENESS}", *command], env=os.environ | variables)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
