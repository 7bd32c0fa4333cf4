"""From `version` to images."""

import pytest
import yaml

from tests.spinnaker.support import BASIC, HA, OWNER, refusal, render
from tests.support.kube import config_map

OLD = {"version": "1.31.2"}
BOM = {
    "version": "1.31.2",
    "artifactSources": {"dockerRegistry": "bom.example.com/spin"},
    "services": {
        "gate": {"version": "6.59.2"},
        "deck": {"version": "local:3.14.1", "artifactSources": {"dockerRegistry": "ui.example.com"}},
        "defaultArtifact": {"version": "9.9"},
    },
}


def with_bom(bom=BOM, key="1.31.2.yml"):
    return {"bomRef": {"name": "boms"}, "objects": [config_map("boms", {key: yaml.dump(bom), "other.yml": ""})]}


def images(made, *names):
    return [made.container(name)["image"] for name in names]


def running(made):
    return [
        obj | {"metadata": obj["metadata"] | {"ownerReferences": [OWNER]}} for obj in made.named("Deployment").values()
    ]


@pytest.mark.parametrize(
    ("config", "image"),
    [
        ({"version": "2025.3.0"}, "ghcr.io/spinnaker/gate:2025.3.0"),
        ({"version": "2025.2.4"}, "us-docker.pkg.dev/spinnaker-community/docker/gate:2025.2.4"),
        ({"deploymentEnvironment.imageVariant": "SLIM"}, "ghcr.io/spinnaker/gate:2026.2.3"),
        ({"deploymentEnvironment.imageVariant": "UBUNTU_JAVA8"}, "ghcr.io/spinnaker/gate:2026.2.3-ubuntu-java8"),
    ],
)
def test_a_calendar_version_is_its_own_tag(config, image):
    assert images(render(config), "gate", "redis") == [image, "redis:6.2"]


def test_a_bom_gives_each_service_its_tag_and_an_artifact_id_beats_it():
    made = render(OLD, settings={"orca.artifactId": "own/orca:1"}, **with_bom())
    expected = [
        "bom.example.com/spin/gate:6.59.2",
        "ui.example.com/deck:3.14.1",
        "bom.example.com/spin/echo:9.9",
        "own/orca:1",
    ]
    assert images(made, "gate", "deck", "echo", "orca") == expected
    assert made.config("echo")["stats"]["spinnakerVersion"] == "custom"


def test_a_registry_override_moves_all_but_artifact_ids():
    made = render(
        OLD, settings={"orca.artifactId": "own/orca:1"}, imageRegistry="mirror/a/", registry="other", **with_bom()
    )
    assert images(made, "gate", "redis", "orca") == ["mirror/a/gate:6.59.2", "mirror/a/redis:6.2", "own/orca:1"]
    assert images(render(registry="other"), "gate") == ["other/gate:2026.2.3"]


@pytest.mark.parametrize("version", ["1.31.2", "1.38.0", "2.28.0", "2024.1.0", "main-latest"])
def test_no_tag_is_ever_invented(version):
    problem = refusal({"version": version})
    assert problem.reason == "UnknownVersion"
    assert f"config.version is {version}, for which no image of clouddriver, deck," in problem.message
    assert "spec.bomRef" in problem.message
    assert f"/halconfig/bom/{version}.yml" in problem.message


@pytest.mark.parametrize("image", ["", "two words"])
def test_an_image_in_status_that_cannot_be_one_is_dropped(image):
    status = {"version": "1.31.2", "images": dict.fromkeys(BASIC, "app:1") | {"gate": image}}
    assert "no image of gate is known" in refusal(OLD, status=status).message


def test_any_version_will_do_when_every_image_is_named():
    made = render(HA | {"version": "my build!"}, settings={f"{name}.artifactId": f"{name}:1" for name in BASIC})
    assert images(made, "clouddriver-ro") == ["clouddriver:1"]
    assert made.deployment("gate")["metadata"]["labels"]["app.kubernetes.io/version"] == "mybuild"


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"bomRef": {"name": "boms"}}, "names ConfigMap cd/boms, which does not exist"),
        (with_bom(key="a.yml"), "has no key 1.31.2.yml"),
        (with_bom(["a"]), "is not a BOM"),
        (with_bom(BOM | {"version": "1.30.0"}), "BOM is for 1.30.0, not 1.31.2"),
        (
            with_bom(BOM | {"services": {"gate": {"version": "1"}}}),
            "no registry or version for clouddriver, deck, echo",
        ),
    ],
)
def test_a_bom_that_does_not_fit_is_refused(fields, complaint):
    assert complaint in refusal(OLD, **fields).message


def test_running_images_are_kept_while_the_version_is_unchanged():
    deployments = running(render(OLD, **with_bom()))
    made = render(OLD | HA, objects=deployments)
    assert images(made, "gate", "clouddriver-ro") == [
        "bom.example.com/spin/gate:6.59.2",
        "bom.example.com/spin/clouddriver:9.9",
    ]
    assert "no image of igor is known" in refusal(OLD | {"ci.jenkins.enabled": True}, objects=deployments).message
    assert refusal({"version": "1.32.0"}, objects=deployments).reason == "UnknownVersion"


def test_remembered_images_outlast_an_edit_or_a_deletion_of_the_deployments():
    first = render(OLD, **with_bom())
    edited = running(first)[:2]
    edited[0]["spec"]["template"]["spec"]["containers"][0]["image"] = "edited:1"
    made = render(OLD, objects=edited, status=first.facts)
    assert images(made, "clouddriver", "gate") == [
        "bom.example.com/spin/clouddriver:9.9",
        "bom.example.com/spin/gate:6.59.2",
    ]


def test_redis_keeps_its_pod_through_a_new_version_or_registry_but_not_through_its_own_settings():
    first = render()
    later = {"objects": running(first), "status": first.facts}
    assert render({"version": "2026.2.4"}, imageRegistry="mirror", **later).changed_since(first) == set(BASIC) - {
        "redis"
    }
    assert render(settings={"redis.artifactId": "redis:7"}, **later).changed_since(first) == {"redis"}
