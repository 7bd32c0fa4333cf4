"""An application's later life in the campaign: Jobs with a TTL, kept objects, adoption, choices and recreation."""

from tests.bundle.support import bundle, entry
from tests.kube.sync.support import annotated, job, service, workload
from tests.reliability.kinds import Kind
from tests.support.kube import config_map
from tests.support.templates import making

_RECREATE = {"watchbill.dev/recreate": "true"}
_PROBES = {"http": {"httpGet": {"port": 80}}, "tcp": {"tcpSocket": {"port": 80}}}
_VOLUMES = {"map": {"configMap": {"name": "input"}}, "secret": {"secret": {"secretName": "pingdom"}}}
_SERVICES = {None: {}, "headless": {"clusterIP": "None"}, "node port": {"type": "NodePort"}}


def _manifests(
    migration="1", strategy=None, probe=None, volume=None, mode=None, exposure=None, size="1Gi", kept=None, adopted=None
):
    container = {"env": [{"name": "MODE", "value": each} for each in mode or ["usual"]]}
    container |= {"livenessProbe": _PROBES[probe]} if probe else {}
    pod = {"volumes": [{"name": "v"} | _VOLUMES.get(volume, {})]}
    web = workload(container=container, pod=pod, **({"strategy": {"type": "Recreate"}} if strategy else {}))
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
    updates = {"updateStrategy": {"type": "OnDelete" if strategy else "RollingUpdate"}}
    database = workload("StatefulSet", volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": claim}], **updates)
    data = config_map("data", annotations={"watchbill.dev/deletion-policy": "Orphan"} if kept else {})
    return [
        job(f"example.invalid/migrate:{migration}", ttlSecondsAfterFinished=0),
        web,
        annotated(database, _RECREATE),
        annotated(service(**_SERVICES[exposure]), _RECREATE),
        *([data] if kept != "dropped" else []),
        *([config_map("by-kubectl", {"stays": "1"})] if adopted else []),
    ]


def _bundle(policy=None, **fields):
    migration, *others = _manifests(**fields)
    entries = [entry(migration), *(entry(each, "migrate") | {"name": f"n{at}"} for at, each in enumerate(others))]
    return bundle(*entries, name="main", adopt=True, **({"deletionPolicy": policy} if policy else {}))


def _template(policy=None, **fields):
    return making("main", *_manifests(**fields), adopt=True, **({"deletionPolicy": policy} if policy else {}))


_FIELDS = {
    "migration": ["2", "3"],
    "strategy": ["other"],
    "probe": list(_PROBES),
    "volume": list(_VOLUMES),
    "mode": [["usual", "override"], ["other"]],
    "exposure": ["headless", "node port"],
    "size": ["2Gi"],
    "kept": ["marked"],
    "policy": ["Orphan"],
}
_STEPS = {
    "create": {"kept": "marked"},
    "migrate again": {"migration": "2", "adopted": True},
    "switch choices": {"strategy": "other", "exposure": "headless"},
    "recreate": {"size": "2Gi"},
    "prune what is kept": {"kept": "dropped"},
}
WORKLOAD_KINDS = tuple(
    Kind(f"{name} of workloads", build, _FIELDS, _STEPS, ({"size": "large"},))
    for name, build in (("Bundle", _bundle), ("ObjectTemplate", _template))
)
