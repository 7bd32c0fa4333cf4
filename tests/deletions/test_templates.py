"""Sources and members are never changed, and a member's data goes only with the member."""

import json

import pytest

from tests.bundle.support import bundle, entry, map_entry
from tests.deletions.support import ORPHAN, backed_up, claim, held, late_binding, told, uid_at
from tests.object_template.fleets import FLEET, OFFER, TEAMS, fleet, team, wait_members
from tests.support import shipped
from tests.support.kube import Kube, condition, config_map, eventually, open_crd
from tests.support.templates import making, source

pytestmark = pytest.mark.usefixtures("operator")
VOLUMES = "{% if 'size' in item.data %}" + json.dumps(claim("{{ item.metadata.name }}"), indent=1) + "{% endif %}"
RED, BLUE = claim("red"), claim("blue")


@pytest.fixture
def volumes(kube):
    late_binding(kube)
    for name in ("red", "blue"):
        kube.apply(team(name, size="1"))
    kube.wait_ready(kube.apply(fleet(VOLUMES)))
    return [uid_at(kube, each) for each in (RED, BLUE)]


def test_a_source_is_not_adopted(kube):
    origin = kube.apply(config_map("origin", {"value": "1", "other": "2"}))
    template = making("t", config_map("origin", {"value": "1"}), sources=[source("origin")], adopt=True)
    message = kube.wait_unready(kube.apply(template), "NotOwned")
    assert "is a source or a member" in message and "adopt" not in message
    assert kube.get(origin) == origin


def test_a_member_is_not_adopted(kube):
    member = kube.apply(team("red", workers="1", makes="red"))
    kube.apply(fleet(adopt=True))
    assert "is a source or a member" in wait_members(kube, failed=1)["red"]
    assert kube.get(member) == member


def test_an_output_that_has_become_a_source_is_held(kube):
    kube.wait_ready(kube.apply(making("t", config_map("first", {"value": "1"}))))
    edited = kube.wait_ready(kube.apply(making("t", config_map("second"), sources=[source("first")])))
    assert "this ObjectTemplate reads it" in held(edited)
    assert kube.names("ConfigMap") == {"first", "second"}


def test_what_a_template_causes_to_exist_is_not_its_member(kube, operator):
    kube.apply(team("seed"))
    for name in "ab":
        copy = config_map(f"{{{{ .item.metadata.name }}}}-{name}", labels=OFFER)
        kube.apply(making(name, copy, forEach=TEAMS))
    nested = bundle(map_entry("{{ .item.metadata.name }}-c", labels=OFFER), name="{{ .item.metadata.name }}")
    only_seed = {"selector": {"matchLabels": OFFER, "matchExpressions": [{"key": "no", "operator": "DoesNotExist"}]}}
    kube.apply(making("c", nested, forEach=TEAMS | only_seed))
    # Each template takes part once in each chain: 1 + 3 + 3 * 2 + 3 * 2 * 1.
    eventually(lambda: len(kube.names("ConfigMap")) == 16)
    operator.settle()
    assert len(kube.names("ConfigMap")) == 16


def test_an_edit_that_empties_every_member_is_refused(kube, volumes):
    assert "renders nothing for any member" in kube.wait_unready(kube.apply(fleet(VOLUMES.replace("size", "sise"))))
    assert ([uid_at(kube, each) for each in (RED, BLUE)], held(kube.get(FLEET))) == (volumes, "")


def test_a_members_data_is_held_after_an_edit_and_goes_when_the_member_is_deleted(kube, volumes):
    kube.patch("ConfigMap/red", {"data": None, "binaryData": None, "metadata": {"labels": None}})
    kube.patch("ConfigMap/blue", {"data": {"size": None, "other": "1"}})
    kube.wait(FLEET, lambda obj: "/blue" in held(obj) and "/red" in held(obj))
    assert [uid_at(kube, each) for each in (RED, BLUE)] == volumes
    kube.delete("ConfigMap/red")
    kube.wait_gone(RED)
    assert uid_at(kube, BLUE)
    assert eventually(lambda: told(kube, FLEET, "Deleted"))[0].endswith("/red: its member was deleted")


def test_a_misspelt_kind_of_member_is_not_taken_for_the_deletion_of_every_member(kube, volumes):
    assert held(kube.wait_ready(kube.apply(fleet(VOLUMES, for_each={"kind": "Secret"}))))
    assert [uid_at(kube, each) for each in (RED, BLUE)] == volumes


