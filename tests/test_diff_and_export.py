"""The exit status of kubernetes.diff."""

from tests.objects import configmap


def test_diff_fails_the_job_on_drift_if_asked(minion, ns):
    source = minion.write("drifted.json", configmap())
    command = ("--retcode-passthrough", "kubernetes.diff", source, f"namespace={ns}")
    drifted = minion.salt_call(*command, "exit_code=True")
    assert (drifted.returncode, "+  key: value" in drifted.stdout) == (2, True)
    minion.present(source=source, namespace=ns)
    assert minion.salt_call(*command, "exit_code=True").returncode == 0
