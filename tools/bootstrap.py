"""Builds the development environment with nothing but Python: `python3 tools/bootstrap.py VENV [PINS]`."""

import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, cwd=ROOT, stdout=subprocess.PIPE, text=True).stdout.strip()


def find_uv(environment: Path) -> Path:
    """Installs uv into a new environment, also where Python comes without ensurepip (Debian, Ubuntu)."""
    uv, pins = environment / "bin/uv", ROOT / "requirements/bootstrap.txt"
    if uv.exists():
        return uv
    venv.create(environment, symlinks=True)
    python = environment / "bin/python"
    if subprocess.run([python, "-m", "ensurepip"], capture_output=True).returncode == 0:
        pip: list[str | Path] = [python, "-m", "pip"]
    elif subprocess.run([sys.executable, "-m", "pip", "--version"], capture_output=True).returncode == 0:
        pip = [sys.executable, "-m", "pip", "--python", python]
    else:
        sys.exit("This Python has neither ensurepip nor pip. On Debian and Ubuntu, install python3-venv.")
    run(*pip, "install", "--quiet", "--disable-pip-version-check", "--requirement", pins)
    return uv


def link_collection(collections: Path) -> None:
    """Makes the checkout the installed collection, part by part: a link to the root would hold itself."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    shutil.rmtree(collections / "ansible_collections/watchbill", ignore_errors=True)
    for source, target in project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"].items():
        (collections / target).parent.mkdir(parents=True, exist_ok=True)
        (collections / target).symlink_to(ROOT / source)


def main(directory: str, pins: str = "requirements/dev.txt") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything has checked the version)
        sys.exit("Watchbill needs Python 3.11 or later. Name one with: make PYTHON=python3.12")
    print(f"Installing Watchbill and its dependencies into {directory}", flush=True)
    environment = ROOT / directory
    python = environment / "bin/python"
    install = [find_uv(environment), "pip", "install", "--quiet", "--python", python]
    # Ansible starts three times slower without bytecode, and PYTHONDONTWRITEBYTECODE never lets it appear.
    run(*install, "--compile-bytecode", "--requirement", pins)
    run(*install, "--no-deps", "--editable", ".")
    link_collection(Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")))
    # mypy and import-linter need the collection in a tree that holds no other collection.
    link_collection(environment / "collections")


if __name__ == "__main__":
    main(*sys.argv[1:])
