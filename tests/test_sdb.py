"""The sdb driver on a minion, and what Salt makes of its errors. orchestration has the master."""

import base64
import json

import pytest
from salt.exceptions import CommandExecutionError, SaltInvocationError

from tests.harness.minion import Minion
from tests.objects import make

NS = "sdb-values"


def encoded(value):
    return base64.b64encode(value).decode()


@pytest.fixture(scope="module")
def minion(cluster, tmp_path_factory):
    cluster.create_namespace(NS)
    values = {"password": b"0123", ".hidden": b"dot", "empty": b"", "binary": b"\xff\x00"}
    spec = {"ports": [{"port": 80}, {"port": 81, "name": "b"}], "clusterIP": "None"}
    spec["ports"][0]["name"] = "a"
    objects = [
        make("v1", "Secret", "db", data={key: encoded(value) for key, value in values.items()}),
        make("v1", "ConfigMap", "web", data={"a.conf": "eA=="}, binaryData={"b": encoded(b"x")}),
        make("v1", "Service", "web", spec=spec),
    ]
    cluster.kubectl("create", "-n", NS, "-f-", stdin=make("v1", "List", "", items=objects))
    profiles = {
        "k8s": {"kubeconfig": cluster.kubeconfig},
        "stranger": {"kubeconfig": cluster.kubeconfig_for("sdb-stranger")},
        "down": {"host": "https://127.0.0.1:1", "request_timeout": 0.1},
        "misspelt": {"kubeconfg": cluster.kubeconfig},
    }
    settings = {name: {"driver": "kubernetes", **each} for name, each in profiles.items()}
    return Minion(tmp_path_factory.mktemp("sdb"), **settings)


@pytest.mark.parametrize(
    ("address", "value"),
    [
        (f"{NS}/secret/db/password", "0123"),
        (f"{NS}/secrets/db/.hidden", "dot"),
        (f"{NS}/secret/db/empty", ""),
        (f"{NS}/secret/db/binary", b"\xff\x00"),
        (f"{NS}/secret/db/{{.type}}", "Opaque"),
        (f"{NS}/cm/web/a.conf", "eA=="),
        (f"{NS}/ConfigMap/web/b", "x"),
        (f"{NS}/svc/web/.spec.ports[*].port", [80, 81]),
        (f"-/ns/{NS}/.metadata.labels.kubernetes\\.io/metadata\\.name", NS),
    ],
)
def test_address_gives_its_value(minion, address, value):
    assert minion.call("sdb.get", f"sdb://k8s/{address}") == value


@pytest.mark.parametrize(
    ("address", "message"),
    [
        (f"k8s/{NS}/secret/other/password", f"Secret {NS}/other not found"),
        (
            f"k8s/{NS}/secret/db/pasword",
            "has no key 'pasword'; it has .hidden, binary, empty, pass",
        ),
        (f"k8s/{NS}/svc/web/.status.loadBalancer.ingress[*].ip", "matches nothing in Service"),
        (f"k8s/{NS}/secret/db", "must be sdb://PROFILE/NAMESPACE/KIND/NAME/KEY"),
        ("k8s/None/secret/db/password", "no part empty or None"),
        ("k8s/-/secret/db/password", "a Secret needs a namespace"),
        (f"k8s/{NS}/ns/default/.kind", "a Namespace has no namespace"),
        (f"k8s/{NS}/secret/../password", r"\.\."),
        (f"stranger/{NS}/secret/db/password", "(?i)forbidden"),
        (f"down/{NS}/secret/db/password", "127.0.0.1:1"),
        (f"misspelt/{NS}/secret/db/password", "the profile's setting 'kubeconfg' is unknown"),
    ],
)
def test_no_value_is_an_error(minion, address, message):
    with pytest.raises(CommandExecutionError, match=message):
        minion.call("sdb.get", f"sdb://{address}")


def test_driver_does_not_write(minion):
    with pytest.raises(SaltInvocationError, match="only reads"):
        minion.call("sdb.set", f"sdb://k8s/{NS}/secret/db/password", "other")


@pytest.mark.parametrize(
    "contents",
    [
        "{{ salt['sdb.get']('ADDRESS') | json }}",
        "{{ salt['config.get']('address') | json }}",
        "__slot__:salt:sdb.get(ADDRESS)",
    ],
)
def test_file_gets_the_value_or_stays_as_it_is(minion, tmp_path, contents):
    path = tmp_path / "password"
    text = f"{path}:\n  file.managed:\n    - contents: {contents}\n"

    def apply(key):
        address = f"sdb://k8s/{NS}/secret/db/{key}"
        minion.write("file.sls", text.replace("ADDRESS", address))
        return minion.salt_call("state.apply", "file", f"pillar={{address: '{address}'}}")

    assert (apply("password").returncode, path.read_text()) == (0, "0123\n")
    failed = apply("pasword")
    assert (failed.returncode != 0, path.read_text()) == (True, "0123\n")
    assert "has no key 'pasword'" in failed.stdout + failed.stderr


def test_address_in_the_config_is_read_at_the_start(minion, tmp_path):
    settings = json.loads((minion.home / "minion").read_text())

    def start(key):
        other = Minion(tmp_path, k8s=settings["k8s"], db=f"sdb://k8s/{NS}/secret/db/{key}")
        return other.salt_call("--out=json", "config.option", "db")

    assert json.loads(start("password").stdout) == {"local": "0123"}
    failed = start("pasword")
    assert (failed.returncode != 0, "has no key 'pasword'" in failed.stderr) == (True, True)
