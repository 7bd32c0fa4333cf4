"""Starts operator-sdk's runtime with a watches.yaml that it can live with."""

import logging
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from ansible_collections.watchbill.operator.plugins.module_utils.kube.settings import watched_namespaces
from watchbill import collection
from watchbill.errors import UserError
from watchbill.runtime.watches import api_version_of, read_entries
from watchbill.target import find_cluster

log = logging.getLogger("watchbill")


def usable_entries(entries: list[Obj], cluster: Cluster) -> list[Obj]:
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


def become_ansible_operator(watches_file: Path | None, label_selector: str, arguments: Sequence[str]) -> NoReturn:
    program = shutil.which("ansible-operator")
    if program is None:
        raise UserError("ansible-operator is not on PATH. `watchbill run` needs none.")
    entries = read_entries(watches_file or collection.watches_file(), label_selector)
    cluster = find_cluster(None, None)
    with tempfile.NamedTemporaryFile("w", prefix="watches-", suffix=".yaml", delete=False) as filtered:
        # Each run leaves about 250 KiB in a volume that is memory, and by default 20 are kept for each resource.
        # ansible-runner counts the link to the latest as one, and fails for good if that comes up for removal.
        yaml.safe_dump([{"maxRunnerArtifacts": 5} | entry for entry in usable_entries(entries, cluster)], filtered)

    # It does not look for collections among Python's packages.
    usual = (
        os.environ.get("ANSIBLE_COLLECTIONS_PATH")
        or f"{Path.home()}/.ansible/collections:/usr/share/ansible/collections"
    )
    environment = {"ANSIBLE_GATHERING": "explicit"} | dict(os.environ)
    environment["ANSIBLE_COLLECTIONS_PATH"] = f"{collection.root().parents[2]}{os.pathsep}{usual}"
    if kubeconfig := cluster.options.get("kubeconfig"):
        # It replaces KUBECONFIG by its proxy's for the roles, which do not use that.
        environment |= {"KUBECONFIG": kubeconfig, "WATCHBILL_KUBECONFIG": kubeconfig}
    os.execve(program, [program, "run", f"--watches-file={filtered.name}", *arguments], environment)
