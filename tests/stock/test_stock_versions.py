"""Each role once on ansible-core 2.18, given what ansible-operator would give it. No ansible-operator is needed."""

import json
import subprocess

import yaml

from tests.support import fleet, stock
from tests.support.kube import condition
from tests.support.operator import sandbox_environment
from watchbill import collection

# Nothing listens for it here, so a role that used it would fail.
PROXY_KUBECONFIG = "clusters: [{name: proxy, cluster: {server: 'http://owner:unused@localhost:8888'}}]"


def unsafe(value):
    if isinstance(value, dict):
        return {key: unsafe(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(unsafe, value))
    return {"__ansible_unsafe": value} if isinstance(value, str) else value


def extra_variables(resource):
    whole = (
        f"_{resource['apiVersion'].partition('/')[0]}_{resource['kind']}".lower().replace(".", "_").replace("-", "_")
    )
    meta = {key: resource["metadata"][key] for key in ("name", "namespace")}
    spec = unsafe(resource["spec"])
    return spec | {"ansible_operator_meta": meta, whole: unsafe(resource), f"{whole}_spec": spec}


def run_role(role, resource, directory, environment):
    """By its bare name, and so with no collection around it."""
    (directory / "variables.json").write_text(json.dumps(extra_variables(resource)))
    play = {"hosts": "localhost", "gather_facts": False, "roles": [{"name": role.rpartition(".")[2]}]}
    (directory / "play.json").write_text(json.dumps([play]))
    command = [stock.programs() / "ansible-playbook", "-vv", "--extra-vars=@variables.json", "play.json"]
    done = subprocess.run(
        command, cwd=directory, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[core 2.18." in done.stdout
    return done.stdout


def test_every_role_converges_its_resource(kube, sandbox, no_operator, as_shipped, tmp_path):
    (tmp_path / "proxy").write_text(PROXY_KUBECONFIG)
    environment = sandbox_environment(
        sandbox,
        ANSIBLE_ROLES_PATH=str(collection.root() / "roles"),
        KUBECONFIG=str(tmp_path / "proxy"),
        K8S_AUTH_KUBECONFIG=str(tmp_path / "proxy"),
        WATCHBILL_KUBECONFIG=as_shipped["KUBECONFIG"],
    )
    roles = {entry["kind"]: entry["role"] for entry in yaml.safe_load(collection.watches_file().read_text())}
    pingdom, resources = fleet.pingdom_account(kube), fleet.resources(kube)
    assert {roles[kind] for kind in resources} == set(roles.values())

    for kind, manifest in resources.items():
        assert pingdom.token not in run_role(roles[kind], kube.apply(manifest), tmp_path, environment)
        assert kube.get(manifest)["status"]["outcome"] in ("ok", "waiting"), condition(kube.get(manifest))
    # The Bundle's second object had to wait for its first.
    kube.kubectl("rollout", "status", "deployment/web")
    run_role(roles["Bundle"], kube.get("Bundle/app"), tmp_path, environment)
    fleet.assert_converged(kube, pingdom)
