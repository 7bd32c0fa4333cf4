"""Finds the values that may have been derived from a Secret, for `masking` to hide.

A template can take a password out of JSON or a URL, or change its case, so matching a Secret's whole values is never
enough. Once a resource has read a Secret, the text of its own spec is trusted, and whatever else it renders is not.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..cache import settled
from ..cache.read_set import ABSENT, NOT_SERVED
from ..objects import Obj, dig
from ..run import Run

MASK = "***"
# A number below this is a count or a port far more often than a PIN.
SMALLEST_SECRET_NUMBER = 1000
_SHORTEST_PART = 4
_LONGEST_WORD = 12

# All of their manifests' text is in the spec. Other kinds' manifests are mostly the text of a role.
_KINDS_THAT_RENDER_THEIR_SPEC = ("Bundle", "ClusterBundle", "ClusterObjectTemplate", "ObjectTemplate")
_ENGINE_REASONS = ("InternalError", "TemplateError")
# Watchbill's own label has the value "True".
_ALWAYS_PUBLIC = "True False true false"

# The name of an object that can exist. Anyone who may list its kind can see it, and status has to hold it.
VALID_NAME = re.compile(r"[a-z0-9][-a-z0-9.]*")
_WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"""[^\s"'`,;()\[\]{}<>]+""")
_QUOTED = r"""(?:"((?:[^"\\]|\\.)+)"|(?<![a-z]{2})'((?:[^'\\]|\\.)+)'|`([^`]+)`)"""
_ANY_QUOTED = re.compile(_QUOTED)
# The parts of a server's message that quote a rule and no value. Masking one would show that a Secret contains it.
_RULES = re.compile(
    r"""(?:User|resource|group|namespace|webhook) "[^"]*"|the rule \{.*?\}"""
    r"""|\(e\.g\. '.*? regex used for validation is '\S*'\)|supported values: (?:"[^"]*"(?:, )?)+"""
)
_QUOTED_BY_SERVER = re.compile(rf"(?:(?:Invalid|Unsupported|Duplicate) value|Not found): {_QUOTED}")
# Where an engine prints a value with no quotes.
_PRINTED_BY_ENGINE = re.compile(r"(?:fail: |can't use (?=.* to iterate)|parsing ip: )(.+)", re.DOTALL)
# What an engine itself quotes: YAML's punctuation, and the names of types.
_ENGINE_TERM = re.compile(r"\W|<.*>|(str|int|float|bool|list|dict|None|NoneType)( object)?")
_ENGINE_PHRASE = re.compile(r" to iterate over more than one variable$")
# The literal text just before a template's action, or a Bundle's reference.
_BEFORE_ACTION = re.compile(r"""(?<![^\s"'])([^\s"'{]+?)(?:\{\{|\{%|!\{)""")


@dataclass
class SecretExposure:
    """A run's state."""

    # A Secret has reached the run through another resource's output, or may have through a role's variable.
    inherited: bool = False
    # The templates of a role that has no other manifests. Their text is trusted as the spec's is.
    role_text: list[str] = field(default_factory=list)


def _exposure(run: Run) -> SecretExposure:
    """It adds no state to a run that has none."""
    return run.state(SecretExposure) if SecretExposure.__name__ in run.states else SecretExposure()


def has_read_secret(run: Run) -> bool:
    """The last run counts too, since the live objects still hold what it rendered."""
    return _exposure(run).inherited or any(
        entry["kind"] == "Secret"
        and entry["apiVersion"] == "v1"
        and not entry.get("output")
        and entry["version"] not in (ABSENT, NOT_SERVED)
        for entries in (run.snapshot.reads.values(), settled.stored_read_set(run.resource))
        for entry in entries
    )


