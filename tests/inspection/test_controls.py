"""`reconcile`, `suspend`, `resume`, `observe` and `label`."""

from tests.cli.samples import as_yaml, copier
from tests.support.kube import config_map


def test_a_suspended_resource_catches_up_when_resumed_and_its_spec_is_never_written(watchbill, operator, kube):
    kube.apply(as_yaml(config_map("source", {"value": "a"}), copier("copy", "ConfigMap/source")))
    assert ": Ready: " in watchbill("reconcile", "ot/copy").stdout.splitlines()[-1]

    watchbill("suspend", "--all")
    kube.wait_condition("ObjectTemplate/copy", "Suspended", "True")
    kube.apply(config_map("source", {"value": "b"}))
    assert "watchbill resume" in watchbill("reconcile", "ot/copy", status=2).stderr
    assert "Skipped" in watchbill("reconcile", "--all").stderr
    assert kube.get("ConfigMap/copy")["data"] == {"value": "is a"}

    watchbill("resume", "objecttemplate", "copy")
    assert kube.get("ConfigMap/copy")["data"] == {"value": "is b"}
    assert kube.get("ObjectTemplate/copy")["metadata"]["generation"] == 1


def test_a_failed_run_and_a_suspending_spec_are_explained(watchbill, operator, kube):
    kube.apply(copier("copy", "ConfigMap/absent"))
    assert "Failed: for source ConfigMap" in watchbill("reconcile", "ot/copy", status=1).stdout
    kube.patch("ObjectTemplate/copy", {"spec": {"suspend": True}})
    assert "has spec.suspend set" in watchbill("resume", "ot/copy", status=2).stderr


def test_nothing_is_suspended_unless_all_that_are_named_exist(watchbill, kube):
    kube.apply(copier("copy", "ConfigMap/absent"))
    assert "--all" in watchbill("suspend", "ot", status=2).stderr
    watchbill("suspend", "ot/copy", "ot/other", status=2)
    assert "annotations" not in kube.get("ObjectTemplate/copy")["metadata"]


def test_with_no_operator_the_wait_ends_and_says_why(watchbill, no_operator, kube):
    kube.apply(copier("copy", "ConfigMap/absent"))
    assert "no operator has answered" in watchbill("reconcile", "ot/copy", "--timeout", "1ms", status=1).stdout
    assert "a run has been asked for" in watchbill("reconcile", "ot/copy", "--no-wait").stdout


def deliver_as_flux(kube, manifest):
    """Flux renames each field manager that starts with kubectl to its own, and then applies."""
    entries = (kube.get(manifest) or {}).get("metadata", {}).get("managedFields", [])
    for entry in (entry for entry in entries if entry["manager"].startswith("kubectl")):
        others = [
            each for each in kube.get(manifest)["metadata"]["managedFields"] if each["manager"] != entry["manager"]
        ]
        [own] = (each for each in others if each["manager"] == "kustomize-controller")
        for section, fields in entry["fieldsV1"]["f:metadata"].items():
            own["fieldsV1"].setdefault("f:metadata", {}).setdefault(section, {}).update(fields)
        kube.patch(manifest, [{"op": "replace", "path": "/metadata/managedFields", "value": others}])
    return kube.apply(manifest, manager="kustomize-controller")["metadata"]


def test_controls_outlast_fluxs_takeover_of_kubectls_fields_even_if_kubectl_set_them_first(watchbill, kube):
    manifests = [copier(name, "ConfigMap/absent") for name in ("one", "two")]
    for manifest in manifests:
        deliver_as_flux(kube, manifest)
    kube.kubectl("annotate", "ot/one", "watchbill.dev/observe-only=true", "watchbill.dev/suspend=true", "by=hand")
    kube.kubectl("label", "ot/one", "moved=true", "by=hand")

    watchbill("observe", "--all")
    watchbill("suspend", "--all")
    watchbill("label", "ot/one", "ot/two", "moved=true", "watchbill.dev/shard=a")
    for manifest in manifests:
        metadata = deliver_as_flux(kube, manifest)
        assert metadata["annotations"] == {"watchbill.dev/observe-only": "true", "watchbill.dev/suspend": "true"}
        assert (metadata["labels"], metadata["generation"]) == ({"moved": "true", "watchbill.dev/shard": "a"}, 1)

    watchbill("observe", "--off", "ot/one")
    watchbill("label", "--all", "watchbill.dev/shard-")
    metadata = deliver_as_flux(kube, manifests[0])
    assert (metadata["annotations"], metadata["labels"]) == ({"watchbill.dev/suspend": "true"}, {"moved": "true"})


def test_a_label_that_the_manifest_sets_otherwise_gets_a_warning_and_a_bad_one_an_error(watchbill, kube):
    manifest = copier("one", "ConfigMap/absent")
    manifest["metadata"]["labels"] = {"moved": "false"}
    deliver_as_flux(kube, manifest)
    assert "kustomize-controller applies moved to" in watchbill("label", "ot/one", "moved=true").stderr
    assert "a valid label" in watchbill("label", "ot/one", "team=a b", status=2).stderr
    assert "KEY=VALUE" in watchbill("label", "ot/one", status=2).stderr
