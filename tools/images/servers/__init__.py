"""Images of the servers that Spinnaker needs, under the names of the official images that they stand in for.

Each start script here does as much of what the official image does as the examples and the tests rely on.
"""

import tarfile
from pathlib import Path

from tools.images import layers
from watchbill.sandbox import binaries
from watchbill.sandbox.real_node.image_archive import Image, add_file

MARIADB, MYSQL, POSTGRES, REDIS = "mariadb:11.4", "mysql:8.4", "postgres:15", "redis:6.2"
# Runs the tests' identity provider and LDAP server.
PYTHON = "python:3.12-slim-bookworm"
_DEBIAN = "mariadb-client-core mariadb-server-core openjdk-17-jre-headless postgresql-15 python3 slapd wget"
_CONDA = {MYSQL: ("mysql-server=8.4", "mysql-client=8.4"), REDIS: ("redis-server=6.2",)}


def base() -> Path:
    """One layer with every Debian package, so that the node unpacks it once for all images."""
    return layers.debian(*_DEBIAN.split())


def image(name: str) -> Image:
    if name == PYTHON:
        return Image(name, [base()])
    script = Path(__file__).with_name(f"{name.partition(':')[0]}.sh").read_text()

    def fill(directory: Path) -> None:
        with tarfile.open(directory / "layer.tar", "w") as layer:
            add_file(layer, "start.sh", script.encode())

    programs = [layers.conda(*_CONDA[name])] if name in _CONDA else []
    start = binaries.cached("images", script, fill) / "layer.tar"
    return Image(name, [base(), *programs, start], entrypoint=["sh", "/start.sh"])
