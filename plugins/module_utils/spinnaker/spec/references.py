"""References to Kubernetes Secrets: `encrypted:k8s!n:NAME!k:KEY` for a value, `encryptedFile:...` for a file."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import yaml

_ANY_ENGINE = re.compile(r"encrypted(File)?:([^!\s]+)!")
_NAME = re.compile(r"[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?")
_KEY = re.compile(r"(?!\.\.|\.$)[-._a-zA-Z0-9]{1,253}")


class Reference(NamedTuple):
    name: str
    key: str
    is_file: bool = False
    namespace: str = ""


def engine_of(value: Any) -> str | None:
    match = _ANY_ENGINE.match(value) if isinstance(value, str) else None
    return match[2] if match else None


def is_foreign(value: Any) -> bool:
    """A reference that only Spinnaker's JVM services can resolve."""
    return engine_of(value) not in (None, "k8s")


def parse(value: Any) -> Reference | None:
    """None for anything but the k8s engine. Raises ValueError, with the end of a sentence, for a malformed one."""
    if engine_of(value) != "k8s":
        return None
    prefix, *parts = value.strip().split("!")
    if any(part.count(":") != 1 for part in parts):
        raise ValueError(f"has a part without exactly one colon: write {prefix}!n:<Secret>!k:<key>")
    given = dict(part.split(":") for part in parts)
    reference = Reference(
        given.get("n", ""), given.get("k", ""), prefix.startswith("encryptedFile"), given.get("ns", "")
    )
    if not is_well_named(reference):
        raise ValueError(f"needs the name of a Secret and of its key: write {prefix}!n:<Secret>!k:<key>")
    return reference


def is_well_named(reference: Reference) -> bool:
    return bool(_NAME.fullmatch(reference.name) and _KEY.fullmatch(reference.key))


def in_yaml_text(text: str) -> list[tuple[str, int, int]]:
    """Each reference that is a whole scalar, with its span. Text that is not YAML has none."""
    if ":k8s!" not in text:
        return []
    try:
        scalars = [token for token in yaml.scan(text, yaml.SafeLoader) if isinstance(token, yaml.ScalarToken)]
    except (yaml.YAMLError, ValueError, OverflowError):
        return []
    found = []
    for scalar in scalars:
        if engine_of(scalar.value) == "k8s":
            start = scalar.start_mark.index
            # A block scalar's span takes in the line breaks after it.
            found.append((scalar.value, start, start + len(text[start : scalar.end_mark.index].rstrip())))
    return found
