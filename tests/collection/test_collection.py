"""Documentation and generated files agree with the code."""

import importlib
import json
import subprocess

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import fields
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.maintenance.window import RECURRENCES
from ansible_collections.watchbill.operator.plugins.module_utils.template import worker
from tests.support.operator import BIN
from tools import generate, references

MODULES = sorted(path.stem for path in (generate.ROOT / "plugins/modules").glob("[a-z]*.py"))
ROLES = sorted(path.name for path in (generate.ROOT / "roles").iterdir())
FACTS = {"type": "str", "required": False, "default": None, "choices": None, "elements": None, "aliases": []}


@pytest.fixture(scope="module")
def manuals():
    command = [BIN / "ansible-doc", "--json", *(f"watchbill.operator.{name}" for name in MODULES)]
    return json.loads(subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout)


def facts_of(options, nested):
    return {
        name: {fact: option.get(fact, usual) for fact, usual in FACTS.items()}
        | {"options": facts_of(option.get(nested, {}), nested)}
        for name, option in options.items()
    }


@pytest.mark.parametrize("name", MODULES)
def test_a_modules_manual_agrees_with_its_arguments(manuals, name):
    manual = manuals[f"watchbill.operator.{name}"]
    module = importlib.import_module(f"ansible_collections.watchbill.operator.plugins.modules.{name}").MODULE
    assert facts_of(manual["doc"]["options"], "suboptions") == facts_of(module.argument_spec, "options")
    assert all(option["description"] for option in manual["doc"]["options"].values())
    assert {"check_mode", "diff_mode"} <= set(manual["doc"]["attributes"])
    assert any(f"watchbill.operator.{name}" in task for task in yaml.load(manual["examples"], yaml.BaseLoader))


def test_the_choices_that_modules_offer_are_those_that_the_code_takes(manuals):
    def choices(module, option):
        return manuals[f"watchbill.operator.{module}"]["doc"]["options"][option]["choices"]

    assert choices("pingdom_check", "type") == list(fields.TYPES)
    assert choices("pingdom_check", "resolution") == list(fields.RESOLUTIONS)
    recurrence = manuals["watchbill.operator.pingdom_maintenance"]["doc"]["options"]["recurrence"]
    assert recurrence["suboptions"]["type"]["choices"] == list(RECURRENCES)
    assert choices("template_render", "engine") == list(worker.ENGINES)
    for option, values in fields.CHOICES.items():
        assert choices("pingdom_transaction", option) == list(values)
    assert fields.DEFAULTS.keys() - manuals["watchbill.operator.pingdom_check"]["doc"]["options"].keys() == {"auth"}


def test_each_module_that_the_manual_does_not_offer_says_that_it_is_internal(manuals):
    notes = {name: manuals[f"watchbill.operator.{name}"]["doc"].get("notes", []) for name in MODULES}
    public = [name for name in MODULES if not any(note.startswith("Internal.") for note in notes[name])]
    assert public == sorted(references.PUBLIC_MODULES)


@pytest.mark.parametrize("role", ROLES)
def test_a_role_documents_each_of_its_defaults(role):
    directory = generate.ROOT / "roles" / role
    entries = yaml.safe_load((directory / "meta/argument_specs.yml").read_text())["argument_specs"]
    documented = {name for entry in entries.values() for name in entry.get("options", {})}
    defaults = {name for path in directory.glob("defaults/*.yml") for name in yaml.safe_load(path.read_text())}
    assert defaults <= documented


def test_generated_files_are_current():
    generated = generate.generated()
    assert [path.name for path, text in generated.items() if path.read_text() != text] == [], "run `make generate`"
    assert set((generate.ROOT / "config/crd/bases").iterdir()) <= set(generated)
