"""kustomize, `watchbill install` and the charts give the same objects."""

import os
import tomllib

import pytest
import yaml
from click.testing import CliRunner

from tests.install.support import CHART, CRDS_CHART, ROOT, helm
from tests.support import shipped
from tests.support.shipped import IMAGE
from watchbill import collection
from watchbill.cli import watchbill
from watchbill.install import operator_manifests

POLICY = "ValidatingAdmissionPolicy/authors.watchbill-system.watchbill.dev"
SELECTED = {"WATCHBILL_LABEL_SELECTOR": "team in (a,b)", "WATCHBILL_CLUSTER_ID": "010"}
TENANTS = {"WATCHBILL_DEFAULT_SERVICE_ACCOUNT": "deployer", "WATCH_NAMESPACE": "red, blue"}
OPTIONS = {
    "defaults": ([], {}),
    "run": (["--runtime=run", "--replicas=2"], {"runtime": "run", "replicas": 2}),
    "single namespace": (["--single-namespace", "--shard=a"], {"singleNamespace": True, "shards": ["a"]}),
    "run in a single namespace": (["--single-namespace", "--runtime=run"], {"singleNamespace": True, "runtime": "run"}),
    "shards": (
        ["--shard=a", "--shard=b", *(f"--set={name}={value}" for name, value in SELECTED.items())],
        {"shards": ["a", "b"], "settings": SELECTED},
    ),
    "monitoring": (["--monitoring"], {"monitoring": {"enabled": True}}),
    "a default account in some namespaces": (
        [f"--set={name}={value}" for name, value in TENANTS.items()],
        {"settings": TENANTS},
    ),
    "no admission policy": (["--no-admission-policy"], {"admissionPolicy": False}),
    "fewer kinds": (
        ["--disable=Checks", "--disable=Bundle", "--template-group=watchbill.dev"],
        {"disabledKinds": ["Checks", "Bundle"], "templateGroup": "watchbill.dev"},
    ),
}


@pytest.fixture(autouse=True)
def kubectl_on_path(sandbox, monkeypatch):
    monkeypatch.setenv("PATH", shipped.path_with_kubectl(sandbox))


