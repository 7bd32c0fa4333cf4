"""A short play that uses every replaced part of ansible-core. Workers that cannot run it get no resource's run."""

from pathlib import Path

PLAYBOOK = Path(__file__).with_name("play.yml")
_EXPECTED = "2 4 pong"


class Unusable(Exception):
    """Warm workers cannot be used, for this reason. Nothing has been run."""


def check(failures: list[str], answer: str | None) -> None:
    """`answer` is what the play set the fact watchbill_handover to."""
    if failures or answer != _EXPECTED:
        raise Unusable("; ".join(failures) or f"the probe's answer was {answer!r}, and not {_EXPECTED!r}")


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, Unusable) else f"{type(error).__name__}: {error}"
