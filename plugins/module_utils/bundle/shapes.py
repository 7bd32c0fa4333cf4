"""Reads and changes manifests that nothing has validated yet. What is malformed is left for the server to refuse."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from ..kube.objects import Obj, dig, group_of


def kind_of(obj: Obj) -> tuple[str, str]:
    return group_of(obj["apiVersion"]), obj["kind"]


def maps_at(value: Any, *path: str) -> list[Obj]:
    found = dig(value, *path)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def text_at(value: Any, *path: str) -> str:
    found = dig(value, *path)
    return found if isinstance(found, str) else ""


def put(target: Obj, value: Any, *path: str) -> None:
    """Sets a value, making the maps on the way to it."""
    for key in path[:-1]:
        if target.get(key) is None:
            target[key] = {}
        target = target[key]
        if not isinstance(target, dict):
            return
    target[path[-1]] = value


def annotate(obj: Obj, key: str, value: str) -> None:
    put(obj, value, "metadata", "annotations", key)


def quoted(names: Iterable[str]) -> str:
    """A list as Go prints it: ["a" "b"]."""
    return f"[{' '.join(map(json.dumps, names))}]"
