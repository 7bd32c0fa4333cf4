"""Builds Watchbill's own Dockerfile on base images that are made here."""

import shutil
import tempfile
import tomllib
from pathlib import Path

from tools.images import buildah, layers
from watchbill.errors import UserError

ROOT = Path(__file__).resolve().parents[2]


def runtimes() -> list[str]:
    """The Dockerfile's targets that can be built on this machine."""
    return ["run", "stock"] if shutil.which("ansible-operator") else ["run"]


def build(runtime: str, source: Path = ROOT, name: str = "") -> tuple[str, Path]:
    """Returns the image's name and its archive."""
    name = name or f"localhost/watchbill:{runtime}"
    with buildah.store() as store:
        python = store.add("localhost/python", [layers.debian(), layers.conda("python=3.12", "pip")])
        # buildah looks up the base of every stage, also of one that the target does not need.
        stock = _stock_base(store, python) if runtime == "stock" else python
        bases = (f"--build-arg=PYTHON_IMAGE={python}", f"--build-arg=STOCK_IMAGE={stock}")
        store.build(name, source / "Dockerfile", source, f"--target={runtime}", *bases)
        return name, store.export(name)


def _stock_base(store: buildah.Buildah, python: str) -> str:
    program = shutil.which("ansible-operator")
    if program is None:
        raise UserError("the stock runtime's image needs ansible-operator on PATH")
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]["stock"]
    with tempfile.TemporaryDirectory() as directory:
        context = Path(directory)
        shutil.copy(program, context / "ansible-operator")
        shutil.copy(ROOT / "requirements/stock.txt", context / "constraints.txt")
        (context / "requirements.txt").write_text("\n".join(packages))
        dockerfile = Path(__file__).with_name("stock-base.Dockerfile")
        return store.build("localhost/ansible-operator:base", dockerfile, context, f"--build-arg=BASE={python}")
