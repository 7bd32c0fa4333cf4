"""Writes the JSON Schemas for editors, and the field and module references, and each role's README."""

import importlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import TEMPLATE_GROUPS
from watchbill import kinds
from watchbill.validation import schemas

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = (ROOT / "schemas", ROOT / "docs/reference")
PLUGINS = "ansible_collections.watchbill.operator.plugins"
COLLECTION = "watchbill.operator"
GENERATED_MARK = "<!-- Written by `make generate`"
# The modules that the manual offers. Every other one is internal: it serves our own roles, and may change freely.
PUBLIC_MODULES = """
    converge_apply dynamic_watch k8s_apply k8s_changes k8s_preflight k8s_prune k8s_readiness pingdom_check
    pingdom_check_info pingdom_maintenance pingdom_transaction spinnaker_account spinnaker_generate spinnaker_inputs
    template_render template_sources
""".split()  # noqa: SIM905
LIMITS = {
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "maxItems": "At most {} items.",
    "maxLength": "At most {} characters.",
}
EXAMPLE_VALUES = {
    "ansible_operator_meta": {"name": "example", "namespace": "default"},
    "reconcile_api_version": "acme.example/v1",
    "reconcile_kind": "WebApp",
    "reconcile_finalizer": "acme.example/cleanup",
}
Obj = dict[str, Any]


def page(title: str, source: str, *blocks: str) -> str:
    return "\n\n".join([f"{GENERATED_MARK} from {source}. -->\n# {title}", *filter(None, blocks)]) + "\n"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) + " |" for row in lines
    )


def code(value: Any) -> str:
    return f"`{value if isinstance(value, str) and value else json.dumps(value)}`"


def facts(*, required: bool, choices: list[Any] | None, default: Any) -> list[str]:
    found = ["**Required.**"] if required else []
    found += [f"One of {', '.join(map(code, choices))}."] if choices else []
    return found + ([] if default in (None, "", [], {}) else [f"Default {code(default)}."])


def type_of(field: Obj) -> str:
    if field.get("x-kubernetes-int-or-string"):
        return "integer or string"
    if field.get("type") == "array":
        return f"list of {type_of(field['items'])}"
    if isinstance(field.get("additionalProperties"), dict):
        return f"map of {type_of(field['additionalProperties'])}"
    return str(field.get("type", "any"))


def field_rows(schema: Obj, path: str) -> Iterator[list[str]]:
    for name, field in schema.get("properties", {}).items():
        told = facts(
            required=name in schema.get("required", []), choices=field.get("enum"), default=field.get("default")
        )
        told += [text.format(field[key]) for key, text in LIMITS.items() if key in field]
        description = field.get("description", "").replace("<", "&lt;")
        yield [f"`{path}{name}`", type_of(field), " ".join([description, *told])]
        yield from field_rows(field, f"{path}{name}.")
    if "items" in schema:
        yield from field_rows(schema["items"], f"{path[:-1]}[].")
    if isinstance(schema.get("additionalProperties"), dict):
        yield from field_rows(schema["additionalProperties"], f"{path}*.")


def kind_page(kind: kinds.Kind) -> str:
    names = ", ".join(map(code, dict.fromkeys(kind.spellings)))
    scope = "namespaced" if kind.namespaced else "cluster-scoped"
    sections = [
        f"## {part}\n\n" + table(["Field", "Type", "Meaning"], list(field_rows(kind.schema["properties"][part], "")))
        for part in ("spec", "status")
    ]
    about = f"`apiVersion: {kind.api_version}`, {scope}. kubectl and `watchbill` take {names}."
    return page(kind.name, "config/crd/schemas", kind.schema["description"], about, *sections)


def _module_link(found: re.Match[str]) -> str:
    return f"[`{found[1]}`](#{found[1]})" if found[1] in PUBLIC_MODULES else f"`{found[1]}`"


def markdown(description: str | list[str], between: str = " ") -> str:
    """From Ansible's markup."""
    text = between.join([description] if isinstance(description, str) else description)
    text = re.sub(rf"\bM\({COLLECTION}\.(\w+)\)", _module_link, text)
    return re.sub(r"\b(?:RV|[CEMOPV])\(([^)#]*)(?:#\w+)?\)", r"`\1`", text)


def fragment(name: str) -> Obj:
    file, _, section = name.removeprefix(f"{COLLECTION}.").partition(".")
    holder = importlib.import_module(f"{PLUGINS}.doc_fragments.{file}").ModuleDocFragment
    return dict(yaml.safe_load(getattr(holder, section.upper() or "DOCUMENTATION")))


def option_rows(options: Obj, path: str = "") -> Iterator[list[str]]:
    for name, option in options.items():
        told = facts(required=option.get("required"), choices=option.get("choices"), default=option.get("default"))
        told += [f"Returned {markdown(option['returned'])}."] if "returned" in option else []
        kind = " of ".join(filter(None, [option.get("type", "str"), option.get("elements")]))
        yield [f"`{path}{name}`", kind, " ".join([markdown(option["description"]), *told])]
        yield from option_rows(option.get("suboptions") or option.get("contains") or {}, f"{path}{name}.")


