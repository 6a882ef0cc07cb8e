"""Salt's hazards, on its own dummy resources. If one of these fails, the guard can shrink."""

import pytest

from tests.harness import site
from tests.harness.processes import wait_until
from tests.harness.site import MINION

DUMMIES = ["dummy-1", "dummy-2"]


@pytest.fixture(scope="module")
def salt(tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    (home / "mark.sls").write_text(f"{home}/{{{{ pillar.mark }}}}-{{{{ grains.id }}}}: file.touch")
    resources = {"resources": {"dummy": {"resource_ids": DUMMIES}}}
    pillar = site.write_pillar(home / "pillar", **{MINION: resources})
    with site.start(None, home, pillar, {MINION: {}, "web1": {}}) as started:
        wait_until(lambda: started.matches("-G", "resource_id:dummy-2"), "the resources")
        started.states = home
        yield started


def test_glob_for_another_minion_runs_on_every_resource(salt):
    before = salt.processes("test.ping")
    salt.salt("web*", "test.ping")
    assert salt.processes("test.ping") - before == len(DUMMIES)


def test_state_run_at_a_resource_runs_on_the_host(salt):
    salt.salt("--async", "-L", "dummy-1", "state.apply", "mark", "pillar={mark: aimed}")
    assert wait_until((salt.states / f"aimed-{MINION}").exists, "the host to change", 30)


def test_state_run_at_every_minion_loses_its_return(salt):

    started = salt.salt("--async", "*", "state.apply", "mark", "pillar={mark: all}", "queue=True")
    wait_until((salt.states / f"all-{MINION}").exists, "the host to change", 30)
    wait_until(lambda: salt.job(MINION, "saltutil.running")[1] == {MINION: []}, "the job to end")
    jid = started.stdout.split()[-1]
    returns = salt.run("salt-run", "master", "--out=txt", "jobs.lookup_jid", jid).stdout
    assert "dummy-1:" in returns
    assert f"{MINION}:" not in returns


def test_job_at_every_minion_forks_for_each_resource(salt):
    before = salt.processes("cmd.run")
    status, returns = salt.job("*", "cmd.run", "true")
    assert status != 0
    assert "not supported" in returns["dummy-1"]
    assert salt.processes("cmd.run") - before == 1 + len(DUMMIES)
