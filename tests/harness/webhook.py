"""An admission webhook that the cluster really calls."""

import contextlib
import http.server
import json
import threading

from tests.harness.processes import wait_until
from tests.harness.servers import serving


def configuration(cluster, namespace, port, operations=("CREATE", "UPDATE")):
    """Return a webhook configuration for the ConfigMaps and Secrets of one namespace."""
    return {
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": namespace},
        "webhooks": [
            {
                "name": "test.example.com",
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
                "timeoutSeconds": 30,
                "clientConfig": {
                    "url": f"https://{cluster.box.host_address}:{port}",
                    "caBundle": cluster.ca_bundle,
                },
                "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
                "rules": [
                    {
                        "apiGroups": [""],
                        "apiVersions": ["v1"],
                        "operations": list(operations),
                        "resources": ["configmaps", "secrets"],
                    }
                ],
            }
        ],
    }


@contextlib.contextmanager
def installed(cluster, namespace, judge, **options):
    """judge takes an AdmissionRequest, and returns why it is denied, or None.

    If it raises ConnectionError, the call fails as it does while a webhook starts.
    """
    probed = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request = review.pop("request")
            try:
                denial = probed.set() if request["name"] == "probe" else judge(request)
            except ConnectionError:
                return
            verdict = {"allowed": denial is None, "status": {"message": denial}}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            review["response"] = {"uid": request["uid"], **verdict}
            self.wfile.write(json.dumps(review).encode())

    def is_called():
        cluster.kubectl("create", "configmap", "probe", "-n", namespace, "--dry-run=server")
        return probed.is_set()

    with serving(Handler, cluster.box.host_address, cluster.ca) as port:
        hook = configuration(cluster, namespace, port, **options)
        cluster.kubectl("apply", "-f", "-", stdin=hook)
        try:
            wait_until(is_called, "the webhook")
            yield hook
        finally:
            cluster.kubectl("delete", "-f", "-", stdin=hook)
