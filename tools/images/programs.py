"""Runs buildah and mmdebstrap without installing them, and without letting them write outside the cache."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from watchbill.errors import UserError
from watchbill.sandbox import binaries

_PACKAGES = ("buildah", "debian-archive-keyring", "mmdebstrap")
# buildah drops LD_LIBRARY_PATH for its children, so the unpacked packages are laid over /usr and /etc instead.
# It also writes to /etc/cni and /var/lib/containers. Those writes go to a directory that is thrown away.
_IN_PRIVATE_MOUNTS = """
set -e
packages=$1 scratch=$2
shift 2
for directory in usr etc var/lib; do
    lower=$packages/$directory upper=$scratch/$directory/upper work=$scratch/$directory/work
    mkdir -p "$lower" "$upper" "$work"
    mount -t overlay -o "lowerdir=/$directory:$lower,upperdir=$upper,workdir=$work" overlay "/$directory"
done
exec "$@"
"""


def run(*command: str | Path) -> str:
    """Returns what the command printed on its standard output."""
    with tempfile.TemporaryDirectory() as scratch:
        if shutil.which("apt-get"):
            packages = binaries.unpack_debian_packages(_PACKAGES)
        elif shutil.which(command[0]):
            packages = Path(scratch, "none")
        else:
            raise UserError(f"{command[0]} is not on PATH. It is downloaded only on Debian and Ubuntu")
        private = ["unshare", "--mount", "sh", "-c", _IN_PRIVATE_MOUNTS, "sh", packages, scratch]
        done = subprocess.run([*private, *command], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return done.stdout
