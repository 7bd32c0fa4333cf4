from collections import Counter

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from tests.bundle.support import bundle, map_entry, value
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


def test_a_large_bundle_costs_no_more_requests_for_being_in_levels(kube, operator):
    names = [f"map-{number}" for number in range(102)]
    entries = [
        map_entry(name, *([value("text", names[number - 1], "data.text")] if number % 3 else []), data={"text": "ahoy"})
        for number, name in enumerate(names)
    ]
    ready = kube.wait_ready(kube.apply(bundle(*entries)), timeout=180)
    operator.settle()
    assert ready["status"]["inventory"][0]["names"] == sorted(names)
    made = Counter(
        (request["verb"], request["objectRef"].get("subresource") or request["objectRef"]["resource"])
        for request in kube.requests()
    )
    # A dry run and an apply for each object. Status is written before the first, and at the end.
    assert (made["get", "configmaps"], made["patch", "configmaps"], made["patch", "status"]) == (0, 2 * len(names), 2)
