"""Fields in which the live object may differ from its manifest without that being drift.

A *shared* field is written at creation, and when the manifest's value changes. The object itself carries a digest of
each value that was written, so the record cannot get out of step with the write. An *admitted* field is one that
admission changed in a write of ours: it stands for as long as neither the manifest nor the live value changes.
"""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Iterator
from typing import Any

from ..ledger.model import Entry
from ..names import SHARED_FIELDS, WRITTEN_VALUES
from ..objects import Obj, annotation, dig, digest, is_secret, uid_of
from ..plan import Output
from . import field_sets, jobs
from .field_sets import Path, value_at

# For each object, since they are stored in the ledger.
_MOST_ADMITTED = 32
_STEP = re.compile(r"\[([^\]]*)\]|((?:\\.|[^.\[])+)")
_PULL_SECRETS = "imagePullSecrets"


def recorded(body: Obj, live: Obj | None) -> Obj:
    """The body with the record of what it writes, and with the pull secrets that a platform has added."""
    record = {_key(path): digest(value_at(body, path))[:8] for path in shared_paths(body)}
    if (body["apiVersion"], body["kind"]) == ("v1", "ServiceAccount"):
        record |= dict.fromkeys(map(_key, _pull_secrets(body)), "")
        if live and (items := _with_added_pull_secrets(body, live)):
            body = body | {_PULL_SECRETS: items}
    if not (record or _PULL_SECRETS in body):
        return body
    text = ",".join(f"{key}={value}" for key, value in sorted(record.items()))
    annotations = dig(body, "metadata", "annotations", default={}) | {WRITTEN_VALUES: text}
    return body | {"metadata": body["metadata"] | {"annotations": annotations}}


def fields_written(*versions: Obj | None) -> Obj:
    """The `fieldsV1` of all that is ours in these versions of an object."""
    ours = {path for each in versions if each for path in field_sets.owned_by(each, field_sets.is_ours)}
    return field_sets.as_fields(field_sets.leaves(ours))


def admitted(output: Output, result: Obj, known: list[str]) -> list[str]:
    """The fields that admission has changed, in the write that gave this result or in an earlier one."""
    sent = output.body or {}
    differences = _differences(output.before_yielding or sent, result, output.fields_written)
    found = (key for key, path in differences.items() if key in known or value_at(sent, path) != value_at(result, path))
    return list(found)[:_MOST_ADMITTED]


def _differences(manifest: Obj, live: Obj, fields: Obj) -> dict[str, Path]:
    """Those of the fields that differ from the manifest, each by a digest of its path and both values."""
    # Whoever may read the ledger and not the Secret must not be able to guess a value.
    salt = uid_of(live) if is_secret(live) else ""
    # What has been left out of a write is no longer ours, and a refused dry run does not list it either.
    absent = set(_absent(manifest, live))
    written = {path for path in field_sets.paths_of({"fieldsV1": fields}) if not field_sets.is_within(path, absent)}
    paths = filter(_is_content, sorted(written | absent))
    pairs = ((path, value_at(manifest, path), value_at(live, path)) for path in paths)
    return {digest([salt, *pair])[:6]: pair[0] for pair in pairs if pair[1] not in (None, {}, [], pair[2])}


def _absent(wanted: Any, live: Any, path: Path = ()) -> Iterator[Path]:
    """The values and the named list items that the live object lacks."""
    if isinstance(wanted, dict) and (live is not None or not path[-1].startswith("k:")):
        steps = [f"f:{key}" for key in wanted]
    elif isinstance(wanted, list) and live is not None:
        steps = [_step_to(item) for item in wanted if dig(item, "name")]
    else:
        steps = []
        yield from [path] if live is None else []
    for step in steps:
        yield from _absent(value_at(wanted, (step,)), value_at(live, (step,)), (*path, step))


def standing(output: Output, live: Obj, entry: Entry) -> list[Path]:
    """The fields that keep their live value."""
    body = output.body or {}
    differences = _differences(body, live, output.fields_written) if entry.admitted else {}
    is_same_job = is_unchanged_job(output, live, entry)
    shared = (path for path in shared_paths(body) if is_same_job or _is_unchanged(path, body, live))
    # A list item that has been removed comes back whole.
    return [path for key, path in differences.items() if key in entry.admitted] + [
        path for path in shared if all(value_at(live, item) is not None for item in _items_above(path))
    ]


def _items_above(path: Path) -> Iterator[Path]:
    return (path[:length] for length in range(1, len(path)) if not path[length - 1].startswith("f:"))


def yielding(body: Obj, live: Obj, reply: Obj | None, standing_paths: list[Path]) -> Obj | None:
    """The body with the live value of each standing field that its dry run would change. None if there is none.

    `reply` is None if the dry run was refused. A field that admission turns into its live value is sent as it is.
    """
    paths = [path for path in standing_paths if reply is None or value_at(reply, path) != value_at(live, path)]
    if not paths:
        return None
    # Only as far as the manifest goes, so that what others have added does not become ours.
    owned = field_sets.leaves(field_sets.owned_by(live, lambda entry: True))
    seen = field_sets.only(live, field_sets.as_fields(path for path in owned if value_at(body, path) is not None))
    yielded, absent = copy.deepcopy(body), []
    for path in paths:
        value = value_at(live, path)
        if (value := value_at(seen, path) if isinstance(value, dict | list) else value) is None:
            absent.append(path)
        else:
            field_sets.put(yielded, path, value)
    yielded = field_sets.without(yielded, reversed(absent))
    return None if yielded == body else yielded


