"""Salt's own dummy resources beside ours, which stay as Salt has them."""

import contextlib

import pytest

from tests.harness import site
from tests.harness.processes import wait_until
from tests.harness.site import MINION
from tests.targets import block

DUMMIES = ["dummy-0000001", "dummy-0000002"]
POD = "pod:shop:x"


@pytest.fixture(scope="module")
def salt(tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    data = block(resources=[{"kind": "pod", "namespace": "shop", "name": "x"}])
    # Salt 3008.7 counts them out, and the earlier ones read the list.
    data["resources"]["dummy"] = {"resource_ids": DUMMIES}
    minions = {MINION: {"dummy_resource_count": len(DUMMIES)}}
    pillar = site.write_pillar(home / "pillar", **{MINION: data})
    with pytest.MonkeyPatch.context() as patch, contextlib.ExitStack() as stack:
        # Salt 3008.7 registers one type at a time, and an older master keeps only the last.
        patch.delenv(site.MINIONS_SALT, raising=False)
        started = stack.enter_context(site.start(None, home, pillar, minions))
        patch.undo()
        wait_until(lambda: len(started.matches("-P", "resource_id:.*")) == 3, "the resources")
        yield started


def test_one_job_reaches_both_types(salt):
    assert salt.job("-P", "resource_id:.*", "test.ping") == (
        0,
        dict.fromkeys([*DUMMIES, POD], True),
    )


def test_wildcard_reaches_each_dummy_and_none_of_ours(salt):
    before = salt.processes("test.ping")
    assert salt.job("*", "test.ping") == (0, dict.fromkeys([MINION, *DUMMIES], True))
    assert salt.processes("test.ping") - before == 1 + len(DUMMIES)
