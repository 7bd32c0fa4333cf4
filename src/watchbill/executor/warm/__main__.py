"""A warm worker: `python -m watchbill.executor.warm CHANNEL_FD`, on a terminal."""

import gc
import os
import sys
from typing import Any

from watchbill.executor import releases, replacements, serving


def _start() -> tuple[Any, str]:
    # If this ansible-core is not as the workers expect, that can show as early as an import.
    from watchbill.executor.warm import session

    replacements.install(releases.ANSIBLE)
    return session.run, session.temporary_directory()


if __name__ == "__main__":
    gc.disable()
    serving.serve(os.dup(0), int(sys.argv[1]), _start)
