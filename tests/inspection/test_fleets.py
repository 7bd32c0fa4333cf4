"""`validate`, `render`, `diff`, `tree` and `trace` tell a template's members apart."""

import json

import yaml

from tests.inspection.test_inspection import rows
from tests.object_template.fleets import APPS, fleet, team, wait_members

RED, BLUE = team("red", workers="2"), team("blue", wrokers="1")


def test_render_shows_the_members_that_work_and_validate_names_the_one_that_fails(offline):
    unquoted = fleet(APPS.replace("workers | to_json", "workers"))
    files = "\n---\n".join(map(json.dumps, (RED, BLUE, unquoted)))
    rendered = offline("render", "-", stdin=files, status=1)
    assert "# From ObjectTemplate default/sample for ConfigMap default/red\n" in rendered.stdout
    assert [obj["metadata"]["name"] for obj in yaml.safe_load_all(rendered.stdout)] == ["red-app"]
    assert 'member default/blue: spec.template, line 7: the map has no key "workers"' in rendered.stderr


def test_tree_trace_and_diff_show_each_member(watchbill, kube, operator):
    for obj in (RED, BLUE, fleet()):
        kube.apply(obj)
    wait_members(kube, ready=1, failed=1)
    assert [row[:2] for row in rows(watchbill("tree", "ot/sample"))][2:] == [
        ["├── for ConfigMap/blue", "Failed"],
        ["└── for ConfigMap/red", "Ready"],
        ["    └── makes ConfigMap/red-app", "Ready"],
    ]
    assert rows(watchbill("trace", "cm/red-app"))[1] == [
        "└── made by ObjectTemplate/sample (for ConfigMap/red)",
        "Ready",
    ]
    assert rows(watchbill("trace", "cm/red"))[1:] == [
        ["└── member of ObjectTemplate/sample", "Ready"],
        ["    └── makes ConfigMap/red-app"],
    ]
    assert 'no key "workers"' in rows(watchbill("trace", "cm/blue"))[1][2]

    # The files hold only members: one stops matching, and one is new.
    edited = [RED | {"metadata": {"name": "red", "labels": {"offer": "none"}}}, team("green", workers="3")]
    shown = watchbill("diff", "-o", "json", "-", stdin="\n---\n".join(map(json.dumps, edited)), status=2)
    (effect,) = json.loads(shown.stdout)["resources"]
    assert [(change["action"], change["object"].rpartition("/")[2]) for change in effect["changes"]] == [
        ("create", "green-app"),
        ("delete", "red-app"),
    ]
    assert effect["errors"] == [f'member {kube.namespace}/blue: spec.template, line 7: the map has no key "workers"']
