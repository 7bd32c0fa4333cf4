"""Lists the names that users' programs can depend on, one per line: `python surface.py CHECKOUT`.

The recorder runs this file with a release's own Python. So it imports nothing from tests/, and from Watchbill only what
every release has. A line is a path such as `module k8s_apply > option definitions`. One that ends in ` > required`
says that users must give that name.
"""

import dataclasses
import importlib
import inspect
import re
import sys
from pathlib import Path

import click
import yaml

PLUGINS = "ansible_collections.watchbill.operator.plugins"
REQUIRED = " > required"

# What docs/adding-a-controller.md tells the author of a stage to use. Add a name here when the docs promise it.
STAGE_API = {
    "kube.conditions": "condition find",
    "kube.errors": "Retry Terminal Waiting",
    "kube.objects": "Obj Ref Scope Scope.named dig",
    "kube.reader": "Reader.get Reader.locate Reader.select",
    "kube.run": """
        Mode.FINALIZE Mode.GONE Mode.RECONCILE Mode.SUSPENDED Output.manifest Run.add_event Run.conditions Run.count
        Run.data Run.keep_secret Run.partial Run.recheck_by Run.recheck_every Run.spared Run.ref Run.spec
        Run.start_batch Run.state Run.status
    """,
    "kube.stage": """
        Module.alone_needs Module.execute Module.main Module.modes Module.options Stage.add_diff Stage.check_mode
        Stage.in_pipeline Stage.params Stage.reader Stage.run
    """,
}
# Text that counts as public when the docs name it and the code uses it.
DOCUMENTED = {
    "setting": r"\b(?:WATCHBILL|PINGDOM|WATCH)_[A-Z_]*[A-Z]\b",
    "annotation or label": r"\b(?:[a-z]+\.)?(?:watchbill\.dev|smith\.atlassian\.com)/(?!v1)[A-Za-z-]+",
}


def load(path):
    return yaml.load(path.read_text(), yaml.CSafeLoader)


def resources(root):
    for crd in map(load, (root / "config/crd/bases").glob("*.yaml")):
        names = crd["spec"]["names"]
        for version in crd["spec"]["versions"]:
            kind = f"kind {crd['spec']['group']}/{version['name']} {names['kind']}"
            yield kind
            yield f"{kind} > scope {crd['spec']['scope']}"
            for name in [names["plural"], *names.get("shortNames", []), *names.get("categories", [])]:
                yield f"{kind} > name {name}"
            yield from fields(version["schema"]["openAPIV3Schema"], kind)
    for entry in load(root / "watches.yaml"):
        yield f"finalizer {entry['kind']} > {entry['finalizer']['name']}"


def fields(schema, path):
    yield from (f"{path} > value {value}" for value in schema.get("enum", []))
    for name, field in schema.get("properties", {}).items():
        yield f"{path} > {name}"
        if name in schema.get("required", []) and "default" not in field:
            yield f"{path} > {name}{REQUIRED}"
        yield from fields(field, f"{path} > {name}")
    for members in (schema.get("items"), schema.get("additionalProperties")):
        if isinstance(members, dict):
            yield from fields(members, path)


def commands(command, path):
    yield path
    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    for parameter in command.params:
        spellings = [*parameter.opts, *parameter.secondary_opts]
        for spelling in [f"argument {arguments.index(parameter) + 1}"] if parameter in arguments else spellings:
            yield f"{path} > {spelling}"
            if parameter.required:
                yield f"{path} > {spelling}{REQUIRED}"
            yield from (f"{path} > {spelling} > value {choice}" for choice in getattr(parameter.type, "choices", []))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), f"{path} {name}")


def options(spec, path, label):
    """Of a module or a role, in Ansible's format for either."""
    for name, option in (spec or {}).items():
        for spelling in [name, *option.get("aliases", [])]:
            here = f"{path} > {label} {spelling}"
            yield here
            yield from (f"{here} > value {choice}" for choice in option.get("choices", []))
            yield from options(option.get("options") or option.get("contains"), here, label)
        if option.get("required"):
            yield f"{path} > {label} {name}{REQUIRED}"


