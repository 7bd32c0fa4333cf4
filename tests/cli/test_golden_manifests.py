"""What each example renders to is recorded, so that a change which would restart users' pods shows in review.

After a deliberate change: WATCHBILL_TEST_RECORD=1 pytest tests/cli/test_golden_manifests.py
"""

import base64
import os
from pathlib import Path

import pytest
import yaml

EXAMPLES = sorted(path for path in (Path(__file__).parents[2] / "examples").glob("*.yaml") if "checks" not in path.name)
GOLDEN = Path(__file__).with_name("golden")
# Their generated passwords are stand-ins.
WITH_PASSWORD = ("spinnaker-minimal",)


class Readable(yaml.SafeDumper):
    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def readable(manifest):
    if manifest["kind"] == "Secret":
        manifest["stringData"] = {key: base64.b64decode(value).decode() for key, value in manifest.pop("data").items()}
    return manifest


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_renders_as_recorded(offline, example):
    rendered = offline(
        "render",
        "--show-secrets",
        "--kubernetes-version=1.34",
        example,
        GOLDEN / "cluster.yaml",
        status=int(example.stem in WITH_PASSWORD),
    ).stdout
    text = yaml.dump_all(map(readable, filter(None, yaml.safe_load_all(rendered))), Dumper=Readable, width=1000)
    if os.environ.get("WATCHBILL_TEST_RECORD"):
        (GOLDEN / example.name).write_text(text)
    assert text == (GOLDEN / example.name).read_text()
