"""Errors that say whether the reconcile is to be retried, must wait for a change, or has failed for good."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, TypedDict, Unpack

from .objects import Scope


class Outcome(StrEnum):
    OK = "ok"
    WAITING = "waiting"
    RETRY = "retry"
    TERMINAL = "terminal"


class Missing(NamedTuple):
    """An object that does not exist or, with `field`, what an object or a template's map lacks."""

    kind: str = ""
    # Empty when no object matches a selector.
    name: str = ""
    field: str = ""


@dataclass
class Problem:
    """Why a run, or one of its outputs, got no further. `reason` becomes a condition's reason."""

    outcome: Outcome
    reason: str
    message: str
    # A refusal that lasts until someone acts (quota, policy, RBAC) is retried slowly.
    slow: bool = False
    # Seconds until the next attempt, if the server gave them (Retry-After).
    after: float | None = None
    # The Bundle's entry or the fleet's member that it is about.
    subject: str = ""
    # The field at fault, such as spec.sources[0]. For a Bundle's entry, the path starts at the entry.
    field: str = ""
    # The line of that field's text, for a template.
    line: int = 0
    missing: Missing | None = None
    # No change to another object can cure it, as with a template's syntax error.
    is_in_spec: bool = False
    # The kind of an object that needs a namespace and has none.
    unplaced_kind: str = ""
    # The problems that were found together, if this one sums them up for status.
    parts: tuple[Problem, ...] = ()

    @property
    def faults(self) -> list[Problem]:
        return [replace(part, subject=self.subject) for part in self.parts] or [self]

    @property
    def is_conflict(self) -> bool:
        """Someone else wrote first. The next reconcile reads the object again, so this is not reported."""
        return self.reason == "Conflict"


class Details(TypedDict, total=False):
    """The fields of a Problem that are known where it is raised."""

    field: str
    line: int
    missing: Missing | None
    is_in_spec: bool
    unplaced_kind: str
    parts: tuple[Problem, ...]


class ReconcileError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


class Terminal(ReconcileError):
    """Report, and wait for the resource or something that it read to change."""

    def __init__(self, reason: str, message: str, **details: Unpack[Details]) -> None:
        super().__init__(Problem(Outcome.TERMINAL, reason, message, **details))

    @staticmethod
    def of_all(reason: str, parts: Sequence[Problem], heading: str = "") -> Terminal:
        return Terminal(reason, heading + "; ".join(part.message for part in parts), parts=tuple(parts))


class NotServed(Terminal):
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        super().__init__("KindNotServed", f"the cluster does not serve {scope.kind} in {scope.api_version}")


class NothingRendered(Terminal):
    """A mistake in a template must not prune every output, so having none has to be said."""

    def __init__(self, finding: str, reason: str = "NothingRendered", **details: Unpack[Details]) -> None:
        cure = "correct it, or if that is meant, render an empty List: {apiVersion: v1, kind: List, items: []}"
        super().__init__(reason, f"{finding}, which would prune every output: {cure}", **details)


class Waiting(ReconcileError):
    """Not a failure. The resource is requeued when something that it read changes."""

    def __init__(self, reason: str, message: str, **details: Unpack[Details]) -> None:
        super().__init__(Problem(Outcome.WAITING, reason, message, **details))


class Retry(ReconcileError):
    """Report, and try again later."""

    def __init__(self, reason: str, message: str, *, slow: bool = False, after: float | None = None) -> None:
        super().__init__(Problem(Outcome.RETRY, reason, message, slow, after))


# The server answers 500 to these although the manifest is at fault.
_BAD_MANIFEST = ("failed to create typed patch object", "failed to convert new object", "is not a list: no Items field")
# The object was deleted and created again between our read and our update.
_REPLACED = "metadata.uid: Invalid value"
# A field within a status comes from a statusTemplate, and there the cure is to declare it.
_UNKNOWN_FIELD = re.compile(r" \.(?!status\.)\S+: field not declared in schema")
_NO_RULE = re.compile(r'cannot (\w+) resource "([^"]+)" in API group "([^"]*)"')
_VERBS_USED_TOGETHER = (("get", "list", "watch"), ("create", "patch", "delete"))

