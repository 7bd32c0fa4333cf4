"""What a template sees as `.environment`: facts about the cluster."""

from __future__ import annotations

import re

from ..kube.objects import Obj, Ref, Scope, compact, dig
from ..kube.reader import Reader

_CLUSTER_VERSION = Ref("config.openshift.io/v1", "ClusterVersion", "", "version")
_PROXY = Ref("config.openshift.io/v1", "Proxy", "", "cluster")
_MANAGED = Ref("v1", "ConfigMap", "openshift-config", "osd-cluster-metadata")
_HOSTED_CLUSTERS = Scope("hypershift.openshift.io/v1beta1", "HostedCluster")

# Matches text that could read more than environment.kubernetes. A lone . or $ may be the root, which holds it all.
_PAST_KUBERNETES = re.compile(r"""\benvironment\b(?![:/]|\.kubernetes\b)|(?<![\w"'`.])[.$](?![\w.])""")


def for_template(text: str, namespace: str, reader: Reader) -> Obj:
    """Only the facts that the template's text could read, because each one costs requests and a watch."""
    if _PAST_KUBERNETES.search(text):
        return probe(namespace, reader)
    return _kubernetes(reader) if "environment.kubernetes" in text else {}


def probe(namespace: str, reader: Reader) -> Obj:
    return _kubernetes(reader) | _open_shift(reader) | _hyper_shift(namespace, reader)


def _kubernetes(reader: Reader) -> Obj:
    return {"kubernetes": {"version": reader.unwatched("the fingerprint has the server's version").version()}}


def _is_served(scope: Scope, reader: Reader) -> bool:
    source = reader.unwatched("most clusters never serve these kinds, and the operator would poll for them")
    return source.resource(scope.api_version, scope.kind, fresh=True) is not None


def _open_shift(reader: Reader) -> Obj:
    version = reader.get(_CLUSTER_VERSION) if _is_served(_CLUSTER_VERSION.scope, reader) else None
    if version is None:
        return {}
    history = dig(version, "status", "history", default=[])
    facts = {"version": next((entry.get("version", "") for entry in history if entry.get("state") == "Completed"), "")}
    if managed := reader.get(_MANAGED):
        facts["managed"] = {"data": managed.get("data")}
    proxy = reader.get(_PROXY) if _is_served(_PROXY.scope, reader) else None
    settings = compact({key: dig(proxy, "status", key) or None for key in ("httpProxy", "httpsProxy", "noProxy")})
    return compact({"openShift": facts, "proxy": settings or None})


def _hyper_shift(namespace: str, reader: Reader) -> Obj:
    if not _is_served(_HOSTED_CLUSTERS, reader):
        return {}
    source = reader.unwatched("only the matching HostedCluster is watched, so changes to the others start no run")
    listed = map(Ref.of, source.list(_HOSTED_CLUSTERS, metadata_only=True) if namespace else [])
    ref = next((ref for ref in listed if f"{ref.namespace}-{ref.name.replace('.', '-')}" == namespace), None)
    cluster = reader.get(ref) if ref else None
    if cluster is None:
        return {"hyperShift": {"hostedCluster": None}}
    facts = {
        "metadata": {key: cluster["metadata"].get(key) for key in ("name", "namespace", "labels", "annotations")},
        "hostedClusterNamespace": namespace,
        "nodeSelector": dig(cluster, "spec", "nodeSelector") or None,
    }
    return {"hyperShift": {"hostedCluster": compact(facts)}}
