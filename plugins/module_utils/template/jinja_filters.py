"""The Jinja2 filters and tests that are named after Ansible's, and take the same arguments.

Ansible's own cannot be used: the process that renders does not load Ansible, and they refuse binary data.
"""

from __future__ import annotations

import base64
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, NoReturn

import jinja2
import yaml

from ..kube.formats import yaml_dialect
from ..kube.formats.byte_strings import from_bytes, to_bytes
from . import documents

# JSON may hold these as they are, but YAML refuses them or reads them as line breaks.
_NOT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_LIST_MERGES: dict[str, Callable[[list[Any], list[Any]], list[Any]]] = {
    "replace": lambda old, new: new,
    "keep": lambda old, new: old,
    "append": lambda old, new: old + new,
    "prepend": lambda old, new: new + old,
    "append_rp": lambda old, new: _difference(old, new, unique=False) + new,
    "prepend_rp": lambda old, new: new + _difference(old, new, unique=False),
}


def _refuse(value: object, wanted: str = "") -> NoReturn:
    if isinstance(value, jinja2.Undefined):
        str(value)  # Raises the error that names what is missing.
    if wanted:
        raise TypeError(f"{wanted}, and got {'null' if value is None else f'a {type(value).__name__}'}")
    raise TypeError(f"a {type(value).__name__} is not data: call it, or pass it through the list filter")


_ENCODER = json.JSONEncoder(sort_keys=True, ensure_ascii=False, default=_refuse)


def to_json(value: Any, indent: int | None = None, **options: Any) -> str:
    if indent is None and not options:
        text = _ENCODER.encode(value)
    else:
        options = {"sort_keys": True, "ensure_ascii": False} | options
        text = json.dumps(value, indent=indent, default=_refuse, cls=None, **options)
    return _NOT_FOR_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def as_text(value: Any) -> str:
    """Anything but text becomes JSON, because YAML would misread Python's None and quotes."""
    return value if isinstance(value, str) else to_json(value)


def _to_yaml(value: Any, **options: Any) -> str:
    data = json.loads(to_json(value, sort_keys=False))
    text = yaml_dialect.dump(data)
    if options:
        # Laying out the nodes again keeps each scalar's quotes, which Kubernetes needs in more places than PyYAML.
        text = _laid_out(text, data, **options)
    return text.removesuffix("\n")


def _laid_out(
    text: str, data: Any, default_flow_style: bool | None = False, sort_keys: bool = True, **layout: Any
) -> str:
    def restyle(node: yaml.Node, value: Any) -> None:
        if isinstance(node, yaml.MappingNode):
            if not sort_keys:
                positions = {key: position for position, key in enumerate(value)}
                node.value.sort(key=lambda pair: positions[pair[0].value])
            children = [(child, value[key.value]) for key, child in node.value]
        elif isinstance(node, yaml.SequenceNode):
            children = list(zip(node.value, value, strict=True))
        else:
            return
        is_leaf = all(isinstance(child, yaml.ScalarNode) for child, _ in children)
        node.flow_style = is_leaf if default_flow_style is None else default_flow_style
        for child, item in children:
            restyle(child, item)

    root: Any = yaml.compose(text, yaml.SafeLoader)
    restyle(root, data)
    layout.setdefault("allow_unicode", True)
    written: str = yaml.serialize(root, Dumper=yaml.SafeDumper, **layout)
    return written.removesuffix("...\n") if written.endswith("\n...\n") else written


def _from_yaml_all(text: Any) -> list[Any]:
    return [document for document in documents.load_all(as_text(text)) if document is not None]


def _from_yaml(text: Any) -> Any:
    first, *others = _from_yaml_all(text) or [None]
    if others:
        raise ValueError("from_yaml: the text has a second document: use from_yaml_all")
    return first


def _b64encode(value: Any, encoding: str = "utf-8", urlsafe: bool = False) -> str:
    data = as_text(value).encode(encoding, "surrogateescape")
    return (base64.urlsafe_b64encode if urlsafe else base64.b64encode)(data).decode()


def _b64decode(text: str, encoding: str = "utf-8", urlsafe: bool = False) -> str:
    data = base64.b64decode("".join(text.split()), b"-_" if urlsafe else None, validate=True)
    return from_bytes(data) if encoding == "utf-8" else data.decode(encoding)


def _hash(value: Any, hashtype: str = "sha1", *, algorithm: str = "") -> str:
    return hashlib.new(algorithm or hashtype, to_bytes(as_text(value)), usedforsecurity=False).hexdigest()


def _compiled(pattern: str, ignorecase: bool, multiline: bool) -> re.Pattern[str]:
    return re.compile(pattern, (re.IGNORECASE if ignorecase else 0) | (re.MULTILINE if multiline else 0))


def _regex_replace(
    value: Any,
    pattern: str = "",
    replacement: str = "",
    ignorecase: bool = False,
    multiline: bool = False,
    count: int = 0,
    mandatory_count: int = 0,
) -> str:
    replaced, matches = _compiled(pattern, ignorecase, multiline).subn(replacement, as_text(value), count)
    if mandatory_count not in (0, matches):
        raise ValueError(f"regex_replace: the pattern must match {mandatory_count} times, and matches {matches} times")
    return replaced


