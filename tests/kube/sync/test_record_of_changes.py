"""The Events that say what was updated or repaired, and who had changed it."""

import base64

from tests.kube.sync.support import workload
from tests.support.kube import config_map, secret


def write_as(manager, kube, name, **data):
    kube.apply(config_map(name, data), manager)


def test_an_update_names_its_fields_and_whom_it_overwrites(kube, widget):
    widget.converge(config_map("a", {"kept": "1", "edited": "1", "dropped": "1"}), workload())
    write_as("a-person", kube, "a", kept="2")
    sidecar = {"containers": [{"name": "main", "image": "example.invalid/app:2"}, {"name": "log", "image": "log"}]}
    widget.converge(config_map("a", {"kept": "1", "edited": "2", "added": "1"}), workload(pod=sidecar))
    assert widget.events("Updated") == [
        f"updated ConfigMap {kube.namespace}/a: data.added; data.dropped; data.edited; data.kept, "
        "overwriting the field manager a-person (data.kept)",
        f"updated Deployment {kube.namespace}/app: "
        "spec.template.spec.containers[log]; spec.template.spec.containers[main].image",
    ]
    assert (widget.events("DriftUndone"), widget.status.get("repairCount")) == ([], None)


def test_a_repair_names_each_writer_with_its_fields_and_is_counted(kube, widget):
    widget.converge(config_map("a", {"one": "1", "two": "1", "zero": "1"}), config_map("b"))
    write_as("first", kube, "a", one="2")
    write_as("second", kube, "a", two="2", theirs="2")
    kube.patch("ConfigMap/a", {"data": {"zero": None}})
    kube.delete("ConfigMap/b")
    widget.converge()
    assert widget.events("DriftUndone") == [
        f"restored ConfigMap {kube.namespace}/a, which had been rewritten by the field manager first (data.one) "
        "and the field manager second (data.two) and someone else (data.zero)",
        f"restored ConfigMap {kube.namespace}/b, which had been deleted",
    ]
    assert (widget.events("Updated"), widget.status["repairCount"]) == ([], 2)


def test_a_new_value_in_a_secret_is_an_update_and_is_not_shown(kube, widget):
    def manifests(password):
        return secret("login", {"password": password}), config_map(
            "keyed", {password: "1"} if "new" in password else {}
        )

    widget.converge(*manifests("old-secret"))
    kube.patch("Secret/login", {"metadata": {"annotations": {"looked-at": "yes"}}})
    widget.converge(*manifests("new-secret"))
    assert widget.events("Updated") == [
        f"updated Secret {kube.namespace}/login: data.password",
        f"updated ConfigMap {kube.namespace}/keyed: data.***",
    ]
    said = str(kube.events(widget.stored))
    assert "DriftUndone" not in said
    assert not any(form in said for form in ("new-secret", base64.b64encode(b"new-secret").decode()))


def test_objects_that_change_alike_share_an_event_and_the_events_of_a_run_are_bounded(widget):
    widget.converge(*(config_map(f"c{number}") for number in range(20)))
    widget.converge(*(config_map(f"c{number}", {f"key{max(number, 6)}": "1"}) for number in range(20)))
    told = widget.events("Updated")
    assert (len(told), told[0].endswith("/c4; and 2 more: data.key6")) == (11, True)
