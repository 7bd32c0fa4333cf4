"""Checks the collection as Ansible Galaxy would: `python tools/check_collection.py importer|sanity|sanity-all`.

`importer` runs galaxy-importer on the tarball, and fails on a warning too. `sanity` runs the checks of
`ansible-test sanity` that download nothing, and `sanity-all` runs all of them.
"""

import logging
import logging.handlers
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from functools import partial
from importlib import metadata
from pathlib import Path
from unittest import mock

from galaxy_importer import collection, config, constants
from galaxy_importer.exceptions import ImporterError

ROOT = Path(__file__).resolve().parent.parent
# ansible-test builds an environment for each of these, from ci-files.testing.ansible.com and PyPI.
NEED_DOWNLOADS = "ansible-doc changelog import pep8 pylint runtime-metadata validate-modules yamllint"


def build(directory: Path) -> Path:
    command = ["ansible-galaxy", "collection", "build", f"--output-path={directory}", str(ROOT)]
    built = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if built.returncode:
        sys.exit(built.stderr)
    return next(directory.glob("*.tar.gz"))


def importer_findings(tarball: Path) -> list[str]:
    log, kept = logging.Logger("galaxy-importer", logging.WARNING), logging.handlers.BufferingHandler(sys.maxsize)
    log.addHandler(kept)
    # `make lint` has run ansible-lint already, with a stricter profile.
    settings = config.Config({"run_ansible_lint": False, "ansible_local_tmp": str(tarball.parent / "ansible")})
    # The importer would start ansible-doc for each of 14 plugin types, most of which this collection does not have.
    with tarfile.open(tarball) as archive:
        folders = set(archive.getnames())
    plugin_types = [
        name
        for name in constants.ANSIBLE_DOC_SUPPORTED_TYPES
        if f"plugins/{constants.ANSIBLE_DOC_PLUGIN_MAP.get(name, name)}" in folders
    ]
    with tarball.open("rb") as file, mock.patch.object(constants, "ANSIBLE_DOC_SUPPORTED_TYPES", plugin_types):
        try:
            collection.import_collection(file, logger=log, cfg=settings)
        except ImporterError as error:
            log.error("%s", error)
    return [record.getMessage() for record in kept.buffer]


def importer(scratch: Path) -> int:
    findings = importer_findings(build(scratch))
    print(*(f"galaxy-importer: {finding}" for finding in findings or ["the collection passes"]), sep="\n")
    return bool(findings)


def sanity(scratch: Path, skipped: str = "") -> int:
    """ansible-test works only on a collection in an `ansible_collections` folder, with its dependencies beside it."""
    home = scratch / "ansible_collections/watchbill/operator"
    with tarfile.open(build(scratch)) as archive:
        archive.extractall(home, filter="data")
    shutil.copy(ROOT / "galaxy.yml", home)
    (home / "tests/sanity").mkdir(parents=True)
    shutil.copy(ROOT / "tests/sanity/config.yml", home / "tests")
    # ansible-test wants one such file for each version of ansible-core, and ours would all be the same.
    core_version = metadata.version("ansible-core").rpartition(".")[0]
    shutil.copy(ROOT / "tests/sanity/ignore.txt", home / f"tests/sanity/ignore-{core_version}.txt")
    shutil.copytree(
        Path(sysconfig.get_path("purelib"), "ansible_collections/kubernetes"), home.parents[1] / "kubernetes"
    )
    arguments = [f"--python={sys.version_info.major}.{sys.version_info.minor}"]
    arguments += [f"--skip-test={name}" for name in skipped.split()]
    return subprocess.run(["ansible-test", "sanity", *arguments], cwd=home, stdin=subprocess.DEVNULL).returncode


if __name__ == "__main__":
    check = {"importer": importer, "sanity": partial(sanity, skipped=NEED_DOWNLOADS), "sanity-all": sanity}[sys.argv[1]]
    with tempfile.TemporaryDirectory(prefix="watchbill-collection-") as directory:
        sys.exit(check(Path(directory)))
