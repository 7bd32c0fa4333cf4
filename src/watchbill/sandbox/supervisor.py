"""The background process that holds a sandbox: `python -m watchbill.sandbox.supervisor DIRECTORY [OWNER_PID]`."""

import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import cast

import psutil

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from watchbill.errors import UserError
from watchbill.install import installer
from watchbill.sandbox import binaries, commands, credentials
from watchbill.sandbox.node import SimulatedNode
from watchbill.sandbox.pingdom.server import StandIn
from watchbill.waiting import wait_for

_START_SECONDS = 180


def free_ports(*names: str) -> dict[str, int]:
    with ExitStack() as held:
        listeners = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
        return {name: listener.getsockname()[1] for name, listener in zip(names, listeners, strict=True)}


class Supervisor:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._programs = binaries.control_plane()
        self._children: dict[str, subprocess.Popen[bytes]] = {}

    def start(self) -> None:
        directory, ports = self._directory, free_ports("etcd", "etcd-peer", "api")
        server = f"https://127.0.0.1:{ports['api']}"
        credentials.generate(directory, server)
        cluster = Cluster({"kubeconfig": str(directory / "system.kubeconfig")})
        self._spawn("etcd", commands.etcd(directory, ports))
        self._spawn("kube-apiserver", commands.api_server(directory, ports))
        wait_for(lambda: self._serving(cluster), "the API server", _START_SECONDS)
        # The garbage collector looks for new kinds only twice a minute, so ours go in before it starts.
        installer.apply_crds(cluster, installer.crds())
        self._spawn("kube-controller-manager", commands.controller_manager(directory))
        SimulatedNode(cluster).start()
        account = Ref("v1", "ServiceAccount", "default", "default")
        wait_for(lambda: self.check() and cluster.get(account), "the controller manager", _START_SECONDS)
        (directory / "bin").mkdir()
        (directory / "bin/kubectl").symlink_to(self._programs["kubectl"])
        pingdom = {"PINGDOM_BASE_URL": StandIn().start().base_url, "PINGDOM_API_TOKEN": "sandbox-operator"}
        self._publish({"server": server} | pingdom)

    def check(self) -> bool:
        """Raises if a program has ended."""
        for name, child in self._children.items():
            if child.poll() is not None:
                last_lines = (self._directory / f"{name}.log").read_text(errors="replace").splitlines()[-5:]
                raise UserError("\n".join([f"{name} ended with status {child.returncode}:", *last_lines]))
        return True

    def restart_api_server(self) -> None:
        child = self._children["kube-apiserver"]
        child.kill()
        child.wait()
        self._spawn("kube-apiserver", cast(list[str], child.args)[1:])

    def stop(self) -> None:
        # Nothing of a sandbox is kept, so there is no state for a gentle stop to protect.
        for child in reversed(self._children.values()):
            child.kill()
            child.wait()

    def _spawn(self, name: str, arguments: list[str]) -> None:
        with (self._directory / f"{name}.log").open("wb") as output:
            command = [str(self._programs[name]), *arguments]
            self._children[name] = subprocess.Popen(command, stdout=output, stderr=output, env={})

    def _serving(self, cluster: Cluster) -> bool:
        self.check()
        try:
            cluster.transport.open("GET", "/readyz", "ask whether it is ready", timeout=2)
        except ApiError:
            return False
        return True

    def _publish(self, addresses: dict[str, str]) -> None:
        draft = self._directory / "ready.tmp"
        draft.write_text(json.dumps(addresses))
        draft.rename(self._directory / "ready.json")


def main(directory: str, owner_pid: str | None = None) -> None:
    logging.basicConfig(level=logging.WARNING)
    os.umask(0o077)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    owner = psutil.Process(int(owner_pid)) if owner_pid else None
    supervisor = Supervisor(Path(directory))
    restart = threading.Event()
    signal.signal(signal.SIGUSR1, lambda *_: restart.set())
    try:
        supervisor.start()
        while owner is None or owner.is_running():
            supervisor.check()
            if restart.is_set():
                restart.clear()
                supervisor.restart_api_server()
            threading.Event().wait(0.5)
    except UserError as error:
        sys.exit(str(error))
    finally:
        supervisor.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
