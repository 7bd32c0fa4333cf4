"""The background process that runs a sandbox: `python -m watchbill.sandbox.supervisor DIRECTORY NODE [OWNER_PID]`."""

import json
import logging
import os
import signal
import socket
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import psutil

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from watchbill.errors import UserError
from watchbill.install import installer
from watchbill.sandbox import binaries, commands, credentials
from watchbill.sandbox.pingdom.server import StandIn
from watchbill.sandbox.processes import Processes
from watchbill.sandbox.real_node.node import RealNode
from watchbill.sandbox.simulated_node import SimulatedNode
from watchbill.sandbox.volumes import VolumeProvisioner


def free_ports(*names: str) -> dict[str, int]:
    with ExitStack() as held:
        listeners = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
        return {name: listener.getsockname()[1] for name, listener in zip(names, listeners, strict=True)}


def _start(directory: Path, processes: Processes, cleanup: ExitStack, *, real: bool) -> None:
    programs, ports = binaries.control_plane(), free_ports("etcd", "etcd-peer", "api")
    server = f"https://127.0.0.1:{ports['api']}"
    credentials.generate(directory, server)
    pingdom = StandIn().start()
    details = {"server": server, "PINGDOM_BASE_URL": pingdom.base_url, "PINGDOM_API_TOKEN": "sandbox-operator"}
    if real_node := RealNode(directory, processes) if real else None:
        cleanup.callback(real_node.stop)
        real_node.relay(ports["api"], pingdom.server_address[1])
        details["init_pid"] = str(real_node.init_pid)

    cluster = Cluster({"kubeconfig": str(directory / "system.kubeconfig")})
    processes.start(programs["etcd"], commands.etcd(directory, ports))
    processes.start(programs["kube-apiserver"], commands.api_server(directory, ports, real_node=real))
    processes.wait_for(lambda: _is_serving(cluster), "the API server")
    # The garbage collector looks for new kinds only twice a minute, so our CRDs go in before it starts.
    installer.apply_crds(cluster, installer.crds())
    processes.start(programs["kube-controller-manager"], commands.controller_manager(directory, real_node=real))
    if real_node:
        real_node.start(cluster)
    else:
        SimulatedNode(cluster).start()
        VolumeProvisioner(cluster, directory / "volumes").start()
    account = Ref("v1", "ServiceAccount", "default", "default")
    processes.wait_for(lambda: cluster.get(account), "the controller manager")

    (directory / "bin").mkdir()
    (directory / "bin/kubectl").symlink_to(programs["kubectl"])
    draft = directory / "ready.tmp"
    draft.write_text(json.dumps(details))
    draft.rename(directory / "ready.json")


def _is_serving(cluster: Cluster) -> bool:
    try:
        cluster.transport.open("GET", "/readyz", "ask whether it is ready", timeout=2)
    except ApiError:
        return False
    return True


def main(directory: str, node: str, owner_pid: str | None = None) -> None:
    logging.basicConfig(level=logging.WARNING)
    os.umask(0o077)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    owner = psutil.Process(int(owner_pid)) if owner_pid else None
    processes, cleanup = Processes(Path(directory)), ExitStack()
    restart = threading.Event()
    signal.signal(signal.SIGUSR1, lambda *_: restart.set())
    try:
        _start(Path(directory), processes, cleanup, real=node == "real")
        while owner is None or owner.is_running():
            processes.check()
            if restart.is_set():
                restart.clear()
                processes.restart("kube-apiserver")
            threading.Event().wait(0.5)
    except UserError as error:
        sys.exit(str(error))
    finally:
        processes.stop()
        cleanup.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
