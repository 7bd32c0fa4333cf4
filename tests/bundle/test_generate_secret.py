"""The built-in plugin generate-secret makes a value once, and replaces it only when `rotate` changes."""

import base64
import json
import string

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import generate_secret, plugins
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from tests.bundle.support import bundle, converge, entry, plugin_entry, pod_annotations, wait_states
from tests.support.kube import deployment, secret
from tests.support.shipped import watchbill

PASSWORD = {"length": 24}


def generate(keys, live=None, **request):
    return generate_secret.generate({"spec": {"keys": keys}, "existing": live} | request)


def values(obj):
    return {key: base64.b64decode(value).decode() for key, value in obj["data"].items()}


def test_values_have_the_length_and_alphabet_and_differ():
    keys = {"a": {"length": 4096}, "pin": {"length": 200, "alphabet": "01é1"}}
    first, second = values(generate(keys)), values(generate(keys))
    assert (len(first["a"]), set(first["a"])) == (4096, set(string.ascii_letters + string.digits))
    assert (len(first["pin"]), set(first["pin"])) == (200, set("01é"))
    assert first["a"] != second["a"]


@pytest.mark.parametrize(
    ("before", "after", "is_kept"),
    [
        ({}, {"length": 8, "alphabet": "ab"}, True),
        ({"rotate": 1}, {"rotate": "1"}, True),
        ({}, {"rotate": "2030-01"}, False),
        ({"rotate": 1}, {"rotate": 2}, False),
        ({"rotate": 1}, {}, False),
    ],
)
def test_only_a_change_of_rotate_replaces_a_value_and_only_once(before, after, is_kept):
    first = generate({"a": PASSWORD | before, "other": PASSWORD})
    keys = {"a": PASSWORD | after, "other": PASSWORD, "added": PASSWORD}
    second = generate(keys, first)
    assert (second["data"]["a"] == first["data"]["a"]) == is_kept
    assert second["data"]["other"] == first["data"]["other"]
    assert generate(keys, second) == second


@pytest.mark.parametrize("marker", [None, "not json", "[1]", '{"a": 5}'])
def test_a_value_without_a_readable_marker_is_kept(marker):
    live = secret("s", {"a": b"\xff"}, annotations={generate_secret.ROTATIONS: marker})
    assert generate({"a": PASSWORD | {"rotate": 7}}, live)["data"] == live["data"]


def test_a_preview_makes_no_value_and_its_placeholder_is_never_kept():
    previewed = generate({"a": PASSWORD}, preview=True)
    assert values(previewed) == {"a": generate_secret.PLACEHOLDER}
    assert values(generate({"a": PASSWORD}, previewed))["a"] != generate_secret.PLACEHOLDER


def test_an_edit_that_would_need_a_new_secret_is_refused():
    live = generate({"a": PASSWORD})
    with pytest.raises(ValueError, match="is immutable"):
        generate({"a": PASSWORD, "b": PASSWORD}, live | {"immutable": True})
    with pytest.raises(ValueError, match="has the type Opaque, which cannot change"):
        generate_secret.generate({"spec": {"keys": {"a": PASSWORD}, "type": "other"}, "actual": live})
    with pytest.raises(ValueError, match=r"keys\.a\.alphabet needs at least two"):
        generate({"a": PASSWORD | {"alphabet": "aaa"}})


@pytest.mark.parametrize("keys", [{}, {"a": {}}, {"a": {"length": 0}}, {"a": {"length": 10**9}}, {"a b": PASSWORD}])
def test_a_bad_spec_is_refused(keys):
    with pytest.raises(Terminal, match=r"spec\.plugin\.spec\.keys"):
        plugins.registered([])["generate-secret"].check({"keys": keys})


def test_an_administrators_plugin_of_the_same_name_is_still_used():
    own = {"name": "generate-secret", "filter": "acme.x.y", "apiVersion": "v1", "kind": "Secret"}
    assert plugins.registered([own])["generate-secret"].filter == "acme.x.y"


def test_an_adopted_value_survives_edits_and_previews_and_rotation_rolls_its_users(kube, sandbox, operator):
    app = deployment("app")
    variable = {"name": "PASSWORD", "valueFrom": {"secretKeyRef": {"name": "db", "key": "password"}}}
    app["spec"]["template"]["spec"]["containers"][0]["env"] = [variable]

    def entries(**keys):
        return plugin_entry("db", "generate-secret", {"keys": keys}), entry(app)

    kube.apply(secret("db", {"password": "made-by-hand"}))
    converge(kube, *entries(password=PASSWORD), adopt=True)
    pods = pod_annotations(kube.get("Deployment/app"))
    converge(kube, *entries(password=PASSWORD, token=PASSWORD))
    stored = values(kube.get("Secret/db"))
    assert (stored["password"], len(stored["token"])) == ("made-by-hand", 24)
    assert pod_annotations(kube.get("Deployment/app")) == pods

    rotated = entries(password=PASSWORD | {"rotate": 1}, token=PASSWORD)
    shown = watchbill(sandbox, "diff", "-n", kube.namespace, "-", stdin=json.dumps(bundle(*rotated)), status=1)
    assert "Deployment" in shown and stored["token"] not in shown
    assert values(kube.get("Secret/db")) == stored
    converge(kube, *rotated)
    renewed = values(kube.get("Secret/db"))
    assert (len(renewed["password"]), renewed["token"]) == (24, stored["token"])
    assert pod_annotations(kube.get("Deployment/app")) != pods


def test_an_entry_that_its_existing_object_made_fail_is_rendered_again_when_that_goes(kube, operator):
    kube.apply(secret("made", {"old": "value"}) | {"immutable": True})
    kube.apply(bundle(plugin_entry("made", "generate-secret", {"keys": {"new": {"length": 8}}}), adopt=True))
    wait_states(kube, made="TerminalError")
    operator.settle()
    kube.delete("Secret/made")
    wait_states(kube, made="Ready")
    assert list(kube.get("Secret/made")["data"]) == ["new"]
