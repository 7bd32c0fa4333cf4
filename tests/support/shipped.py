"""The shipped manifests in a sandbox, and the operator's rights as they give them."""

import json
import os
import subprocess
from unittest import mock

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from tests.support.kube import client_of, eventually
from tests.support.operator import BIN, sandbox_environment
from watchbill.install import installer, operator_manifests
from watchbill.install.choices import DEFAULT_NAMESPACE, Choices
from watchbill.target import find_cluster

IMAGE = "example.invalid/watchbill:1"
_RBAC = "rbac.authorization.k8s.io/v1"


def path_with_kubectl(sandbox):
    return os.pathsep.join([str(BIN), str(sandbox.kubectl.parent), os.environ["PATH"]])


def watchbill(sandbox, *arguments, stdin="", status=0, **variables):
    """What the command prints, standard error last."""
    environment = sandbox_environment(sandbox, **{"PATH": path_with_kubectl(sandbox)} | variables)
    done = subprocess.run([BIN / "watchbill", *arguments], env=environment, input=stdin, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def manifests(sandbox, **choices):
    with mock.patch.dict(os.environ, PATH=path_with_kubectl(sandbox)):
        return operator_manifests.manifests(Choices(IMAGE, **choices))


def admin(sandbox):
    """Watchbill's own adapter, for code under test that needs one."""
    return find_cluster(str(sandbox.kubeconfig), None)


def install_account(sandbox, directory, **choices):
    """Applies the shipped RBAC, and returns a kubeconfig that has the account's token."""
    cluster = client_of(sandbox)
    for obj in manifests(sandbox, **choices):
        if obj["apiVersion"] == _RBAC or obj["kind"] in ("Namespace", "ServiceAccount"):
            cluster.apply(obj, manager=installer.MANAGER)
    for name in ("watchbill-controllers", "watchbill-workloads"):
        _wait_until_aggregated(cluster, cluster.get(Ref(_RBAC, "ClusterRole", "", name)))
    return account_kubeconfig(sandbox, directory, choices.get("namespace", DEFAULT_NAMESPACE))


def account_kubeconfig(sandbox, directory, namespace):
    account = Ref("v1", "ServiceAccount", namespace, "watchbill")
    reply = client_of(sandbox).create_subresource(account, "token", {"spec": {"expirationSeconds": 86400}})
    kubeconfig = json.loads(sandbox.kubeconfig.read_text())
    kubeconfig["users"][0]["user"] = {"token": reply["status"]["token"]}
    (directory / "kubeconfig").write_text(json.dumps(kubeconfig))
    return directory / "kubeconfig"


def grant(cluster, name, rules):
    """Gives the operator more kinds, as the docs say to. Returns the ClusterRole once it has taken effect."""
    metadata = {"name": name, "labels": {"watchbill.dev/aggregate-to-operator": "true"}}
    role = {"apiVersion": _RBAC, "kind": "ClusterRole", "metadata": metadata, "rules": rules}
    return _wait_until_aggregated(cluster, cluster.apply(role, manager="test"))


def _wait_until_aggregated(cluster, role):
    whole = Ref(_RBAC, "ClusterRole", "", "watchbill-operator")
    eventually(lambda: all(rule in (cluster.get(whole).get("rules") or []) for rule in role["rules"]))
    return role
