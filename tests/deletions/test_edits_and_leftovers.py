"""Edits, restores and deletions that reach data in a roundabout way."""

import json

import pytest

from tests.bundle.support import BUNDLE, bundle, converge, entry, plugin_entry, states, wait_states
from tests.deletions.support import DATA, ORPHAN, backed_up, claim, late_binding, password, told, uid_at
from tests.kube.sync.support import workload
from tests.object_template.fleets import FLEET, OFFER, TEAMS, fleet, team
from tests.support.kube import condition, config_map, eventually, open_crd, secret
from tests.support.templates import making

pytestmark = pytest.mark.usefixtures("operator")
LOGIN = "Secret/login"


@pytest.fixture(autouse=True)
def storage_class(kube):
    late_binding(kube)


def lose(kube, resource, *targets):
    """Returns the backups of a resource and its objects, once all have gone."""
    saved = {target: backed_up(kube.get(target)) for target in (resource, *targets)}
    kube.delete(resource)
    for target in saved:
        kube.wait_gone(target)
    return saved


def test_a_misspelt_key_does_not_lose_a_generated_password(kube):
    converge(kube, password(), entry(claim()))
    before = kube.get(LOGIN)["data"]["password"]
    typo = plugin_entry("login", "generate-secret", {"keys": {"pasword": {"length": 16}}})
    wait_states(kube, kube.apply(bundle(typo, entry(claim()))))
    converge(kube, password(), entry(claim()))
    assert kube.get(LOGIN)["data"]["password"] == before, told(kube, BUNDLE, "PasswordLost")


def test_a_lost_password_is_not_replaced_beside_a_restored_claim_that_depends_on_it(kube):
    converge(kube, password(), entry(claim(), "login"))
    saved = lose(kube, BUNDLE, LOGIN, DATA)
    for target in (DATA, BUNDLE):
        kube.create_as("velero", saved[target])
    wait_states(kube, login="InProgress")
    found = states(kube.reconcile(BUNDLE))
    assert kube.get(LOGIN) is None, found


def test_a_restored_bundle_makes_no_empty_claim_for_its_stateful_set(kube):
    template = {"metadata": {"name": "data"}, "spec": claim()["spec"]}
    database = entry(workload("StatefulSet", replicas=1, volumeClaimTemplates=[template]))
    volume = "PersistentVolumeClaim/data-app-0"
    kube.apply(bundle(database))
    kube.wait(volume)
    kube.reconcile(BUNDLE)
    saved = lose(kube, BUNDLE, "StatefulSet/app")
    kube.remove(volume)
    kube.wait_gone(volume)
    kube.create_as("velero", saved[BUNDLE])
    wait_states(kube)
    assert (uid_at(kube, "StatefulSet/app"), uid_at(kube, volume)) == (None, None)


def test_a_restored_output_that_matches_for_each_is_not_taken_for_a_member(kube):
    kube.apply(team("seed"))
    kube.wait_ready(kube.apply(making("t", config_map("{{ .item.metadata.name }}-a", labels=OFFER), forEach=TEAMS)))
    for saved in reversed(lose(kube, "ObjectTemplate/t", "ConfigMap/seed-a").values()):
        kube.create_as("velero", saved)
    ready = condition(kube.wait("ObjectTemplate/t", condition))
    assert (ready["status"], kube.names("ConfigMap")) == ("True", {"seed", "seed-a"}), ready["message"]


def test_a_bundle_of_a_fleet_and_its_member_can_be_deleted(kube):
    volumes = making("volumes", claim("data"), forEach=TEAMS)
    # No reference: "app" is also the value of the selector's label.
    converge(kube, entry(team("app")), entry(volumes))
    kube.wait(DATA)
    kube.delete(BUNDLE)
    kube.wait_gone(BUNDLE, 25)


def test_a_new_bundle_makes_no_password_beside_the_claim_that_it_adopts(kube):
    entries = password(), entry(claim(annotations=ORPHAN))
    converge(kube, *entries)
    lose(kube, BUNDLE, LOGIN)
    found = states(wait_states(kube, kube.apply(bundle(*entries, adopt=True))))
    assert kube.get(LOGIN) is None, found
    asked = plugin_entry("login", "generate-secret", {"keys": {"password": {"length": 16, "rotate": "new"}}})
    converge(kube, asked, entries[1], adopt=True)


