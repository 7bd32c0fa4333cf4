"""`diff` against the real API server."""

import json

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import OBSERVE_ONLY, SUSPEND
from tests.cli.samples import as_yaml, bundle, check, copier, entry, spinnaker
from tests.deletions.support import claim, late_binding
from tests.object_template.fleets import fleet, team
from tests.spinnaker.rollout.test_takeover import RUNNING, SETTINGS, left_by_upstream
from tests.spinnaker.support import install
from tests.support.kube import config_map, deployment, secret


def changes(result):
    found = (change for resource in json.loads(result.stdout)["resources"] for change in resource["changes"])
    return {change["object"].rpartition("/")[2]: change for change in found}


def test_edits_prunes_restarts_and_pingdom_are_shown_and_nothing_is_written(watchbill, operator, kube, pingdom):
    web, scaled = entry("web", deployment("web")), entry("worker", deployment("worker"))
    resources = [
        bundle("shop", web, scaled, entry("old", config_map("old"))),
        copier("first", "Secret/login"),
        copier("second", "ConfigMap/first"),
        check("shop"),
    ]
    kube.apply(as_yaml(secret("login", {"value": "former-word"}), *resources))
    for each in resources:
        kube.wait_ready(each)
    operator.settle()
    writes = kube.writes()
    assert watchbill("diff").stdout == "4 resources: no change\n"

    web, scaled = entry("web", deployment("web", "example.invalid/app:2")), deployment("worker", replicas=2)
    edited = as_yaml(
        bundle("shop", web, entry("worker", scaled), entry("new", config_map("new"), "web")),
        secret("login", {"value": "future-word"}),
        check("shop", resolution=15, username="probe", password="probe-word"),
    )
    result = watchbill("diff", "-", "-o", "json", stdin=edited, status=1)

    found, pingdom_check = changes(result), f"Pingdom check {pingdom.only_check()['id']}"
    assert {name: (change["action"], change["restartsPods"]) for name, change in found.items()} == {
        "web": ("update", True),
        "worker": ("update", False),
        "new": ("create", False),
        "old": ("delete", False),
        "first": ("update", False),
        "second": ("update", False),
        pingdom_check: ("update", False),
    }
    assert (found[pingdom_check]["before"]["resolution"], found[pingdom_check]["after"]["resolution"]) == (5, 15)
    assert found["second"]["after"]["data"] == {"value": "is is *** (after)"}
    assert "-word" not in result.output
    assert kube.writes() == writes
    assert pingdom.only_check()["resolution"] == 5


def test_a_key_that_the_file_drops_is_missed_by_the_resource_that_reads_it(watchbill, operator, kube):
    kube.kubectl(
        "apply", "-f", "-", stdin=as_yaml(config_map("source", {"value": "a"}), copier("copy", "ConfigMap/source"))
    )
    kube.wait_ready("ObjectTemplate/copy")
    output = watchbill("diff", "-", stdin=as_yaml(config_map("source", {"other": "a"})), status=2).stdout
    assert "error: for source ConfigMap" in output and output.endswith("1 resource: 1 error\n")


def test_a_takeover_is_previewed_with_no_operator_and_while_observing(watchbill, no_operator, kube):
    shop = bundle("shop", entry("settings", config_map("settings", {"a": "new"})))
    stored = kube.apply(shop | {"metadata": {"name": "shop", "annotations": {OBSERVE_ONLY: "true"}}})
    owner = {key: stored[key] for key in ("apiVersion", "kind")} | {"name": "shop", "uid": stored["metadata"]["uid"]}
    kube.create_as("smith", config_map("settings", {"a": "old"}, ownerReferences=[owner | {"controller": True}]))

    output = watchbill("diff", status=1).stdout

    assert f"  update ConfigMap {kube.namespace}/settings\n" in output
    assert "    -  a: old\n    +  a: new\n" in output
    assert kube.writes() == []


def test_pruning_a_fleet_does_not_show_the_data_that_its_members_hold(watchbill, operator, kube):
    late_binding(kube)
    kube.apply(team("red"))
    inner = fleet(as_yaml(claim("data"), config_map("settings")))
    inner["metadata"] |= {"name": "inner", "annotations": {"watchbill.dev/deletion-policy": "Delete"}}
    kube.wait_ready(kube.apply(bundle("shop", entry("inner", inner))))
    found = changes(watchbill("diff", "-", "-o", "json", stdin=as_yaml(bundle("shop")), status=1))
    assert {name: change["action"] for name, change in found.items()} == {"inner": "delete", "settings": "delete"}