def _regex_search(
    value: Any, pattern: str, *groups: str, ignorecase: bool = False, multiline: bool = False
) -> str | list[str] | None:
    named = [re.fullmatch(r"\\(\d+)|\\g<(\S+)>", group) for group in groups]
    if not all(named):
        raise ValueError(r"regex_search: name a group as '\\1' or '\\g<name>'")
    found = _compiled(pattern, ignorecase, multiline).search(as_text(value))
    if found is None:
        return None
    return [found[group[2] or int(group[1])] for group in named if group] if groups else found[0]


def _regex_findall(value: Any, regex: str, multiline: bool = False, ignorecase: bool = False) -> list[Any]:
    return _compiled(regex, ignorecase, multiline).findall(as_text(value))


def _regex_test(method: str) -> Callable[..., bool]:
    def test(value: Any, pattern: str, ignorecase: bool = False, multiline: bool = False) -> bool:
        return bool(getattr(_compiled(pattern, ignorecase, multiline), method)(as_text(value)))

    return test


def _is_list(value: object) -> bool:
    """Jinja2's own filters, such as `map`, return generators. `values()` returns a view."""
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping | jinja2.Undefined)


def _flatten(items: Any, levels: int | None = None, skip_nulls: bool = True) -> list[Any]:
    flat = []
    for item in items:
        if _is_list(item) and (levels is None or levels > 0):
            flat += _flatten(item, None if levels is None else levels - 1, skip_nulls)
        elif not (skip_nulls and item in (None, "None", "null")):
            flat.append(item)
    return flat


def _combine(*terms: Any, recursive: bool = False, list_merge: str = "replace") -> dict[str, Any]:
    if list_merge not in _LIST_MERGES:
        raise ValueError(f"combine: list_merge must be one of {', '.join(_LIST_MERGES)}")

    def merged(base: dict[str, Any], overlay: object) -> dict[str, Any]:
        if not isinstance(overlay, dict):
            _refuse(overlay, "combine takes maps or lists of maps")
        if base == overlay:
            return base
        result = dict(base)
        for key, new in overlay.items():
            old = base.get(key)
            if recursive and isinstance(old, dict) and isinstance(new, dict):
                result[key] = merged(old, new)
            elif isinstance(old, list) and isinstance(new, list):
                result[key] = _LIST_MERGES[list_merge](old, new)
            else:
                result[key] = new
        return result

    return reduce(merged, _flatten(terms, levels=1), {})


def _bool(value: Any) -> bool:
    return as_text(value).lower() in ("true", "yes", "on", "1", "1.0")


def _ternary(value: Any, true_val: Any, false_val: Any, none_val: Any = None) -> Any:
    if value is None and none_val is not None:
        return none_val
    return true_val if value else false_val


def _dict2items(value: object, key_name: str = "key", value_name: str = "value") -> list[dict[str, Any]]:
    if not isinstance(value, dict):
        _refuse(value, "dict2items takes a map")
    return [{key_name: key, value_name: item} for key, item in value.items()]


def _items2dict(items: Any, key_name: str = "key", value_name: str = "value") -> dict[str, Any]:
    if not _is_list(items):
        _refuse(items, "items2dict takes a list of maps")
    try:
        return {item[key_name]: item[value_name] for item in items}
    except (KeyError, TypeError):
        raise ValueError(f'items2dict takes a list of maps that each have "{key_name}" and "{value_name}"') from None


def _mandatory(value: Any, msg: str | None = None) -> Any:
    if isinstance(value, jinja2.Undefined):
        if msg is not None:
            raise ValueError(msg)
        _refuse(value)
    return value


def _unique(items: Iterable[Any]) -> list[Any]:
    return list({to_json(item): item for item in items}.values())


def _difference(items: Iterable[Any], others: Iterable[Any], *, unique: bool = True) -> list[Any]:
    excluded = set(map(to_json, others))
    kept = [item for item in items if to_json(item) not in excluded]
    return _unique(kept) if unique else kept


def _intersect(items: Iterable[Any], others: Iterable[Any]) -> list[Any]:
    included = set(map(to_json, others))
    return _unique(item for item in items if to_json(item) in included)


FILTERS: dict[str, Callable[..., Any]] = {
    "b64decode": _b64decode,
    "b64encode": _b64encode,
    "bool": _bool,
    "combine": _combine,
    "dict2items": _dict2items,
    "difference": lambda items, others: _difference(items, others),
    "flatten": _flatten,
    "from_json": lambda text: json.loads(as_text(text)),
    "from_yaml": _from_yaml,
    "from_yaml_all": _from_yaml_all,
    "hash": _hash,
    "intersect": _intersect,
    "items2dict": _items2dict,
    "mandatory": _mandatory,
    "regex_escape": lambda text: re.escape(as_text(text)),
    "regex_findall": _regex_findall,
    "regex_replace": _regex_replace,
    "regex_search": _regex_search,
    "split": lambda text, sep=None, maxsplit=-1: text.split(sep, maxsplit),
    "ternary": _ternary,
    "to_json": to_json,
    "to_nice_json": lambda value, indent=4, **options: to_json(value, indent, **options),
    "to_nice_yaml": lambda value, indent=4, **options: _to_yaml(value, indent=indent, **options),
    "to_yaml": _to_yaml,
    "union": lambda items, others: _unique([*items, *others]),
    "zip": lambda *lists: [list(row) for row in zip(*lists, strict=False)],
}
TESTS = {"match": _regex_test("match"), "search": _regex_test("search")}