def module_section(name: str, connection: Obj) -> tuple[list[str], str]:
    """Its row in the overview, and its section."""
    module = importlib.import_module(f"{PLUGINS}.modules.{name}")
    manual, options = yaml.safe_load(module.DOCUMENTATION), {}
    for each in manual.get("extends_documentation_fragment", []):
        options |= fragment(each).get("options") or {}
    options |= manual.get("options") or {}
    connects = connection.items() <= options.items()
    own = {key: option for key, option in options.items() if not (connects and key in connection)}
    returned = list(option_rows(yaml.safe_load(module.RETURN) or {}))
    blocks = [
        f"## {name}",
        markdown(manual["description"], "\n\n"),
        markdown(manual.get("notes", []), "\n\n"),
        table(["Option", "Type", "Meaning"], list(option_rows(own))) if own else "",
        "It also takes the [connection options](#connection-options)." if connects else "",
        table(["Result", "Type", "Meaning"], returned) if returned else "",
        f"```yaml\n{module.EXAMPLES.strip()}\n```",
    ]
    return [f"[`{name}`](#{name})", markdown(manual["short_description"])], "\n\n".join(filter(None, blocks))


def modules_page() -> str:
    connection = fragment(f"{COLLECTION}.stage.connection")["options"]
    rows, sections = zip(*(module_section(name, connection) for name in PUBLIC_MODULES), strict=True)
    return page(
        "Modules",
        "plugins/modules",
        f"Name each as `{COLLECTION}.NAME`. `ansible-doc` shows the same.",
        "The collection's other modules are internal. So is the option `run`, with what is taken or returned only with "
        "it. They serve Watchbill's own roles, and may change or go in any release.",
        table(["Module", "Does"], list(rows)),
        "## Connection options\n\n" + table(["Option", "Type", "Meaning"], list(option_rows(connection))),
        *sections,
    )


def role_page(directory: Path) -> str:
    def read(name: str) -> Obj:
        return dict(yaml.safe_load((directory / name).read_text()))

    role, entry_points = f"{COLLECTION}.{directory.name}", read("meta/argument_specs.yml")["argument_specs"]
    blocks = [f"{read('meta/main.yml')['galaxy_info']['description']}."]
    for name, entry in entry_points.items():
        options = entry.get("options") or {}
        task: Obj = {"name": entry["short_description"], "ansible.builtin.import_role": {"name": role}}
        if name != "main":
            task["ansible.builtin.import_role"]["tasks_from"] = name
        if required := {key: EXAMPLE_VALUES.get(key, "...") for key in options if options[key].get("required")}:
            task["vars"] = required
        blocks += [
            "" if name == "main" else f"## {name}",
            markdown(entry.get("description", [])),
            f"```yaml\n{yaml.safe_dump([task], sort_keys=False, width=120)}```",
            table(["Variable", "Type", "Meaning"], list(option_rows(options))) if options else "",
        ]
    more = "The cluster needs Watchbill's CRDs. See also [Use from playbooks](../../docs/playbooks.md)."
    return page(role, "the role's meta folder", *blocks, more)


def role_pages() -> dict[Path, str]:
    return {meta.parent / "README.md": role_page(meta.parent) for meta in ROOT.glob("roles/*/meta")}


def schema_files() -> Obj:
    """Laid out as kubeconform expects, with one more that chooses by apiVersion and kind."""
    files: Obj = {}
    cases = []
    for kind in (kind for group in TEMPLATE_GROUPS for kind in kinds.in_group(group)):
        name = f"{kind.group}/{kind.name.lower()}_{kind.api_version.rpartition('/')[2]}.json"
        if name not in files:
            files[name] = schemas.json_schema(kind)
            named = {"apiVersion": {"const": kind.api_version}, "kind": {"const": kind.name}}
            cases.append({"if": {"properties": named, "required": list(named)}, "then": {"$ref": name}})
    return files | {"watchbill.json": {"$schema": schemas.DIALECT, "title": "Any Watchbill resource", "allOf": cases}}


def written_pages() -> list[Path]:
    """The reference's pages of rules, which `make generate` only lists."""
    return [path for path in sorted(FOLDERS[1].glob("*.md")) if not path.read_text().startswith(GENERATED_MARK)]


def generated() -> dict[Path, str]:
    schema_folder, pages = FOLDERS
    rows = [[f"[{kind.name}]({kind.name.lower()}.md)", kind.schema["description"]] for kind in kinds.usual()]
    index = table(["Page", "About"], [*rows, ["[Modules](modules.md)", "Each public module's options and results."]])
    rules = "\n".join(f"- [{path.read_text().splitlines()[0].lstrip('# ')}]({path.name})" for path in written_pages())
    return {
        **{schema_folder / name: json.dumps(schema, indent=2) + "\n" for name, schema in schema_files().items()},
        **{pages / f"{kind.name.lower()}.md": kind_page(kind) for kind in kinds.usual()},
        pages / "modules.md": modules_page(),
        pages / "README.md": page("Reference", "config/crd/schemas", "## Rules", rules, "## Fields", index),
    }


if __name__ == "__main__":
    for path, text in (generated() | role_pages()).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
