"""Data and secrets that are reached through another object."""

import json

import pytest

from tests.bundle.support import converge
from tests.deletions.support import DATA, backed_up, claim, held, late_binding, password, uid_at
from tests.object_template.fleets import FLEET, TEAMS, fleet, team, wait_members
from tests.support.kube import config_map
from tests.support.templates import making

pytestmark = pytest.mark.usefixtures("operator")


def test_a_typo_in_the_template_that_makes_the_members_takes_no_data(kube):
    late_binding(kube)
    kube.wait_ready(kube.apply(making("teams", team("red"))))
    volumes = kube.wait_ready(kube.apply(making("volumes", claim("{{ .item.metadata.name }}"), forEach=TEAMS)))
    kube.wait_ready(kube.apply(making("teams", team("rde"))))
    kube.reconcile(volumes)
    assert uid_at(kube, claim("red"))


def test_a_members_held_data_is_not_given_to_another_member(kube):
    late_binding(kube)
    kube.apply(team("red"))
    kube.wait_ready(kube.apply(fleet(json.dumps(claim(), indent=1))))
    kube.patch("ConfigMap/red", {"metadata": {"labels": None}})
    kube.wait(FLEET, held)
    kube.apply(team("blue"))
    wait_members(kube, total=1)
    kube.delete("ConfigMap/blue")
    wait_members(kube, total=0)
    assert uid_at(kube, DATA)


def test_a_copy_of_a_generated_secret_is_revoked(kube):
    converge(kube, password())
    kube.patch("Secret/login", {"metadata": {"labels": {"share": "yes"}}})
    text = (
        "{apiVersion: v1, kind: Secret, data: {{ item.data | to_json }},"
        " metadata: {name: copy, annotations: {{ item.metadata.annotations | to_json }} } }"
    )
    shared = {"apiVersion": "v1", "kind": "Secret", "selector": {"matchLabels": {"share": "yes"}}}
    kube.wait_ready(kube.apply(making("t", template=text, engine="jinja2", forEach=shared)))
    assert kube.get("Secret/copy")
    kube.patch("Secret/login", {"metadata": {"labels": {"share": None}}})
    wait_members(kube, "ObjectTemplate/t", total=0)
    assert uid_at(kube, "Secret/copy") is None, held(kube.get("ObjectTemplate/t"))


def test_a_field_that_is_dropped_after_a_restore_goes(kube):
    kube.wait_ready(kube.apply(making("t", config_map("out", {"a": "1", "b": "2"}))))
    saved = {target: backed_up(kube.get(target)) for target in ("ConfigMap/out", "ObjectTemplate/t")}
    kube.delete("ObjectTemplate/t")
    for target in saved:
        kube.wait_gone(target)
    for obj in saved.values():
        kube.create_as("velero", obj)
    kube.wait_ready("ObjectTemplate/t")
    kube.wait_ready(kube.apply(making("t", config_map("out", {"a": "1"}))))
    assert kube.get("ConfigMap/out")["data"] == {"a": "1"}
