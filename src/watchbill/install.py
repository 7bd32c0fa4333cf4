"""Puts Watchbill's manifests into a cluster."""

from collections.abc import Iterable
from functools import partial

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref
from watchbill import collection
from watchbill.waiting import wait_for

MANAGER = "watchbill-install"


def crds() -> list[Obj]:
    return [yaml.load(path.read_text(), yaml.CSafeLoader) for path in collection.crd_files()]


def apply_crds(cluster: Cluster, definitions: Iterable[Obj]) -> list[Ref]:
    """Returns once their kinds are served."""
    applied = [cluster.apply(definition, manager=MANAGER) for definition in definitions]
    for definition in applied:
        spec = definition["spec"]
        api_version, kind = f"{spec['group']}/{spec['versions'][0]['name']}", spec["names"]["kind"]
        wait_for(partial(cluster.resource, api_version, kind, fresh=True), f"{kind} to be served", 60, 0.05)
    return [Ref.of(definition) for definition in applied]
