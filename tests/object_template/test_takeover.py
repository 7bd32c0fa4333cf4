"""Starts from what package-operator leaves in a cluster."""

import pytest

from tests.object_template.templates import manifest, template, wait_invalid
from tests.support.kube import condition, config_map, secret

RESUME = {"metadata": {"annotations": {"watchbill.dev/suspend": None}}}


def inherit(kube, text, status, outputs):
    """The template is suspended while the scene is set. Returns it, and the outputs."""
    wanted = template(text)
    wanted["metadata"] |= {
        "annotations": {"watchbill.dev/suspend": "true"},
        "finalizers": ["package-operator.run/cached"],
    }
    sample = kube.wait(kube.apply(wanted), lambda found: condition(found, "Suspended"))
    kube.set_status(sample, status)
    owner = {key: sample[key] for key in ("apiVersion", "kind")} | {"name": "sample", "uid": sample["metadata"]["uid"]}
    owners = [owner | {"controller": True, "blockOwnerDeletion": True}]
    for output in outputs:
        output["metadata"] |= {"ownerReferences": owners, "labels": {"package-operator.run/cache": "True"}}
    return sample, [kube.create_as("package-operator-manager", output) for output in outputs]


@pytest.mark.parametrize(
    "status",
    [
        {"controllerOf": {"group": "", "kind": "ConfigMap", "name": "out"}},
        {"controllerOf": {"group": "", "kind": "", "name": "", "version": ""}},
        {"phase": "Active"},
    ],
    ids=["without-version", "empty", "phase-only"],
)
def test_the_output_is_updated_in_place_and_its_predecessors_go(kube, operator, status):
    outputs = [config_map("out", {"kept": "1", "dropped": "1"}), config_map("renamed")]
    sample, [output, _] = inherit(kube, manifest("data: {kept: '2'}"), status, outputs)
    kube.apply(config_map("unrelated"))
    kube.patch(sample, RESUME)

    assert kube.wait_ready(sample)["status"]["inventory"][0]["names"] == ["out"]
    taken = kube.get(output)
    assert (taken["metadata"]["uid"], taken["data"]) == (output["metadata"]["uid"], {"kept": "2"})
    assert kube.names("ConfigMap") == {"out", "unrelated"}


def test_an_output_of_another_kind_is_remembered_through_a_failed_run(kube, operator):
    status = {"controllerOf": {"group": "", "version": "v1", "kind": "Secret", "name": "old"}}
    sample, _ = inherit(kube, "{{ fail `broken` }}", status, [secret("old", {"a": "b"})])
    kube.patch(sample, RESUME)
    wait_invalid(kube, sample, "TemplateError")
    assert kube.names("Secret") == {"old"}

    kube.patch(sample, {"spec": {"template": manifest("")}})
    kube.wait_ready(sample)
    assert kube.names("Secret") == set()


def test_a_new_template_lists_nothing(kube, operator):
    kube.wait_ready(kube.apply(template(manifest(""))))
    operator.settle()
    verbs = {request["verb"] for request in kube.requests()}
    assert "get" in verbs
    assert "list" not in verbs
