"""What is repeated and what is not, lost replies, and waits while the server has trouble."""

from tests.charts import Release, hook
from tests.harness.faults import (
    first_try,
    is_write,
    lost,
)
from tests.objects import configmap


def test_hook_with_a_generated_name_is_made_once(minion, cluster, proxy, ns, tmp_path):
    release = Release(minion, cluster, ns, tmp_path)
    nameless = configmap() | {"metadata": {"generateName": "hook-"}}
    release.write(hook=hook(nameless, "pre-install"))
    with proxy.following(first_try([lost()], is_write)):
        release.deploy(host=proxy.url)
    assert release.kubectl("get", "configmaps", "-oname").count("/hook-") == 1
    assert release.statuses() == ["deployed"]
