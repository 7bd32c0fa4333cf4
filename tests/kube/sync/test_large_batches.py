from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from tests.support.kube import config_map
from tests.support.templates import object_template

COUNT = read_set.MAX_ENTRIES + 1


def test_a_batch_too_large_to_record_by_name_is_applied_once_and_still_watched(kube, operator):
    template = object_template("many", [config_map(f"output-{number}", {"by": "us"}) for number in range(COUNT)])
    [group] = kube.wait_ready(kube.apply(template), timeout=180)["status"]["observed"]
    assert (group["kind"], group["controller"]) == ("ConfigMap", kube.get(template)["metadata"]["uid"])
    kube.apply(config_map("bystander"))
    operator.settle()
    assert len(operator.runs(kube.namespace)) == 1
    assert sum(write.startswith("patch configmaps/") for write in kube.writes()) == COUNT

    kube.patch("ConfigMap/output-7", {"data": {"by": "them"}})
    kube.wait("ConfigMap/output-7", lambda output: output["data"] == {"by": "us"}, timeout=180)
