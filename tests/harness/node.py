"""A node for the cluster: containerd, a kubelet, and a BusyBox image built on the spot."""

import contextlib
import hashlib
import io
import json
import shutil
import tarfile

import psutil

from tests.harness.processes import run, wait_until

IMAGE = "localhost/busybox:1"
NO_SHELL = "localhost/no-shell:1"
"""An image with nothing but sleep."""
PUBLIC_IMAGE = "busybox:1"
"""Stands in for the one that the manual uses, since the node reaches no registry."""
NAME = "node1"
BOOT_ID = "/proc/sys/kernel/random/boot_id"

# A kubelet would set these for the whole machine, so it is shown files that have them already.
_KERNEL_SETTINGS = {
    "kernel/keys/root_maxbytes": 25_000_000,
    "kernel/keys/root_maxkeys": 1_000_000,
    "kernel/panic": 10,
    "kernel/panic_on_oops": 1,
    "vm/overcommit_memory": 1,
    "vm/panic_on_oom": 0,
}


def start(cluster):
    socket = cluster.home / "containerd.sock"
    cluster.spawn("kube-scheduler", kubeconfig=cluster.admin, leader_elect="false", secure_port=0)
    _start_containerd(cluster, socket)
    ctr = _ctr(cluster)
    wait_until(socket.exists, "containerd")
    applets = set(run("busybox", "--list").split()) - {"busybox"}
    for image in (
        (IMAGE, applets, ["sh", "-c", "trap exit TERM; sleep 9999d & wait"]),
        (PUBLIC_IMAGE, applets, ["sh"]),
        (NO_SHELL, ["sleep"], ["sleep", "9999d"]),
    ):
        run(*ctr, "images", "import", _build_image(cluster.home / "image.tar", *image))
    _start_kubelet(cluster, socket)
    ready = ("wait", "--for=condition=Ready", f"node/{NAME}", "--timeout=0")
    wait_until(lambda: cluster.kubectl(*ready), "the node")


def _ctr(cluster):
    socket = cluster.home / "containerd.sock"
    return (*cluster.box.enter, "ctr", "--address", socket, "--namespace", "k8s.io")


def reboot(cluster, boot_id):
    """End the kubelet and all containers, and start a kubelet that finds a file's boot ID."""
    for kubelet in psutil.Process(cluster.programs["kubelet"].pid).children():
        kubelet.kill()
    cluster.programs["kubelet"].wait()
    for task in run(*_ctr(cluster), "tasks", "list", "--quiet").split():
        with contextlib.suppress(RuntimeError):  # it has ended with its sandbox
            run(*_ctr(cluster), "tasks", "kill", "--all", "--signal=KILL", task)
    run(*cluster.box.enter, "mount", "--bind", boot_id, BOOT_ID)
    _start_kubelet(cluster, cluster.home / "containerd.sock")


def _start_containerd(cluster, socket):
    home = cluster.home
    (home / "cni").mkdir()
    addresses = {"type": "host-local", "subnet": "10.232.0.0/16", "dataDir": str(home / "ipam")}
    bridge = {"type": "bridge", "isGateway": True, "ipam": addresses}
    cluster.write("cni/pods.conflist", cniVersion="0.4.0", name="pods", plugins=[bridge])
    (home / "containerd.toml").write_text(f"""
        version = 2
        root = "{home}/containerd"
        state = "/run/containerd"
        grpc.address = "{socket}"
        plugins."io.containerd.internal.v1.opt".path = "{home}/opt"
        [plugins."io.containerd.grpc.v1.cri"]
        sandbox_image = "{IMAGE}"
        cni = {{ bin_dir = "/usr/lib/cni", conf_dir = "{home}/cni" }}
        # These let it run inside another container.
        restrict_oom_score_adj = true
        disable_apparmor = true
        disable_hugetlb_controller = true
    """)
    cluster.spawn("containerd", config=home / "containerd.toml")


def _start_kubelet(cluster, socket):
    for name, value in _KERNEL_SETTINGS.items():
        stand_in = cluster.home / name.replace("/", ".")
        stand_in.write_text(str(value))
        run(*cluster.box.enter, "mount", "--bind", stand_in, f"/proc/sys/{name}")
    config = cluster.write(
        "kubelet.json",
        apiVersion="kubelet.config.k8s.io/v1beta1",
        kind="KubeletConfiguration",
        containerRuntimeEndpoint=f"unix://{socket}",
        authentication={"x509": {"clientCAFile": str(cluster.home / "ca.pem")}},
        podLogsDir=str(cluster.home / "pod-logs"),
        resolvConf="",
        maxPods=250,
        clusterDNS=[
            "10.233.0.10"
        ],  # where nothing listens; without it each Pod gets Warning events
        # The machine is not the node's own: leave its cgroups, firewall and disk alone.
        cgroupsPerQOS=False,
        enforceNodeAllocatable=[],
        failSwapOn=False,
        makeIPTablesUtilChains=False,
        imageGCHighThresholdPercent=100,
        evictionHard={"nodefs.available": "0%", "imagefs.available": "0%"},
    )
    cluster.spawn(
        "kubelet",
        config=config,
        kubeconfig=cluster.admin,
        root_dir=cluster.home / "kubelet",
        cert_dir=cluster.home / "kubelet-certs",
        hostname_override=NAME,
        node_ip=cluster.box.address,
        housekeeping_interval="1m",  # of the containers' statistics, which nothing reads
    )


def _build_image(path, tag, applets, command):
    """Write an archive in the format of `docker save`."""
    busybox = shutil.which("busybox")
    layer = io.BytesIO()
    with tarfile.open(fileobj=layer, mode="w", dereference=True) as tar:
        _add(tar, "bin", type=tarfile.DIRTYPE, mode=0o755)
        _add(tar, "tmp", type=tarfile.DIRTYPE, mode=0o1777)
        tar.add(busybox, "bin/busybox")
        for applet in applets:
            _add(tar, f"bin/{applet}", type=tarfile.SYMTYPE, linkname="busybox")
    digest = hashlib.sha256(layer.getvalue()).hexdigest()
    config = {
        "architecture": run("go", "env", "GOHOSTARCH").strip(),
        "os": "linux",
        "config": {"Env": ["PATH=/bin"], "Cmd": command},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{digest}"]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [tag], "Layers": ["layer.tar"]}]
    with tarfile.open(path, "w") as tar:
        _add(tar, "layer.tar", layer.getvalue())
        _add(tar, "config.json", json.dumps(config).encode())
        _add(tar, "manifest.json", json.dumps(manifest).encode())
    return path


def _add(tar, name, content=b"", **attributes):
    member = tarfile.TarInfo(name)
    member.size = len(content)
    for attribute, value in attributes.items():
        setattr(member, attribute, value)
    tar.addfile(member, io.BytesIO(content))