def test_a_member_that_is_deleted_with_orphaning_keeps_its_outputs(kube):
    for name in ("red", "blue"):
        kube.apply(team(name, workers="1"))
    kube.wait_ready(kube.apply(fleet()))
    kube.delete("ConfigMap/red", "Orphan")
    kube.delete("ConfigMap/blue")
    wait_members(kube, total=0)
    # A member that is still being deleted is no longer counted, and its outputs wait until it has gone.
    eventually(lambda: kube.list("ControllerRevision") == [])
    assert kube.names("ConfigMap") == {"red-app"}
    assert "ownerReferences" not in kube.get("ConfigMap/red-app")["metadata"]


@pytest.mark.parametrize("cascade", ["Background", "Foreground"])
def test_deleting_a_fleet_holds_each_members_data_until_that_member_goes(kube, volumes, cascade):
    kube.delete(FLEET, cascade)
    assert "still exists" in held(kube.wait(FLEET, lambda obj: condition(obj)["reason"] == "Deleting"))
    kube.delete("ConfigMap/red")
    kube.wait_gone(RED)
    kube.patch(FLEET, {"spec": {"deletionPolicy": "Orphan"}})
    kube.wait_gone(FLEET)
    assert uid_at(kube, BLUE) == volumes[1]


def test_a_claim_that_is_restored_before_its_member_is_taken_back(kube, volumes):
    saved = [backed_up(kube.get(each)) for each in (RED, "ConfigMap/red")]
    kube.delete("ConfigMap/red")
    kube.wait_gone(RED)
    restored = kube.create_as("velero", saved[0])
    kube.reconcile(FLEET)
    kube.create_as("velero", saved[1])
    wait_members(kube, ready=2)
    assert uid_at(kube, RED) == restored["metadata"]["uid"]


def test_a_nested_resource_that_has_data_is_data(kube):
    late_binding(kube)
    children = [bundle(entry(claim()), name="with-data"), bundle(map_entry("plain"), name="without")]
    kube.wait_ready(kube.apply(making("t", *children)))
    assert "Bundle" in held(kube.wait_ready(kube.apply(making("t", config_map("other")))))
    eventually(lambda: kube.names("Bundle") == {"with-data"})


def test_a_mark_on_a_suspended_resources_output_takes_effect(kube):
    resource = kube.wait_ready(kube.apply(making("t", config_map("out"))))
    kube.patch(resource, {"spec": {"suspend": True}})
    kube.wait(resource, lambda obj: condition(obj, "Suspended"))
    kube.patch("ConfigMap/out", {"metadata": {"annotations": ORPHAN}})
    kube.wait("ConfigMap/out", lambda obj: "ownerReferences" not in obj["metadata"])


def test_a_crd_is_held_while_it_has_someone_elses_object_and_released_with_its_resource(kube):
    crd, note = open_crd(f"{kube.namespace}.example", "Gadget"), config_map("note", namespace=kube.namespace)
    gadget = {"apiVersion": f"{kube.namespace}.example/v1", "kind": "Gadget", "metadata": {"name": "theirs"}}
    template = kube.wait_ready(kube.apply(making(kube.namespace, crd, note, kind="ClusterObjectTemplate")))
    kube.install_crd(crd)
    theirs = kube.apply(gadget)
    dropped = kube.wait_ready(kube.apply(making(kube.namespace, note, kind="ClusterObjectTemplate")))
    assert f"it holds Gadget {kube.namespace}/theirs" in held(dropped)
    kube.delete(template, "Foreground")
    kube.wait_gone(template)
    assert kube.get(gadget) == theirs


def test_a_namespace_goes_only_when_the_operator_can_tell_that_all_in_it_may_go(kube):
    name, note = f"{kube.namespace}-made", config_map("note", namespace=kube.namespace)
    space = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
    inside = [config_map("kept", namespace=name, annotations=ORPHAN), config_map("plain", namespace=name)]
    kube.wait_ready(kube.apply(making(name, space, *inside, note, kind="ClusterObjectTemplate")))
    template = kube.apply(making(name, note, kind="ClusterObjectTemplate"))
    assert "what it holds cannot be told" in held(kube.wait_ready(template))

    role = shipped.grant(kube.client, "lists-all", [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["list"]}])
    try:
        eventually(lambda: f"it holds ConfigMap {name}/kept, which is kept" in held(kube.reconcile(template)))
        Kube(kube.sandbox, name).delete("ConfigMap/kept")
        eventually(lambda: uid_at(kube, space) is None)
    finally:
        kube.delete(role)
