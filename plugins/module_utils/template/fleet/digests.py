"""`status.memberDigests`: lets a run skip the members for which nothing has changed.

It is a row of fixed-width entries, one for each member. An entry is a letter for the member's state, then a digest of
the shared inputs, the member's version and its outputs' versions. A capital letter says that the result also depends
on something else, such as a quota or the clock, so the member is tried on every run.

Whoever edits it can only make the template skip its own work, until a member or the template changes.
"""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable

import msgspec

from ...kube.names import RECONCILE_AT
from ...kube.objects import Obj, annotation, digest, is_secret, uid_of
from ...kube.run import Run
from .state import MemberState

FIELD = "memberDigests"
_WIDTH = 12
_STATES = {state.value[0].lower(): state for state in MemberState}


def shared_digest(run: Run, variables: Obj) -> str:
    """Call this after reading the sources, and before reading anything else."""
    reads = sorted(run.reads.items())
    if any(is_secret(dict(entry)) for _, entry in reads):
        # A digest of the values would let a reader of status guess a short secret. Their versions tell as much.
        variables = variables | {"config": reads}
    settings = [msgspec.to_builtins(run.policy), run.account]
    return digest([uid_of(run.resource), run.spec, annotation(run.resource, RECONCILE_AT), settings, variables])


def member_digest(shared: str, member_version: str, output_versions: Iterable[str]) -> str:
    text = " ".join([shared, member_version, *sorted(output_versions)])
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest())[: _WIDTH - 1].decode()


def entry(member_digest: str, state: MemberState, *, retry: bool) -> str:
    letter = state.value[0]
    return (letter.upper() if retry else letter.lower()) + member_digest


def state_of(entry: str) -> MemberState:
    return _STATES[entry[0].lower()]


def needs_retry(entry: str) -> bool:
    return entry[0].isupper()


def stored(status: Obj) -> dict[str, str]:
    """The entries by their digests."""
    text = status.get(FIELD) or ""
    entries = (text[start : start + _WIDTH] for start in range(0, len(text), _WIDTH))
    return {each[1:]: each for each in entries if each[0].lower() in _STATES}