# A complaint about a type quotes the value in Go's syntax, which masking would miss, so that part is cut.
_WRONG_TYPE = re.compile(r"(expected string)?, got &\S*\{.*")
# A refusal can print a whole struct, as Go or as JSON, or a diff of two, or every rule of a role.
_DUMPED_VALUE = re.compile(
    r"(?<=Invalid value: )(?:[\w.*&\[\]]*\{.*?\}|\[.*?\])(?=: [a-z`][^{}]*?(?:\]?$|, [\w.\[\]]+: [A-Z]))", re.DOTALL
)
_DUMPED_LINES = re.compile(
    r"(?:(?<=not currently held):|(?<=\)))\n(?:\{APIGroups|\{NonResource|@@|\s+core\.Pod).*", re.DOTALL
)
_LONGEST_VALUE = 120


def _without_dumps(detail: str) -> str:
    return _DUMPED_VALUE.sub(lambda v: v[0] if len(v[0]) <= _LONGEST_VALUE else "{...}", _DUMPED_LINES.sub("", detail))


class ApiError(ReconcileError):
    """The API server refused a request, or (`code` 0) gave no usable answer."""

    def __init__(
        self, code: int, detail: str, doing: str, causes: Sequence[str] = (), about: str | None = None
    ) -> None:
        detail = _WRONG_TYPE.sub(lambda found: f"{found[1]}: put the value in quotes" if found[1] else "", detail)
        self.code = code
        self.detail = detail
        # For an invalid object, the complaint about each field.
        self.causes = causes
        self._about = about
        super().__init__(_classify(code, detail, f"cannot {doing}: {_without_dumps(detail)}"))

    @property
    def is_invalid(self) -> bool:
        """The object failed validation."""
        return self.code == 422 and not self.problem.is_conflict

    def says_absent(self, name: str) -> bool:
        # The message escapes an odd name, and an aggregated API may give nothing but the message.
        return self.code == 404 and (self._about == name or f'"{name}" not found' in self.detail)


@contextmanager
def suppress_codes(*codes: int) -> Iterator[None]:
    """As `contextlib.suppress`, for the API server's refusals with these status codes."""
    try:
        yield
    except ApiError as error:
        if error.code not in codes:
            raise


def _classify(code: int, detail: str, message: str) -> Problem:
    # Conflicts between field managers never arise, since every apply is forced.
    if code == 409 or (code == 422 and _REPLACED in detail):
        return Problem(Outcome.RETRY, "Conflict", message)
    by_policy = "denied the request" in detail or "denied request" in detail
    if code == 403 or by_policy:
        return Problem(Outcome.RETRY, "Forbidden", _right_to_add(detail) + message, slow=True)
    if code in (400, 405, 406, 410, 413, 415, 422) or any(text in detail for text in _BAD_MANIFEST):
        cure = "correct the field's spelling, or remove it: " if _UNKNOWN_FIELD.search(detail) else ""
        return Problem(Outcome.TERMINAL, "Rejected", cure + message)
    return Problem(Outcome.RETRY, "ApiError", message, slow=code == 404)


def _right_to_add(detail: str) -> str:
    if "RBAC permissions not currently held" in detail:
        return "give the account the verbs escalate and bind on that role, or the role's own rules: "
    if not (refused := _NO_RULE.search(detail)):
        return ""
    verb, resource, group = refused.groups()
    verbs = ", ".join(next((verbs for verbs in _VERBS_USED_TOGETHER if verb in verbs), (verb,)))
    return f'give the account the rule {{apiGroups: ["{group}"], resources: ["{resource}"], verbs: [{verbs}]}}: '
