"""The steps of a transaction check. Each is a map of `fn`, and of `args` by name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

_FUNCTIONS_BY_ARGUMENTS = {
    ("url",): ("go_to", "url"),
    ("element",): ("click", "wait_for_element", "exists", "not_exists"),
    ("element", "value"): ("wait_for_contains", "contains", "not_contains"),
    ("input", "value"): ("fill", "field_contains", "field_not_contains"),
    ("checkbox",): ("check", "uncheck", "is_checked", "is_not_checked"),
    ("radio",): ("select_radio", "radio_selected"),
    ("select", "option"): ("select", "dropdown_selected", "dropdown_not_selected"),
    ("username", "password"): ("basic_auth",),
    ("form",): ("submit",),
    ("seconds",): ("sleep",),
}
ARGUMENTS: dict[str, tuple[str, ...]] = {
    function: arguments for arguments, functions in _FUNCTIONS_BY_ARGUMENTS.items() for function in functions
}


class Step(TypedDict):
    fn: str
    args: dict[str, str]


def normalised(steps: Sequence[Mapping[str, Any]]) -> list[Step]:
    """Without what Pingdom adds to a step: other keys, and empty arguments that its function does not take."""
    result = []
    for step in steps:
        function = str(step.get("fn", ""))
        given = {name: str(value) for name, value in (step.get("args") or {}).items() if value is not None}
        kept = {name: value for name, value in given.items() if value or name in ARGUMENTS.get(function, ())}
        result.append(Step(fn=function, args=kept))
    return result


def complaints(steps: Sequence[Step]) -> Iterator[tuple[str, str]]:
    """None quotes an argument's value."""
    for position, step in enumerate(steps):
        place, function, given = f"steps[{position}]", step["fn"], step["args"]
        if (needed := ARGUMENTS.get(function)) is None:
            yield f"{place}.fn", f"is {function!r}: it must be one of {', '.join(sorted(ARGUMENTS))}"
        elif set(given) != set(needed):
            yield f"{place}.args", f"has {' and '.join(given) or 'nothing'}: {function} takes {' and '.join(needed)}"
    if (count := sum(step["fn"] == "go_to" for step in steps)) != 1:
        yield "steps", f"has {count} go_to steps: Pingdom needs exactly one"


def private_arguments(step: Step) -> list[str]:
    """The arguments that may hold a credential. A field's selector need not show that it is for a password."""
    private = ["password", *(["value"] if "input" in step["args"] else [])]
    if re.search("[?@]", step["args"].get("url", "")):
        private.append("url")
    return [name for name in private if step["args"].get(name)]


def masked(steps: Sequence[Step], mask: str) -> list[Step]:
    return [Step(fn=step["fn"], args=step["args"] | dict.fromkeys(private_arguments(step), mask)) for step in steps]
