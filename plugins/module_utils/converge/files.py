"""Reads manifests from files as people save them. It needs no cluster.

No message quotes a value or a line, since either could be a credential.
"""

from __future__ import annotations

import json
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..kube.errors import Terminal
from ..kube.formats import yaml_dialect
from ..kube.objects import Obj, dig
from ..kube.report.diffs import LAST_APPLIED
from ..kube.rules.preflight import flatten
from .ambiguities import ambiguities

_SUFFIXES = (".yaml", ".yml", ".json")
_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_KUSTOMIZE_SECONDS = 300
_MAX_MIB = 2
_USUAL_CAUSES = {
    r"[ -]*\t": "it is indented with a tab, and YAML takes only spaces",
    r"([ -]*|[^:#]*:)\xa0": "it has a no-break space, as text from a web page does: type an ordinary space",
    r"```": "it is a Markdown fence: remove it",
}


class Document(NamedTuple):
    manifest: Obj
    source: str
    line: int

    @property
    def place(self) -> str:
        return f"{self.source}:{self.line}"


class Fault(NamedTuple):
    text: str
    source: str = ""
    line: int = 0

    def __str__(self) -> str:
        place = f"{self.source}:{self.line}" if self.line else self.source
        return f"{place}: {self.text}" if place else self.text


class BadFiles(Terminal):
    def __init__(self, *faults: Fault) -> None:
        self.faults, self.errors = faults, list(map(str, faults))
        super().__init__("InvalidManifest", "; ".join(self.errors))


def read(paths: Iterable[str]) -> list[Document]:
    """Every object in these files and folders, in order. Raises BadFiles with the errors of them all."""
    documents: list[Document] = []
    errors: list[Fault] = []
    found = {path.resolve(): path for given in paths for path in sources(given)}
    for path in found.values():
        try:
            documents += parse(*load(path))
        except BadFiles as error:
            errors += error.faults
    if errors:
        raise BadFiles(*errors)
    return documents


def load(path: Path) -> tuple[bytes, str]:
    """The content of one of `sources`, and what messages call it."""
    try:
        return (_build(path), f"{path} (built)") if path.is_dir() else (path.read_bytes(), str(path))
    except OSError as error:
        raise BadFiles(Fault(str(error.strerror), str(path))) from error


def parse(content: bytes, source: str) -> list[Document]:
    """The objects in one file's bytes: YAML documents or JSON values, with lists flattened."""
    text = decode(content, source)
    documents, errors = [], []
    for line, value, problems in _json_values(text, source) or _yaml_values(text, source):
        errors += [Fault(problem, source, at) for at, problem in problems]
        for manifest in (leaf for item in (value if isinstance(value, list) else [value]) for leaf in flatten(item)):
            if isinstance(manifest, dict) and manifest.get("apiVersion") and manifest.get("kind"):
                documents.append(Document(_as_written(manifest), source, line))
            elif manifest not in (None, {}):
                errors.append(Fault("this is not a Kubernetes object: it needs apiVersion and kind", source, line))
    if errors:
        raise BadFiles(*errors)
    return documents


