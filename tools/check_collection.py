"""Checks the collection as Ansible Galaxy would: `python tools/check_collection.py importer|sanity [ARGUMENTS]`.

`importer` runs galaxy-importer on the tarball, offline, and fails on a warning too. `sanity` runs `ansible-test sanity`
with the given arguments. That installs its own tools from PyPI on first use.
"""

import logging
import logging.handlers
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from pathlib import Path
from unittest import mock

from galaxy_importer import collection, config, constants
from galaxy_importer.exceptions import ImporterError

ROOT = Path(__file__).resolve().parent.parent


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


def importer(scratch: Path, _arguments: list[str]) -> int:
    findings = importer_findings(build(scratch))
    print(*(f"galaxy-importer: {finding}" for finding in findings or ["the collection passes"]), sep="\n")
    return bool(findings)


def sanity(scratch: Path, arguments: list[str]) -> int:
    """ansible-test works only on a collection in an `ansible_collections` folder, with its dependencies beside it."""
    home = scratch / "ansible_collections/watchbill/operator"
    with tarfile.open(build(scratch)) as archive:
        archive.extractall(home, filter="data")
    shutil.copy(ROOT / "galaxy.yml", home)
    for folder in ("tests/sanity", "tests/config.yml"):
        (home / folder).parent.mkdir(exist_ok=True)
        (shutil.copytree if (ROOT / folder).is_dir() else shutil.copy)(ROOT / folder, home / folder)
    shutil.copytree(
        Path(sysconfig.get_path("purelib"), "ansible_collections/kubernetes"), home.parents[1] / "kubernetes"
    )
    python = f"--python={sys.version_info.major}.{sys.version_info.minor}"
    return subprocess.run(["ansible-test", "sanity", python, *arguments], cwd=home, stdin=subprocess.DEVNULL).returncode


if __name__ == "__main__":
    check = {"importer": importer, "sanity": sanity}[sys.argv[1]]
    with tempfile.TemporaryDirectory(prefix="watchbill-collection-") as directory:
        sys.exit(check(Path(directory), sys.argv[2:]))