class DerivedSecrets:
    """For a run that has read a Secret. Nothing is computed until a message or a diff needs it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._renders_spec = run.resource.get("kind") in _KINDS_THAT_RENDER_THEIR_SPEC or bool(_exposure(run).role_text)

    def in_message(self, message: str) -> set[str]:
        """The pieces of a message to hide. Names of fields and the wording of rules are not among them."""
        found = set(_quoted(_QUOTED_BY_SERVER, message))
        if self._renders_spec:
            found |= {piece for piece in self._printed_by_engines if piece in message}
            found |= {value for value in self._rendered if value in message and self._stands_out(value)}
            # A server or a webhook may quote only part of a value.
            rest = _RULES.sub(" ", message)
            tokens = (token.strip(".:") for token in _TOKEN.findall(rest))
            pieces = [*_quoted(_ANY_QUOTED, rest), *(token for token in tokens if not token.isalpha())]
            found |= {piece for piece in pieces if not self.is_own(piece) and self._is_part_of_a_value(piece)}
        return {piece for piece in found if not self.is_own(piece)}

    def hides(self, value: str, *, is_outgoing: bool) -> bool:
        """For a diff. `is_outgoing` marks a live value that is being replaced or removed."""
        return self._renders_spec and (not self.is_own(value) if is_outgoing else value in self._rendered)

    def hides_key(self, key: str) -> bool:
        """Most keys that the spec lacks are Kubernetes' own, so one is hidden only if it resembles a secret."""
        if not self._renders_spec or self.is_own(key):
            return False
        pieces = (each.lower() for each in (key, *re.split(r"[\W_]", key)) if not self.is_own(each))
        has_part = any(len(piece) >= _SHORTEST_PART and piece in self._lower_secret_text for piece in pieces)
        secrets = (each.lower() for each in self._run.secrets if len(each) >= _SHORTEST_PART)
        return has_part or any(secret in key.lower() for secret in secrets)

    def own_text_of(self, value: str) -> str:
        """The value with all but the spec's own text masked, as in `postgres://***`."""

        def shown(match: re.Match[str]) -> str:
            if self.is_own(match[0]):
                return match[0]
            return max((each for each in self._before_actions if match[0].startswith(each)), key=len, default="") + MASK

        return re.sub(r"\*\*\*(?:\s+\*\*\*)+", MASK, re.sub(r"\S+", shown, value))

    def is_own(self, text: str) -> bool:
        """Whether each of its words is written in the spec."""
        return all(
            chunk in self._own_words or (set(_WORD.findall(chunk)) <= self._own_words and chunk in self._own_text)
            for chunk in text.split()
        )

    def _stands_out(self, value: str) -> bool:
        """A plain word such as "value" may come from a ConfigMap, and hiding it would garble every message."""
        is_plain_word = value.isalpha() and value[1:].islower() and len(value) <= _LONGEST_WORD
        return not is_plain_word or value.lower() in self._secret_text

    def _is_part_of_a_value(self, piece: str) -> bool:
        spellings = {piece, piece.removesuffix("...")}
        with suppress(ValueError):
            spellings.add(json.loads(f'"{piece}"'))
        return any(
            text in self._rendered
            or (len(text) >= _SHORTEST_PART and (text in self._secret_text or text in self._rendered_text))
            for text in spellings
        )

    @cached_property
    def _own_text(self) -> str:
        names = (name for output in self._run.outputs if output.ref for name in (output.ref.namespace, output.ref.name))
        own_name = dig(self._run.resource, "metadata", "name", default="")
        # The members of a template's `forEach` are named in its status anyway.
        unready = dig(self._run.status, "members", "unready", default=[])
        labels = (*(group.label for group in self._run.plan.groups.values()), *(o.label for o in self._run.outputs))
        members = [*labels, *(each["name"] for each in unready)]
        spec = _scalars(self._run.resource.get("spec"), with_keys=True)
        written = "\n".join([*spec, *_exposure(self._run).role_text, _ALWAYS_PUBLIC])
        # A template written as JSON has its line breaks and quotes escaped.
        unescaped = written.replace("\\n", "\n").replace('\\"', '"') if "\\" in written else ""
        return "\n".join(
            [written, unescaped, self._run.namespace, own_name, *members, *filter(VALID_NAME.fullmatch, names)]
        )

    @cached_property
    def _own_words(self) -> set[str]:
        return {*self._own_text.split(), *_WORD.findall(self._own_text)}

    @cached_property
    def _before_actions(self) -> set[str]:
        return set(_BEFORE_ACTION.findall(self._own_text))

    @cached_property
    def _rendered(self) -> set[str]:
        values = {value for output in self._run.outputs for value in _scalars(_without_identity(output.manifest))}
        return {value for value in values if not self.is_own(value)}

    @cached_property
    def _rendered_text(self) -> str:
        return "\0".join(self._rendered)

    @cached_property
    def _secret_text(self) -> str:
        return "\0".join(self._run.secrets)

    @cached_property
    def _lower_secret_text(self) -> str:
        return self._secret_text.lower()

    @cached_property
    def _printed_by_engines(self) -> set[str]:
        """An engine that fails leaves no manifest to compare with, so all that it prints of a value is hidden."""
        found: set[str] = set()
        for problem in self._run.all_problems:
            # A syntax error quotes only the template.
            if problem.reason in _ENGINE_REASONS and not problem.is_in_spec:
                found |= {piece for piece in _quoted(_ANY_QUOTED, problem.message) if not _ENGINE_TERM.fullmatch(piece)}
                for printed in _PRINTED_BY_ENGINE.findall(problem.message):
                    found |= set(_ENGINE_PHRASE.sub("", printed).split())
        return found


def _quoted(pattern: re.Pattern[str], message: str) -> Iterator[str]:
    return (piece for groups in pattern.findall(message) for piece in groups if piece)


def _without_identity(manifest: Any) -> Any:
    metadata = dig(manifest, "metadata")
    if not isinstance(metadata, dict):
        return manifest
    public = [key for key in ("name", "namespace") if VALID_NAME.fullmatch(str(metadata.get(key)))]
    rest: Obj = {key: value for key, value in metadata.items() if key not in (*public, "ownerReferences")}
    return manifest | {"metadata": rest, "apiVersion": None, "kind": None}


def _scalars(value: Any, *, with_keys: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            if with_keys:
                yield str(key)
            yield from _scalars(item, with_keys=with_keys)
    elif isinstance(value, list):
        for item in value:
            yield from _scalars(item, with_keys=with_keys)
    elif isinstance(value, str):
        yield value
    elif type(value) in (int, float) and abs(value) >= SMALLEST_SECRET_NUMBER:
        yield str(value)
