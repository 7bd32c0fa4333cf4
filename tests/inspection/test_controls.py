"""`reconcile`, `suspend` and `resume`."""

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
