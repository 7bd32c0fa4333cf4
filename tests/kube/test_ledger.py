"""The ledger keeps every fact at any size, and is read as untrusted input."""

import base64
import gzip
import json
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger import storage
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger.model import FinishedJob, GroupRecord
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import RESTORE_RECORD
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, compact, digest, short
from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Group, Progress

JOB = Ref("batch/v1", "Job", "shop", "migrate")


def resource(status=None, uid="first", **metadata):
    named = {"name": "fleet", "uid": uid} | metadata
    return {"apiVersion": "example.com/v1", "kind": "Fleet", "metadata": named, "status": compact(status or {})}


def ledger_of_the_most_members():
    """Each has a finished Job with the longest name, in a namespace of its own."""
    ledger = storage.load(resource())
    for number in range(5000):
        group, random = Group(str(uuid.uuid5(uuid.NAMESPACE_URL, str(number)))), digest(number) + digest(-number - 1)
        entry = ledger.enter(Ref("batch/v1", "Job", f"{random:x<63}", f"{random:x<253}"), group)
        entry.uid, entry.manifest, entry.version = random[:8], random[8:18], random[18:26]
        entry.job = FinishedJob(digest(random), "Complete", True, group.key, "CompletionsReached", "Reached the number")
        ledger.groups[group.id] = GroupRecord(Progress.READY, short(random, 10), random[26:34], random[34:], True)
    return ledger


def test_the_ledger_of_the_most_members_fits_and_loses_nothing():
    ledger = ledger_of_the_most_members()
    status = storage.as_status(ledger, {})
    loaded = storage.load(resource(status))
    assert (loaded.entries, loaded.groups) == (ledger.entries, ledger.groups)
    assert len(json.dumps(status)) < 800_000
    assert len(storage.restore_record(ledger, resource())) < 200_000
    assert storage.as_status(loaded, status)["ledger"] == status["ledger"]


def test_a_backup_with_no_status_keeps_data_and_jobs_and_proves_no_uid():
    ledger = storage.load(resource())
    ledger.enter(JOB).job = FinishedJob("manifest", "Complete")
    ledger.enter(JOB._replace(name="running")).uid = "1234"
    annotations = {RESTORE_RECORD: storage.restore_record(ledger, resource())}
    [entry] = storage.load(resource(uid="second", annotations=annotations)).entries.values()
    assert (entry.job, entry.is_restored, entry.uid) == (FinishedJob("manifest", "Complete", True), True, "-")
    assert storage.load(resource(uid="second", annotations=annotations, name="copy")).entries == {}


def test_what_an_earlier_release_stored_in_other_fields_moves_to_the_ledger():
    web, wanted = Ref("apps/v1", "Deployment", "shop", "web"), Ref("v1", "Secret", "shop", "theirs")
    status = {
        "inventory": [each.scope.fields() | {"names": [each.name]} for each in (JOB, web)],
        "jobs": [{"namespace": "shop", "name": "migrate", "uid": "u", "manifest": "m", "outcome": "Failed"}],
        "recreating": [{"object": str(web), "replicas": 7}],
        "repairs": [{"object": str(web), "manifest": "m", "count": 8, "lastAt": "1970-01-01T00:01:00Z"}],
        "observed": [wanted.scope.fields() | {"name": "theirs", "version": "u/1", "output": True}],
    }
    migrated = status | storage.as_status(storage.load(resource(status)), status)
    ledger = storage.load(resource(migrated))
    assert ledger.get(JOB).job == FinishedJob("m", "Failed", True, "u")
    assert (ledger.get(web).replicas, ledger.get(web).repairs, ledger.get(web).repaired_at) == (7, 8, 60)
    assert ledger.get(wanted).awaits_adoption
    assert (migrated["recreating"], migrated["repairs"]) == (None, None)


def packed(content):
    return base64.b64encode(gzip.compress(content)).decode()


@pytest.mark.parametrize(
    "damaged", ["text", "é", packed(b"[1]"), packed(b'{"entries": {"a": 1}}'), packed(b" " * 2**26)], ids=range(5)
)
def test_a_damaged_ledger_counts_as_absent_and_the_inventory_still_leads_to_the_objects(damaged):
    status = {"ledger": damaged, "inventory": [JOB.scope.fields() | {"names": [JOB.name]}]}
    assert list(storage.load(resource(status)).names.values()) == [JOB]


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["kind", "names", "object"]), inner),
)


@given(st.dictionaries(st.sampled_from(["inventory", "jobs", "ledger", "observed", "recreating", "repairs"]), JSON))
def test_no_edit_of_status_makes_loading_fail(status):
    assert storage.load(resource(status)).owner == short("first")