def only_admission_differs(live: Obj, reply: Obj, standing_paths: list[Path]) -> bool:
    """Whether a write would change none of our fields but standing ones. A webhook may stamp every write anew."""
    fields = fields_written(live, reply)
    before, after = (field_sets.without(field_sets.only(each, fields), standing_paths) for each in (live, reply))
    return bool(fields) and before == after


def is_unchanged_job(output: Output, live: Obj, entry: Entry) -> bool:
    """The ledger counts too, since the Job's own record can be removed, and a Job of release 0.2 has none."""
    if not jobs.is_job(live):
        return False
    if (record := annotation(live, WRITTEN_VALUES)) is not None:
        return record == annotation(output.body, WRITTEN_VALUES)
    return (entry.is_for(live) and entry.manifest == output.manifest_digest) or jobs.has_run(output.manifest, entry)


def warnings(manifest: Obj) -> list[str]:
    unmatched = (text for text in _declared(manifest) if not any(_named_by(text, manifest)))
    return [f"{SHARED_FIELDS} names {text}, which the manifest does not set" for text in unmatched]


def _declared(manifest: Obj) -> list[str]:
    return [text for each in str(annotation(manifest, SHARED_FIELDS) or "").split(",") if (text := each.strip())]


def shared_paths(manifest: Obj) -> list[Path]:
    declared = (path for text in _declared(manifest) for path in _named_by(text, manifest))
    return sorted({*filter(_is_content, declared), *(("f:spec", f"f:{key}") for key in jobs.shared_keys(manifest))})


def _is_content(path: Path) -> bool:
    if path[0] == "f:metadata":
        return len(path) == 3 and path[1] in ("f:labels", "f:annotations") and "watchbill.dev/" not in path[2]
    return path[0] not in ("f:apiVersion", "f:kind", "f:status")


def _named_by(text: str, manifest: Obj) -> Iterator[Path]:
    # Preflight has folded stringData into data.
    return _matches(manifest, _STEP.findall(re.sub(r"^\.?stringData\b", "data", text) if is_secret(manifest) else text))


def _matches(value: Any, steps: list[tuple[str, str]], path: Path = ()) -> Iterator[Path]:
    """A step is a key, `*`, or a list item's name or index. A key may have dots, as those of labels do."""
    words = [in_brackets.strip("'\"") or re.sub(r"\\(.)", r"\1", plain) for in_brackets, plain in steps]
    if not words and path[:1] == ("f:metadata",) and isinstance(value, dict):
        yield from _matches(value, [("*", "")], path)
    elif not words and path:
        yield path
    elif words and isinstance(value, dict):
        for key, item in value.items():
            lengths = (n for n in range(1, len(words) + 1) if ".".join(words[:n]) in (key, "*"))
            for length in lengths:
                yield from _matches(item, steps[length:], (*path, f"f:{key}"))
    elif words and isinstance(value, list):
        for index, item in enumerate(value):
            name = dig(item, "name")
            if words[0] in ("*", str(index), name, f"name={name}"):
                # Names can repeat, as those of volume mounts do.
                is_named = name and field_sets.locate(value, _step_to(item)) == index
                yield from _matches(item, steps[1:], (*path, _step_to(item) if is_named else f"i:{index}"))


def _step_to(item: Any) -> str:
    return "k:" + json.dumps({"name": dig(item, "name")})


def _key(path: Path) -> str:
    return digest(path)[:6]


def _record_on(obj: Obj) -> dict[str, str]:
    return dict(each.partition("=")[::2] for each in (annotation(obj, WRITTEN_VALUES) or "").split(","))


def _is_unchanged(path: Path, body: Obj, live: Obj) -> bool:
    if written := _record_on(live).get(_key(path)):
        return written == _record_on(body)[_key(path)]
    # The field has only now been declared as shared, so the value stands if it is someone else's.
    others = field_sets.leaves(field_sets.owned_by(live, lambda entry: not field_sets.is_ours(entry)))
    theirs = field_sets.only(live, field_sets.as_fields(others)) if others else {}
    return not jobs.is_job(live) and value_at(theirs, path) is not None


def _pull_secrets(account: Obj) -> dict[Path, Any]:
    items = account.get(_PULL_SECRETS)
    return {(_PULL_SECRETS, _step_to(item)): item for item in items} if isinstance(items, list) else {}


def _with_added_pull_secrets(body: Obj, live: Obj) -> list[Any]:
    """The list is applied as a whole. It keeps its live order, which is as the platform wants it."""
    path, wanted, record = (f"f:{_PULL_SECRETS}",), _pull_secrets(body), _record_on(live)
    if annotation(live, WRITTEN_VALUES) is None:
        is_theirs = path in field_sets.owned_by(live, lambda entry: not field_sets.is_ours(entry))
        if not (wanted and is_theirs):
            return []
    staying = {at: item for at, item in _pull_secrets(live).items() if at in wanted or _key(at) not in record}
    return list((staying | wanted).values()) if staying.keys() - wanted.keys() else []
