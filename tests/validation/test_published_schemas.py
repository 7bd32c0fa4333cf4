"""The published schemas and the references agree with the code."""

import json

import pytest
import yaml
from jsonschema import Draft7Validator
from referencing import Registry, Resource

from tests.cli.samples import check
from tools import references
from watchbill.cli import watchbill

SCHEMAS = references.ROOT / "schemas"


@pytest.fixture(scope="module")
def editor():
    """Reads the published files, as an editor would."""
    registry = Registry(retrieve=lambda name: Resource.from_contents(json.loads((SCHEMAS / name).read_text())))
    return Draft7Validator(json.loads((SCHEMAS / "watchbill.json").read_text()), registry=registry)


def test_the_schemas_and_references_are_current():
    stored = {path: path.read_text() for folder in references.FOLDERS for path in folder.rglob("*") if path.is_file()}
    generated = references.generated() | {path: stored[path] for path in references.written_pages()}
    stale = [path.name for path in stored.keys() | generated.keys() if stored.get(path) != generated.get(path)]
    assert stale == [], "run `make generate`"


def test_an_editor_accepts_every_example_and_marks_an_unknown_field(editor):
    examples = [obj for path in references.ROOT.glob("examples/*.yaml") for obj in yaml.safe_load_all(path.read_text())]
    assert examples
    assert [error.message for obj in examples for error in editor.iter_errors(obj)] == []
    assert [error.json_path for error in editor.iter_errors(check("shop", resolutoin=5))] == ["$.spec.http"]


def test_the_manual_names_every_command():
    manual = (references.ROOT / "docs/cli.md").read_text()
    assert [name for name in watchbill.commands if f"`{name}" not in manual] == []