def test_pruning_a_resource_shows_the_check_that_goes_with_it(watchbill, operator, kube, pingdom):
    kube.wait_ready(kube.apply(bundle("shop", entry("probe", check("shop")))))
    found = changes(watchbill("diff", "-", "-o", "json", stdin=as_yaml(bundle("shop")), status=1))
    assert {name: change["action"] for name, change in found.items()} == {
        "shop": "delete",
        f"Pingdom check {pingdom.only_check()['id']}": "delete",
    }


def test_a_takeover_of_spinnaker_shows_every_restart_and_spares_redis(watchbill, no_operator, kube):
    stored = kube.apply(install({"version": "1.28.1"}, settings=SETTINGS))
    for name in RUNNING:
        left_by_upstream(kube, stored, name)
    kube.apply(secret("spin-gate-files-123", {"gate.yml": "former: {size: 3, clientSecret: former-word}"}))
    kube.set_status(stored, {"version": "1.28.1", "status": "OK"})

    result = watchbill("diff", "-o", "json", status=1)

    found = {change["object"]: change for change in json.loads(result.stdout)["resources"][0]["changes"]}
    gate, orca, redis, igor = (
        found[f"Deployment {kube.namespace}/spin-{n}"] for n in ("gate", "orca", "redis", "igor")
    )
    assert [each["restartsPods"] for each in (gate, orca, redis)] == [True, True, False]
    assert igor["action"] == "delete"
    [keys] = (file["keys"] for file in gate["files"] if file["path"].endswith("/gate.yml"))
    assert {"key": "former.size", "before": "3"} in keys
    assert "former-word" not in result.output


def test_spinnakers_config_is_compared_key_by_key(watchbill, operator, kube):
    def with_gate(**properties):
        return spinnaker(profiles={"gate": {"mail": properties}})

    kube.apply(with_gate(host="old.example.com", password="former-word", retries=2))
    kube.wait_ready("SpinnakerService/trial", timeout=180)
    edited = with_gate(host="new.example.com", password="future-word", url="smtp://me:url-word@mail")

    output = watchbill("diff", "-", stdin=as_yaml(edited), status=1).stdout

    assert (
        "    update /opt/spinnaker/config/gate-local.yml\n"
        '    - mail.host: "old.example.com"\n'
        '    + mail.host: "new.example.com"\n'
        "    - mail.password: *** (before)\n"
        "    + mail.password: *** (after)\n"
        "    - mail.retries: 2\n"
        "    + mail.url: ***\n"
    ) in output
    assert "spin-gate (restarts its pods)" in output and output.endswith("pods of 1 workload to restart\n")
    assert "-word" not in output


def test_a_kept_object_is_not_shown_as_deleted_and_a_manifest_warning_is_a_note(watchbill, operator, kube):
    kept = config_map("data", annotations={"helm.sh/resource-policy": "keep"})
    child = bundle("child", entry("data", kept | {"metadata": kept["metadata"] | {"name": "inner"}}))
    kube.wait_ready(kube.apply(bundle("shop", entry("data", kept), entry("child", child))))
    web = deployment("web")
    web["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": "A", "value": value} for value in "12"]
    result = watchbill("diff", "-", "-o", "json", stdin=as_yaml(bundle("shop", entry("web", web))), status=1)
    actions = {name: change["action"] for name, change in changes(result).items()}
    assert actions == {"web": "create", "data": "keep", "child": "delete"}
    [note] = json.loads(result.stdout)["resources"][0]["notes"]
    assert f"Deployment {kube.namespace}/web: the container" in note


def test_a_suspended_resource_shows_what_resuming_would_do(watchbill, kube):
    annotated, by_spec = (bundle(name, entry("made", config_map(name))) for name in ("annotated", "by-spec"))
    kube.apply(annotated | {"metadata": annotated["metadata"] | {"annotations": {SUSPEND: "true"}}})
    kube.apply(by_spec | {"spec": by_spec["spec"] | {"suspend": True}})
    stored = watchbill("diff", status=1).stdout
    assert stored.count("this is what resuming would do") == 2 and stored.endswith("2 resources: 2 to create\n")
    # Applying the files resumes only the one that its spec suspends.
    edited = json.loads(watchbill("diff", "-", "-o", "json", stdin=as_yaml(annotated, by_spec), status=1).stdout)
    assert [(len(each["changes"]), len(each["notes"])) for each in edited["resources"]] == [(1, 1), (1, 0)]
    assert kube.get("ConfigMap/annotated") is None
