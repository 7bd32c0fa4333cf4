"""Builds the images of the two servers that a first Spinnaker stores its data in."""

from pathlib import Path

from tools.images import buildah, layers


def build(server: str) -> tuple[str, Path]:
    """`redis` or `mariadb`. Returns the image's name and its archive."""
    here = Path(__file__).parent
    with buildah.store() as store:
        base = store.add("localhost/debian", [layers.debian()])
        options = (f"--target={server}", f"--build-arg=BASE={base}")
        name = store.build(f"localhost/{server}:debian", here / "Dockerfile", here, *options)
        return name, store.export(name)
