from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.diffs import LAST_APPLIED
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.takeover import (
    needs_takeover,
    takeover_patch,
)
from tests.support.kube import config_map


def test_a_field_that_the_old_controller_set_can_be_dropped_and_others_fields_stay(kube):
    kube.create_as("upstream", config_map("c", {"kept": "1", "dropped": "2"}, finalizers=["example.com/hold"]))
    live = kube.patch("ConfigMap/c", {"data": {"theirs": "3"}})
    kube.cluster.patch_metadata(live, takeover_patch(live, ["upstream"]))
    applied = kube.apply(config_map("c", {"kept": "1"}), manager="watchbill")
    assert applied["data"] == {"kept": "1", "theirs": "3"}
    assert applied["metadata"]["finalizers"] == ["example.com/hold"]
    assert takeover_patch(applied, ["upstream"]) == {}


def test_writing_status_does_not_make_a_manager_one_to_replace():
    live = {"metadata": {"managedFields": [{"manager": "upstream", "subresource": "status"}]}}
    assert not needs_takeover(live, ["upstream"])


def test_kubectls_copy_of_the_object_is_removed():
    assert takeover_patch(config_map("c", annotations={LAST_APPLIED: "{}"}), []) == {
        "annotations": {LAST_APPLIED: None}
    }
