"""Each package works outside the checkout, in an environment that has its dependencies and nothing else of ours."""

import ast
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from tests.support.operator import BIN, Operator, sandbox_environment
from tools import references

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it would be if committed now."""
    copy = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "--cached", "--others", "--exclude-standard", "-z", cwd=ROOT).split("\0")
    for name in filter(lambda name: (ROOT / name).is_file(), listed):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    alone = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    for command in ("init", "add --all", "-c user.name=test -c user.email=test@example.invalid commit --message=all"):
        run("git", *command.split(), cwd=copy, env=alone)
    return copy


def needed_by(requirements, found):
    """The installed distributions that the requirements lead to, by name."""
    for requirement in map(Requirement, requirements):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            distribution = metadata.distribution(requirement.name)
            if distribution.name not in found:
                found[distribution.name] = distribution
                needed_by(distribution.requires or [], found)
    return found


def environment_with(directory, requirements):
    """Links the requirements in from this environment, which spares a download and catches any that is undeclared."""
    venv.create(directory, symlinks=True)
    ours = Path(sysconfig.get_path("purelib"))
    packages = directory / ours.relative_to(sys.prefix)
    names = {"ansible_collections/kubernetes"}
    for distribution in needed_by(requirements, {}).values():
        if distribution.name != "ansible":
            names |= {path.parts[0] for path in distribution.files} - {"..", "__pycache__", "ansible_collections"}
    (packages / "ansible_collections").mkdir()
    for name in names:
        (packages / name).symlink_to(ours / name)
    return directory / "bin"


def example(kube):
    manifest = yaml.safe_load((ROOT / "examples/template-optional-source.yaml").read_text())
    manifest["metadata"]["namespace"] = kube.namespace
    return manifest


@pytest.mark.parametrize("package", ["wheel", "git"])
def test_the_python_package_runs_the_operator(package, repository, kube, sandbox, own_process, tmp_path):
    programs = environment_with(tmp_path / "venv", [*PROJECT["dependencies"], "hatchling", "pip"])
    if package == "wheel":
        run(BIN / "hatchling", "build", "--target=wheel", f"--directory={tmp_path}", cwd=repository)
    source = next(tmp_path.glob("*.whl")) if package == "wheel" else f"git+{repository.as_uri()}"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    run(programs / "python", "-m", "pip", "install", *offline, source, cwd=tmp_path)

    path = {"PATH": f"{programs}{os.pathsep}{sandbox.kubectl.parent}{os.pathsep}{os.defpath}"}
    where = "from watchbill import collection; print(collection.root().resolve())"
    assert run(programs / "python", "-c", where, cwd=tmp_path, env=path).startswith(str(tmp_path))
    folder = Path(run(programs / "watchbill", "schemas", cwd=tmp_path, env=path).strip())
    assert folder.is_relative_to(tmp_path) and (folder / "watchbill.json").is_file()
    printed = run(programs / "watchbill", "install", "--print", "--image=watchbill", cwd=tmp_path, env=path)
    assert {"CustomResourceDefinition", "Deployment"} <= {
        obj["kind"] for obj in yaml.load_all(printed, yaml.CSafeLoader)
    }

    own_process(Operator, path, arguments=["--max-concurrent-reconciles=1"], program=programs / "watchbill")
    kube.wait_ready(kube.apply(example(kube)))
    assert kube.get("ConfigMap/shop-settings")["data"]["logLevel"] == "info"


def test_the_tarball_is_the_collection_alone_and_converges(repository, kube, sandbox, no_operator, tmp_path):
    run(BIN / "ansible-galaxy", "collection", "build", f"--output-path={tmp_path}", cwd=repository)
    [tarball] = tmp_path.glob("watchbill-operator-*.tar.gz")
    with tarfile.open(tarball) as archive:
        top = {name.partition("/")[0] for name in archive.getnames()}
        declared = yaml.safe_load(archive.extractfile("meta/execution-environment.yml"))["dependencies"]["python"]
        requirements = archive.extractfile(declared).read().decode().splitlines()
    collection = {"FILES.json", "MANIFEST.json", "meta", "playbooks", "plugins", "roles", "watches.yaml"}
    assert top == collection | {
        "CHANGELOG.md",
        "LICENSE",
        "README.md",
        "config",
        "docs",
        "examples",
        "requirements.yml",
        "schemas",
    }

    programs = environment_with(tmp_path / "venv", [*requirements, "ansible-core"])
    settings = {
        "ANSIBLE_COLLECTIONS_PATH": str(tmp_path / "collections"),
        "PATH": f"{programs}{os.pathsep}{os.defpath}",
    }
    ansible = {"cwd": tmp_path, "env": sandbox_environment(sandbox, **settings)}
    run(programs / "python", "-m", "ansible", "galaxy", "collection", "install", "--no-deps", tarball, **ansible)
    (tmp_path / "example.yaml").write_text(yaml.dump(example(kube)))
    given = f"--extra-vars=manifests={tmp_path / 'example.yaml'}"
    run(programs / "python", "-m", "ansible", "playbook", "watchbill.operator.converge", given, **ansible)
    assert kube.get("ConfigMap/shop-settings")["data"]["logLevel"] == "info"


def test_each_roles_readme_is_current():
    stale = [path.parent.name for path, text in references.role_pages().items() if path.read_text() != text]
    assert stale == [], "run `make generate`"


def test_the_collection_declares_all_that_it_imports():
    declared = (ROOT / "meta/ee-requirements.txt").read_text().splitlines()
    assert set(declared) <= set(PROJECT["dependencies"])
    imported = set()
    for path in (ROOT / "plugins").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    provided = {
        path.parts[0].partition(".")[0]
        for distribution in needed_by([*declared, "ansible-core"], {}).values()
        for path in distribution.files
    }
    assert imported - sys.stdlib_module_names <= provided
