"""Writes the configuration files of the node's programs, and gives each program's arguments."""

import json
from pathlib import Path

from watchbill.sandbox.real_node.network import BRIDGE, CLUSTER_DOMAIN, NODE_ADDRESS, POD_RANGE

# The pause container of every pod, and something to try the node with.
BUSYBOX_IMAGE = "localhost/busybox:sandbox"


def _write(path: Path, content: object) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
    return path


def containerd(state: Path, cni_plugins: Path) -> list[str]:
    addresses = {"type": "host-local", "ranges": [[{"subnet": POD_RANGE}]], "routes": [{"dst": "0.0.0.0/0"}]}
    bridge = {"type": "bridge", "bridge": BRIDGE, "isGateway": True, "hairpinMode": True, "ipam": addresses}
    network = _write(state / "cni/pods.conflist", {"cniVersion": "1.0.0", "name": "pods", "plugins": [bridge]})
    settings = f"""\
version = 2
# This plugin would create /opt/containerd on the host.
disabled_plugins = ["io.containerd.internal.v1.opt"]

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{BUSYBOX_IMAGE}"
# Lowering an OOM score needs CAP_SYS_RESOURCE, which root may lack.
restrict_oom_score_adj = true
# An AppArmor profile would be loaded into the host's kernel.
disable_apparmor = true
cni.bin_dir = {json.dumps(str(cni_plugins), ensure_ascii=False)}
cni.conf_dir = {json.dumps(str(network.parent), ensure_ascii=False)}
"""
    return [f"--config={_write(state / 'containerd.toml', settings)}"]


def kubelet(state: Path, kubeconfig: Path) -> list[str]:
    settings = {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "containerRuntimeEndpoint": "unix:///run/containerd/containerd.sock",
        "cgroupDriver": "cgroupfs",
        "failCgroupV1": False,
        "failSwapOn": False,
        # Check the machine's sysctls, and never write them.
        "protectKernelDefaults": True,
        "oomScoreAdj": 0,
        "makeIPTablesUtilChains": False,
        "volumePluginDir": str(state / "volume-plugins"),
        "clusterDNS": [NODE_ADDRESS],
        "clusterDomain": CLUSTER_DOMAIN,
        "resolvConf": "",
        # The kubelet's API is open, so it listens only on the node's own loopback interface.
        "address": "127.0.0.1",
        "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
        "authorization": {"mode": "AlwaysAllow"},
        # Never delete an image, since none can be pulled again. Never evict a pod because the host's disk is full.
        "imageGCHighThresholdPercent": 100,
        "evictionHard": {"memory.available": "100Mi"},
    }
    config = _write(state / "kubelet.json", settings)
    return [f"--config={config}", f"--kubeconfig={kubeconfig}", f"--node-ip={NODE_ADDRESS}"]


def kube_proxy(state: Path, kubeconfig: Path) -> list[str]:
    settings = {
        "apiVersion": "kubeproxy.config.k8s.io/v1alpha1",
        "kind": "KubeProxyConfiguration",
        "clientConnection": {"kubeconfig": str(kubeconfig)},
        "mode": "nftables",
        "clusterCIDR": POD_RANGE,
        # Replies between pods then return through the node, even if the kernel has no br_netfilter module.
        "nftables": {"masqueradeAll": True},
        "oomScoreAdj": 0,
        # Zero leaves the conntrack limits alone. They are global to the machine.
        "conntrack": {"maxPerCore": 0, "min": 0, "tcpEstablishedTimeout": "0s", "tcpCloseWaitTimeout": "0s"},
    }
    return [f"--config={_write(state / 'kube-proxy.json', settings)}"]


def scheduler(kubeconfig: Path) -> list[str]:
    return [f"--kubeconfig={kubeconfig}", "--secure-port=0", "--leader-elect=false"]


def coredns(state: Path, kubeconfig: Path) -> list[str]:
    """Names outside the cluster do not exist. No query is forwarded."""
    settings = f"""\
{CLUSTER_DOMAIN} in-addr.arpa {{
    bind {NODE_ADDRESS}
    errors
    kubernetes {{
        kubeconfig "{kubeconfig}"
        pods insecure
    }}
}}
. {{
    bind {NODE_ADDRESS}
    template ANY ANY {{
        rcode NXDOMAIN
    }}
}}
"""
    return [f"-conf={_write(state / 'Corefile', settings)}"]
