"""Rewrites Gate's lists and map keys that Spring would otherwise drop or alter without a word."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from ...kube.objects import Obj
from ..spec import files, references
from ..spec.catalog import CONFIG_DIRECTORY
from ..spec.documents import decoded, encoded, nested
from ..spec.findings import PROFILES, Findings
from ..spec.login_methods import claim_in, loses_characters
from ..spec.model import Install, Workload
from ..spec.properties import Properties, Property
from . import final_properties

# Gate reads these with @Value, which splits one string at its commas and does not see a list. Without the first it
# lets every certificate in, and without the second it takes every origin to be allowed.
_READ_AS_TEXT = {"x509.required-roles": "x509.requiredRoles", "cors.allowed-origins": "cors.allowedOrigins"}


def rewrite(workload: Workload, install: Install, findings: Findings) -> None:
    if workload.name != "gate":
        return
    gate, directory = final_properties.of(workload), workload.files_in(CONFIG_DIRECTORY)
    for name in gate.files_read:
        if isinstance(directory[name], dict):
            directory[name] = _respelled(directory[name], "", install)
        elif files.is_yaml(name):
            directory[name] = _respelled_text(directory[name], install)
    for name, spelling in _READ_AS_TEXT.items():
        _join_list(workload, name, spelling, findings)
        _refuse_placeholder_for_list(final_properties.of(workload), name, spelling, findings)


def _refuse_placeholder_for_list(gate: Properties, name: str, spelling: str, findings: Findings) -> None:
    """A placeholder sees no list either, so Gate would take its default."""
    found = gate.find(name)
    for target in re.findall(r"\$\{([^${}:]+)", str(found.value)) if found else ():
        if _winning_list(gate, target)[1]:
            findings.fault(
                f"{PROFILES}.gate.{spelling}",
                f"refers to the list {target}, which a placeholder cannot read: make that one string with commas",
            )


def _with_brackets(install: Install, parent: str, key: str) -> str:
    """Spring keeps a map key as it is only within square brackets."""
    claim = claim_in(f"{parent}.{key}")
    # Spring puts most dots back, so an earlier install with such a key works, and brackets would only restart Gate.
    is_at_risk = loses_characters(claim) or ("." in claim and install.defaults_revision >= 3)
    return f"{key.removesuffix(claim).removesuffix('.')}[{claim}]" if is_at_risk and key.endswith(claim) else key


def _respelled(document: Obj, parent: str, install: Install) -> Obj:
    result = {}
    for key, value in document.items():
        if isinstance(value, dict):
            result[key] = _respelled(value, f"{parent}.{key}", install)
        else:
            result[_with_brackets(install, parent, key) if isinstance(key, str) else key] = value
    return result


def _respelled_text(content: str, install: Install) -> str:
    """Changes only those keys in a file that the user wrote."""
    text = decoded(content)
    try:
        documents = list(yaml.compose_all(text, yaml.SafeLoader)) if re.search("(?i)requirements", text) else []
    except (yaml.YAMLError, RecursionError):
        return content
    changes = {
        (key.start_mark.index, key.end_mark.index): wanted
        for document in documents
        for parent, key in _leaf_keys(document, "", set())
        if (wanted := _with_brackets(install, parent, key.value)) != key.value
    }
    for (start, end), wanted in sorted(changes.items(), reverse=True):
        text = text[:start] + json.dumps(wanted, ensure_ascii=False) + text[end:]
    return encoded(text) if changes else content


def _leaf_keys(node: yaml.Node, parent: str, seen: set[int]) -> Iterator[tuple[str, yaml.ScalarNode]]:
    """Aliases can make a document endless, so each map is entered once."""
    if not isinstance(node, yaml.MappingNode) or id(node) in seen:
        return
    seen.add(id(node))
    for key, value in node.value:
        if isinstance(value, yaml.MappingNode):
            yield from _leaf_keys(value, f"{parent}.{key.value}", seen)
        elif isinstance(key, yaml.ScalarNode):
            yield parent, key


def _join_list(workload: Workload, name: str, spelling: str, findings: Findings) -> None:
    gate = final_properties.of(workload)
    source, items = _winning_list(gate, name)
    if not items:
        return
    path, text = f"{PROFILES}.gate.{spelling}", ",".join(items)
    has_reference = len(items) > 1 and any(map(references.is_foreign, items))
    if has_reference or any("," in item or not item.strip() for item in items):
        findings.fault(
            path,
            f"has an entry with a comma, with no text or with another secret engine's reference, in {source}, and "
            "Gate reads this list as one string with commas: change that entry",
        )
        return
    final_properties.add(workload, nested(spelling, text))
    # Spring passes over the list, and takes the strongest value that is not one.
    plain = [each for each in final_properties.of(workload).every(name) if not _is_list(each)]
    if not plain or plain[-1].value != text:
        other = plain[-1].source if plain else "another file"
        findings.fault(path, f"is a list in {source}, so Gate would use {other} instead: write one string with commas")


def _is_list(found: Property) -> bool:
    return isinstance(found.value, list) and bool(found.value)


def _winning_list(gate: Properties, name: str) -> tuple[str, list[str]]:
    """The source and the entries, whether they are written as a list or by index. No entries if a string wins."""
    indexed = {int(rest): each for rest, each in gate.under(name).items() if rest.isdecimal()}
    written = [*indexed.values(), *filter(None, [gate.find(name)])]
    last = max(written, key=gate.all.index, default=None)
    entries: list[Any] = []
    if last and last in indexed.values():
        # Each variable is a source of its own here, although they are one to Spring.
        entries = [
            each.reference for _, each in sorted(indexed.items()) if each.source == last.source or each.is_variable
        ]
    elif last and _is_list(last):
        entries = last.value
    return last.source if last else "", list(map(str, entries))
