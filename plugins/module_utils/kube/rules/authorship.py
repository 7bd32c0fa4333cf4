"""Which fields a write changes, and who had given them the values that they lose. No value is ever named."""

from __future__ import annotations

import json
from collections.abc import Iterable

from ..conditions import listed
from ..names import BOOKKEEPER, FIELD_MANAGER
from ..objects import Obj, dig, is_secret
from ..report.diffs import displayed
from ..report.masking import Scrubber
from . import field_sets
from .field_sets import Path, entries_of, is_within, leaves, owned_by, paths_of, value_at

# In place of a field manager: a field that was ours or is new, and a change that left no trace, such as a removal.
OWN, UNKNOWN = "", "someone else"
_MOST_NAMED = 8


def changed_fields(live: Obj, result: Obj, *, is_repair: bool) -> dict[str, list[Path]]:
    """By who last wrote them. In a repair the manifest is as before, so every difference is someone else's."""
    old, new = (displayed(side) | {"status": None} for side in (live, result))
    managed = field_sets.as_fields(owned_by(live, bool) | owned_by(result, bool))
    found = {*field_sets.differing(old, new, managed), *field_sets.differing(new, old, managed)}
    whole_items = {path for path in found if path[-1].startswith("k:")}
    # Ours come first, since a field that we share with another manager still has our value.
    entries = sorted(entries_of(live), key=lambda each: (_writer(each) == OWN, each.get("time", "")), reverse=True)
    claims = [(_writer(entry), paths_of(entry)) for entry in entries]
    written = field_sets.with_ancestors(owned_by(result, field_sets.is_ours))
    by_writer: dict[str, list[Path]] = {}
    for path in sorted(leaves({path for path in found if not is_within(path[:-1], whole_items)})):
        if (before := value_at(old, path)) == value_at(new, path):
            continue
        writer = next((name for name, paths in claims if before is not None and _covers(paths, path, old)), None)
        # A Secret's values are no part of its manifest's digest, so new ones pass for a repair.
        if is_repair and not writer and not (writer == OWN and is_secret(live)):
            writer = UNKNOWN
            # What the server derives from a field, such as a default, follows that field.
            if written and not _covers(written, path, new):
                continue
        by_writer.setdefault(writer or OWN, []).append(path)
    return by_writer


def _writer(entry: Obj) -> str:
    manager = entry.get("manager")
    return OWN if manager in (FIELD_MANAGER, BOOKKEEPER) else f"the field manager {manager}"


def _covers(paths: set[Path], path: Path, obj: Obj) -> bool:
    """A manager has the field, or all of a map that can only be written whole, such as a selector."""
    return path in paths or (
        path[:-1] in paths and not isinstance(value_at(obj, path[:-1]), list) and path[:-1] in leaves(paths)
    )


def named(paths: Iterable[Path], manifest: Obj, scrubber: Scrubber) -> str:
    """As a person would write them, such as `spec.containers[web].image`. A key or a name can come from a Secret."""

    def word(path: Path) -> str:
        step = path[-1]
        name = step[2:] if step.startswith("f:") else str(dig(json.loads(step[2:]), "name", default="*"))
        # One that is being removed may be an old secret, which the run does not know.
        is_outgoing = len(path) > 1 and value_at(manifest, path) is None and not is_secret(manifest)
        if step.startswith("f:"):
            return f".{scrubber.scalar(name, is_outgoing=True) if is_outgoing else scrubber.key(name)}"
        return f"[{scrubber.scalar(name, is_outgoing=is_outgoing)}]"

    spelled = ("".join(word(path[: at + 1]) for at in range(len(path))).removeprefix(".") for path in paths)
    return listed(list(dict.fromkeys(spelled)), _MOST_NAMED)


def other_writers(fields: dict[str, list[Path]], manifest: Obj, scrubber: Scrubber) -> str:
    """Each with its fields. Empty if the write overwrites nobody."""
    others = ((writer, named(paths, manifest, scrubber)) for writer, paths in fields.items() if writer != OWN)
    return " and ".join(f"{writer} ({names})" for writer, names in others)