def test_a_new_bundle_makes_no_password_beside_the_claim_that_its_stateful_set_left(kube):
    template = {"metadata": {"name": "data"}, "spec": claim()["spec"]}
    database = entry(workload("StatefulSet", volumeClaimTemplates=[template]), "login")
    left = kube.apply(claim("data-app-0"))
    wait_states(kube, kube.apply(bundle(password(), database)), login="TerminalError")
    assert kube.get(LOGIN) is None
    kube.remove(left)
    kube.wait_gone(left)
    kube.reconcile(BUNDLE)
    kube.wait_ready(BUNDLE)


def test_an_edit_that_empties_every_member_is_refused_when_it_takes_two_runs(kube):
    group = f"{kube.namespace}.example"
    kube.install_crd(open_crd(group, "Gadget"))
    for number in range(6):
        spec = {"size": "1", "bulk": "x" * 900_000}
        kube.apply({"apiVersion": f"{group}/v1", "kind": "Gadget", "metadata": {"name": f"g{number}"}, "spec": spec})
    text = "{% if 'size' in item.spec %}" + json.dumps(config_map("{{ item.metadata.name }}"), indent=1) + "{% endif %}"
    members = {"apiVersion": f"{group}/v1", "kind": "Gadget", "selector": {}, "reportStatus": True}
    kube.wait_ready(kube.apply(fleet(text, for_each=members)))
    kube.apply(fleet(text.replace("size", "sise"), for_each=members))
    kube.reconcile(FLEET)
    ready = condition(kube.reconcile(FLEET))
    assert len(kube.names("ConfigMap")) == 6, ready


def test_orphaning_keeps_data_after_the_marker_was_deleted(kube):
    converge(kube, entry(claim()))
    [marker] = kube.list("ControllerRevision")
    kube.delete(marker)
    kube.reconcile(BUNDLE)
    kube.delete(BUNDLE, "Orphan")
    kube.wait_gone(BUNDLE)
    assert uid_at(kube, DATA)


@pytest.mark.parametrize("count", [1, 11])
def test_a_secret_goes_after_the_custom_resource_that_names_it_however_many_go(kube, count):
    group = f"{kube.namespace}.example"
    kube.install_crd(open_crd(group, "Gadget"))
    metadata = {"name": "g", "finalizers": ["example.com/cleanup"]}
    gadget = {"apiVersion": f"{group}/v1", "kind": "Gadget", "metadata": metadata, "spec": {"secret": "token"}}
    others = [config_map(f"m{number}") for number in range(2 * count)]
    kube.apply(team("red"))
    kube.wait_ready(kube.apply(making("t", gadget, secret("token", {"a": "b"}), *others, forEach=TEAMS)))
    kube.delete("ConfigMap/red")
    kube.wait(gadget, lambda obj: "deletionTimestamp" in obj["metadata"])
    kube.reconcile("ObjectTemplate/t")
    stayed = uid_at(kube, "Secret/token")
    kube.remove(gadget)
    assert stayed


def test_a_misspelt_kind_of_member_does_not_let_the_templates_deletion_take_members_data(kube):
    kube.apply(team("red"))
    kube.wait_ready(kube.apply(making("t", claim(), forEach=TEAMS)))
    template = kube.wait_ready(kube.apply(making("t", claim(), forEach=TEAMS | {"kind": "Secret"})))
    kube.delete(template)
    eventually(lambda: not (obj := kube.get(template)) or condition(obj)["reason"] == "Deleting")
    assert uid_at(kube, DATA)


def test_what_another_template_makes_from_a_templates_outputs_is_not_its_member(kube):
    kube.apply(team("seed"))
    kube.apply(making("a", config_map("{{ .item.metadata.name }}-a", labels={"made": "a"}), forEach=TEAMS))
    items = [{"key": ".metadata.name", "destination": ".names"}]
    selected = {"apiVersion": "v1", "kind": "ConfigMap", "selector": {"matchLabels": {"made": "a"}}, "items": items}
    copy = json.dumps(config_map("{{ name }}-b", labels=OFFER), indent=1)
    text = "{% for name in config.names %}\n---\n" + copy + "\n{% endfor %}"
    kube.apply(making("b", template=text, engine="jinja2", sources=[selected]))
    kube.wait("ConfigMap/seed-a-b")
    for name in "abab":
        kube.reconcile(f"ObjectTemplate/{name}")
    assert len(kube.names("ConfigMap")) <= 4, kube.names("ConfigMap")
