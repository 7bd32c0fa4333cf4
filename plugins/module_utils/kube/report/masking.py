"""Every rule for keeping secret values out of messages, status and diffs.

A value is secret if it comes from a Secret that the run read or wrote, if a stage passed it to `run.keep_secret`, or
(in the spec of a custom resource) if its field is named like a credential. Once a run has read a Secret, so is what
`derived_secrets` finds.
"""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..cache.read_set import ABSENT, ReadEntry
from ..objects import Obj, Ref, dig, is_secret
from ..run import Run
from .derived_secrets import MASK as MASK
from .derived_secrets import SMALLEST_SECRET_NUMBER, VALID_NAME, DerivedSecrets, SecretExposure, has_read_secret
from .diffs import displayed

# Shorter values are masked only where a message quotes them. Otherwise every "1" and "a" would be masked.
_SHORT = 4
# Each line of a multi-line value, such as a key file, is masked on its own if it is at least this long.
_SHORTEST_LINE = 8
# A line of a YAML file that only opens a section is no secret, and its word is common in messages.
_BARE_KEY = re.compile(r"[A-Za-z][-A-Za-z0-9.]*:")
_CREDENTIAL_FIELD = re.compile(r"(?i)(password|passwd|passphrase|secret|token|credentials?|authorization|[a-z_-]key)$")
_SUSPECT_SETTING = re.compile(
    r"(?i)pass|secret|token|key|credential|auth|cert|content|webhook|header|connection|sas|pin$"
)
_SUSPECT_SECTION = re.compile(r"(?i)header|secret|password|token|credential")
# Several lines, a login or a query in a URL, or a long run of characters that is no word.
_SUSPECT_VALUE = re.compile(r"\n|://[^/\s]*@|://\S*[?;]|hooks\.|(?=[A-Za-z+/=]*\d)[A-Za-z0-9+=_]{20}")
# The reader of a diff knows these names, so masking part of one would reveal the secret.
_IDENTITY_FIELDS = ("apiVersion", "kind", "name", "namespace", "ownerReferences")


class Scrubber:
    """`public` strings are left whole: masking part of a known name would give the secret away."""

    def __init__(
        self, secrets: Iterable[str], public: Iterable[str] = (), derived: DerivedSecrets | None = None
    ) -> None:
        self._forms = {form for secret in secrets for form in _forms_of(secret)}
        self._public = set(public) if self._forms or derived else set()
        self._derived = derived

    def text(self, message: str) -> str:
        return self._without(message, self._derived.in_message(message) if self._derived and message else ())

    def key(self, key: str) -> str:
        return MASK if self._derived and self._derived.hides_key(key) else self._without(key)

    def scalar(self, value: Any, *, is_outgoing: bool = False) -> Any:
        """One value in a diff. `is_outgoing` marks a live value that is being replaced or removed."""
        # A secret PIN or port that a template prints without quotes becomes a number.
        if type(value) in (int, float) and abs(value) >= SMALLEST_SECRET_NUMBER:
            return MASK if self.scalar(str(value), is_outgoing=is_outgoing) == MASK else value
        if not isinstance(value, str):
            return self.data(value)
        if value in self._forms:
            return MASK
        if self._derived and self._derived.hides(value, is_outgoing=is_outgoing):
            return self._derived.own_text_of(self._without(value))
        return self._without(value)

    def _without(self, message: str, derived: Iterable[str] = ()) -> str:
        hidden = [*(form for form in self._forms if form in message), *derived]
        if not hidden:
            return message
        kept = {name for name in self._public if name in message}
        longest_first = sorted([*kept, *hidden], key=len, reverse=True)
        pattern = "|".join(
            re.escape(form) if len(form) >= _SHORT else rf"(?<=[\"'`]){re.escape(form)}(?=[\"'`])"
            for form in longest_first
        )
        return re.sub(pattern, lambda match: match[0] if match[0] in kept else MASK, message)

    def data(self, value: Any) -> Any:
        """Masks every string in a JSON value."""
        if isinstance(value, dict):
            return {self.key(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item) for item in value]
        if isinstance(value, str):
            return self.scalar(value)
        return value


def _forms_of(secret: str) -> set[str]:
    """The spellings in which a value turns up in errors and manifests."""
    lines = (line.strip() for line in secret.splitlines() if not _BARE_KEY.fullmatch(line.strip()))
    plain = {secret, secret.strip(), *(line for line in lines if len(line) >= _SHORTEST_LINE)} - {""}
    escaped = {spelling[1:-1] for text in plain for spelling in (json.dumps(text), repr(text))}
    return plain | escaped | {base64.b64encode(secret.encode(errors="replace")).decode()} - {""}


def scrubber_for(run: Run) -> Scrubber:
    """Masks the run's secret values, and leaves the names of its inputs and outputs readable."""
    inputs = (Ref.from_fields(entry) for entry in run.snapshot.reads.values() if "name" in entry)
    if not has_read_secret(run):
        outputs = (output.ref for output in run.outputs if output.ref)
        return Scrubber(run.secrets, map(str, [*inputs, *outputs]) if run.secrets else ())
    # A name that no object can have may be part of a Secret, put there by mistake.
    public = (ref for ref in (*inputs, *(output.ref for output in run.outputs if output.ref)) if _is_public(ref, run))
    return Scrubber(run.secrets, map(str, public), DerivedSecrets(run))


