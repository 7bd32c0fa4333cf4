"""A change costs runs and writes only where it can make a difference."""

import re

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import jsonpath
from tests.object_template.fleets import OFFER, TEAMS, fleet, namespaces, team, wait_members
from tests.support.kube import config_map, eventually, secret
from tests.support.templates import copier, object_template, source
from watchbill import collection
from watchbill.runtime import fingerprint, watches


def test_only_the_keys_that_a_template_reads_start_a_run(kube, operator):
    def set_keys(**data):
        kube.apply(config_map("plain", data, labels=OFFER))
        kube.apply(secret("hidden", data))

    set_keys(value="a", other="a", unread="a")
    selected = {key: value for key, value in source("").items() if key != "name"} | TEAMS
    twice = [source("plain"), source("plain", ".data.other", ".other")]
    templates = [
        copier("named", source("plain")),
        copier("secret", source("hidden", kind="Secret")),
        object_template("selected", config_map("selected", {"value": "{{ .config.value.plain }}"}), [selected]),
        object_template("twice", config_map("twice", {"value": "{{ .config.other }}"}), twice),
    ]
    for template in [kube.apply(each) for each in templates]:
        kube.wait_ready(template)
    operator.settle()
    runs, writes = len(operator.runs(kube.namespace)), kube.writes()

    set_keys(value="a", other="a", unread="b")
    operator.settle()
    assert (len(operator.runs(kube.namespace)), kube.writes()) == (runs, writes)
    assert not any("digest" in each for each in kube.get("ObjectTemplate/secret")["status"]["observed"])

    set_keys(value="a", other="b", unread="b")
    kube.wait("ConfigMap/twice", lambda obj: obj["data"] == {"value": "b"})
    operator.settle()
    assert [(run["name"], run["input"]) for run in operator.runs(kube.namespace)[runs:]] == [
        ("twice", f"ConfigMap {kube.namespace}/plain")
    ]

    set_keys(value="b")
    for name, value in (("named", "b"), ("selected", "b"), ("secret", "Yg==")):
        kube.wait(f"ConfigMap/{name}", lambda obj, value=value: obj["data"] == {"value": value})


def test_a_fleet_does_not_run_for_a_namespace_that_it_does_not_select(kube, operator):
    selector, (inside,) = namespaces(kube, "inside")
    inside.apply(team("one", workers="1"))
    template = fleet(for_each={"namespaceSelector": selector}) | {"kind": "ClusterObjectTemplate"}
    template = kube.apply(template | {"metadata": {"name": kube.namespace}})
    wait_members(kube, template, ready=1)
    operator.settle()
    runs = operator.runs("", kube.namespace)

    kube.apply(team("outsider", workers="1"))
    kube.patch(f"Namespace/{inside.namespace}", {"metadata": {"annotations": {"unread": "yes"}}})
    operator.settle()
    assert operator.runs("", kube.namespace) == runs

    kube.patch(f"Namespace/{kube.namespace}", {"metadata": {"labels": selector["matchLabels"]}})
    wait_members(kube, template, ready=2)
    kube.apply(team("outsider", workers="2"))
    kube.wait("ConfigMap/outsider-app", lambda obj: obj["data"] == {"workers": "2"})
    eventually(lambda: operator.runs("", kube.namespace)[-1].get("input") == f"ConfigMap {kube.namespace}/outsider")


@pytest.mark.parametrize(
    ("path", "keys"),
    [
        (r".data.tls\.crt", ["data", "tls.crt"]),
        (".data['host']", ["data", "host"]),
        ('.status.conditions[?(@.type=="Ready")].status', ["status", "conditions"]),
        (".data.*", ["data"]),
        ("..name", []),
    ],
)
def test_a_path_depends_on_the_value_at_its_leading_keys(path, keys):
    assert jsonpath.leading_keys(path) == keys


def test_absent_null_and_a_new_object_are_all_changes_of_a_field():
    specs = [{}, {"a": None}, {"a": {}}, {"a": {"b": None}}, {"a": {"b": {}}}, {"a": {"b": 1}}, {"a": {"b": True}}]
    objects = [{"metadata": {"uid": uid}, "spec": spec} for uid in "xy" for spec in specs]
    assert len({read_set.part_of(obj, [["spec", "a", "b"]]) for obj in objects}) == len(objects)


def test_a_setting_changes_the_fingerprint_of_exactly_the_kinds_whose_roles_read_it():
    entries, roles = watches.load(collection.watches_file()), collection.root() / "roles"
    plain = fingerprint.of_operator(entries, {})
    readers = {"PINGDOM_API_TOKEN": "pingdom", "WATCHBILL_TEMPLATE_GROUP": "", "WATCHBILL_UNHEARD_OF": ""}
    for path in roles.glob("*/defaults/main.yml"):
        family = {"pingdom_check": "pingdom", "spinnaker_service": "spinnaker", "bundle": "bundle"}
        found = re.findall(r"'((?:WATCHBILL|PINGDOM)_\w+)'", path.read_text())
        readers |= dict.fromkeys(found, family.get(path.parts[-3], ""))
    for setting in readers.keys() - {"WATCHBILL_KUBECONFIG", "WATCHBILL_LABEL_SELECTOR"}:
        changed = fingerprint.of_operator(entries, {setting: "x"})
        expected = [each for each in entries if each.target.path.name.startswith(readers[setting])]
        assert [each for each in entries if changed[each] != plain[each]] == expected, setting
