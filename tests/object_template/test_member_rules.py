"""The rules of `forEach` that need no cluster: the limit, and claims on objects."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import as_stored
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.template.fleet import claims
from tests.object_template.fleets import fleet, team
from tests.support.playbooks import call_module

MEMBERS, OBJECTS = st.sampled_from("abcd"), st.sampled_from("wxyz")


@pytest.mark.slow
def test_one_member_past_the_limit_is_refused_before_any_is_rendered(tmp_path):
    objects = [fleet(), *(team(f"t{number}", workers="1") for number in range(5001))]
    stored = [as_stored(obj | {"metadata": obj["metadata"] | {"namespace": "shop"}}) for obj in objects]
    (tmp_path / "objects.json").write_text(json.dumps(stored))
    result = call_module(
        "reconcile_begin",
        host=f"files:{tmp_path / 'objects.json'}",
        api_version=objects[0]["apiVersion"],
        kind="ObjectTemplate",
        resource={"name": "sample", "namespace": "shop"},
        finalizer="package-operator.run/cached",
        check_mode=True,
    )
    for stage in ("template_sources", "template_render"):
        result = call_module(stage, run=result["run"], check_mode=True)
    run = Run.decode(result["run"])
    assert "5001 ConfigMap objects match, and the limit is 5000 members" in run.problems[0].message
    assert (run.outputs, [entry["kind"] for entry in run.snapshot.reads.values()]) == ([], ["ConfigMap"])


@given(st.dictionaries(MEMBERS, st.sets(OBJECTS)), st.dictionaries(OBJECTS, MEMBERS), st.sets(MEMBERS))
def test_no_object_goes_to_two_members_or_is_taken_from_one_that_may_want_it(wanted, current, skipped):
    members = skipped | wanted.keys()
    lost = claims.lost_claims(wanted, current, members)
    granted = [(obj, member) for member, objects in wanted.items() if member not in lost for obj in objects]
    assert len(dict(granted)) == len(granted)
    for obj, member in granted:
        holder = current.get(obj, member)
        assert holder == member or holder not in members or obj not in wanted.get(holder, {obj})
    # Once the winners' objects are live, the next run decides the same.
    assert claims.lost_claims(wanted, current | dict(granted), members).keys() == lost.keys()


def test_a_free_object_goes_to_the_oldest_member_that_can_have_all_it_wants():
    wanted = {"oldest": {"free", "held"}, "middle": {"free"}, "youngest": {"free"}}
    lost = claims.lost_claims(wanted, {"held": "skipped"}, {*wanted, "skipped"})
    assert lost == {"oldest": ("held", "skipped"), "youngest": ("free", "middle")}
