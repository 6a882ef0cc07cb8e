import fcntl
import itertools
import os
import tempfile

import pytest
import salt._logging

from tests.apps import App
from tests.charts import Release
from tests.harness import chart_repository as chart_repositories
from tests.harness import cluster as clusters
from tests.harness import speedups
from tests.harness.minion import Minion
from tests.harness.programs import OUTSIDE_FILES
from tests.harness.proxy import proxy_to
from tests.harness.site import is_connection_variable
from tests.targets import run_pods

NO_OUTSIDE_FILES = "the folder of third-party manifests is not beside the checkout"
LONGEST = ("test_resource", "test_outside", "test_salt_defaults", "test_install", "test_help")

# A shared cluster also has the names of other workers, and of earlier runs.
_numbers = itertools.count(os.getpid() * 10_000)


def pytest_configure(config):
    if speedups.FOLDER not in os.environ:  # a worker has the one of the process that started it
        cache = tempfile.TemporaryDirectory(prefix="salt-cache-")
        config.add_cleanup(cache.cleanup)
        os.environ[speedups.FOLDER] = cache.name
    speedups.install()
    # Salt would hold every record back, for a console that pytest has closed by then.
    salt._logging.shutdown_temp_handler()
    for name in list(filter(is_connection_variable, os.environ)):
        del os.environ[name]


def pytest_collection_modifyitems(items):
    """The files that take longest start first, so that the workers end at about the same time."""
    items.sort(key=lambda item: not item.path.stem.startswith(LONGEST))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") and NO_OUTSIDE_FILES not in str(report.longrepr):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def outside_files():
    if not OUTSIDE_FILES.is_dir():
        pytest.skip(NO_OUTSIDE_FILES)
    return OUTSIDE_FILES


@pytest.fixture(scope="session")
def cluster():
    with clusters.start_or_join() as started:
        yield started


@pytest.fixture(scope="session")
def needs_node():
    if not clusters.can_run_pods():
        pytest.skip(clusters.NEEDS_ROOT)


@pytest.fixture(scope="session")
def minion(cluster, tmp_path_factory):
    return Minion(
        tmp_path_factory.mktemp("minion"),
        pillar={"db": {"password": "from-pillar-4711", "ports": [5432]}},
        **{"kubernetes.kubeconfig": cluster.kubeconfig, "kubernetes.context": "test"},
    )


@pytest.fixture
def fresh():
    """A name that nothing in the cluster has yet."""
    return f"fresh-{next(_numbers)}"


@pytest.fixture
def ns(cluster):
    name = f"test-{next(_numbers)}"
    cluster.create_namespace(name)
    return name


@pytest.fixture(scope="session")
def shop(cluster, needs_node):
    """The namespace "shop", with the running Pod x."""
    with (cluster.home / "shop.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the workers share the cluster
        if not cluster.get("namespace", "shop"):
            cluster.create_namespace("shop")
            run_pods(cluster, "shop", "x")
    return "shop"


@pytest.fixture(scope="session")
def chart_repository(tmp_path_factory):
    with chart_repositories.start(tmp_path_factory.mktemp("charts")) as started:
        yield started


@pytest.fixture
def app(minion, cluster, ns):
    return App(minion, cluster, ns)


@pytest.fixture
def release(minion, cluster, ns, tmp_path):
    return Release(minion, cluster, ns, tmp_path)


@pytest.fixture
def proxy(cluster):
    with proxy_to(cluster) as started:
        yield started