def install(arguments, status):
    result = CliRunner().invoke(watchbill, ["install", "--print", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def printed(*arguments):
    return documents(install(arguments, 0).stdout)


def refusal(*arguments):
    return install(arguments, 2).stderr


def documents(text):
    return by_name(filter(None, yaml.load_all(text, yaml.CSafeLoader)))


def by_name(objects):
    return {f"{obj['kind']}/{obj['metadata']['name']}": obj for obj in objects}


@pytest.mark.parametrize("case", OPTIONS)
def test_the_charts_match_the_install(tmp_path, case):
    arguments, values = OPTIONS[case]
    for_crds = {key: value for key, value in values.items() if key in ("disabledKinds", "templateGroup")}
    charts = documents(helm(tmp_path, "template", CHART, "--namespace=ops", values=values | {"image": IMAGE}))
    charts |= documents(helm(tmp_path, "template", CRDS_CHART, values=for_crds))
    installed = printed(f"--image={IMAGE}", "--namespace=ops", *arguments)
    del installed["Namespace/ops"]
    assert charts == installed
    assert "watchbill-system" not in yaml.dump([obj for obj in installed.values() if "Definition" not in obj["kind"]])


def test_the_install_is_the_default_kustomization_with_a_checksum_for_its_hash():
    plain = yaml.dump_all(operator_manifests.kustomize("default"))
    [hashed] = (name.partition("/")[2] for name in documents(plain) if name.startswith("ConfigMap/"))
    installed = printed("--image=watchbill", "--skip-crds")
    del installed["Deployment/watchbill"]["spec"]["template"]["metadata"]["annotations"]["watchbill.dev/settings"]
    expected = documents(plain.replace(hashed, "watchbill-settings"))
    # kustomize cannot know the group of the template kinds, so its policy has both.
    rules = expected[POLICY]["spec"]["matchConstraints"]["resourceRules"]
    rules[:] = [
        rule for rule in rules if rule["apiGroups"] != ["watchbill.dev"] or "clusterbundles" in rule["resources"]
    ]
    assert installed == expected
    assert by_name(operator_manifests.kustomize("crd")) == printed("--crds-only")


def test_the_admission_policy_covers_the_kinds_that_are_served_and_no_others():
    for options in ([], ["--template-group=watchbill.dev", "--disable=Checks"]):
        installed = printed(f"--image={IMAGE}", *options)
        rules = installed[POLICY]["spec"]["matchConstraints"]["resourceRules"]
        covered = {f"CustomResourceDefinition/{rule['resources'][0]}.{rule['apiGroups'][0]}" for rule in rules}
        assert covered == {name for name in installed if name.startswith("CustomResourceDefinition/")}


def test_the_admission_policy_is_left_out_for_an_older_cluster_and_follows_an_overlays_namespace(tmp_path):
    assert "ValidatingAdmission" not in helm(
        tmp_path, "template", CHART, "--kube-version=1.29.9", values={"image": IMAGE}
    )

    def overlay(*components):
        config = os.path.relpath(ROOT / "config", tmp_path.resolve())
        content = {"namespace": "ops", "resources": [f"{config}/overlays/run-single-namespace"]}
        content["components"] = [f"{config}/components/{name}" for name in components]
        (tmp_path / "kustomization.yaml").write_text(yaml.dump(content))
        return [obj for obj in operator_manifests.kustomize(tmp_path) if "Admission" in obj["kind"]]

    _, binding = overlay()
    assert list(binding["spec"]["matchResources"]["namespaceSelector"]["matchLabels"].values()) == ["ops"]
    assert overlay("no-admission-policy") == []


def test_shards_divide_the_resources_and_have_a_lease_each():
    installed = printed(f"--image={IMAGE}", "--skip-crds", "--shard=a", "--set=WATCHBILL_LABEL_SELECTOR=moved")
    pods = [installed[f"Deployment/{name}"]["spec"]["template"]["spec"] for name in ("watchbill", "watchbill-a")]
    containers = [container for pod in pods for container in pod["containers"]]
    selectors = [container["env"][0]["value"] for container in containers]
    assert selectors == ["moved,!watchbill.dev/shard"] * 2 + ["moved,watchbill.dev/shard=a"] * 2
    assert len({container["args"][1] for container in containers}) == 4


@pytest.mark.parametrize("runtime", ["stock", "run"])
def test_each_container_is_given_flags_that_its_command_has(runtime):
    pod = printed(f"--image={IMAGE}", f"--runtime={runtime}")["Deployment/watchbill"]["spec"]["template"]["spec"]
    for container in pod["containers"]:
        options = watchbill.commands[container["command"][-1]].make_context("", list(container["args"])).params
        ports = [f":{port['containerPort']}" for port in container["ports"]]
        if "arguments" not in options:
            assert [options["metrics_bind_address"], options["health_probe_bind_address"]] == ports


@pytest.mark.parametrize("runtime", ["stock", "run"])
def test_tmp_is_memory_and_has_a_size_limit(runtime):
    pod = printed(f"--image={IMAGE}", f"--runtime={runtime}")["Deployment/watchbill"]["spec"]["template"]["spec"]
    assert [each["emptyDir"] for each in pod["volumes"] if "emptyDir" in each] == [
        {"medium": "Memory", "sizeLimit": "512Mi"}
    ]


def test_no_tool_prunes_a_crd():
    for crd in printed("--crds-only").values():
        marks = crd["metadata"]["annotations"]
        assert marks["helm.sh/resource-policy"] == "keep"
        assert marks["kustomize.toolkit.fluxcd.io/prune"] == "disabled"
        assert set(marks["argocd.argoproj.io/sync-options"].split(",")) == {"Prune=false", "Delete=false"}


def test_rbac_is_written_out():
    installed = printed(f"--image={IMAGE}", "--skip-crds")
    rules = [rule for obj in installed.values() for rule in obj.get("rules", [])]
    assert rules
    assert not any("*" in listed for rule in rules for listed in rule.values())
    for binding in (obj for obj in installed.values() if "roleRef" in obj):
        assert f"{binding['roleRef']['kind']}/{binding['roleRef']['name']}" in installed


@pytest.mark.parametrize(
    ("argument", "complaint"),
    [
        ("--disable=Bundles", "the kinds are Bundle, Checks"),
        ("--namespace=Ops", "cannot name a namespace"),
        ("--shard=a_b", "cannot name a shard"),
        ("--image=", "is not an image"),
        ("--set=PINGDOM_API_TOKEN=x", "the Secret watchbill-pingdom"),
        ("--set=WATCHBILL_TEMPLATE_GROUP=example.com", "must be package-operator.run or watchbill.dev"),
    ],
)
def test_a_bad_choice_is_explained(argument, complaint):
    assert complaint in refusal(f"--image={IMAGE}", argument)


@pytest.mark.parametrize(
    ("values", "complaint"),
    [({"image": ""}, "set image"), ({"replica": 2}, "replica"), ({"disabledKinds": ["Bundles"]}, "disabledKinds")],
)
def test_the_chart_refuses_bad_values(tmp_path, values, complaint):
    assert complaint in helm(tmp_path, "template", CHART, values={"image": IMAGE} | values, status=1)


def test_only_the_operator_needs_kubectl(monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    assert len(printed("--crds-only")) == len(collection.crd_files())
    assert "kubectl is not on PATH" in refusal(f"--image={IMAGE}")


def test_every_package_has_the_same_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    files = [ROOT / "galaxy.yml", CHART / "Chart.yaml", CRDS_CHART / "Chart.yaml"]
    assert {yaml.safe_load(path.read_text())["version"] for path in files} == {version}
