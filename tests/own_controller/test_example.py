"""examples/own-controller as its page says, under each host and with the commands."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.cli.samples import as_yaml, bundle, entry, resource
from tests.support import shipped, stock
from tests.support.kube import OUR_KINDS, condition, config_map, eventually
from tests.support.operator import BIN, sandbox_environment
from watchbill.executor.compiled.workers import ON_THE_ENGINE

EXAMPLE = Path(__file__).parents[2] / "examples/own-controller"
WATCHES = f"--watches-file={EXAMPLE / 'watches.yaml'}"
CRD = yaml.safe_load((EXAMPLE / "config/crd/bases/example.com_webapps.yaml").read_text())
SHOP = yaml.safe_load((EXAMPLE / "config/samples/shop.yaml").read_text())
# Text that Ansible or YAML would evaluate or retype.
ENV = {"JINJA": "{{ 7 * 7 }}", "LIST": "[1]", "YES": "yes", "OCTAL": "010", "TRUE": "True", "LINES": "a: 'b'\n🍮\n"}


def web_app(name="shop", **spec):
    return resource("example.com/v1", "WebApp", name, {"image": "example.invalid/app:1"} | spec)


@pytest.fixture
def served(kube, sandbox, as_shipped):
    kube.install_crd(CRD, keep=True)
    role = yaml.safe_load((EXAMPLE / "config/rbac/webapp.yaml").read_text())
    shipped.grant(shipped.admin(sandbox), role["metadata"]["name"], role["rules"])


def test_validate_and_render_use_the_crd_beside_the_watches_file(offline):
    parent = bundle("parent", entry("app", web_app("child", env=ENV)))
    parent["spec"]["serviceAccountName"] = "deployer"
    text = offline("render", WATCHES, "-o", "json", "-", stdin=as_yaml(SHOP, parent)).stdout
    made = {f"{obj['kind']}/{obj['metadata']['name']}": obj for obj in json.loads(text)["items"]}
    assert made.keys() == {
        *("ConfigMap/shop", "Deployment/shop", "Service/shop"),
        *("WebApp/child", "ConfigMap/child", "Deployment/child"),
    }
    assert made["Deployment/shop"]["spec"]["replicas"] == 1
    assert made["ConfigMap/child"]["data"] == ENV
    assert made["WebApp/child"]["spec"]["serviceAccountName"] == "deployer"

    said = offline("validate", WATCHES, "-", stdin=as_yaml(web_app(replics=2)), status=1).stdout
    assert said.startswith("<stdin>:7: error: WebApp shop: spec.replics is not a known field: did you mean replicas?")


def test_validate_says_that_it_cannot_check_the_kind_without_the_watches_file(offline):
    said = offline("validate", "-", stdin=as_yaml(web_app(replics=2), web_app("other"))).stdout
    assert said.splitlines() == [
        "<stdin>:2: note: WebApp shop: no WebApp is checked: "
        "add its CRD to the files, or for a controller of yours, give --watches-file",
        "0 resources, 0 errors, 0 warnings, 1 note",
    ]


def test_the_operator_keeps_its_objects_and_the_commands_show_them(kube, served, start_operator, watchbill):
    operator = start_operator(WATCHES)
    kube.wait_ready(kube.apply(web_app(port=8080, env=ENV)))
    assert kube.get("ConfigMap/shop")["data"] == ENV
    assert "WebApp/shop   Ready" in watchbill("get", WATCHES).stdout
    assert "makes Service/shop" in watchbill("tree", WATCHES, "webapps/shop").stdout
    assert "makes Service/shop" in watchbill("tree", "webapps/shop").stdout
    assert "cannot be previewed without its role" in watchbill("diff", "-", stdin=as_yaml(web_app()), status=2).stderr
    assert "no WebApp is previewed" in watchbill("diff", "-n", kube.namespace).stderr

    reported = kube.get(web_app())["status"]
    assert (reported["readyReplicas"], reported["address"]) == (1, kube.get("Service/shop")["spec"]["clusterIP"])

    kube.apply(config_map("shared", {"A": "overridden"}))
    edited = web_app(env={"A": "b"}, defaultsFrom="shared")
    said = watchbill("diff", WATCHES, "-", stdin=as_yaml(edited), status=1).stdout
    assert said.endswith("2 to update, 1 to delete, pods of 1 workload to restart\n")
    kube.apply(edited)
    kube.wait_gone("Service/shop")
    kube.delete("ConfigMap/shop")
    kube.wait("ConfigMap/shop", lambda obj: obj["data"] == {"A": "b"})

    assert "address" not in kube.wait_ready(edited)["status"]
    kube.apply(config_map("shared", {"REGION": "north"}))
    kube.wait("ConfigMap/shop", lambda obj: obj["data"] == {"A": "b", "REGION": "north"})

    restored = f"restored ConfigMap {kube.namespace}/shop, which had been deleted"
    assert restored in watchbill("events").stdout
    assert [each for each in operator.records("run finished") if each.get("changes") == [restored]]

    assert "WebApp" in watchbill("observe", "--all").stdout
    kube.wait(edited, lambda obj: obj["status"]["outcome"] == "observing")
    watchbill("observe", "--off", "--all")
    kube.delete(edited)
    kube.wait_gone(edited)
    kube.wait_gone("Deployment/shop")
    assert operator.records(ON_THE_ENGINE) == []


def test_a_kind_that_cannot_be_listed_does_not_hide_the_others(kube, sandbox, served, watchbill, tmp_path):
    kube.apply(bundle("ours", entry("settings", config_map("settings"))))
    groups = sorted({version.partition("/")[0] for version in OUR_KINDS.values()})
    kube.service_account("viewer", [{"apiGroups": groups, "resources": ["*"], "verbs": ["get", "list"]}])
    config = yaml.safe_load(sandbox.kubeconfig.read_text())
    config["users"][0]["user"]["as"] = f"system:serviceaccount:{kube.namespace}:viewer"
    (tmp_path / "kubeconfig").write_text(yaml.dump(config))
    as_viewer = {"KUBECONFIG": str(tmp_path / "kubeconfig")}

    eventually(lambda: "Bundle/ours" in watchbill("get", env=as_viewer, status=None).stdout)
    assert "Warning: WebApp is left out" in watchbill("get", env=as_viewer).stderr
    assert "forbidden" in watchbill("get", "webapps", env=as_viewer, status=2).stderr


@pytest.mark.parametrize("ansible", ["current", "2.18"])
def test_converge_reconciles_it(kube, served, no_operator, tmp_path, ansible):
    (tmp_path / "app.yaml").write_text(as_yaml(web_app(replicas=0, env=ENV)))
    variables = {
        "manifests": str(tmp_path / "app.yaml"),
        "converge_namespace": kube.namespace,
        "converge_watches": str(EXAMPLE / "watches.yaml"),
    }
    programs = BIN if ansible == "current" else stock.programs()
    done = subprocess.run(
        [programs / "ansible-playbook", "watchbill.operator.converge", "-e", json.dumps(variables)],
        env=sandbox_environment(kube.sandbox),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("TASK [") == 5 and f"changed: WebApp {kube.namespace}/shop: " in done.stdout
    assert condition(kube.get(web_app()))["status"] == "True"
    assert kube.get("ConfigMap/shop")["data"] == ENV
