"""Adds Watchbill to an image's own Python. The Dockerfile runs it twice, for two layers:

    install_in_image.py dependencies PINS
    install_in_image.py watchbill

A package that the base image has keeps its version. Each one that it lacks gets the version in PINS.
"""

import compileall
import re
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Where both Ansible and ansible-operator look without being told.
COLLECTIONS = Path("/usr/share/ansible/collections/ansible_collections")


def pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--no-cache-dir", "--quiet", *arguments], check=True)


def name_of(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^-\w.]", requirement, maxsplit=1)[0]).lower()


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def install_dependencies(pins: Path, scratch: Path) -> None:
    present = {name_of(distribution.name) for distribution in metadata.distributions()}
    constraints = scratch / "constraints.txt"
    constraints.write_text("\n".join(pin for pin in lines_of(pins) if name_of(pin) not in present))
    unwanted = lines_of(ROOT / "requirements/not-in-images.txt")
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pip("install", "--constraint", constraints, "ansible-core", *(n for n in needed if name_of(n) not in unwanted))


def install_kubernetes_core(packages: Path, scratch: Path) -> None:
    """From the pinned `ansible` distribution, so that the image has the version that the tests use."""
    pip("download", "--no-deps", "--dest", scratch, "--constraint", ROOT / "requirements/dev.txt", "ansible")
    with zipfile.ZipFile(next(scratch.glob("ansible-*.whl"))) as wheel:
        wheel.extractall(
            packages, [n for n in wheel.namelist() if n.startswith("ansible_collections/kubernetes/core/")]
        )


def install_watchbill(packages: Path) -> None:
    pip("install", "--no-deps", ROOT)
    COLLECTIONS.mkdir(parents=True, exist_ok=True)
    for namespace in ("kubernetes", "watchbill"):
        (COLLECTIONS / namespace).symlink_to(packages / "ansible_collections" / namespace)


def main(arguments: list[str]) -> None:
    packages = Path(sysconfig.get_path("purelib"))
    match arguments:
        case ["dependencies", pins]:
            with tempfile.TemporaryDirectory() as scratch:
                install_dependencies(ROOT / pins, Path(scratch))
                install_kubernetes_core(packages, Path(scratch))
        case ["watchbill"]:
            install_watchbill(packages)
        case _:
            sys.exit(__doc__)
    # On a read-only root file system, Python would compile any module without bytecode again in every run.
    for directory in {sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")}:
        compileall.compile_dir(directory, quiet=2, workers=0, rx=re.compile("/(test|tests|ansible_test)/"))


if __name__ == "__main__":
    main(sys.argv[1:])
