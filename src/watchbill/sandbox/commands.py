"""The command line of each program of the control plane."""

import json
from pathlib import Path

from watchbill.sandbox.credentials import USERS
from watchbill.sandbox.real_node.network import NODE_ADDRESS, SERVICE_RANGE

# With no kubelet to report in, these would mark the simulated node as lost and evict its Pods.
_WITHOUT_KUBELET = "*,-node-lifecycle-controller,-taint-eviction-controller"
_API_SERVER_WITH_SIMULATED_NODE = (
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    # Only a kubelet could lift the taint that this puts on a new node.
    "--disable-admission-plugins=TaintNodesByCondition",
)
_API_SERVER_WITH_REAL_NODE = (
    # It runs in the node's network namespace, so these are the node's addresses and not the host's.
    "--bind-address=0.0.0.0",
    f"--advertise-address={NODE_ADDRESS}",
    # The node's host name is its loopback address, where the kubelet listens.
    "--kubelet-preferred-address-types=Hostname",
)
_SHIPPED_ACCOUNT = "system:serviceaccount:watchbill-system:watchbill"


def etcd(directory: Path, ports: dict[str, int]) -> list[str]:
    client, peer = (f"http://127.0.0.1:{ports[name]}" for name in ("etcd", "etcd-peer"))
    return [
        f"--data-dir={directory / 'etcd'}",
        f"--listen-client-urls={client}",
        f"--advertise-client-urls={client}",
        f"--listen-peer-urls={peer}",
        f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
        "--logger=zap",
        "--log-level=warn",
        "--unsafe-no-fsync",
    ]


def api_server(directory: Path, ports: dict[str, int], *, real_node: bool) -> list[str]:
    # The operator's requests are logged, so that anyone can count its writes.
    rules = [{"level": "Metadata", "users": [USERS["operator.kubeconfig"], _SHIPPED_ACCOUNT]}, {"level": "None"}]
    policy = {
        "apiVersion": "audit.k8s.io/v1",
        "kind": "Policy",
        "omitStages": ["RequestReceived"],
        "rules": rules,
    }
    (directory / "audit-policy.json").write_text(json.dumps(policy))
    return [
        f"--etcd-servers=http://127.0.0.1:{ports['etcd']}",
        *(_API_SERVER_WITH_REAL_NODE if real_node else _API_SERVER_WITH_SIMULATED_NODE),
        f"--secure-port={ports['api']}",
        f"--tls-cert-file={directory / 'serving.crt'}",
        f"--tls-private-key-file={directory / 'serving.key'}",
        f"--token-auth-file={directory / 'tokens.csv'}",
        "--authorization-mode=RBAC",
        "--service-account-issuer=https://kubernetes.default.svc",
        f"--service-account-key-file={directory / 'signing.key'}",
        f"--service-account-signing-key-file={directory / 'signing.key'}",
        f"--service-cluster-ip-range={SERVICE_RANGE}",
        "--allow-privileged=true",
        "--profiling=false",
        f"--audit-policy-file={directory / 'audit-policy.json'}",
        f"--audit-log-path={directory / 'audit.log'}",
        "--audit-log-maxsize=200",
        "--audit-log-maxbackup=1",
    ]


def controller_manager(directory: Path, *, real_node: bool) -> list[str]:
    return [
        f"--kubeconfig={directory / 'system.kubeconfig'}",
        f"--controllers={'*' if real_node else _WITHOUT_KUBELET}",
        f"--root-ca-file={directory / 'ca.crt'}",
        f"--service-account-private-key-file={directory / 'signing.key'}",
        f"--flex-volume-plugin-dir={directory / 'volume-plugins'}",
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=200",
        "--kube-api-burst=400",
    ]