def _is_public(ref: Ref, run: Run) -> bool:
    return bool(VALID_NAME.fullmatch(ref.name) or run.snapshot.current(ref))


def without_secret_names(entries: list[ReadEntry], run: Run) -> list[ReadEntry]:
    """A read set without the absent outputs whose names are masked in messages."""
    doubtful = [
        entry
        for entry in entries
        if entry["version"] == ABSENT and entry.get("output") and not VALID_NAME.fullmatch(entry.get("name", "a"))
    ]
    return [entry for entry in entries if entry not in doubtful] if doubtful and has_read_secret(run) else entries


def pass_secrets_on(maker: Run, user: Run) -> None:
    """For a preview in which one resource reads what another makes."""
    user.keep_secret(*maker.secrets)
    user.state(SecretExposure).inherited |= has_read_secret(maker)


def may_be_credential(dotted_key: str, value: str, scrubber: Scrubber) -> bool:
    """For one setting of a config file. It errs towards yes, since it hides only that setting and no other text."""
    *_, section, name = ["", *dotted_key.split(".")]
    by_name = _SUSPECT_SETTING.search(name) or _SUSPECT_SECTION.search(section)
    return bool(by_name or _SUSPECT_VALUE.search(value)) or scrubber.data(value) != value


def likely_credentials(value: Any, field: str = "") -> Iterator[str]:
    """The text of every field, at any depth, that is named like a credential."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from likely_credentials(item, str(key))
    elif isinstance(value, list):
        for item in value:
            yield from likely_credentials(item, field)
    elif isinstance(value, str) and _CREDENTIAL_FIELD.search(field):
        yield value


def changed_mask(side: str) -> str:
    """Stands for a secret value that differs between the `before` and `after` sides of a diff."""
    return f"{MASK} ({side})"


def masked_pair(before: Obj | None, after: Obj | None) -> tuple[Obj, Obj]:
    """Two versions of an object for a diff. A Secret shows which keys change, and no value."""
    old, new = displayed(before), displayed(after)
    return _without_values(old, new, "data") if is_secret(old or new) else (old, new)


def masked_spec_pair(before: Obj | None, after: Obj) -> tuple[Obj, Obj]:
    """Two versions of a resource whose spec may hold credentials anywhere. Shows which fields change, and no value."""
    old, new = ({key: value for key, value in displayed(side).items() if key != "status"} for side in (before, after))
    return _without_values(old, new, "spec")


def _without_values(before: Obj, after: Obj, section: str) -> tuple[Obj, Obj]:
    def hidden(obj: Obj, other: Obj, side: str) -> Obj:
        return obj | {section: _all_masked(obj[section], other.get(section), side)} if obj.get(section) else obj

    return hidden(before, after, "before"), hidden(after, before, "after")


def _all_masked(value: Any, other: Any, side: str) -> Any:
    if isinstance(value, dict):
        return {key: _all_masked(item, dig(other, key), side) for key, item in value.items()}
    if isinstance(value, list):
        others = dict(enumerate(other if isinstance(other, list) else []))
        return [_all_masked(item, others.get(position), side) for position, item in enumerate(value)]
    return MASK if other in (None, value) else changed_mask(side)


def scrubbed_pair(before: Any, after: Any, scrubber: Scrubber) -> tuple[Any, Any]:
    """Masks known secret values on both sides of a diff, and still shows where the sides differ."""
    shown = _scrubbed_side(before, after, "before", scrubber), _scrubbed_side(after, before, "after", scrubber)
    for masked, plain in zip(shown, (before, after), strict=True):
        if isinstance(dig(plain, "metadata"), dict) and "metadata" in masked:
            masked |= {key: plain[key] for key in _IDENTITY_FIELDS if key in plain}
            masked["metadata"] |= {key: plain["metadata"][key] for key in _IDENTITY_FIELDS if key in plain["metadata"]}
            # `masked_pair` has masked a Secret's values already, and its keys are no secret.
            if is_secret(plain) and "data" in plain:
                masked["data"] = plain["data"]
    return shown


def _scrubbed_side(value: Any, other: Any, side: str, scrubber: Scrubber) -> Any:
    if isinstance(value, dict):
        return {scrubber.key(key): _scrubbed_side(item, dig(other, key), side, scrubber) for key, item in value.items()}
    if isinstance(value, list):
        others = other if isinstance(other, list) else []
        return [_scrubbed_side(item, _counterpart(item, at, others), side, scrubber) for at, item in enumerate(value)]
    shown = scrubber.scalar(value, is_outgoing=side == "before" and value != other)
    other_shown = scrubber.scalar(other, is_outgoing=side == "after" and value != other)
    if other is None or value == other:
        return shown
    # A value that is being replaced by a secret is most likely the old secret, which the scrubber does not know.
    if side == "before" and other_shown != other and shown != other_shown:
        return changed_mask(side)
    return f"{shown} ({side})" if shown == other_shown else shown


def _counterpart(item: Any, position: int, others: list[Any]) -> Any:
    """The item on the other side of the diff: an equal one, else one of the same name, else by position."""
    if item in others:
        return item
    if (name := dig(item, "name")) is not None:
        return next((other for other in others if dig(other, "name") == name), None)
    return others[position] if position < len(others) else None
