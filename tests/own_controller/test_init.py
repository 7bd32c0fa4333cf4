"""`watchbill init` writes a project that works as it is, and loses nothing of the user's."""

import codecs
import subprocess

import pytest
import yaml

from tests.own_controller.test_example import EXAMPLE
from tests.support.operator import BIN, sandbox_environment
from watchbill.runtime import watches


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tree(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_example_is_its_output(offline, tmp_path):
    offline("init", "example.com/v1", "WebApp", "--sample=shop")
    assert tree(tmp_path) == tree(EXAMPLE)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n").rstrip(),
        lambda text: text.replace(b"\n", b"\n  ") + b"# Mine.",
    ],
)
def test_a_second_run_adds_a_kind_and_keeps_every_edit(offline, tmp_path, saved):
    offline("init", "example.com/v1", "WebApp")
    (tmp_path / "watches.yaml").write_bytes(saved((tmp_path / "watches.yaml").read_bytes()))
    (tmp_path / "README.md").write_text("Mine")
    (tmp_path / "Dockerfile").unlink()
    before = tree(tmp_path)
    offline("init", "ops.acme.io/v1alpha1", "Policy")
    after = tree(tmp_path)
    assert after.pop("watches.yaml").startswith(before.pop("watches.yaml"))
    assert before.items() <= after.items() and "Dockerfile" not in after
    assert "config/crd/bases/ops.acme.io_policies.yaml" in after
    assert [each.target.path.name for each in watches.load(tmp_path / "watches.yaml")] == ["webapp", "policy"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("example.com/v2 WebApp", "has the kind WebApp already"),
        ("example.com/v1 Other --plural=webapps", "example.com_webapps.yaml exists already"),
        ("example.com Other", "the version must be"),
        ("apps/v1 Other", "the group must be"),
        ("../x.com/v1 Other", "the group must be"),
        ("example.com/v1 web-app", "the kind must be"),
        ("example.com/v1 Off", "would not read Off as text"),
        ("example.com/v1 Other --sample=../a", "the sample must be"),
        ("networking.k8s.io/v1 Other", "use a domain of your own"),
        ("smith.atlassian.com/v1 Other", "use a domain of your own"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(offline, tmp_path, arguments, said):
    offline("init", "example.com/v1", "WebApp")
    before = tree(tmp_path)
    assert said in offline("init", *arguments.split(), status=2).stderr
    assert tree(tmp_path) == before


def test_a_watches_file_that_cannot_be_added_to_is_left_alone(offline, tmp_path):
    (tmp_path / "watches.yaml").write_text(text := "[{group: a.io, version: v1, kind: A, role: a}]")
    assert "no entry can be added" in offline("init", "example.com/v1", "WebApp", status=2).stderr
    assert tree(tmp_path) == {"watches.yaml": text.encode()}


def test_a_project_of_two_kinds_renders_and_passes_molecule(offline, sandbox, tmp_path):
    offline("init", "example.com/v1", "WebApp")
    offline("init", "io.example/v1beta1", "Proxy")
    rendered = offline("render", "--watches-file=watches.yaml", "config/samples").stdout
    assert len(list(yaml.safe_load_all(rendered))) == 6
    # The scenario must make its own cluster, whichever one the environment names.
    environment = sandbox_environment(sandbox, PATH=f"{BIN}:/usr/bin:/bin", ANSIBLE_HOME=str(tmp_path / ".ansible"))
    done = subprocess.run(["molecule", "test"], env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    assert done.stdout.count(b"All assertions passed") + done.stderr.count(b"All assertions passed") >= 2
