"""Builds a development environment with nothing but Python: `python3 tools/bootstrap.py VENV [stock | core VERSION]`.

Run from the usual environment, `stock` builds one that has the stock image's versions, and `core` the same with
another ansible-core and its source.
"""

import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Callable
from pathlib import Path

if not (3, 11) <= sys.version_info < (3, 15):
    sys.exit("Watchbill needs Python 3.11 to 3.14. Name one with: make PYTHON=python3.12")

import tomllib

ROOT = Path(__file__).resolve().parent.parent
OWN_UV = Path(sys.executable).with_name("uv")
COLLECTION = "ansible_collections/watchbill"
# Three quarters of the installed source. Ansible compiles a collection's files itself, and reads no bytecode for them.
NEVER_IMPORTED = "/(ansible_collections|ansible_test|kubernetes/aio)/"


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
    shutil.rmtree(collections / COLLECTION, ignore_errors=True)
    for source, target in project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"].items():
        (collections / target).parent.mkdir(parents=True, exist_ok=True)
        (collections / target).symlink_to(ROOT / source)


def disown_collection(packages: Path) -> None:
    """Uninstalling deletes each file that RECORD names, and through the links those would be the checkout's own."""
    for record in packages.glob("watchbill-*.dist-info/RECORD"):
        lines = record.read_text().splitlines(keepends=True)
        # Written anew, since uv may have linked it from its cache.
        record.unlink()
        record.write_text("".join(line for line in lines if not line.startswith(COLLECTION)))


def install(uv: Path, environment: Path, *wanted: str | Path) -> Path:
    """Returns the environment's site-packages."""
    print(f"Installing Watchbill and its dependencies into {environment.name}", flush=True)
    python = environment / "bin/python"
    pip = [uv, "pip", "install", "--quiet", "--python", python]
    run(*pip, *wanted)
    packages = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"))
    shutil.rmtree(packages / COLLECTION, ignore_errors=True)
    # Ansible starts three times slower without bytecode, and PYTHONDONTWRITEBYTECODE never lets it appear.
    # Some packages ship files that are not valid for this Python, so the exit status says nothing.
    subprocess.run([python, "-W", "ignore", "-m", "compileall", "-qq", "-j0", "-x", NEVER_IMPORTED, packages])
    run(*pip, "--no-deps", "--editable", ".")
    disown_collection(packages)
    link_collection(packages)
    return packages


def build_usual(environment: Path) -> None:
    install(find_uv(environment), environment, "--requirement=requirements/dev.txt")
    # mypy and import-linter need the collection in a tree that holds no other collection.
    link_collection(environment / "collections")


def build_stock(environment: Path) -> None:
    venv.create(environment, symlinks=True, clear=True)
    if sys.version_info >= (3, 14):
        print("ansible-core 2.18 needs Python 3.11 to 3.13, so the tests that use it will be skipped")
        return
    borrow_kubernetes_core(install(OWN_UV, environment, "--requirement=requirements/stock.txt"))


def build_core(environment: Path, version: str) -> None:
    run(OWN_UV, "venv", "--quiet", "--clear", "--no-python-downloads", "--python=>=3.12,<3.14", environment)
    pins = (ROOT / "requirements/stock.txt").read_text().splitlines()
    (others := environment / "pins.txt").write_text("\n".join(pin for pin in pins if "ansible-core" not in pin))
    borrow_kubernetes_core(install(OWN_UV, environment, f"ansible-core=={version}", f"--requirement={others}"))
    # The source package has the integration targets, and uv cannot download one without installing it.
    python, source = environment / "bin/python", environment / "source"
    run(OWN_UV, "pip", "install", "--quiet", "--python", python, "pip")
    only_source = ("--no-deps", "--no-binary=ansible-core", f"ansible-core=={version}")
    run(python, "-m", "pip", "download", "--quiet", "--dest", source, *only_source)
    shutil.unpack_archive(next(source.glob("*.tar.gz")), source, filter="data")


def borrow_kubernetes_core(packages: Path) -> None:
    """The `ansible` distribution, which has it, would replace ansible-core."""
    borrowed = "ansible_collections/kubernetes"
    (packages / borrowed).symlink_to(Path(sysconfig.get_path("purelib"), borrowed))


def main(directory: str, flavour: str = "usual", *details: str) -> None:
    builders: dict[str, Callable[..., None]] = {"usual": build_usual, "stock": build_stock, "core": build_core}
    builders[flavour](ROOT / directory, *details)


if __name__ == "__main__":
    main(*sys.argv[1:])
