"""Under converge and in previews, a role gets the variables that an operator would give it."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.cli.samples import as_yaml, resource
from tests.support import stock
from tests.support.kube import open_crd
from tests.support.operator import BIN, sandbox_environment

ROLE = Path(__file__).with_name("roles") / "note"
CRD = open_crd("notes.example.com", "Note")
ENTRY = {"group": "notes.example.com", "version": "v1", "kind": "Note", "role": str(ROLE), "vars": {"greeting": "Hi"}}
# The second has no `copies`, and must not see the first one's.
NOTES = [
    resource("notes.example.com/v1", "Note", "a", {"text": "{{ 7 * 7 }}", "copies": 2, "not-a-name": 1}),
    resource("notes.example.com/v1", "Note", "b", {"text": "b", "reconcile_kind": "Other", "ansible_connection": "x"}),
]
SAID = {"a": "Hi {{ 7 * 7 }}, 3 of Note", "b": "Hi b, 1 of Note"}


@pytest.fixture
def watches(tmp_path):
    def written(**changes):
        (tmp_path / "watches.yaml").write_text(yaml.dump([ENTRY | changes]))
        return tmp_path / "watches.yaml"

    return written


@pytest.mark.parametrize("ansible", ["current", "2.18"])
def test_converge_gives_each_resource_its_own_variables(kube, watches, tmp_path, ansible):
    kube.install_crd(CRD, keep=True)
    (tmp_path / "notes.yaml").write_text(as_yaml(*NOTES))
    variables = {"manifests": "notes.yaml", "converge_namespace": kube.namespace, "converge_watches": str(watches())}
    programs = BIN if ansible == "current" else stock.programs()
    done = subprocess.run(
        [programs / "ansible-playbook", "watchbill.operator.converge", "-e", json.dumps(variables)],
        cwd=tmp_path,
        env=sandbox_environment(kube.sandbox, KUBECONFIG=str(kube.sandbox.kubeconfig)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert {name: kube.get(f"ConfigMap/{name}")["data"]["said"] for name in SAID} == SAID


def test_render_gives_the_same_variables_and_says_when_it_has_no_crd(offline, watches):
    result = offline("render", "--watches-file", watches(), "-", stdin=as_yaml(*NOTES))
    assert {obj["metadata"]["name"]: obj["data"]["said"] for obj in yaml.safe_load_all(result.stdout)} == SAID
    assert "no valid CRD was found" in result.stderr


@pytest.mark.parametrize(
    ("changes", "status", "said"),
    [
        ({"vars": {}}, 1, "'greeting' is undefined"),
        ({"role": "nowhere"}, 1, "nowhere"),
        ({"playbook": "site.yml"}, 2, "entry 1 (Note) names a playbook"),
        ({"version": None}, 2, "entry 1 (Note): version is missing"),
    ],
)
def test_a_mistake_in_the_role_or_the_watches_file_is_explained(offline, watches, changes, status, said):
    text = as_yaml(CRD, NOTES[0])
    assert said in offline("validate", "--watches-file", watches(**changes), "-", stdin=text, status=status).output
