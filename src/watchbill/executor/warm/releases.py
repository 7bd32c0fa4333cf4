"""The releases of ansible-core whose internals the workers are tested on."""

from importlib.metadata import version

SUPPORTED = ("2.18", "2.19", "2.20", "2.21")
FALLING_BACK = "warm workers cannot be used, so each run starts a new ansible-playbook and takes seconds"
FALLBACK_METRIC = (
    "watchbill_warm_fallbacks_total",
    "Runs that warm workers could not do.",
)


def installed() -> str:
    return ".".join(version("ansible-core").split(".")[:2])


def objection(release: str) -> str | None:
    """Why warm workers cannot be used on that release, if they cannot."""
    if release in SUPPORTED:
        return None
    return f"they support ansible-core {SUPPORTED[0]} to {SUPPORTED[-1]}, and this is {release}"