def sources(given: str) -> list[Path]:
    if not given.strip():
        raise BadFiles(Fault("the path of the manifests is empty: name a file or a folder"))
    path = Path(given).expanduser()
    if not path.exists():
        raise BadFiles(Fault("there is no such file or folder", str(path.absolute())))
    if path.is_dir():
        return list(_walk(path, set()))
    return [path.parent if path.name in _KUSTOMIZATIONS else path]


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Files, and folders that are to be built. Hidden files and folders are skipped."""
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    except OSError as error:
        raise BadFiles(Fault(str(error.strerror), str(folder))) from error
    if any(entry.name in _KUSTOMIZATIONS for entry in entries):
        yield folder
        return
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry, visited)
        elif entry.suffix.lower() in _SUFFIXES:
            yield entry


def _build(folder: Path) -> bytes:
    commands = (["kubectl", "kustomize"], ["kustomize", "build"])
    command = next((command for command in commands if shutil.which(command[0])), None)
    if command is None:
        raise BadFiles(Fault("it holds a kustomization, which needs kubectl or kustomize on PATH", str(folder)))
    try:
        built = subprocess.run(
            [*command, folder.absolute()], stdin=subprocess.DEVNULL, capture_output=True, timeout=_KUSTOMIZE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise BadFiles(Fault(f"its kustomization was not built within {_KUSTOMIZE_SECONDS} s", str(folder))) from None
    if built.returncode:
        # Its error messages can quote the literals of a secretGenerator.
        raise BadFiles(
            Fault(f"its kustomization does not build: see why with `{' '.join(command)} {folder}`", str(folder))
        )
    return built.stdout


def decode(content: bytes, source: str) -> str:
    # JSON's rule tells UTF-8, UTF-16 and UTF-32 apart for YAML too, with or without a byte-order mark.
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise BadFiles(
            Fault(f"this is not {error.encoding.upper()} text: save the file as UTF-8", source, line)
        ) from None
    # Joining files leaves byte-order marks in the middle, and Windows' `copy` adds a Ctrl-Z.
    return re.sub("(?m)^\ufeff+", "", re.sub("\r+\n|\r", "\n", text)).rstrip("\x1a")


class _Value(NamedTuple):
    line: int
    value: Any
    problems: list[tuple[int, str]]


def _json_values(text: str, source: str) -> list[_Value]:
    """Nothing if the text is not JSON. YAML's parser would refuse JSON's tabs and its spelling of an emoji."""
    values: list[_Value] = []
    position = len(text) - len(text.lstrip())
    if not text.startswith(("{", "["), position):
        return []
    while position < len(text):
        try:
            value, end = json.JSONDecoder().raw_decode(text, position)
        except json.JSONDecodeError as error:
            if source.lower().endswith(".json"):
                raise BadFiles(Fault(f"this is not valid JSON: {error.msg}", source, error.lineno)) from None
            return []
        except (RecursionError, ValueError):
            raise BadFiles(Fault("it is nested too deeply, or holds a number that is too long", source)) from None
        above = text.count("\n", 0, position)
        values.append(_Value(above + 1, value, _repeated_keys("\n" * above + text[position:end])))
        position = len(text) - len(text[end:].lstrip())
    return values


def _repeated_keys(json_text: str) -> list[tuple[int, str]]:
    as_yaml = re.sub(r"\\u(?=[dD][89a-fA-F])", "u", json_text).replace("\t", " ")
    try:
        return list(ambiguities(yaml_dialect.syntax_trees(as_yaml)[0], numbers=False))
    except (yaml.YAMLError, RecursionError):
        return []


def _yaml_values(text: str, source: str) -> list[_Value]:
    # Parsing takes about a second for each MiB, so what no cluster could store is refused unread.
    line = 1
    for document in re.split(r"(?m)^(?=---\s)", text):
        if len(document) - document.count(" ") > _MAX_MIB * 2**20 and not re.search(r"(?m)^(items:|- )", document):
            raise BadFiles(
                Fault(f"this object is larger than {_MAX_MIB} MiB, too large for etcd: split it", source, line)
            )
        line += document.count("\n")
    # kubectl ends the last line itself, so a block there keeps its final line break.
    text = text.removesuffix("\n") + "\n"
    try:
        values = list(yaml_dialect.documents(text))
        nodes = yaml_dialect.syntax_trees(text)
        return [
            _Value(line, value, list(ambiguities(node, numbers=True)))
            for (line, value), node in zip(values, nodes, strict=True)
        ]
    except yaml_dialect.YamlError as error:
        raise BadFiles(_syntax_error(error, text.split("\n"), source)) from None


def _syntax_error(error: yaml_dialect.YamlError, lines: list[str], source: str) -> Fault:
    # The parser may report the line after the one that is wrong.
    for number in (error.line, error.line - 1):
        for pattern, cause in _USUAL_CAUSES.items():
            if 0 < number <= len(lines) and re.match(pattern, lines[number - 1]):
                return Fault(cause, source, number)
    return Fault(f"this is not valid YAML: {error.problem}", source, error.line)


def _as_written(manifest: Obj) -> Obj:
    """Without the copy of itself that `kubectl get` prints, which holds a Secret's data."""
    annotations = dig(manifest, "metadata", "annotations")
    if not isinstance(annotations, dict) or LAST_APPLIED not in annotations:
        return manifest
    kept = {key: value for key, value in annotations.items() if key != LAST_APPLIED}
    metadata = {key: value for key, value in manifest["metadata"].items() if key != "annotations"}
    return manifest | {"metadata": metadata | ({"annotations": kept} if kept else {})}
