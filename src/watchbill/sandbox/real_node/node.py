"""Starts the programs of a real node beside the sandbox's control plane."""

import subprocess
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import find
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, dig
from watchbill.sandbox.processes import Processes
from watchbill.sandbox.real_node import configuration, images, namespaces, programs
from watchbill.sandbox.real_node.init import HOST_NAME
from watchbill.sandbox.real_node.network import API_SERVICE_ADDRESS, CLUSTER_DOMAIN, NODE_ADDRESS, PINGDOM_PORT, Relay
from watchbill.sandbox.volumes import VolumeProvisioner


class RealNode:
    """From its construction on, `processes` starts every program inside the node, the control plane included."""

    def __init__(self, directory: Path, processes: Processes) -> None:
        self._processes, self._programs = processes, programs.find()
        self._state, self._kubeconfig = namespaces.state_directory(directory), directory / "system.kubeconfig"
        self._namespaces = namespaces.Namespaces(directory, self._programs.search_path)
        self.init_pid = self._namespaces.init_pid
        self._enter = namespaces.enter_command(directory, self.init_pid)
        processes.monitor("namespaces", self._namespaces.process)
        processes.launch_with(self._enter, self._programs.environment)

    def relay(self, api_port: int, pingdom_port: int) -> None:
        """The API server's port is the same on both sides, so one kubeconfig works on the host and in the node."""
        Relay.into_node(self.init_pid, ("127.0.0.1", api_port), api_port)
        Relay.out_of_node(self.init_pid, PINGDOM_PORT, ("127.0.0.1", pingdom_port))

    def start(self, cluster: Cluster) -> None:
        """Returns once pods can run, and can use Services and DNS."""
        state, kubeconfig, wait_for = self._state, self._kubeconfig, self._processes.wait_for
        self._start("containerd", configuration.containerd(state, self._programs.path("host-local").parent))
        wait_for(lambda: self._output_of("ctr", "version"), "containerd")
        images.load(images.busybox_archive(state, self._programs.path("busybox")), self._enter, self._programs)
        self._start("kubelet", configuration.kubelet(state, kubeconfig))
        self._start("kube-scheduler", configuration.scheduler(kubeconfig))
        self._start("coredns", configuration.coredns(state, kubeconfig))
        VolumeProvisioner(cluster, state / "volumes").start()
        wait_for(lambda: _accepts_pods(cluster), "the node to be Ready (see kubelet.log)")
        self._start("kube-proxy", configuration.kube_proxy(state, kubeconfig))
        rules = ("nft", "list", "map", "ip", "kube-proxy", "service-ips")
        wait_for(lambda: API_SERVICE_ADDRESS in self._output_of(*rules), "kube-proxy (see kube-proxy.log)")
        lookup = ("busybox", "nslookup", "-type=a", f"kubernetes.default.svc.{CLUSTER_DOMAIN}", NODE_ADDRESS)
        wait_for(lambda: API_SERVICE_ADDRESS in self._output_of(*lookup), "cluster DNS (see coredns.log)")

    def stop(self) -> None:
        self._namespaces.close()

    def _start(self, name: str, arguments: list[str]) -> None:
        self._processes.start(self._programs.path(name), arguments)

    def _output_of(self, *command: str) -> str:
        """What a command prints inside the node, or nothing if it fails."""
        done = subprocess.run([*self._enter, *command], capture_output=True, text=True, env=self._programs.environment)
        return "" if done.returncode else done.stdout


def _accepts_pods(cluster: Cluster) -> bool:
    node = cluster.get(Ref("v1", "Node", "", HOST_NAME)) or {}
    return dig(find(node, "Ready"), "status") == "True" and not dig(node, "spec", "taints")
