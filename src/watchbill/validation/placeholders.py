"""Finds a Bundle's placeholders that would reach the cluster as literal text."""

import re
from collections.abc import Iterator
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.entries import Entry
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from watchbill.validation.fields import Path, items_at, spelling
from watchbill.validation.schemas import Violation

_PLACEHOLDER = re.compile(r"(?<!!)!\{([^{}]+)\}")
# Such a value is replaced as a whole, or else the Bundle reports an error.
_WHOLE_VALUE = re.compile(r"!+\{.+\}", re.DOTALL)


def left_literal(bundle: Obj) -> Iterator[Violation]:
    """Without spec.interpolate, `!{name}` is filled in only where it is the whole value."""
    entries = [] if dig(bundle, "spec", "interpolate") is True else items_at(bundle, "spec", "resources")
    for place, entry in ((place, Entry(each)) for place, each in entries if isinstance(each, dict)):
        names = {reference.name for reference in entry.references}
        for path, text in _texts(entry.body, ("spec", entry.form or "")):
            used = () if _WHOLE_VALUE.fullmatch(text) else dict.fromkeys(_PLACEHOLDER.findall(text))
            for name in (name for name in used if name in names):
                message = f"{spelling(path)} keeps !{{{name}}} as literal text: set spec.interpolate to fill it in"
                yield (*place, *path), message


def _texts(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*path, key))
