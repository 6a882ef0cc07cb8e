import os
import sys

import pytest

from tests.compare.side import Side
from tests.kinds import install_gateway_api


@pytest.fixture(scope="session", autouse=True)
def gateway_api(cluster):
    install_gateway_api(cluster)


@pytest.fixture(scope="session")
def old(cluster, tmp_path_factory):
    return Side(os.environ["SALTEXT_KUBERNETES_PYTHON"], tmp_path_factory.mktemp("old"), cluster)


@pytest.fixture(scope="session")
def new(cluster, tmp_path_factory):
    return Side(sys.executable, tmp_path_factory.mktemp("new"), cluster)
