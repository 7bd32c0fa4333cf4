"""Reads a ledger from a resource, and turns it into fields of status. Status can be edited, so nothing is trusted.

`status.ledger` is JSON, compressed with gzip and encoded in base64. A backup has no status, so the entries that could
not be made again are also in the annotation RESTORE_RECORD, in the same form.
"""

from __future__ import annotations

import base64
import gzip
import zlib
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from ..names import RESTORE_RECORD
from ..objects import Obj, Ref, annotation, dig, short, uid_of
from . import inventory, migration, origin
from .model import Entry, FinishedJob, Ledger

_MOST_UNPACKED_BYTES = 32 * 2**20
_GZIP_FORMAT = 31
_MOST_JOBS_SHOWN = 100


def load(resource: Obj) -> Ledger:
    status, owner = dig(resource, "status", default={}), short(uid_of(resource))
    stored = _parse(dig(status, "ledger"))
    ledger = stored or _restore_record_of(resource) or Ledger(owner)
    if ledger.owner != owner:
        entries = {key: _as_restored(entry) for key, entry in ledger.entries.items() if entry.is_irreplaceable}
        ledger = Ledger(owner, entries)
    for scope, names in inventory.stored(status).items():
        ledger.unnamed += [scope] if names is None else []
        for name in names or ():
            ledger.enter(scope.named(name))
    if not stored:
        migration.from_separate_fields(ledger, status)
    ledger.is_urgent = False
    return ledger


def _restore_record_of(resource: Obj) -> Ledger | None:
    """A resource that was copied to another name or namespace starts afresh."""
    prefix, _, packed = (annotation(resource, RESTORE_RECORD) or "").partition(":")
    return _parse(packed) if packed and prefix == origin.mark(resource, Ref.of(resource)) else None


def _as_restored(entry: Entry) -> Entry:
    # Backups leave finished Jobs out, so one without a TTL is absent too.
    job = entry.job and replace(entry.job, outlasts_job=True)
    return replace(_for_backup(entry), job=job, is_restored=True)


def _for_backup(entry: Entry) -> Entry:
    """Its UID is that of no object. What comes back is taken back only if it is wanted, and so is never pruned."""
    job = entry.job and FinishedJob(entry.job.manifest, entry.job.outcome, entry.job.outlasts_job)
    return Entry("", "-", is_data=entry.is_data, job=job, rotations=entry.rotations, has_history=entry.has_history)


def restore_record(ledger: Ledger, resource: Obj) -> str | None:
    """The value that the annotation RESTORE_RECORD should have."""
    entries = {key: _for_backup(entry) for key, entry in sorted(ledger.entries.items()) if entry.is_irreplaceable}
    if not entries:
        return None
    earlier = (annotation(resource, RESTORE_RECORD) or "").partition(":")[2]
    return f"{origin.mark(resource, Ref.of(resource))}:{_pack(Ledger(ledger.owner, entries), earlier)}"


def as_status(ledger: Ledger, status: Obj, *, brief: bool = False) -> Obj:
    """None removes a field. A brief ledger lacks the digests that spare an unchanged object its dry run."""
    # Entries of one group are adjacent, which is what makes their group's id cheap to compress.
    entries = dict(sorted(ledger.entries.items(), key=lambda item: (item[1].group, item[0])))
    if brief:
        entries = {key: replace(entry, manifest="", version="") for key, entry in entries.items()}
    groups = dict(sorted(ledger.groups.items()))
    packed = replace(ledger, entries=entries, groups=groups, names={}, unnamed=[], is_urgent=False)
    named = {key: ref for key, ref in ledger.names.items() if key in entries}
    elsewhere = [*ledger.searches, *(ledger.unnamed if len(named) < len(entries) else ())]
    places = inventory.including(dict.fromkeys(elsewhere), named.values())
    return dict.fromkeys(migration.REPLACED_FIELDS) | {
        "ledger": None if packed == Ledger(ledger.owner) else _pack(packed, status.get("ledger")),
        "inventory": inventory.as_status(places) or None,
        "jobs": _shown_jobs(ledger, named) or None,
    }


def _shown_jobs(ledger: Ledger, named: dict[str, Ref]) -> list[Obj]:
    """For people. The ledger has them all."""
    jobs = sorted((ref, key) for key, ref in named.items() if ref.kind == "Job")
    return [
        {"namespace": ref.namespace, "name": ref.name, "uid": job.uid, "manifest": job.manifest}
        | {"outcome": job.outcome, "reason": job.reason, "message": job.message}
        for ref, key in jobs
        if (job := ledger.entries[key].job) and job.outlasts_job
    ][:_MOST_JOBS_SHOWN]


def _pack(ledger: Ledger, earlier: object) -> str:
    """Two builds of zlib can compress the same text differently, so the earlier form stays if it says the same."""
    text = msgspec.json.encode(ledger)
    return str(earlier) if _unpack(earlier) == text else base64.b64encode(gzip.compress(text, 4, mtime=0)).decode()


def _unpack(packed: object) -> bytes:
    with suppress(TypeError, ValueError, zlib.error):
        return zlib.decompressobj(_GZIP_FORMAT).decompress(base64.b64decode(str(packed or "")), _MOST_UNPACKED_BYTES)
    return b""


def _parse(packed: object) -> Ledger | None:
    """A damaged ledger counts as absent. The inventory then still leads to the objects."""
    try:
        return replace(msgspec.json.decode(_unpack(packed), type=Ledger), names={}, unnamed=[])
    except msgspec.DecodeError:
        return None
