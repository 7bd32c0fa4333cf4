"""config/kustomize-config makes kustomize rewrite generated names and images inside resources."""

import os
import subprocess

import pytest
import yaml

from tests.cli.samples import as_yaml, bundle, check, copier, entry
from tests.cli.test_manual import ROOT, blocks
from tests.support.kube import deployment

COMPONENT = ROOT / "config/kustomize-config"
IMAGE = {"name": "example.invalid/app", "newTag": "2"}
READS = {"name": "password", "spec": {"reference": {"apiVersion": "v1", "kind": "Secret", "name": "pingdom"}}}


@pytest.fixture
def build(sandbox, tmp_path):
    def built(component, *resources, **more):
        kustomization = {
            "resources": ["resources.yaml"],
            "components": [os.path.relpath(component, tmp_path)],
            "namespace": "shop",
            "secretGenerator": [{"name": "pingdom", "literals": ["token=example-only"]}],
            "configMapGenerator": [{"name": "settings", "literals": ["value=a", "image=example.invalid/app:1"]}],
        }
        (tmp_path / "kustomization.yaml").write_text(yaml.dump(kustomization | more))
        (tmp_path / "resources.yaml").write_text(as_yaml(*resources))
        done = subprocess.run([sandbox.kubectl, "kustomize", tmp_path], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout, {obj["kind"]: obj for obj in yaml.safe_load_all(done.stdout)}

    return built


def test_generated_names_and_images_reach_bundles_and_checks(build, offline):
    web = deployment("web")
    pod = web["spec"]["template"]["spec"]
    pod["containers"][0]["envFrom"] = [{"configMapRef": {"name": "settings"}}]
    pod["volumes"] = [{"name": "token", "secret": {"secretName": "pingdom"}}]
    shop = bundle("shop", READS, entry("web", web), entry("uptime", check("inner")))
    text, built = build(COMPONENT, shop, check("outer"), images=[IMAGE])

    secret, settings = (built[kind]["metadata"]["name"] for kind in ("Secret", "ConfigMap"))
    assert secret.startswith("pingdom-") and settings.startswith("settings-")
    reads, web, uptime = (each["spec"] for each in built["Bundle"]["spec"]["resources"])
    pod = web["object"]["spec"]["template"]["spec"]
    assert pod["containers"][0]["image"] == "example.invalid/app:2"
    assert pod["containers"][0]["envFrom"] == [{"configMapRef": {"name": settings}}]
    assert reads["reference"]["name"] == pod["volumes"][0]["secret"]["secretName"] == secret
    assert {each["spec"]["tokenSecretRef"]["name"] for each in (uptime["object"], built["Checks"])} == {secret}
    offline("validate", "--strict", "-", stdin=text)


def test_generated_names_and_images_reach_a_templates_sources(build):
    """kustomize's `images` fails on any object whose spec.template is text, so the manual gives this transformer."""
    [shown] = (yaml.safe_load(text) for _, text in blocks(ROOT / "docs/gitops.md", "yaml") if "transformers" in text)
    transformer = yaml.safe_load(shown["transformers"][0]) | {"imageTag": IMAGE}
    resources = (copier("copy", "ConfigMap/settings"), bundle("shop", entry("web", deployment("web"))))
    text, built = build(COMPONENT, *resources, transformers=[yaml.dump(transformer)])
    assert built["ObjectTemplate"]["spec"]["sources"][0]["name"] == built["ConfigMap"]["metadata"]["name"] != "settings"
    assert text.count("image: example.invalid/app:2") == 2


def test_the_smaller_component_serves_a_bundle_that_holds_a_template(build):
    _, built = build(COMPONENT / "references", bundle("shop", entry("copy", copier("copy", "ConfigMap/settings"))))
    [source] = built["Bundle"]["spec"]["resources"][0]["spec"]["object"]["spec"]["sources"]
    assert source["name"] == built["ConfigMap"]["metadata"]["name"] != "settings"


def test_generated_names_and_images_reach_a_cluster_bundle(build):
    web = deployment("web")
    web["spec"]["template"]["spec"]["containers"][0]["envFrom"] = [{"configMapRef": {"name": "settings"}}]
    wide = bundle("shop", entry("web", web)) | {"apiVersion": "watchbill.dev/v1alpha1", "kind": "ClusterBundle"}
    _, built = build(COMPONENT, wide, images=[IMAGE])
    pod = built["ClusterBundle"]["spec"]["resources"][0]["spec"]["object"]["spec"]["template"]["spec"]
    assert pod["containers"][0]["image"] == "example.invalid/app:2"
    assert pod["containers"][0]["envFrom"] == [{"configMapRef": {"name": built["ConfigMap"]["metadata"]["name"]}}]


def test_the_manifests_of_a_kustomization_can_be_imported(build, offline, sandbox, tmp_path, monkeypatch):
    _, built = build(COMPONENT, deployment("web"))
    monkeypatch.setenv("PATH", f"{sandbox.kubectl.parent}{os.pathsep}{os.environ['PATH']}")
    [imported] = yaml.safe_load_all(offline("import", "manifests", "--name", "shop", str(tmp_path)).stdout)
    names = {each["spec"]["object"]["metadata"]["name"] for each in imported["spec"]["resources"]}
    assert names == {obj["metadata"]["name"] for obj in built.values()}
