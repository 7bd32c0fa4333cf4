"""Starts operator-sdk's runtime, with only those entries of watches.yaml that the cluster can serve."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.connection import in_pod
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.settings import watched_namespaces
from ansible_collections.watchbill.operator.plugins.module_utils.kube.watches import find_role
from watchbill import collection
from watchbill.errors import UserError
from watchbill.runtime import fingerprint, stock_cleanup
from watchbill.runtime.watches import api_version_of, read_entries
from watchbill.target import find_cluster
from watchbill.warm_runner import command as warm_runner

log = logging.getLogger("watchbill")


def usable_entries(entries: list[Obj], cluster: Cluster) -> list[Obj]:
    """ansible-operator exits if any kind in its file has no CRD."""
    usable = []
    for entry in entries:
        resource = cluster.resource(api_version_of(entry), entry.get("kind", ""))
        if resource is None:
            log.warning("leaving out a kind whose CRD is absent", extra={"fields": {"kind": entry.get("kind")}})
        elif resource.namespaced or not watched_namespaces():
            usable.append(entry)
    if not usable:
        raise UserError("the cluster serves none of the kinds: install the CRDs with `watchbill install --crds-only`")
    return usable


def become_ansible_operator(
    watches_file: Path | None, label_selector: str, executor: str, arguments: Sequence[str]
) -> NoReturn:
    program = shutil.which("ansible-operator")
    if program is None:
        raise UserError("ansible-operator is not on PATH. `watchbill run` needs none.")
    entries = read_entries(watches_file or collection.watches_file(), label_selector)
    cluster = find_cluster(None, None)
    entries = usable_entries(entries, cluster)
    for variables in (entry["vars"] for entry in entries if dig(entry, "vars", "reconcile_selector")):
        variables["reconcile_fingerprint"] = fingerprint.of_shard(variables["reconcile_selector"])
    if in_pod():
        stock_cleanup.clear_after_restart(stock_cleanup.TMP)
    with tempfile.NamedTemporaryFile("w", prefix="watches-", suffix=".yaml", delete=False) as filtered:
        yaml.safe_dump([{"maxRunnerArtifacts": stock_cleanup.RUNS_KEPT} | entry for entry in entries], filtered)
    _start_cleanup(entries)

    # ansible-operator does not look for collections among Python's packages.
    usual = (
        os.environ.get("ANSIBLE_COLLECTIONS_PATH")
        or f"{Path.home()}/.ansible/collections:/usr/share/ansible/collections"
    )
    environment = {"ANSIBLE_GATHERING": "explicit"} | dict(os.environ)
    environment["ANSIBLE_COLLECTIONS_PATH"] = f"{collection.root().parents[2]}{os.pathsep}{usual}"
    if kubeconfig := cluster.options.get("kubeconfig"):
        # ansible-operator points the roles' KUBECONFIG at its proxy. Our modules bypass that proxy.
        environment |= {"KUBECONFIG": kubeconfig, "WATCHBILL_KUBECONFIG": kubeconfig}
    # A compiled role has no events to log.
    compiled: list[str] = []
    if not any(argument.startswith("--ansible-log-events") for argument in arguments):
        # The runtime prints banners around tasks, and around the recap if the callback has one. `minimal` has none.
        arguments = ["--ansible-log-events=nothing", *arguments]
        environment.setdefault("ANSIBLE_STDOUT_CALLBACK", "minimal")
        found = (find_role(entry["role"]) for entry in entries if executor == "warm" and entry.get("role"))
        compiled = [str(path) for path in found if path]
    command = [program, "run", f"--watches-file={filtered.name}", *arguments]
    try:
        if executor != "runner":
            warm_runner.become(command, environment, roles=compiled)
        os.execve(program, command, environment)
    except OSError as error:
        raise UserError(f"cannot start ansible-operator: {error}") from error


def _start_cleanup(entries: list[Obj]) -> None:
    """Starts a process that ends when this one does. exec keeps this one's ID."""
    root = stock_cleanup.TMP / stock_cleanup.RUN_DIRECTORIES
    kinds = [root / api_version_of(entry) / entry["kind"] for entry in entries]
    command = [sys.executable, "-m", stock_cleanup.__name__, str(os.getpid()), *map(str, kinds)]
    subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
