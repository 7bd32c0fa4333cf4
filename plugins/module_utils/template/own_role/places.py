"""Finds where in a role's templates a field of an output is written, for an error from a schema or the server."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ...kube.objects import Obj, dig
from ...kube.run import Run

_REFUSED_FIELD = re.compile(r"""[\w.\[\]=",/-]+(?=: (?:field not declared|expected|\w+ value|Forbidden|Too long))""")
_STEP = re.compile(r"\[.*?\]|([\w/-]+)")


@dataclass
class Origins:
    """A run's state."""

    # The name of the file that made each output, by its kind and name. Empty if several files made such an output.
    files: dict[str, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)

    def add(self, manifest: Obj, name: str, text: str) -> None:
        self.files[_key(manifest)] = name if self.files.get(_key(manifest), name) == name else ""
        self.texts[name] = text


def _key(manifest: Obj) -> str:
    return f"{manifest.get('kind')}/{dig(manifest, 'metadata', 'name')}"


def place_of(manifest: Obj, path: Iterable[str | int], run: Run) -> str:
    """As in `a.j2, line 3: `. It is empty for an output that no file made."""
    origins = run.state(Origins)
    if not (name := origins.files.get(_key(manifest))):
        return ""
    line = _line_of(origins.texts[name], str(manifest.get("kind")), path)
    return f"{name}, line {line}: " if line else f"{name}: "


def place_refusals(run: Run) -> None:
    for output in run.outputs:
        if output.problem and output.problem.reason == "Rejected":
            found = _REFUSED_FIELD.search(message := output.problem.message)
            path = filter(None, _STEP.findall(found[0] if found else ""))
            output.problem = replace(output.problem, message=place_of(output.manifest, path, run) + message)


def _line_of(text: str, kind: str, path: Iterable[str | int]) -> int:
    """Follows the path for as far as the text spells it out once. Branches and a list's items can repeat a key."""
    documents: list[list[tuple[int, int, str]]] = [[]]
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("---"):
            documents.append([])
        elif found := re.match(r"""([ -]*)["']?([\w./-]+)["']?:""", line):
            documents[-1].append((number, len(found[1]), line.strip() if found[2] == "kind" else found[2]))
    matching = [keys for keys in documents if any(key[1:] == (0, f"kind: {kind}") for key in keys)]
    number, block = 0, matching[0] if len(matching) == 1 else []
    for step in (step for step in path if isinstance(step, str)):
        places = [i for i, (_, indent, key) in enumerate(block) if (indent, key) == (block[0][1], step)]
        if len(places) != 1:
            break
        (number, indent, _), rest = block[places[0]], block[places[0] + 1 :]
        block = rest[: next((i for i, key in enumerate(rest) if key[1] <= indent), len(rest))]
    return number
