"""Hides secret values in two versions of an object, and still shows that they differ."""

from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.converge.masking import likely_credentials
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig, is_secret
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.secrets import MASK, Scrubber
from watchbill.resources import kinds

# These hold names that the reader knows, so masking part of one would give that secret away.
_NAMES = ("apiVersion", "kind", "name", "namespace", "ownerReferences")


def scrubber_for(run: Run) -> Scrubber:
    """Also knows the credentials that are written into Spinnaker's config, or into a resource which the run makes."""
    run.keep_secret(*likely_credentials(run.spec.get("spinnakerConfig")))
    for diff in run.diffs:
        for side in (diff["before"], diff["after"]):
            if dig(side, "apiVersion") and kinds.of(side):
                run.keep_secret(*likely_credentials(side.get("spec")))
    return run.scrubber()


def pair(before: Any, after: Any, scrubber: Scrubber) -> tuple[Any, Any]:
    shown = _side(before, after, "before", scrubber), _side(after, before, "after", scrubber)
    for masked, plain in zip(shown, (before, after), strict=True):
        if "metadata" in plain:
            masked |= {key: plain[key] for key in _NAMES if key in plain}
            masked["metadata"] |= {key: plain["metadata"][key] for key in _NAMES if key in plain["metadata"]}
            # Its values are masked already, and its keys are no secret.
            if is_secret(plain) and "data" in plain:
                masked["data"] = plain["data"]
    return shown


def _side(value: Any, other: Any, side: str, scrubber: Scrubber) -> Any:
    if isinstance(value, dict):
        return {scrubber.text(key): _side(item, dig(other, key), side, scrubber) for key, item in value.items()}
    if isinstance(value, list):
        others = other if isinstance(other, list) else []
        return [_side(item, _counterpart(item, at, others), side, scrubber) for at, item in enumerate(value)]
    shown, other_shown = _scrubbed(value, scrubber), _scrubbed(other, scrubber)
    if other is None or value == other:
        return shown
    # What a secret replaces is most likely its former value, which nobody knows any more.
    if side == "before" and other_shown != other and shown != other_shown:
        return f"{MASK} ({side})"
    return f"{shown} ({side})" if shown == other_shown else shown


def _scrubbed(value: Any, scrubber: Scrubber) -> Any:
    """A secret PIN or port that is written without quotes lands as a number."""
    is_long_number = type(value) is int and value >= 1000
    return MASK if is_long_number and scrubber.data(str(value)) == MASK else scrubber.data(value)


def _counterpart(item: Any, position: int, others: list[Any]) -> Any:
    if item in others:
        return item
    if (name := dig(item, "name")) is not None:
        return next((other for other in others if dig(other, "name") == name), None)
    return others[position] if position < len(others) else None
