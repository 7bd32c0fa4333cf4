"""`get`, `tree`, `trace` and `graph`."""

import json
import re

import pytest
import yaml

from tests.cli.samples import as_yaml, bundle, copier, entry
from tests.support.kube import condition, config_map, deployment, eventually

SHOP = bundle(
    "shop",
    entry("copier", copier("copy", "ConfigMap/source")),
    entry("web", deployment("web", "example.invalid/app:unready"), "copier"),
    entry("end", config_map("last"), "web"),
)


def rows(result):
    return [re.split(r"(?<=[^\s│])\s{3,}", line) for line in result.stdout.splitlines()]


@pytest.fixture
def shop(operator, kube):
    kube.apply(as_yaml(config_map("source", {"value": "a"}), SHOP))
    kube.wait("Bundle/shop", lambda obj: condition(obj).get("message", "").startswith("web: "))


def test_get_lists_every_kind_with_its_state_and_takes_kubectls_names(watchbill, kube, shop):
    kube.apply(copier("lost", "ConfigMap/absent") | {"metadata": {"name": "lost", "labels": {"team": "a"}}})
    kube.wait_unready("ObjectTemplate/lost")
    assert [row[:2] for row in rows(watchbill("get"))] == [
        ["NAME", "STATE"],
        ["Bundle/shop", "Progressing"],
        ["ObjectTemplate/copy", "Ready"],
        ["ObjectTemplate/lost", "Failed"],
    ]
    assert [kube.namespace, "Bundle/shop"] in [row[:2] for row in rows(watchbill("get", "-A"))]
    assert (
        watchbill("get", "ot,bundles", "-l", "team=a", "-o", "name").stdout
        == "objecttemplate.package-operator.run/lost\n"
    )
    assert (
        yaml.safe_load(watchbill("get", "ot", "copy", "-o", "yaml").stdout)["spec"]
        == kube.get("ObjectTemplate/copy")["spec"]
    )
    assert len(json.loads(watchbill("get", "-o", "json").stdout)["items"]) == 3
    assert "did you mean shop?" in watchbill("get", "bundle/shpo", status=2).stderr
    assert "did you mean bundle?" in watchbill("get", "bundel", status=2).stderr
    assert rows(watchbill("trace", "cm/absent"))[1][:2] == ["└── read by ObjectTemplate/lost", "Failed"]


def test_tree_and_graph_show_what_blocks_what(watchbill, kube, shop):
    [pod] = eventually(lambda: kube.names("Pod"))
    kube.wait(f"Pod/{pod}", lambda obj: obj["status"].get("containerStatuses"))
    shown = rows(watchbill("tree", "bundle/shop"))
    assert shown.pop(-2)[0] == f"│   └── runs Pod/{pod}"
    assert [row[:2] for row in shown] == [
        ["Bundle/shop", "Progressing"],
        ["├── makes ObjectTemplate/copy (copier)", "Ready"],
        ["│   ├── reads ConfigMap/source"],
        ["│   └── makes ConfigMap/copy", "Ready"],
        ["├── makes Deployment/web (web)", "Progressing"],
        ["└── makes ConfigMap/last (end)", "Blocked"],
    ]
    assert shown[-2][2].endswith("; blocks end") and shown[-1][2] == "waits for web"
    drawn = watchbill("graph", "shop").stdout
    assert 'e2["end<br/>ConfigMap/last<br/>Blocked"]:::Blocked\n  e0 --> e1\n  e1 --> e2\n  classDef Ready' in drawn


def test_trace_leads_from_a_pod_to_its_bundle_and_from_a_source_to_its_readers(watchbill, kube, shop):
    [pod] = eventually(lambda: kube.names("Pod"))
    assert [row[0] for row in rows(watchbill("trace", "po", pod))][2:] == [
        "    └── made by Deployment/web",
        "        └── made by Bundle/shop (entry web)",
    ]
    [reader] = json.loads(watchbill("trace", "configmaps/source", "-o", "json").stdout)["children"]
    assert (reader["relation"], reader["name"]) == ("read by", "ObjectTemplate/copy")
    assert "did you mean deployment?" in watchbill("trace", "deploymnt/web", status=2).stderr


def test_a_files_graph_is_drawn_with_its_mistakes(offline):
    ring = bundle("ring", entry("a", config_map("a"), "b"), entry("b", config_map("b"), "a", "gone"))
    assert "name one of these Bundles: shop, ring" in offline("graph", "-", stdin=as_yaml(SHOP, ring), status=2).stderr
    assert offline("graph", "-", "ring", "-o", "dot", stdin=as_yaml(SHOP, ring)).stdout.endswith(
        '"gone" [label="gone\\nno such entry", fillcolor="#ffcdd2"]\n  "b" -> "a"\n  "a" -> "b"\n  "gone" -> "b"\n}\n'
    )


def test_an_edited_status_cannot_claim_other_objects(watchbill, no_operator, kube):
    kube.apply(as_yaml(config_map("foreign"), copier("copy", "ConfigMap/absent")))
    here, there = ({"apiVersion": "v1", "kind": "ConfigMap", "namespace": name} for name in (kube.namespace, "default"))
    inventory = [here | {"names": ["foreign"]}, there | {"names": ["kube-root-ca.crt"]}]
    kube.set_status("ObjectTemplate/copy", {"inventory": inventory, "observed": [there | {"version": "1"}]})
    [child] = rows(watchbill("tree", "ot/copy"))[1:]
    assert child[:2] == ["└── makes ConfigMap/foreign", "Unknown"] and "does not control it" in child[2]


def test_tree_shows_a_kept_object_and_a_job_that_its_ttl_removed(watchbill, no_operator, kube):
    owner = kube.apply(copier("copy", "ConfigMap/absent"))
    named = {key: owner[key] for key in ("apiVersion", "kind")} | {"name": "copy", "uid": owner["metadata"]["uid"]}
    marks = {"helm.sh/resource-policy": "keep", "watchbill.dev/controller": json.dumps(named)}
    kube.apply(config_map("data", annotations=marks))
    inventory = [
        {"apiVersion": "v1", "kind": "ConfigMap", "namespace": kube.namespace, "names": ["data"]},
        {"apiVersion": "batch/v1", "kind": "Job", "namespace": kube.namespace, "names": ["done", "lost"]},
    ]
    job = dict.fromkeys(("uid", "manifest", "reason", "message"), "") | {"namespace": kube.namespace, "name": "done"}
    kube.set_status(owner, {"inventory": inventory, "jobs": [job | {"outcome": "Complete"}]})
    assert {row[0][4:]: row[1:] for row in rows(watchbill("tree", "ot/copy"))[1:]} == {
        "makes ConfigMap/data": ["Ready", "kept"],
        "makes Job/done": ["Ready", "completed, removed by its TTL"],
        "makes Job/lost": ["Missing"],
    }
