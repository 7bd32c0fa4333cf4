"""Writes a controller's files into a folder. It overwrites nothing, and writes nothing unless all can be written."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from string import Template

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube import watches
from watchbill import collection
from watchbill.errors import UserError

_HERE = Path(__file__).parent
_WATCHES = Path("watches.yaml")
_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
# What the API server takes in a CRD, less what Ansible could not name a role or a collection after.
_RULES = {
    "group": (rf"(?=[a-z].{{0,62}}$){_LABEL}(\.{_LABEL})+", "a domain of at most 63 characters, such as example.com"),
    "version": (r"v[1-9]\d{0,8}((alpha|beta)[1-9]\d{0,8})?", "like v1, v1alpha1 or v2beta3"),
    "kind": ("[A-Z][A-Za-z0-9]{1,49}", "2 to 50 letters and digits with a capital first, such as WebApp"),
    "plural": (rf"(?=[a-z].{{1,62}}$){_LABEL}", "2 to 63 of a-z, 0-9 and inner hyphens, with a letter first"),
    "sample": (rf"(?=[a-z].{{1,62}}$){_LABEL}", "2 to 63 of a-z, 0-9 and inner hyphens, with a letter first"),
}


def names_for(api_version: str, kind: str, plural: str | None = None, sample: str | None = None) -> dict[str, str]:
    """What the files call things. Raises UserError."""
    group, _, version = api_version.partition("/")
    role = kind.lower()
    usual_plural = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh)$", r"\1e", role)) + "s"
    names = {"group": group, "version": version, "kind": kind}
    names |= {"plural": plural or usual_plural, "sample": sample or f"{role}-sample"}
    for name, (pattern, rule) in _RULES.items():
        if not re.fullmatch(pattern, names[name], re.ASCII):
            raise UserError(f"the {name} must be {rule}, not {names[name]!r}")
        if yaml.safe_load(names[name]) != names[name]:
            raise UserError(f"YAML would not read {names[name]} as text: choose another {name}")
    ours = {entry.scope.group for entry in watches.read_all()} | {"watchbill.dev"}
    if group in ours or f".{group}".endswith((".k8s.io", ".kubernetes.io")):
        raise UserError(f"the group {group} belongs to Kubernetes or to Watchbill: use a domain of your own")
    # A collection's namespace has at least three characters.
    labels = re.findall("[a-z0-9]+", group)
    return names | {"role": role, "namespace": labels[0] if len(labels[0]) > 2 else "_".join(labels)}


def contents(folder: Path, names: dict[str, str]) -> dict[Path, str]:
    """The text to add to each file, by its path within the folder. Only watches.yaml may exist already."""
    own = dict(_filled("kind", names))
    own[Path("config/admission", f"{names['role']}.yaml")] = _admission_policy(names["group"], names["plural"])
    own[_WATCHES] = _entry_for(folder / _WATCHES, own[_WATCHES], names)
    if taken := [
        str(path) for path in (Path("roles", names["role"]), *own) if path != _WATCHES and _is_at(folder / path)
    ]:
        raise UserError(f"{taken[0]} exists already, so nothing was written")
    # A file that the user has removed from a project stays away.
    shared = () if (folder / _WATCHES).exists() else _filled("project", names)
    return {path: text for path, text in shared if not _is_at(folder / path)} | own


def write(folder: Path, added: dict[Path, str]) -> None:
    try:
        for path in added:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
        for path, text in added.items():
            with (folder / path).open("a", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        raise UserError(f"cannot write {error.filename}: {error.strerror}") from None


def _is_at(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _filled(part: str, names: dict[str, str]) -> Iterator[tuple[Path, str]]:
    for source in sorted(filter(Path.is_file, (_HERE / part).rglob("*"))):
        name = source.relative_to(_HERE / part).as_posix()
        path = re.sub("GROUP|PLURAL|ROLE|SAMPLE", lambda found: names[found[0].lower()], name)
        yield Path(path), Template(source.read_text("utf-8")).safe_substitute(names)


def _admission_policy(group: str, plural: str) -> str:
    """A copy of Watchbill's own, since a binding can only narrow the kinds that a policy matches."""
    text = (collection.root() / "config/admission/policy.yaml").read_text("utf-8")
    text = re.sub(
        r"(?m)(^ +- \{apiGroups: ).*(, apiVersions.*\n)(\1.*\n)*", rf"\1[{group}], resources: [{plural}]\2", text
    )
    text = text.replace("`watchbill install` and the chart fill it in", "If the operator has one, put it in the quotes")
    return text.replace("authors.watchbill-system.watchbill.dev", f"authors.{plural}.{group}")


def _entry_for(path: Path, entry: str, names: dict[str, str]) -> str:
    """The text that adds the entry to the file, whose comments and layout stay as they are."""
    if not path.exists():
        return f"---\n{entry}"
    for other in watches.read_all(path):
        if other.scope.kind.lower() == names["role"]:
            raise UserError(f"{path} has the kind {other.scope.kind} already, so nothing was written")
    text = path.read_text("utf-8-sig")
    indent = re.search(r"(?m)^( *)-\s", text)
    added = "\n" * (not text.endswith("\n")) + textwrap.indent(entry, indent[1] if indent else "")
    try:
        if yaml.safe_load(text + added) == yaml.safe_load(text) + yaml.safe_load(entry):
            return added
    except yaml.YAMLError:
        pass
    raise UserError(f"no entry can be added at the end of {path}: write it as a list with a dash before each entry")
