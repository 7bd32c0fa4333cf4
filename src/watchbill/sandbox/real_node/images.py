"""Puts images into the node's containerd. The node has no route to a registry."""

import lzma
import subprocess
import tarfile
import zlib
from contextlib import suppress
from pathlib import Path

from watchbill.errors import UserError
from watchbill.sandbox.real_node.configuration import BUSYBOX_IMAGE
from watchbill.sandbox.real_node.image_archive import Image, add_directory, add_file, add_link, write_archive
from watchbill.sandbox.real_node.programs import NodePrograms


def load(archive: Path, enter_node: list[str], programs: NodePrograms) -> list[str]:
    """Imports a Docker or OCI image archive, compressed or not, and returns the names of its images."""
    command = [*enter_node, "ctr", "--namespace=k8s.io", "images", "import", "-"]
    advice = "It must be an image archive, such as `docker save NAME:TAG` writes"
    try:
        # Through a pipe, since the node does not see every directory of the host, and ctr does not decompress.
        with (
            tarfile.open(archive) as opened,
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=programs.environment,
            ) as ctr,
        ):
            assert opened.fileobj is not None and ctr.stdin is not None
            opened.fileobj.seek(0)
            with suppress(BrokenPipeError):
                while chunk := opened.fileobj.read(1 << 20):
                    ctr.stdin.write(chunk)
            output = ctr.communicate()[0].decode(errors="replace")
    except (tarfile.TarError, EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise UserError(f"cannot load {archive}: it is not a complete tar file. {advice}") from error
    if ctr.returncode:
        raise UserError(f"cannot load {archive} ({output.strip()}). {advice}")
    names = [line.split()[1] for line in output.splitlines() if line.startswith("unpacking ")]
    if not names:
        raise UserError(f"no image in {archive} has a name: save it by NAME:TAG, not by its ID")
    return names


def busybox_archive(directory: Path, busybox: Path) -> Path:
    applets = subprocess.run([busybox, "--list"], capture_output=True, text=True, check=True).stdout.split()
    layer = directory / "busybox-layer.tar"
    with tarfile.open(layer, "w") as files:
        add_directory(files, "bin")
        add_directory(files, "tmp", 0o1777)
        add_file(files, "bin/busybox", busybox.read_bytes(), 0o755)
        for applet in sorted(set(applets) - {"busybox"}):
            add_link(files, f"bin/{applet}", "busybox")
    pause = ["sh", "-c", "trap exit TERM INT; sleep 2147483647 & wait"]
    return write_archive(directory / "busybox.tar", [Image(BUSYBOX_IMAGE, [layer], command=pause, user="65535")])