def collection(root):
    for path in (root / "plugins/modules").glob("[a-z]*.py"):
        module = importlib.import_module(f"{PLUGINS}.modules.{path.stem}")
        yield f"module {path.stem}"
        yield from options(module.MODULE.argument_spec, f"module {path.stem}", "option")
        yield from options(yaml.safe_load(getattr(module, "RETURN", "{}")), f"module {path.stem}", "result")
    for group, members in load(root / "meta/runtime.yml")["action_groups"].items():
        yield from (f"action group {group} > {member}" for member in members)
    for path in (root / "plugins/filter").glob("[a-z]*.py"):
        filters = importlib.import_module(f"{PLUGINS}.filter.{path.stem}").FilterModule().filters()
        yield from (f"filter {name}" for name in filters)
    yield from (f"playbook {path.stem}" for path in (root / "playbooks").glob("*.yml"))
    for path in root.glob("roles/*/meta/argument_specs.yml"):
        for entry_point, spec in load(path)["argument_specs"].items():
            yield f"role {path.parents[1].name} {entry_point}"
            yield from options(spec.get("options"), f"role {path.parents[1].name} {entry_point}", "variable")


def imports():
    for module_name, names in STAGE_API.items():
        module = importlib.import_module(f"{PLUGINS}.module_utils.{module_name}")
        for name in names.split():
            owner_name, _, member = name.partition(".")
            owner = getattr(module, owner_name, None)
            declared = [field.name for field in dataclasses.fields(owner)] if dataclasses.is_dataclass(owner) else []
            if owner is None or (member and member not in declared and not hasattr(owner, member)):
                continue
            yield f"import {module_name} > {name}"
            function = owner if inspect.isfunction(owner) else getattr(owner, member or "__init__", None)
            if inspect.isfunction(function):
                yield from parameters(function, f"import {module_name} > {name}")


def parameters(function, path):
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name != "self" and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            yield f"{path} > parameter {parameter.name}"
            if parameter.default is parameter.empty:
                yield f"{path} > parameter {parameter.name}{REQUIRED}"


def installs(root):
    def values(tree, path):
        for key, value in tree.items():
            yield f"{path} > {key}"
            yield from values(value if isinstance(value, dict) else {}, f"{path} > {key}")

    for path in root.glob("charts/*/values.yaml"):
        yield from values(load(path), f"chart {path.parent.name}")
    yield from (f"kustomization {path.parent.relative_to(root)}" for path in root.glob("config/**/kustomization.yaml"))
    for group in load(root / "config/prometheus/alerts.yaml")["spec"]["groups"]:
        yield from (f"alert {rule['alert']}" for rule in group["rules"] if "alert" in rule)


def documented(root):
    def text_of(*patterns):
        return "\n".join(path.read_text() for pattern in patterns for path in root.glob(pattern))

    docs, code = text_of("docs/**/*.md"), text_of("plugins/**/*.py", "src/**/*.py", "roles/*/*/*.yml")
    for label, pattern in DOCUMENTED.items():
        yield from (f"{label} {name}" for name in set(re.findall(pattern, docs)) & set(re.findall(pattern, code)))


def surface(root):
    """Everything but metrics, which only a running operator can list."""
    from watchbill.cli import watchbill

    parts = [resources(root), commands(watchbill, "command watchbill"), collection(root), imports(), installs(root)]
    return {line for part in [*parts, documented(root)] for line in part}


def metrics(samples):
    """From a scrape. Those of the Prometheus client library itself are left out."""
    ours = [sample for sample in samples if not sample.name.startswith("process_")]
    labels = {f"metric {sample.name} > label {label}" for sample in ours for label in sample.labels}
    return {f"metric {sample.name}" for sample in ours} | labels


def breaks(released, current):
    """What would stop a program that was written for the release: a name that is gone, or newly required."""
    gone = [f"gone: {line}" for line in released - current if not line.endswith(REQUIRED)]
    required = [line.removesuffix(REQUIRED) for line in current - released if line.endswith(REQUIRED)]
    # Only the operator writes status. The upgrade test shows whether what a release wrote is still accepted.
    required = [line for line in required if " > status > " not in line]
    return sorted(gone + [f"now required: {line}" for line in required if line.rpartition(" > ")[0] in released])


if __name__ == "__main__":
    print(*sorted(surface(Path(sys.argv[1]))), sep="\n")
